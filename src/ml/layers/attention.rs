//! The parameters and settings of multi-head attention. `block.rs` computes with them.

use std::rc::Rc;

use super::linear::Linear;
use super::positions::PositionEncoding;
use crate::data::attention_mask::AttentionMask;

/// Where the keys and values come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AttentionType {
    /// From the same tokens as the queries, under this mask.
    SelfAttention(AttentionMask),
    /// From the encoder's output, all of which is visible.
    Cross,
}

pub struct Attention {
    pub q_proj: Linear,
    pub k_proj: Linear,
    pub v_proj: Linear,
    pub o_proj: Linear,
    pub heads: usize,
    /// A divisor of `heads`. Query head `h` reads the keys and values of KV head `h / (heads / kv_heads)`.
    pub kv_heads: usize,
    /// Multiplies the dot products.
    pub scale: f32,
    pub attention_type: AttentionType,
    /// Layers that share one of these also share the table that is computed from it.
    pub positions: Option<Rc<PositionEncoding>>,
}

pub struct Projections {
    pub q_proj: Linear,
    pub k_proj: Linear,
    pub v_proj: Linear,
    pub o_proj: Linear,
}

impl Attention {
    /// Plain attention: a scale of `1/√d_head`, a KV head for each query head, and no position encoding of its own.
    pub fn new(projections: Projections, heads: usize, d_head: usize, attention_type: AttentionType) -> Self {
        let Projections { q_proj, k_proj, v_proj, o_proj } = projections;
        let scale = 1.0 / (d_head as f32).sqrt();
        Self { q_proj, k_proj, v_proj, o_proj, heads, kv_heads: heads, scale, attention_type, positions: None }
    }

    pub fn mask(&self) -> AttentionMask {
        match self.attention_type {
            AttentionType::SelfAttention(mask) => mask,
            AttentionType::Cross => AttentionMask::Full,
        }
    }

    pub fn is_cross_attention(&self) -> bool {
        self.attention_type == AttentionType::Cross
    }

    /// The KV head whose keys and values a query head reads.
    pub fn kv_head_of(&self, head: usize) -> usize {
        head / (self.heads / self.kv_heads)
    }
}
