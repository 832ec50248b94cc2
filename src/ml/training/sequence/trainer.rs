//! The training loop. It is deterministic: a config and a number of steps always give the same parameters.

use std::rc::Rc;

use super::loss::{Batch, CrossEntropy, cross_entropy};
use super::model::SequenceModel;
use crate::base::random::Random;
use crate::data::prediction::Evaluation;
use crate::data::sequence_task::SequenceTask;
use crate::data::sequence_training::{
    BATCH_SIZE, EVALUATION_INTERVAL, HELD_OUT_SEQUENCES, TrainingConfig, TrainingProgress,
};
use crate::ml::training::adam::Adam;

const BETAS: [f64; 2] = [0.9, 0.98];
const MAX_GRADIENT_NORM: f64 = 1.0;
/// A run has diverged once a batch's loss is this many times that of a uniform guess. Waiting for NaN would not do,
/// because the norms and the clipping keep the numbers finite long after the model is ruined.
const DIVERGED_LOSS_RATIO: f64 = 10.0;

/// A model in training. A clone is a snapshot, from which training goes on exactly as it would have.
#[derive(Clone)]
pub struct SequenceTrainer {
    pub model: SequenceModel,
    pub progress: TrainingProgress,
    optimiser: Adam,
    /// Draws the training sequences.
    random: Random,
    held_out: Rc<[Vec<usize>]>,
}

/// The sequences on which every run of a task is evaluated, whatever its seed.
pub fn held_out_sequences(task: SequenceTask) -> Vec<Vec<usize>> {
    let mut random = Random::from_text("held out");
    (0..HELD_OUT_SEQUENCES).map(|_| task.sample(&mut random)).collect()
}

impl SequenceTrainer {
    /// The config must have passed its `check`.
    pub fn new(config: TrainingConfig) -> Self {
        let mut trainer = Self {
            model: SequenceModel::new(config),
            progress: TrainingProgress { step: 0, history: Vec::new(), has_diverged: false },
            optimiser: Adam::new(config.learning_rate, BETAS),
            random: Random::from_text(&format!("batches {}", config.seed)),
            held_out: held_out_sequences(config.task).into(),
        };
        trainer.progress.history.push(trainer.evaluate());
        trainer
    }

    /// Draws new sequences. A task may have few enough for a held-out one to come up, and then it is drawn again.
    pub fn next_sequences(&mut self) -> Vec<Vec<usize>> {
        let task = self.model.config.task;
        let draws = std::iter::repeat_with(|| task.sample(&mut self.random));
        draws.filter(|sequence| !self.held_out.contains(sequence)).take(BATCH_SIZE).collect()
    }

    /// Takes one step on a new batch.
    pub fn step(&mut self) {
        let batch = Batch::new(self.model.config.task, &self.next_sequences());
        self.step_on(&batch);
    }

    /// Takes one step on `batch`, unless its loss shows that the run has diverged. It returns that loss.
    pub fn step_on(&mut self, batch: &Batch) -> f64 {
        let activations = self.model.forward(batch);
        let CrossEntropy { evaluation, d_logits } = cross_entropy(&activations.logits, &batch.targets);
        let uniform_loss = (activations.logits.columns as f64).ln();
        self.progress.has_diverged |= evaluation.loss.is_nan() || evaluation.loss > DIVERGED_LOSS_RATIO * uniform_loss;
        if self.progress.has_diverged {
            return evaluation.loss;
        }

        let gradient = self.model.backward(batch, &activations, &d_logits).parameters.into_flat();
        let mut parameters: Vec<f64> = self.model.parameters.clone().into_flat().into_iter().map(f64::from).collect();
        self.optimiser.step(&mut parameters, &clipped(&gradient));
        self.model.parameters.set_flat(parameters.into_iter().map(|value| value as f32));

        self.progress.step += 1;
        if self.progress.step.is_multiple_of(EVALUATION_INTERVAL) {
            self.progress.history.push(self.evaluate());
        }
        evaluation.loss
    }

    /// The loss and accuracy on the held-out sequences, as the model is now.
    pub fn evaluate(&self) -> Evaluation {
        let TrainingProgress { step, history, .. } = &self.progress;
        if step.is_multiple_of(EVALUATION_INTERVAL)
            && let Some(&recorded) = history.get(step / EVALUATION_INTERVAL)
        {
            return recorded;
        }
        let batch = Batch::new(self.model.config.task, &self.held_out);
        cross_entropy(&self.model.forward(&batch).logits, &batch.targets).evaluation
    }
}

/// The gradient, scaled down to `MAX_GRADIENT_NORM` if it is longer, as `clip_grad_norm_` does in PyTorch.
fn clipped(gradient: &[f32]) -> Vec<f64> {
    let norm = gradient.iter().map(|&value| f64::from(value * value)).sum::<f64>().sqrt();
    let factor = (MAX_GRADIENT_NORM / norm).min(1.0);
    gradient.iter().map(|&value| f64::from(value) * factor).collect()
}
