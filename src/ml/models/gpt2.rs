//! GPT-2 (Radford et al., 2019): a pre-norm decoder, in which each token sees only itself and the past.

use super::head::PredictionHead;
use super::network::{InputEmbedding, Network};
use super::word_tables::TokenEmbeddings;
use crate::base::error::Result;
use crate::ml::checkpoint::config::Config;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Attention, AttentionType, Block, Embeddings, Linear, Mlp, Norm, NormPosition, Stack};

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    let width = config.size("n_embd", 768)?;
    let heads = config.heads("n_head", 12, width)?;
    let inner_width = config.size("n_inner", width.saturating_mul(4))?;
    let activation = config.activation("activation_function", "gelu_new")?;
    let epsilon = config.epsilon("layer_norm_epsilon", 1e-5)?;
    let scale = if config.or("scale_attn_weights", true)? { 1.0 / ((width / heads) as f32).sqrt() } else { 1.0 };
    let scale_by_depth = config.or("scale_attn_by_inverse_layer_idx", false)?;
    let is_causal = config.is_causal(true)?;
    let sees = if is_causal { AttentionType::Past } else { AttentionType::All };

    let body = root.at_if_present("transformer");
    let top = root.needed_for(LoadStage::Head);
    let words =
        TokenEmbeddings::new(config, &body.at("wte"), top.at("lm_head"), config.size("vocab_size", 50_257)?, width)?;
    let positions = body.table("wpe.weight", config.size("n_positions", 1024)?, width)?;
    let embeddings = Embeddings::new(&words.input, Some(positions));

    let blocks = (0..config.size("n_layer", 12)?).map(|index| {
        let layer = body.at("h").at(index).needed_for(LoadStage::Layer(index));
        let [query, key, value] = Linear::conv1d(&layer.at("attn.c_attn").needed_for_map(), width, width)?;
        let [output] = Linear::conv1d(&layer.at("attn.c_proj"), width, width)?;
        let [up] = Linear::conv1d(&layer.at("mlp.c_fc"), width, inner_width)?;
        let [down] = Linear::conv1d(&layer.at("mlp.c_proj"), inner_width, width)?;
        let scale = if scale_by_depth { scale / (index + 1) as f32 } else { scale };
        Ok(Block {
            order: NormPosition::Pre,
            attention_norm: Norm::layer(&layer.at("ln_1").needed_for_map(), width, epsilon)?,
            attention: Attention { query, key, value, output, heads, groups: heads, scale, sees },
            feed_forward: Some((Mlp::plain(up, activation, down), Norm::layer(&layer.at("ln_2"), width, epsilon)?)),
        })
    });
    let stack = Stack::new(blocks.collect::<Result<_>>()?);

    let final_norm = || Norm::layer(&body.needed_for(LoadStage::Head).at("ln_f"), width, epsilon);
    let head = PredictionHead::of_decoder(config, &top, &words, final_norm)?;
    let ends = is_causal.then_some(config.end_tokens(50_256)?);
    Ok(Network { ends, ..Network::new(InputEmbedding::Words(embeddings), stack, head, inner_width) })
}
