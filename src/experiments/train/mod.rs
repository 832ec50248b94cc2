//! The experiments of the training page, and the `rnn` walkthrough's trained recurrence.

#[cfg(feature = "compute")]
mod compute;
#[cfg(feature = "compute")]
mod snapshots;

use serde::{Deserialize, Serialize};

use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::prediction::Evaluation;
use crate::data::sequence_task::SequenceTask;
use crate::data::sequence_training::{Mixer, TrainingConfig, TrainingProgress};

/// Trains a sequence model for this many steps, and then runs it forwards and backwards on one sequence.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SequenceTraining {
    pub config: TrainingConfig,
    pub steps: usize,
    /// The sequence, as `SequenceTask::tokenize` gives it.
    pub tokens: Vec<usize>,
}

/// The course of a `SequenceTraining` so far, and the model after the latest step.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct SequenceTrainingResult {
    pub progress: TrainingProgress,
    /// On the held-out sequences.
    pub evaluation: Evaluation,
    /// The model's output on the one sequence: `[n, symbols]`.
    pub probabilities: Tensor,
    /// For each layer, each of its heads.
    pub heads: Vec<Vec<HeadMaps>>,
}

/// One head on one sequence. Both maps are `[n, n]`.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct HeadMaps {
    pub pattern: MaskedMatrix,
    /// The gradient of that sequence's loss with respect to each score.
    pub score_gradients: MaskedMatrix,
}

/// Trains each of `Mixer::ALL` in place of the config's own, and gives the `TrainingProgress` of each.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MixerRace {
    pub config: TrainingConfig,
    pub steps: usize,
}

impl MixerRace {
    /// Holds a `RaceRecording`.
    pub const RECORDING: &str = "recordings/training/races.bin";

    /// The config's mixer is left out, so that choosing another one is still the same race.
    pub fn new(config: TrainingConfig, steps: usize) -> Self {
        Self { config: TrainingConfig { mixer: Mixer::Attention, ..config }, steps }
    }
}

/// The race on each task's default settings, with its result.
pub type RaceRecording = Vec<(MixerRace, Vec<TrainingProgress>)>;

/// Where the parameters of a `TrainedRecurrence` come from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum ParameterSource {
    /// The flat list in `TrainedRecurrence::RECORDING`.
    Recorded(Vec<f32>),
    /// This many steps of training.
    Live(usize),
}

/// Runs a model that was trained with linear attention on one sequence, in parallel and as a recurrence.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TrainedRecurrence {
    pub source: ParameterSource,
    pub tokens: Vec<usize>,
    /// A deliberate fault: the parallel form uses softmax attention.
    pub uses_softmax: bool,
    /// A deliberate fault: the recurrence's state is cleared before the token at this position.
    pub cleared_at: Option<usize>,
}

impl TrainedRecurrence {
    pub const CONFIG: TrainingConfig = TrainingConfig::new(SequenceTask::Induction, Mixer::Recurrent);
    pub const STEPS: usize = SequenceTask::Induction.default_steps();
    /// Holds the parameters after `STEPS` steps.
    pub const RECORDING: &str = "recordings/training/recurrence.bin";

    pub fn steps(&self) -> usize {
        match self.source {
            ParameterSource::Recorded(_) => Self::STEPS,
            ParameterSource::Live(steps) => steps,
        }
    }
}

/// The two forms of a `TrainedRecurrence`, after the latest step.
#[derive(Serialize, Deserialize)]
pub struct TrainedRecurrenceResult {
    pub step: usize,
    /// The parallel form's logits: `[n, symbols]`.
    pub parallel: Tensor,
    /// The recurrence's logits: `[n, symbols]`.
    pub recurrent: Tensor,
    /// The parallel form's weights in the last layer's first head: `[n, n]`.
    pub pattern: MaskedMatrix,
    /// For each token, each layer's state after it: `[d_head, heads * (d_head + 1)]`.
    pub states: Vec<Vec<Tensor>>,
}
