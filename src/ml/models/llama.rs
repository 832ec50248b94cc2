//! Llama (Touvron et al., 2023): a pre-norm decoder with RMSNorm, a gated MLP, RoPE and grouped-query attention.

use super::llama_layout::{Biases, Defaults, LlamaLayout};
use super::network::Network;
use super::rope;
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::ml::checkpoint::Scope;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::layers::Block;

pub const DEFAULTS: Defaults = Defaults {
    d_model: 4096,
    d_mlp: 11_008,
    layers: 32,
    heads: 32,
    kv_heads: None,
    d_head: None,
    vocab_size: 32_000,
    max_positions: 2048,
    eos_token_ids: &[2],
};

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let layout = LlamaLayout::read(config, root, &DEFAULTS)?;
    let blocks = blocks(config, &layout)?;
    layout.network(blocks)
}

pub fn blocks(config: &ModelConfig, layout: &LlamaLayout) -> Result<Vec<Block>> {
    let biases = Biases { mlp: config.get_or("mlp_bias", false)?, ..Biases::in_attention_if_set(config)? };
    let mask = AttentionMask::causal_if(layout.is_causal);
    let mut blocks = Vec::new();
    for index in 0..layout.layers {
        blocks.push(layout.block(index, mask, biases)?);
    }
    rope::add_to_all(&mut blocks, config, layout.d_head, layout.max_positions)?;
    Ok(blocks)
}
