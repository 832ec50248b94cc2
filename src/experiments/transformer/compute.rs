//! Computes one causal head under each way of encoding positions.

use super::{PositionScheme, PositionShift, PositionShiftResult};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::experiments::context::ExperimentContext;
use crate::experiments::words::{D_MODEL, Qkv, embed_from};
use crate::ml::attention::positions::{alibi_bias, alibi_slope, rope_cos_sin, rope_frequencies};
use crate::ml::backend::{Backend, Mask};

const ROPE_BASE: f32 = 10_000.0;

/// One run of the head.
struct PositionedHead {
    /// `[n, D_MODEL]`, after RoPE if that is used.
    queries: Tensor,
    /// `[n, n]`
    weights: Tensor,
}

impl PositionShift {
    /// The three sets of weights come from the same code and the same kernels, with different positions. Comparing
    /// them tests an invariance of one computation, and not two computations against each other.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<PositionShiftResult> {
        let backend = context.backend;
        let shifted = self.attend(backend, Some(self.scheme), self.start).await?;
        let unshifted = self.attend(backend, Some(self.scheme), 0).await?;
        let without_positions = self.attend(backend, None, 0).await?;
        Ok(PositionShiftResult {
            queries: shifted.queries,
            unshifted: unshifted.weights,
            shifted: shifted.weights,
            without_positions: without_positions.weights,
            slope: alibi_slope(self.head, Self::HEADS),
        })
    }

    /// Runs the head with its first word at position `start`.
    async fn attend(
        &self,
        backend: &dyn Backend,
        scheme: Option<PositionScheme>,
        start: usize,
    ) -> Result<PositionedHead> {
        let positions = start..start + self.words.len();
        let sinusoids_start = if scheme == Some(PositionScheme::Sinusoidal) { Some(start) } else { None };
        let inputs = Qkv::project(&embed_from(&self.words, sinusoids_start));
        let mut q = backend.upload_tensor(&inputs.q).split_heads(1);
        let mut k = backend.upload_tensor(&inputs.k).split_heads(1);

        let mut bias = None;
        match scheme {
            Some(PositionScheme::Rope) => {
                let rope_table = backend.upload_tensor(&rope_cos_sin(&rope_frequencies(D_MODEL, ROPE_BASE), positions));
                q = backend.apply_rope(&q, &rope_table);
                k = backend.apply_rope(&k, &rope_table);
            }
            Some(PositionScheme::Alibi) => {
                let slope = alibi_slope(self.head, Self::HEADS);
                bias = Some(backend.upload_tensor(&alibi_bias(slope, positions)));
            }
            Some(PositionScheme::Sinusoidal) | None => {}
        }

        let weights = backend.pattern(&q, &k, inputs.scale(), &Mask::Causal { offset: 0 }, bias.as_ref());
        Ok(PositionedHead {
            queries: backend.download_tensor(&q.matrix).await?,
            weights: backend.download_tensor(&weights).await?,
        })
    }
}
