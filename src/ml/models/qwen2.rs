//! Qwen 2 (Yang et al., 2024): Llama with biases in Q, K and V, and optionally a sliding window in its later layers.

use super::layer_types::LayerMasks;
use super::llama_layout::{Biases, Defaults, LlamaLayout};
use super::network::Network;
use super::{llama, rope};
use crate::base::error::Result;
use crate::ml::checkpoint::Scope;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::layers::Block;

pub const DEFAULTS: Defaults = Defaults {
    d_mlp: 22_016,
    kv_heads: Some(32),
    vocab_size: 151_936,
    max_positions: 32_768,
    eos_token_ids: &[],
    ..llama::DEFAULTS
};

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let layout = LlamaLayout::read(config, root, &DEFAULTS)?;
    let blocks = blocks(config, &layout, Biases { qkv: true, ..Biases::default() })?;
    layout.network(blocks)
}

pub fn blocks(config: &ModelConfig, layout: &LlamaLayout, biases: Biases) -> Result<Vec<Block>> {
    let has_window = config.get_or("use_sliding_window", false)?;
    let window = if has_window { config.size_or_none("sliding_window", 4096)? } else { None };
    let masks = LayerMasks::read(config, layout.layers, window, layout.is_causal)?;
    // Despite its name, this field counts the first layers, which have no window.
    let full_layers: usize = config.get_or("max_window_layers", 28)?;
    let mut blocks = Vec::new();
    for index in 0..layout.layers {
        blocks.push(layout.block(index, masks.of_layer(index, index >= full_layers), biases)?);
    }
    rope::add_to_all(&mut blocks, config, layout.d_head, layout.max_positions)?;
    Ok(blocks)
}
