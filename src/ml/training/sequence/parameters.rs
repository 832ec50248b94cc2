//! The model's parameters: how they start, and their form as the one flat list that an optimiser works on.

use super::block::{BlockParameters, random_projection};
use super::layer_norm::NormParameters;
use super::matrix::DenseMatrix;
use crate::base::random::Random;
use crate::data::sequence_training::{D_MODEL, PositionEmbedding, TrainingConfig};

/// The standard deviation of a new embedding.
const EMBEDDING_DEVIATION: f64 = 0.3;

/// A model's parameters, or their gradients.
#[derive(Clone)]
pub struct Parameters {
    /// `[symbols, d_model]`
    pub(super) embed: DenseMatrix,
    /// `[positions, d_model]`. It has a gradient only if the positions are learned.
    pub(super) pos_embed: DenseMatrix,
    pub(super) blocks: Vec<BlockParameters>,
    pub(super) final_norm: NormParameters,
    /// `[symbols, d_model]`
    pub(super) unembed: DenseMatrix,
}

/// The encoding of Vaswani et al. (2017), scaled to the size of a new token embedding.
fn sinusoid(position: usize, column: usize) -> f32 {
    let angle = position as f64 / 10_000_f64.powf((column - column % 2) as f64 / D_MODEL as f64);
    let wave = if column.is_multiple_of(2) { angle.sin() } else { angle.cos() };
    (wave * EMBEDDING_DEVIATION * std::f64::consts::SQRT_2) as f32
}

impl Parameters {
    /// The draws do not depend on the mixer or the position embedding, so runs that differ in those start alike.
    pub fn random(config: &TrainingConfig, random: &mut Random) -> Self {
        let symbols = config.task.symbols().len();
        let length = config.task.length();
        let [embed, learned_positions] = [symbols, length]
            .map(|rows| DenseMatrix::from_fn(rows, D_MODEL, |_, _| (random.normal() * EMBEDDING_DEVIATION) as f32));
        let pos_embed = match config.positions {
            PositionEmbedding::Learned => learned_positions,
            PositionEmbedding::Sinusoidal => DenseMatrix::from_fn(length, D_MODEL, sinusoid),
            PositionEmbedding::None => learned_positions.zeros_like(),
        };
        let blocks = (0..config.layers).map(|_| BlockParameters::random(config.heads, random)).collect();
        let unembed = random_projection(symbols, random);
        Self { embed, pos_embed, blocks, final_norm: NormParameters::new(), unembed }
    }

    /// Every matrix, in the order of `tools/reference/make_training.py`'s modules.
    pub fn matrices(&mut self) -> Vec<&mut DenseMatrix> {
        let mut matrices = vec![&mut self.embed, &mut self.pos_embed];
        for BlockParameters { norm, q_proj, k_proj, v_proj, o_proj, taps } in &mut self.blocks {
            matrices.extend([&mut norm.weight, &mut norm.bias, q_proj, k_proj, v_proj, o_proj, taps]);
        }
        matrices.extend([&mut self.final_norm.weight, &mut self.final_norm.bias, &mut self.unembed]);
        matrices
    }

    pub fn zeros_like(&self) -> Self {
        let mut zeros = self.clone();
        for matrix in zeros.matrices() {
            matrix.values.fill(0.0);
        }
        zeros
    }

    pub fn into_flat(mut self) -> Vec<f32> {
        self.matrices().into_iter().flat_map(|matrix| std::mem::take(&mut matrix.values)).collect()
    }

    /// Overwrites every number, in the order of `into_flat`.
    pub fn set_flat(&mut self, values: impl IntoIterator<Item = f32>) {
        let slots = self.matrices().into_iter().flat_map(|matrix| &mut matrix.values);
        for (slot, value) in slots.zip(values) {
            *slot = value;
        }
    }
}
