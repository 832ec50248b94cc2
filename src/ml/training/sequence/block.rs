//! One block, forwards and backwards: `residual + o_proj(mixer(norm(residual)))`. It has no MLP.
//!
//! A projection is `y = x Wᵀ`, as in PyTorch. Its gradients are `d_x = d_y W` and `d_W = d_yᵀ x`.

use simd::vectors;

use super::attention::{self, HeadActivations, MixerInputs};
use super::layer_norm::{NormActivations, NormParameters};
use super::matrix::{DenseMatrix, Submatrix};
use crate::base::random::Random;
use crate::data::sequence_training::{D_MODEL, TrainingConfig, WINDOW};

/// A block's parameters, or their gradients. Each projection is `[d_model, d_model]`.
#[derive(Clone)]
pub struct BlockParameters {
    pub norm: NormParameters,
    pub q_proj: DenseMatrix,
    pub k_proj: DenseMatrix,
    pub v_proj: DenseMatrix,
    pub o_proj: DenseMatrix,
    /// `[heads, WINDOW]`. Only a convolution uses these, and it does not use `q_proj` or `k_proj`.
    pub taps: DenseMatrix,
}

/// What a block computed, kept for the backward pass.
pub struct BlockActivations {
    norm: NormActivations,
    /// Every head of the first sequence, and then of the next.
    pub heads: Vec<HeadActivations>,
    /// The heads' outputs side by side: `[rows, d_model]`.
    z: DenseMatrix,
}

/// The weights `[outputs, d_model]` of a projection, drawn as `torch.nn.Linear` draws them.
pub fn random_projection(outputs: usize, random: &mut Random) -> DenseMatrix {
    let limit = 1.0 / (D_MODEL as f64).sqrt();
    DenseMatrix::from_fn(outputs, D_MODEL, |_, _| random.symmetric_uniform(limit) as f32)
}

/// Where an entry of `BlockActivations::heads` lies in a `[rows, d_model]` matrix.
fn head_part(config: &TrainingConfig, n: usize, index: usize) -> Submatrix {
    let sequence = index / config.heads;
    let head = index % config.heads;
    Submatrix { first_row: sequence * n, first_column: head * config.d_head(), rows: n, columns: config.d_head() }
}

impl BlockParameters {
    pub fn random(heads: usize, random: &mut Random) -> Self {
        let [q_proj, k_proj, v_proj, o_proj] = std::array::from_fn(|_| random_projection(D_MODEL, random));
        // Equal taps would make all the heads of a convolution start with the same kernel.
        let taps = DenseMatrix::from_fn(heads, WINDOW, |_, _| random.symmetric_uniform(0.5) as f32);
        Self { norm: NormParameters::new(), q_proj, k_proj, v_proj, o_proj, taps }
    }

    /// Adds the block's output to `residual: [rows, d_model]`.
    pub fn forward(&self, config: &TrainingConfig, n: usize, residual: &mut DenseMatrix) -> BlockActivations {
        let norm = self.norm.forward(residual);
        let q = norm.output.times_transposed(&self.q_proj);
        let k = norm.output.times_transposed(&self.k_proj);
        let v = norm.output.times_transposed(&self.v_proj);

        let mut z = residual.zeros_like();
        let mut heads = Vec::new();
        for index in 0..residual.rows / n * config.heads {
            let part = head_part(config, n, index);
            let taps = std::array::from_fn(|offset| self.taps[index % config.heads][offset]);
            let inputs = MixerInputs { q: q.read(part), k: k.read(part), v: v.read(part), taps };
            let head = attention::forward(config.mixer, inputs);
            z.write(part, &head.z);
            heads.push(head);
        }

        *residual += &z.times_transposed(&self.o_proj);
        BlockActivations { norm, heads, z }
    }

    /// Turns `d_residual` from the gradient after the block into the gradient before it, and fills in `gradients`.
    /// It returns the gradient on the scores, `[n, n]`, for each of the saved heads.
    pub fn backward(
        &self,
        config: &TrainingConfig,
        saved: &BlockActivations,
        d_residual: &mut DenseMatrix,
        gradients: &mut Self,
    ) -> Vec<DenseMatrix> {
        gradients.o_proj = d_residual.transposed_times(&saved.z);
        let d_z = d_residual.times(&self.o_proj);

        let [mut d_q, mut d_k, mut d_v] = std::array::from_fn(|_| d_z.zeros_like());
        let mut d_scores = Vec::new();
        for (index, head) in saved.heads.iter().enumerate() {
            let part = head_part(config, head.z.rows, index);
            let from_head = attention::backward(config.mixer, head, &d_z.read(part));
            d_q.write(part, &from_head.inputs.q);
            d_k.write(part, &from_head.inputs.k);
            d_v.write(part, &from_head.inputs.v);
            vectors::add(&mut gradients.taps[index % config.heads], &from_head.inputs.taps);
            d_scores.push(from_head.scores);
        }

        // The norm's output was used three times, so its gradient is a sum of three.
        let x = &saved.norm.output;
        gradients.q_proj = d_q.transposed_times(x);
        gradients.k_proj = d_k.transposed_times(x);
        gradients.v_proj = d_v.transposed_times(x);
        let mut d_x = d_q.times(&self.q_proj);
        d_x += &d_k.times(&self.k_proj);
        d_x += &d_v.times(&self.v_proj);

        // The residual connection passes the gradient on unchanged, and the block adds to it.
        *d_residual += &self.norm.backward(&saved.norm, &d_x, &mut gradients.norm);
        d_scores
    }
}
