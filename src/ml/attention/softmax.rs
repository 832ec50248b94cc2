//! Scaled dot-product attention: `A = softmax(scale · Q Kᵀ + bias)` over the visible keys, and `O = A V`.

use std::ops::Range;

use super::inputs::{AttentionShape, MAX_MAGNITUDE, largest_magnitude, rows_of, upload_heads, write_rows};
use crate::base::error::Result;
use crate::base::tensor::{Tensor, element_count, swap_outer_axes};
use crate::ensure;
use crate::ml::backend::{Backend, Mask, Pause};

/// The most weights, or outputs, that one call returns: 256 MiB.
pub const MAX_RESULT_NUMBERS: usize = 1 << 26;

/// The mask that a caller of the API asks for.
pub enum CallerMask {
    All,
    /// Query `i` sees keys up to `i + m − n`.
    Causal,
    /// `[n, m]`, non-zero where the query may attend.
    Table(Tensor),
}

/// Attention on a caller's tensors.
pub struct SoftmaxAttention {
    /// `[heads, n, d]`
    pub q: Tensor,
    /// `[kv_heads, m, d]`
    pub k: Tensor,
    /// `[kv_heads, m, dv]`
    pub v: Tensor,
    /// `1/√d` if absent.
    pub scale: Option<f32>,
    pub mask: CallerMask,
    /// `[heads, n, m]`
    pub bias: Option<Tensor>,
    pub keep_weights: bool,
}

pub struct AttentionOutput {
    /// `[heads, n, m]`
    pub weights: Option<Tensor>,
    /// `[heads, n, dv]`
    pub output: Tensor,
}

impl SoftmaxAttention {
    pub async fn run(&self, backend: &dyn Backend, pause: &dyn Pause) -> Result<AttentionOutput> {
        let sizes @ AttentionShape { heads, n, m, d, dv, .. } = self.check()?;
        let scale = self.scale.unwrap_or(1.0 / (d as f32).sqrt());
        let k = upload_heads(backend, &self.k, 0..m);
        let v = upload_heads(backend, &self.v, 0..m);
        let mut all_weights = self.keep_weights.then(|| vec![0.0; heads * n * m]);
        let mut all_outputs = vec![0.0; heads * n * dv];

        for queries in sizes.query_blocks() {
            let first = queries.start;
            let count = queries.len();
            let q = upload_heads(backend, &self.q, queries.clone());
            let bias = self.bias.as_ref().map(|bias| backend.upload(heads * count, m, rows_of(bias, &queries)));
            let mask = self.mask_for(backend, &queries, n, m);

            let weights = backend.pattern(&q, &k, scale, &mask, bias.as_ref());
            let output = backend.weighted_sum(&weights, count, &v);

            let output = swap_outer_axes(&backend.download(&output).await?, [count, heads, dv]);
            write_rows(&mut all_outputs, &output, [heads, n, dv], first);
            if let Some(all_weights) = &mut all_weights {
                write_rows(all_weights, &backend.download(&weights).await?, [heads, n, m], first);
            }
            pause.pause().await;
        }
        let weights = all_weights.map(|weights| Tensor::new([heads, n, m], weights));
        Ok(AttentionOutput { weights, output: Tensor::new([heads, n, dv], all_outputs) })
    }

    fn mask_for(&self, backend: &dyn Backend, queries: &Range<usize>, n: usize, m: usize) -> Mask {
        match &self.mask {
            CallerMask::All => Mask::None,
            CallerMask::Causal => Mask::Causal { offset: (queries.start + m) as i32 - n as i32 },
            CallerMask::Table(table) => {
                // As 0 and 1, because a GPU may read a subnormal number as zero.
                let rows = table.data()[queries.start * m..queries.end * m].iter();
                Mask::Table(backend.upload(queries.len(), m, rows.map(|&cell| f32::from(cell != 0.0)).collect()))
            }
        }
    }

    fn check(&self) -> Result<AttentionShape> {
        let sizes @ AttentionShape { heads, n, m, d, .. } = AttentionShape::of(&self.q, &self.k, &self.v)?;
        if let CallerMask::Table(table) = &self.mask {
            table.expect_shape("mask", &[n, m])?;
        }
        if let Some(bias) = &self.bias {
            bias.expect_shape("bias", &[heads, n, m])?;
        }
        ensure!(self.scale.is_none_or(f32::is_finite), Input, "error-not-finite", name = "scale");

        ensure!(
            !self.keep_weights || element_count(&[heads, n, m]).is_some_and(|count| count <= MAX_RESULT_NUMBERS),
            Limit,
            "error-too-many-weights",
            shape = format!("{heads} × {n} × {m}"),
            most = MAX_RESULT_NUMBERS
        );

        let scale = f64::from(self.scale.unwrap_or(1.0).abs().max(1.0));
        let score_bound = largest_magnitude(&self.q) * largest_magnitude(&self.k) * d as f64 * scale
            + self.bias.as_ref().map_or(0.0, largest_magnitude);
        ensure!(score_bound <= MAX_MAGNITUDE, Input, "error-score-overflow");
        Ok(sizes)
    }
}
