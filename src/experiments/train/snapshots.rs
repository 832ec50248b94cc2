//! Reaches any step of a run quickly, by going on from the nearest snapshot before it.

use std::collections::VecDeque;

use crate::data::sequence_training::TrainingConfig;
use crate::experiments::context::ExperimentContext;
use crate::experiments::encode;
use crate::ml::training::sequence::SequenceTrainer;

/// Scrubbing back repeats fewer steps than this.
const SNAPSHOT_INTERVAL: usize = 10;
/// All runs share this many snapshots, which is enough for the longest run. One takes 0.2 MB at the default size, and
/// at most 0.4 MB.
const MAX_SNAPSHOTS: usize = TrainingConfig::MAX_STEPS / SNAPSHOT_INTERVAL;
const CACHE_KEY: &[u8] = b"snapshots";

/// Trainers at multiples of `SNAPSHOT_INTERVAL`, with the oldest first.
#[derive(Default)]
struct Snapshots(VecDeque<SequenceTrainer>);

impl Snapshots {
    /// The run's last snapshot that is at or before `step`.
    fn nearest(&self, config: &TrainingConfig, step: usize) -> Option<&SequenceTrainer> {
        let usable = self.0.iter().filter(|trainer| trainer.model.config == *config && trainer.progress.step <= step);
        usable.max_by_key(|trainer| trainer.progress.step)
    }

    fn keep_if_due(&mut self, trainer: &SequenceTrainer) {
        let step = trainer.progress.step;
        let is_kept = || self.nearest(&trainer.model.config, step).is_some_and(|kept| kept.progress.step == step);
        if step.is_multiple_of(SNAPSHOT_INTERVAL) && !is_kept() {
            if self.0.len() == MAX_SNAPSHOTS {
                self.0.pop_front();
            }
            self.0.push_back(trainer.clone());
        }
    }
}

/// Trains towards `steps` for one time slice, and gives the trainer as it then is.
pub fn train_towards(context: &ExperimentContext<'_>, config: TrainingConfig, steps: usize) -> SequenceTrainer {
    let mut snapshots: Snapshots = context.cache.take(CACHE_KEY, |_| true).unwrap_or_default();
    let nearest = snapshots.nearest(&config, steps);

    // Where an earlier time slice stopped may be nearer still.
    let key = encode(&config);
    let nearer_steps = nearest.map_or(0, |trainer| trainer.progress.step)..=steps;
    let paused = context.cache.take(&key, |trainer: &SequenceTrainer| nearer_steps.contains(&trainer.progress.step));
    let mut trainer = paused.or_else(|| nearest.cloned()).unwrap_or_else(|| SequenceTrainer::new(config));

    context.run_time_slice(|| {
        if !trainer.progress.has_reached(steps) {
            trainer.step();
            snapshots.keep_if_due(&trainer);
        }
        !trainer.progress.has_reached(steps)
    });

    context.cache.insert(key, trainer.clone());
    context.cache.insert(CACHE_KEY.to_vec(), snapshots);
    trainer
}
