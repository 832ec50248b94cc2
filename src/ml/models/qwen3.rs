//! Qwen 3 (Yang et al., 2025): Qwen 2 with an RMSNorm on each head's queries and keys, in place of the biases.

use super::llama_layout::{Biases, Defaults, LlamaLayout};
use super::network::Network;
use super::qwen2;
use crate::base::error::Result;
use crate::ml::checkpoint::Scope;
use crate::ml::checkpoint::config::ModelConfig;

const DEFAULTS: Defaults = Defaults { d_head: Some(128), ..qwen2::DEFAULTS };

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let layout = LlamaLayout::read(config, root, &DEFAULTS)?;
    let mut blocks = qwen2::blocks(config, &layout, Biases::in_attention_if_set(config)?)?;
    for (index, block) in blocks.iter_mut().enumerate() {
        block.attention.qk_norms = Some(layout.qk_norms(index)?);
    }
    layout.network(blocks)
}
