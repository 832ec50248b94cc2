//! The post-norm Transformer encoder (Vaswani et al., 2017) that BERT, DistilBERT and RoBERTa share.

use super::network::{InputEmbedding, Network};
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::Scope;
use crate::ml::layers::{
    Attention, AttentionType, Block, Embeddings, Linear, Mlp, MlpSublayer, Norm, NormPosition, Projections,
};

pub struct EncoderConfig {
    pub layers: usize,
    pub heads: usize,
    pub d_model: usize,
    pub d_mlp: usize,
    pub activation: Activation,
    pub epsilon: f32,
    pub mask: AttentionMask,
}

/// What a family's checkpoints call the modules of a layer.
pub struct EncoderNames {
    pub layers: &'static str,
    pub q_proj: &'static str,
    pub k_proj: &'static str,
    pub v_proj: &'static str,
    pub o_proj: &'static str,
    pub attention_norm: &'static str,
    pub up_proj: &'static str,
    pub down_proj: &'static str,
    pub mlp_norm: &'static str,
}

/// The encoder alone. Each family adds its own prediction head.
pub fn build(body: &Scope, names: &EncoderNames, config: &EncoderConfig, embeddings: Embeddings) -> Result<Network> {
    let &EncoderConfig { layers, heads, d_model, d_mlp, activation, epsilon, mask } = config;
    let embedding_norm = Norm::layer(&body.at("embeddings.LayerNorm"), d_model, epsilon)?;
    let mut blocks = Vec::new();
    for index in 0..layers {
        let layer = body.at(names.layers).at(index);
        let projections = Projections {
            q_proj: Linear::new(&layer.at(names.q_proj), d_model, d_model)?,
            k_proj: Linear::new(&layer.at(names.k_proj), d_model, d_model)?,
            v_proj: Linear::new(&layer.at(names.v_proj), d_model, d_model)?,
            o_proj: Linear::new(&layer.at(names.o_proj), d_model, d_model)?,
        };
        let attention_norm = Norm::layer(&layer.at(names.attention_norm), d_model, epsilon)?;
        let mlp = Mlp {
            gate_proj: None,
            up_proj: Linear::new(&layer.at(names.up_proj), d_model, d_mlp)?,
            down_proj: Linear::new(&layer.at(names.down_proj), d_mlp, d_model)?,
            activation,
        };
        blocks.push(Block {
            norm_position: NormPosition::Post,
            attention_norm: Some(attention_norm),
            attention: Attention::new(projections, heads, d_model / heads, AttentionType::SelfAttention(mask)),
            mlp: Some(MlpSublayer::new(Norm::layer(&layer.at(names.mlp_norm), d_model, epsilon)?, mlp)),
        });
    }
    let embeddings = Embeddings { norm: Some(embedding_norm), ..embeddings };
    Ok(Network::new(InputEmbedding::Tokens(embeddings), blocks, d_mlp))
}
