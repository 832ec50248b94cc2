//! Runs a model of the recurrent mixer as an RNN: one token at a time, with nothing carried over but a fixed state.
//!
//! This is written in the backend's kernels, and shares only its parameters with the parallel pass in `model.rs`.

use super::layer_norm::{EPSILON, NormParameters};
use super::matrix::DenseMatrix;
use super::model::SequenceModel;
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::sequence_training::D_MODEL;
use crate::ml::attention::linear::{feature_map, normalise, with_ones_column};
use crate::ml::backend::sequence::ScanInputs;
use crate::ml::backend::{Activation, Backend, Matrix, Weights};

/// A norm's parameters, on the backend.
struct NormWeights {
    weight: Matrix,
    bias: Matrix,
}

struct RecurrentLayer {
    norm: NormWeights,
    q_proj: Weights,
    k_proj: Weights,
    v_proj: Weights,
    o_proj: Weights,
    /// Each head's `S`, with its normaliser `z` as a last column: `[d_head, heads * (d_head + 1)]`.
    state: Matrix,
}

/// A model on a backend, part of the way through a sequence.
pub struct Recurrence<'a> {
    backend: &'a dyn Backend,
    heads: usize,
    embed: Weights,
    pos_embed: Weights,
    layers: Vec<RecurrentLayer>,
    final_norm: NormWeights,
    unembed: Weights,
    position: usize,
}

/// What one token gives.
pub struct RecurrenceOutput {
    /// `[symbols]`
    pub logits: Vec<f32>,
    /// Each layer's state after the token.
    pub states: Vec<Tensor>,
}

fn zero_state(backend: &dyn Backend, heads: usize) -> Matrix {
    let d_head = D_MODEL / heads;
    backend.upload(d_head, heads * (d_head + 1), vec![0.0; D_MODEL * (d_head + 1)])
}

impl<'a> Recurrence<'a> {
    pub fn new(model: &SequenceModel, backend: &'a dyn Backend) -> Self {
        let weights = |matrix: &DenseMatrix| backend.upload_weights(matrix.rows, matrix.columns, &matrix.values);
        let norm = |norm: &NormParameters| NormWeights {
            weight: backend.upload_tensor(&norm.weight.to_tensor()),
            bias: backend.upload_tensor(&norm.bias.to_tensor()),
        };
        let parameters = &model.parameters;
        let heads = model.config.heads;
        let layers = parameters.blocks.iter().map(|block| RecurrentLayer {
            norm: norm(&block.norm),
            q_proj: weights(&block.q_proj),
            k_proj: weights(&block.k_proj),
            v_proj: weights(&block.v_proj),
            o_proj: weights(&block.o_proj),
            state: zero_state(backend, heads),
        });
        Self {
            backend,
            heads,
            embed: weights(&parameters.embed),
            pos_embed: weights(&parameters.pos_embed),
            layers: layers.collect(),
            final_norm: norm(&parameters.final_norm),
            unembed: weights(&parameters.unembed),
            position: 0,
        }
    }

    /// Forgets every token so far.
    pub fn clear_state(&mut self) {
        for layer in &mut self.layers {
            layer.state = zero_state(self.backend, self.heads);
        }
    }

    /// Reads the next token.
    pub async fn step(&mut self, token: usize) -> Result<RecurrenceOutput> {
        let backend = self.backend;
        let heads = self.heads;
        let d_head = D_MODEL / heads;
        let project = |x: &Matrix, weights: &Weights| backend.linear(x, weights, None, Activation::Identity);
        let norm =
            |x: &Matrix, NormWeights { weight, bias }: &NormWeights| backend.layer_norm(x, weight, bias, EPSILON);

        let embedding = backend.gather(&[(self.embed.clone(), token)]);
        let mut residual = backend.add(&embedding, &backend.gather(&[(self.pos_embed.clone(), self.position)]));
        let mut states = Vec::new();
        for layer in &mut self.layers {
            let x = norm(&residual, &layer.norm); // [1, d_model]
            let q = feature_map(backend, &project(&x, &layer.q_proj)).split_heads(heads);
            let k = feature_map(backend, &project(&x, &layer.k_proj)).split_heads(heads);
            let v = Tensor::new([heads, d_head], backend.download(&project(&x, &layer.v_proj)).await?);
            let v = backend.upload(1, heads * (d_head + 1), with_ones_column(&v).into_data()).split_heads(heads);

            // S ← S + φ(k)ᵀ v, and then the output is φ(q) S over φ(q)·z.
            let scanned = backend.scan(&layer.state, &ScanInputs { q, k, v, gates: None, betas: None });
            layer.state = scanned.state;
            let mixed = backend.upload(1, D_MODEL, normalise(&backend.download(&scanned.outputs).await?, d_head));
            residual = backend.add(&residual, &project(&mixed, &layer.o_proj));
            states.push(backend.download_tensor(&layer.state).await?);
        }
        self.position += 1;
        let logits = backend.download(&project(&norm(&residual, &self.final_norm), &self.unembed)).await?;
        Ok(RecurrenceOutput { logits, states })
    }
}
