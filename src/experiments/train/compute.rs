//! Computes the experiments that train sequence models. Training always runs on the CPU.

use super::snapshots::train_towards;
use super::{
    HeadMaps, MixerRace, ParameterSource, SequenceTraining, SequenceTrainingResult, TrainedRecurrence,
    TrainedRecurrenceResult,
};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::sequence_training::{Mixer, TrainingConfig, TrainingProgress};
use crate::experiments::context::ExperimentContext;
use crate::experiments::encode;
use crate::ml::training::sequence::{Batch, DenseMatrix, Recurrence, SequenceModel, SequenceTrainer, cross_entropy};

/// An `[n, n]` matrix, without the cells that the mixer cannot see.
fn visible_cells(mixer: Mixer, matrix: &DenseMatrix) -> MaskedMatrix {
    MaskedMatrix::from_fn(matrix.rows, matrix.columns, |query, key| {
        (mixer.first_key(query)..=query).contains(&key).then(|| matrix[query][key])
    })
}

impl SequenceTraining {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<SequenceTrainingResult> {
        let config = self.config;
        config.check(self.steps)?;
        let trainer = train_towards(context, config, self.steps);

        let batch = Batch::new(config.task, std::slice::from_ref(&self.tokens));
        let activations = trainer.model.forward(&batch);
        let d_logits = cross_entropy(&activations.logits, &batch.targets).d_logits;
        let gradients = trainer.model.backward(&batch, &activations, &d_logits);
        let head_maps = |layer: usize, head: usize| HeadMaps {
            pattern: visible_cells(config.mixer, activations.pattern(layer, head)),
            score_gradients: visible_cells(config.mixer, &gradients.scores[layer][head]),
        };
        let layer_maps = |layer: usize| (0..config.heads).map(|head| head_maps(layer, head)).collect();
        let heads = (0..config.layers).map(layer_maps).collect();

        let mut probabilities = activations.logits;
        probabilities.values.chunks_exact_mut(probabilities.columns).for_each(simd::rows::reproducible_softmax);
        let evaluation = trainer.evaluate();
        let mut progress = trainer.progress;
        // The cached trainer may know that the next step diverges, which is no part of this moment.
        progress.has_diverged &= progress.step < self.steps;
        Ok(SequenceTrainingResult { progress, evaluation, probabilities: probabilities.to_tensor(), heads })
    }
}

impl MixerRace {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Vec<TrainingProgress>> {
        self.config.check(self.steps)?;
        let key = encode(self);
        let start = || Mixer::ALL.map(|mixer| SequenceTrainer::new(TrainingConfig { mixer, ..self.config }));
        let mut trainers = context.cache.take(&key, |_| true).unwrap_or_else(start);
        context.run_time_slice(|| {
            let running = trainers.iter_mut().filter(|trainer| !trainer.progress.has_reached(self.steps));
            let hindmost = running.min_by_key(|trainer| trainer.progress.step);
            hindmost.map(SequenceTrainer::step).is_some()
        });
        let progress = trainers.iter().map(|trainer| trainer.progress.clone()).collect();
        context.cache.insert(key, trainers);
        Ok(progress)
    }
}

impl TrainedRecurrence {
    /// The parallel form is the trainer's own forward pass on the CPU, which makes an `[n, n]` pattern for each head.
    /// The recurrence runs on the backend, and its sums come from `scan`. On the CPU backend, the two share the matrix
    /// product and the feature map.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<TrainedRecurrenceResult> {
        let config = Self::CONFIG;
        config.check(self.steps())?;
        let mut step = Self::STEPS;
        let mut model = match &self.source {
            ParameterSource::Recorded(values) => {
                let mut model = SequenceModel::new(config);
                model.parameters.set_flat(values.iter().copied());
                model
            }
            ParameterSource::Live(steps) => {
                let trainer = train_towards(context, config, *steps);
                step = trainer.progress.step;
                trainer.model
            }
        };

        let mut recurrence = Recurrence::new(&model, context.backend);
        let mut logits = Vec::new();
        let mut states = Vec::new();
        for (position, &token) in self.tokens.iter().enumerate() {
            if self.cleared_at == Some(position) {
                recurrence.clear_state();
            }
            let output = recurrence.step(token).await?;
            logits.extend(output.logits);
            states.push(output.states);
        }

        if self.uses_softmax {
            model.config.mixer = Mixer::Attention;
        }
        let activations = model.forward(&Batch::new(config.task, std::slice::from_ref(&self.tokens)));
        let parallel = activations.logits.to_tensor();
        let recurrent = Tensor::new(parallel.shape(), logits);
        let pattern = visible_cells(config.mixer, activations.pattern(config.layers - 1, 0));
        Ok(TrainedRecurrenceResult { step, parallel, recurrent, pattern, states })
    }
}
