//! The whole model, forwards and backwards: embeddings, blocks, a norm and the unembedding.

use simd::vectors;

use super::block::BlockActivations;
use super::layer_norm::NormActivations;
use super::loss::Batch;
use super::matrix::DenseMatrix;
use super::parameters::Parameters;
use crate::base::random::Random;
use crate::data::sequence_training::{D_MODEL, PositionEmbedding, TrainingConfig};

#[derive(Clone)]
pub struct SequenceModel {
    pub config: TrainingConfig,
    pub parameters: Parameters,
}

/// What a forward pass computed.
pub struct Activations {
    blocks: Vec<BlockActivations>,
    final_norm: NormActivations,
    /// `[rows, symbols]`
    pub logits: DenseMatrix,
}

/// What a backward pass computed.
pub struct Gradients {
    pub parameters: Parameters,
    /// For each layer, the gradient on the `[n, n]` scores of every head of the first sequence, and then of the next.
    pub scores: Vec<Vec<DenseMatrix>>,
}

impl Activations {
    /// A head's `[n, n]` weights on the batch's first sequence.
    pub fn pattern(&self, layer: usize, head: usize) -> &DenseMatrix {
        &self.blocks[layer].heads[head].pattern
    }
}

impl SequenceModel {
    /// The model before training. The config must have passed its `check`.
    pub fn new(config: TrainingConfig) -> Self {
        Self { config, parameters: Parameters::random(&config, &mut Random::seeded(config.seed)) }
    }

    pub fn forward(&self, batch: &Batch) -> Activations {
        let Parameters { embed, pos_embed, blocks, final_norm, unembed } = &self.parameters;
        let n = batch.length;

        let mut residual = DenseMatrix::zeros(batch.tokens.len(), D_MODEL);
        for (row, &token) in batch.tokens.iter().enumerate() {
            vectors::add(&mut residual[row], &embed[token]);
            vectors::add(&mut residual[row], &pos_embed[row % n]);
        }
        let blocks = blocks.iter().map(|block| block.forward(&self.config, n, &mut residual)).collect();
        let final_norm = final_norm.forward(&residual);
        let logits = final_norm.output.times_transposed(unembed);
        Activations { blocks, final_norm, logits }
    }

    /// From the gradient of the loss on the logits, `d_logits: [rows, symbols]`, to its gradient on everything else.
    pub fn backward(&self, batch: &Batch, saved: &Activations, d_logits: &DenseMatrix) -> Gradients {
        let Parameters { blocks, final_norm, unembed, .. } = &self.parameters;
        let mut gradients = self.parameters.zeros_like();

        gradients.unembed = d_logits.transposed_times(&saved.final_norm.output);
        let d_normed = d_logits.times(unembed);
        let mut d_residual = final_norm.backward(&saved.final_norm, &d_normed, &mut gradients.final_norm);

        let mut scores = vec![Vec::new(); blocks.len()];
        for (layer, block) in blocks.iter().enumerate().rev() {
            let block_gradients = &mut gradients.blocks[layer];
            scores[layer] = block.backward(&self.config, &saved.blocks[layer], &mut d_residual, block_gradients);
        }

        // An embedding's gradient is the sum over every place where it was looked up.
        for (row, &token) in batch.tokens.iter().enumerate() {
            vectors::add(&mut gradients.embed[token], &d_residual[row]);
            if self.config.positions == PositionEmbedding::Learned {
                vectors::add(&mut gradients.pos_embed[row % batch.length], &d_residual[row]);
            }
        }
        Gradients { parameters: gradients, scores }
    }
}
