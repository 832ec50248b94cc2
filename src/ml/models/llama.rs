//! Llama (Touvron et al., 2023): a decoder with RMS norms, a gated feed-forward layer, rotary positions, and groups of
//! heads that share their keys and values.

use super::head::PredictionHead;
use super::network::{InputEmbedding, Network};
use super::rope;
use super::word_tables::TokenEmbeddings;
use crate::base::error::Result;
use crate::ensure;
use crate::ml::checkpoint::config::Config;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{
    Attention, AttentionType, Block, Embeddings, Linear, Mlp, Norm, NormPosition, Positions, Stack,
};

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    let width = config.size("hidden_size", 4096)?;
    let inner_width = config.size("intermediate_size", 11_008)?;
    let heads = config.size("num_attention_heads", 32)?;
    let groups = config.size("num_key_value_heads", heads)?;
    let head_width = config.size("head_dim", width / heads)?;
    ensure!(heads.is_multiple_of(groups), Input, "error-groups", groups = groups, heads = heads);
    ensure!(head_width.is_multiple_of(2), Input, "error-config-field", field = "head_dim", cause = head_width);
    let activation = config.activation("hidden_act", "silu")?;
    let epsilon = config.epsilon("rms_norm_eps", 1e-6)?;
    let attention_bias = config.or("attention_bias", false)?;
    let mlp_bias = config.or("mlp_bias", false)?;
    let is_causal = config.is_causal(true)?;
    let sees = if is_causal { AttentionType::Past } else { AttentionType::All };
    let longest = config.size("max_position_embeddings", 2048)?;

    // `LlamaForQuestionAnswering` alone keeps its body under "transformer".
    let body = root.at_if_present("model").at_if_present("transformer");
    let top = root.needed_for(LoadStage::Head);
    let vocabulary = config.size("vocab_size", 32_000)?;
    let tied = config.or("tie_word_embeddings", false)?;
    let words = TokenEmbeddings::tied_if(tied, &body.at("embed_tokens"), top.at("lm_head"), vocabulary, width)?;

    let query_width = heads.saturating_mul(head_width);
    let key_width = groups.saturating_mul(head_width);
    let blocks = (0..config.size("num_hidden_layers", 32)?).map(|index| {
        let layer = body.at("layers").at(index).needed_for(LoadStage::Layer(index));
        let attention = layer.at("self_attn");
        let mlp = layer.at("mlp");
        let projections = [
            Linear::with_bias_if(attention_bias, &attention.at("q_proj").needed_for_map(), width, query_width)?,
            Linear::with_bias_if(attention_bias, &attention.at("k_proj").needed_for_map(), width, key_width)?,
            Linear::with_bias_if(attention_bias, &attention.at("v_proj"), width, key_width)?,
            Linear::with_bias_if(attention_bias, &attention.at("o_proj"), query_width, width)?,
        ];
        let feed_forward = Mlp {
            up: Linear::with_bias_if(mlp_bias, &mlp.at("gate_proj"), width, inner_width)?,
            activation,
            gated: Some(Linear::with_bias_if(mlp_bias, &mlp.at("up_proj"), width, inner_width)?),
            down: Linear::with_bias_if(mlp_bias, &mlp.at("down_proj"), inner_width, width)?,
        };
        Ok(Block {
            order: NormPosition::Pre,
            attention_norm: Norm::rms(&layer.at("input_layernorm").needed_for_map(), width, epsilon)?,
            attention: Attention { groups, ..Attention::new(projections, heads, head_width, sees) },
            feed_forward: Some((feed_forward, Norm::rms(&layer.at("post_attention_layernorm"), width, epsilon)?)),
        })
    });
    let blocks = blocks.collect::<Result<_>>()?;
    let stack = Stack { blocks, positions: Positions::Rotary(rope::frequencies(config, head_width, longest)?) };

    let final_norm = || Norm::rms(&body.needed_for(LoadStage::Head).at("norm"), width, epsilon);
    let head = PredictionHead::of_decoder(config, &top, &words, final_norm)?;
    Ok(Network {
        ends: is_causal.then_some(config.end_tokens(2)?),
        longest,
        ..Network::new(
            InputEmbedding::Words(Embeddings::new(&words.input, None)),
            stack,
            head,
            inner_width.max(query_width),
        )
    })
}
