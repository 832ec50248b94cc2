//! Mistral (Jiang et al., 2023): Llama with a sliding window in every layer.

use super::layer_types::LayerMasks;
use super::llama_layout::{Biases, Defaults, LlamaLayout};
use super::network::Network;
use super::{llama, rope};
use crate::base::error::Result;
use crate::ml::checkpoint::Scope;
use crate::ml::checkpoint::config::ModelConfig;

const DEFAULTS: Defaults = Defaults { d_mlp: 14_336, kv_heads: Some(8), max_positions: 131_072, ..llama::DEFAULTS };

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    // With this list, transformers loads the checkpoint as another architecture, Ministral.
    if config.has("layer_types") {
        return Err(config.unsupported("layer_types"));
    }
    let layout = LlamaLayout::read(config, root, &DEFAULTS)?;
    let masks =
        LayerMasks::read(config, layout.layers, config.size_or_none("sliding_window", 4096)?, layout.is_causal)?;
    let mut blocks = Vec::new();
    for index in 0..layout.layers {
        blocks.push(layout.block(index, masks.of_layer(index, true), Biases::default())?);
    }
    rope::add_to_all(&mut blocks, config, layout.d_head, layout.max_positions)?;
    layout.network(blocks)
}
