//! The settings of a run on the training page, their limits, and the record of its progress.

use serde::{Deserialize, Serialize};

use super::prediction::Evaluation;
use super::sequence_task::SequenceTask;
use crate::base::error::Result;
use crate::ensure;

/// The width of the residual stream.
pub const D_MODEL: usize = 32;
/// How many tokens a convolution or a graph reads, counting the token itself.
pub const WINDOW: usize = 4;
pub const BATCH_SIZE: usize = 32;
/// How many sequences a model is evaluated on. It never trains on them.
pub const HELD_OUT_SEQUENCES: usize = 128;
/// A run's history has an evaluation after every this many steps.
pub const EVALUATION_INTERVAL: usize = 10;

/// The part of a block that moves information between tokens. All four are causal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mixer {
    /// Softmax attention.
    Attention,
    /// Lightweight convolution (Wu et al., 2019), whose weights depend only on the offset.
    Convolution,
    /// Softmax attention on a graph that joins each token to the last `WINDOW` tokens.
    Graph,
    /// Linear attention with the feature map `elu + 1` (Katharopoulos et al., 2020).
    Recurrent,
}

impl Mixer {
    pub const ALL: [Self; 4] = [Self::Attention, Self::Convolution, Self::Graph, Self::Recurrent];

    /// The first key that a query sees. The last is the query's own token.
    pub fn first_key(self, query: usize) -> usize {
        match self {
            Self::Attention | Self::Recurrent => 0,
            Self::Convolution | Self::Graph => (query + 1).saturating_sub(WINDOW),
        }
    }
}

/// What is added to each token's embedding to say where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PositionEmbedding {
    Learned,
    Sinusoidal,
    None,
}

/// Everything that decides the course of a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingConfig {
    pub task: SequenceTask,
    pub mixer: Mixer,
    pub layers: usize,
    pub heads: usize,
    pub positions: PositionEmbedding,
    pub learning_rate: f64,
    /// Decides the first parameters and every batch.
    pub seed: u64,
}

impl TrainingConfig {
    pub const MAX_LAYERS: usize = 4;
    pub const HEAD_COUNTS: [usize; 3] = [1, 2, 4];
    pub const MAX_LEARNING_RATE: f64 = 10.0;
    pub const MAX_STEPS: usize = 2000;

    /// The default settings for a task and a mixer.
    pub const fn new(task: SequenceTask, mixer: Mixer) -> Self {
        // At the higher rate, even softmax attention does not learn recall.
        let learning_rate = if let SequenceTask::Recall { .. } = task { 0.003 } else { 0.01 };
        Self { task, mixer, layers: 2, heads: 2, positions: PositionEmbedding::Learned, learning_rate, seed: 1 }
    }

    pub fn d_head(&self) -> usize {
        D_MODEL / self.heads
    }

    /// Refuses a run of this many steps if it is past a limit.
    pub fn check(&self, steps: usize) -> Result<()> {
        let Self { task, layers, heads, learning_rate, .. } = *self;
        let most = Self::MAX_LAYERS;
        ensure!((1..=most).contains(&layers), Limit, "error-train-layers", count = layers, most = most);
        ensure!(Self::HEAD_COUNTS.contains(&heads), Limit, "error-train-heads", count = heads);
        ensure!(steps <= Self::MAX_STEPS, Limit, "error-train-steps", count = steps, most = Self::MAX_STEPS);
        if let SequenceTask::Recall { pairs } = task {
            let most = SequenceTask::MAX_PAIRS;
            ensure!((2..=most).contains(&pairs), Limit, "error-train-pairs", count = pairs, most = most);
        }
        ensure!(
            learning_rate > 0.0 && learning_rate <= Self::MAX_LEARNING_RATE,
            Limit,
            "error-train-rate",
            rate = format!("{learning_rate:?}"),
            most = Self::MAX_LEARNING_RATE.to_string()
        );
        Ok(())
    }
}

/// How far a run has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingProgress {
    /// The number of steps taken.
    pub step: usize,
    /// The held-out loss and accuracy at step 0, and after every `EVALUATION_INTERVAL` steps.
    pub history: Vec<Evaluation>,
    /// Whether the loss has blown up, after which the run takes no more steps.
    pub has_diverged: bool,
}

impl TrainingProgress {
    /// Whether the run has come as near to `step` as it can.
    pub fn has_reached(&self, step: usize) -> bool {
        self.step >= step || self.has_diverged
    }
}
