//! The parameters and settings of multi-head attention. `block.rs` computes with them.

use std::rc::Rc;

use super::linear::Linear;
use super::norm::Norm;
use super::positions::PositionEncoding;
use crate::data::attention_mask::AttentionMask;
use crate::ml::backend::{Backend, Matrix};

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
    pub qk_norms: Option<QkNorms>,
    /// Gemma's norm between the output projection and the residual stream.
    pub output_norm: Option<Norm>,
}

/// QK-norm (Henry et al., 2020): each head's query and key is normalised before RoPE, which keeps the scores bounded.
pub struct QkNorms {
    pub q_norm: Norm,
    pub k_norm: Norm,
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
        Self {
            q_proj,
            k_proj,
            v_proj,
            o_proj,
            heads,
            kv_heads: heads,
            scale,
            attention_type,
            positions: None,
            qk_norms: None,
            output_norm: None,
        }
    }

    /// Applies any QK-norm to the queries and the keys, each `[tokens, heads * d_head]`.
    pub fn normalise_qk(&self, backend: &dyn Backend, q: Matrix, k: Matrix) -> [Matrix; 2] {
        let Some(QkNorms { q_norm, k_norm }) = &self.qk_norms else { return [q, k] };
        [q_norm.forward_on_heads(backend, q), k_norm.forward_on_heads(backend, k)]
    }

    /// From the heads' outputs, `[tokens, heads * d_head]`, to what attention adds to the residual stream.
    pub fn project_output(&self, backend: &dyn Backend, z: &Matrix) -> Matrix {
        Norm::forward_if_any(self.output_norm.as_ref(), backend, self.o_proj.forward(backend, z))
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
