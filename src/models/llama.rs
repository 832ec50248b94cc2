//! Llama (Touvron et al., 2023): a decoder with RMS norms, a gated feed-forward layer, rotary positions, and groups of
//! heads that share their keys and values.

use super::blocks::{Attention, Block, Embeddings, FeedForward, Linear, Norm, Order, Positions, Sees, Stack};
use super::config::Config;
use super::head::Head;
use super::network::{Intake, Network};
use super::rope;
use super::word_tables::WordTables;
use crate::checkpoint::{Need, Scope};
use crate::ensure;
use crate::error::Result;

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    let (width, inner_width) = (config.size("hidden_size", 4096)?, config.size("intermediate_size", 11_008)?);
    let heads = config.size("num_attention_heads", 32)?;
    let (groups, head_width) = (config.size("num_key_value_heads", heads)?, config.size("head_dim", width / heads)?);
    ensure!(heads.is_multiple_of(groups), Input, "error-groups", groups = groups, heads = heads);
    ensure!(head_width.is_multiple_of(2), Input, "error-config-field", field = "head_dim", cause = head_width);
    let (activation, epsilon) = (config.activation("hidden_act", "silu")?, config.epsilon("rms_norm_eps", 1e-6)?);
    let (attention_bias, mlp_bias) = (config.or("attention_bias", false)?, config.or("mlp_bias", false)?);
    let is_causal = config.is_causal(true)?;
    let sees = if is_causal { Sees::Past } else { Sees::All };
    let longest = config.size("max_position_embeddings", 2048)?;

    // `LlamaForQuestionAnswering` alone keeps its body under "transformer".
    let body = root.at_if_present("model").at_if_present("transformer");
    let top = root.needed_for(Need::Head);
    let (vocabulary, tied) = (config.size("vocab_size", 32_000)?, config.or("tie_word_embeddings", false)?);
    let words = WordTables::tied_if(tied, &body.at("embed_tokens"), top.at("lm_head"), vocabulary, width)?;

    let (query_width, key_width) = (heads.saturating_mul(head_width), groups.saturating_mul(head_width));
    let blocks = (0..config.size("num_hidden_layers", 32)?).map(|index| {
        let layer = body.at("layers").at(index).needed_for(Need::Layer(index));
        let (attention, mlp) = (layer.at("self_attn"), layer.at("mlp"));
        let projections = [
            Linear::with_bias_if(attention_bias, &attention.at("q_proj").needed_for_map(), width, query_width)?,
            Linear::with_bias_if(attention_bias, &attention.at("k_proj").needed_for_map(), width, key_width)?,
            Linear::with_bias_if(attention_bias, &attention.at("v_proj"), width, key_width)?,
            Linear::with_bias_if(attention_bias, &attention.at("o_proj"), query_width, width)?,
        ];
        let feed_forward = FeedForward {
            up: Linear::with_bias_if(mlp_bias, &mlp.at("gate_proj"), width, inner_width)?,
            activation,
            gated: Some(Linear::with_bias_if(mlp_bias, &mlp.at("up_proj"), width, inner_width)?),
            down: Linear::with_bias_if(mlp_bias, &mlp.at("down_proj"), inner_width, width)?,
        };
        Ok(Block {
            order: Order::NormFirst,
            attention_norm: Norm::rms(&layer.at("input_layernorm").needed_for_map(), width, epsilon)?,
            attention: Attention { groups, ..Attention::new(projections, heads, head_width, sees) },
            feed_forward: Some((feed_forward, Norm::rms(&layer.at("post_attention_layernorm"), width, epsilon)?)),
        })
    });
    let blocks = blocks.collect::<Result<_>>()?;
    let stack = Stack { blocks, positions: Positions::Rotary(rope::frequencies(config, head_width, longest)?) };

    let final_norm = || Norm::rms(&body.needed_for(Need::Head).at("norm"), width, epsilon);
    let head = Head::of_decoder(config, &top, &words, final_norm)?;
    Ok(Network {
        ends: is_causal.then_some(config.end_tokens(2)?),
        longest,
        ..Network::new(Intake::Words(Embeddings::new(&words.input, None)), stack, head, inner_width.max(query_width))
    })
}
