//! The parameters of a block's MLP, which is also called its feed-forward network. `block.rs` computes with them.

use super::linear::Linear;
use super::norm::Norm;
use crate::ml::backend::Activation;

pub struct Mlp {
    /// `d_model` to `d_mlp`. Only a gated MLP, such as Llama's, has it.
    pub gate_proj: Option<Linear>,
    /// `d_model` to `d_mlp`.
    pub up_proj: Linear,
    /// `d_mlp` to `d_model`.
    pub down_proj: Linear,
    /// Applied to the gate if there is one, and otherwise to the output of `up_proj`.
    pub activation: Activation,
}

/// An MLP with the norm that stands before or after it.
pub struct MlpSublayer {
    pub norm: Norm,
    pub mlp: Mlp,
    /// Gemma's second norm, between the MLP and the residual stream.
    pub output_norm: Option<Norm>,
    /// Whether it reads the residual stream as it was before attention, as in GPT-NeoX.
    pub is_parallel: bool,
}

impl MlpSublayer {
    pub fn new(norm: Norm, mlp: Mlp) -> Self {
        Self { norm, mlp, output_norm: None, is_parallel: false }
    }
}
