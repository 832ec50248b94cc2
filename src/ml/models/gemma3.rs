//! Gemma 3's text model (Gemma Team, 2025). Most layers have a sliding window, and a RoPE of their own. Attention and
//! the MLP each have a norm both before and after them, and so do not write to the residual stream directly.

use super::layer_types::LayerMasks;
use super::llama_layout::{Biases, Defaults, LlamaLayout};
use super::network::Network;
use super::rope::{self, LayerRope, OlderTheta};
use crate::base::error::Result;
use crate::ml::checkpoint::Scope;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::layers::{Attention, Block, MlpSublayer, Norm};

const DEFAULTS: Defaults = Defaults {
    d_model: 2304,
    d_mlp: 9216,
    layers: 26,
    heads: 8,
    kv_heads: Some(4),
    d_head: Some(256),
    vocab_size: 262_208,
    max_positions: 131_072,
    eos_token_ids: &[1],
};

const FULL_ROPE: LayerRope =
    LayerRope { older_theta: OlderTheta { field: "rope_theta", default: 1e6 }, takes_rope_scaling: true };
const SLIDING_ROPE: LayerRope =
    LayerRope { older_theta: OlderTheta { field: "rope_local_base_freq", default: 1e4 }, takes_rope_scaling: false };

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    // Gemma 2 capped its scores and logits. The fields remain, but no Gemma 3 sets them.
    if let Some(field) = ["attn_logit_softcapping", "final_logit_softcapping"].iter().find(|field| config.has(field)) {
        return Err(config.unsupported(field));
    }
    // EmbeddingGemma is this model as an encoder, whose window reaches half as far to each side.
    let is_encoder = config.get_or("use_bidirectional_attention", false)?;
    let window = config.size("sliding_window", 4096)? / if is_encoder { 2 } else { 1 };

    let mut layout = LlamaLayout::read(config, root, &DEFAULTS)?;
    layout.is_causal &= !is_encoder;
    layout.activation = config.activation("hidden_activation", "gelu_pytorch_tanh")?;
    layout.rms_norm = Norm::rms_with_gain_plus_one;
    layout.is_tied = config.get_or("tie_word_embeddings", true)?;
    layout.embedding_scale = Some((layout.d_model as f32).sqrt());

    let masks = LayerMasks::read(config, layout.layers, Some(window), layout.is_causal)?;
    let full_layer_period = config.size("sliding_window_pattern", 6)?;
    let biases = Biases::in_attention_if_set(config)?;
    let scale = config.positive_or("query_pre_attn_scalar", 256.0)?.sqrt().recip();
    let mut blocks = Vec::new();
    for index in 0..layout.layers {
        let mask = masks.of_layer(index, !(index + 1).is_multiple_of(full_layer_period));
        let attention = layout.attention(index, mask, biases)?;
        let attention = Attention {
            scale,
            qk_norms: Some(layout.qk_norms(index)?),
            output_norm: Some(layout.norm(index, "post_attention_layernorm")?),
            ..attention
        };
        let mlp = MlpSublayer::new(layout.norm(index, "pre_feedforward_layernorm")?, layout.mlp(index, biases)?);
        let mlp = MlpSublayer { output_norm: Some(layout.norm(index, "post_feedforward_layernorm")?), ..mlp };
        blocks.push(Block::pre_norm(layout.norm(index, "input_layernorm")?, attention, mlp));
    }
    rope::add_by_layer_type(&mut blocks, config, [FULL_ROPE, SLIDING_ROPE], layout.d_head, layout.max_positions)?;
    layout.network(blocks)
}
