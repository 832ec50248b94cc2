//! The post-norm Transformer encoder (Vaswani et al., 2017) that BERT, DistilBERT and RoBERTa share.

use super::network::{InputEmbedding, Network};
use crate::base::error::Result;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Attention, AttentionType, Block, Embeddings, Linear, Mlp, Norm, NormPosition, Stack};

pub struct Settings {
    pub layers: usize,
    pub heads: usize,
    pub width: usize,
    pub inner_width: usize,
    pub activation: Activation,
    pub epsilon: f32,
    pub causal: bool,
}

/// What a family calls the parts of a layer.
pub struct Names {
    pub layers: &'static str,
    pub query: &'static str,
    pub key: &'static str,
    pub value: &'static str,
    pub attention_output: &'static str,
    pub attention_norm: &'static str,
    pub up: &'static str,
    pub down: &'static str,
    pub output_norm: &'static str,
}

/// With no head.
pub fn build(body: &Scope, names: &Names, settings: &Settings, embeddings: Embeddings) -> Result<Network> {
    let &Settings { layers, heads, width, inner_width, activation, epsilon, causal } = settings;
    let norm = Some(Norm::layer(&body.at("embeddings.LayerNorm"), width, epsilon)?);
    let blocks = (0..layers).map(|index| {
        let layer = body.at(names.layers).at(index).needed_for(LoadStage::Layer(index));
        let projections = [
            Linear::new(&layer.at(names.query).needed_for_map(), width, width)?,
            Linear::new(&layer.at(names.key).needed_for_map(), width, width)?,
            Linear::new(&layer.at(names.value), width, width)?,
            Linear::new(&layer.at(names.attention_output), width, width)?,
        ];
        let attention_norm = Norm::layer(&layer.at(names.attention_norm), width, epsilon)?;
        let up = Linear::new(&layer.at(names.up), width, inner_width)?;
        let down = Linear::new(&layer.at(names.down), inner_width, width)?;
        let output_norm = Norm::layer(&layer.at(names.output_norm), width, epsilon)?;
        Ok(Block {
            order: NormPosition::Post,
            attention: Attention::new(
                projections,
                heads,
                width / heads,
                if causal { AttentionType::Past } else { AttentionType::All },
            ),
            attention_norm,
            feed_forward: Some((Mlp::plain(up, activation, down), output_norm)),
        })
    });
    let stack = Stack::new(blocks.collect::<Result<_>>()?);
    Ok(Network::new(InputEmbedding::Words(Embeddings { norm, ..embeddings }), stack, None, inner_width))
}
