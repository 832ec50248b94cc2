//! Trains a model a time slice at a time, and resumes it from the cache when its figure asks again.

use super::context::ExperimentContext;

/// A trainer, with a record of how it stood at the start and after each step.
struct Checkpoint<Trainer, Record> {
    trainer: Trainer,
    history: Vec<Record>,
}

/// Trains towards `steps` steps for one time slice, and returns what `report` makes of the trainer and its history.
///
/// `cache_key` must hold everything that decides the course of training. If the cache has no trainer under it that is
/// at or before `steps`, then `start` makes a new one, with its first record. `step` takes one step and records it.
pub(super) async fn train<Trainer: 'static, Record: Clone + 'static, Output>(
    context: &ExperimentContext<'_>,
    cache_key: Vec<u8>,
    steps: usize,
    start: impl FnOnce() -> (Trainer, Record),
    step: impl Fn(&mut Trainer) -> Record,
    report: impl AsyncFnOnce(&Trainer, Vec<Record>) -> Output,
) -> Output {
    let final_length = steps + 1;
    let is_resumable = |checkpoint: &Checkpoint<Trainer, Record>| checkpoint.history.len() <= final_length;
    let Checkpoint { mut trainer, mut history } = context.cache.take(&cache_key, is_resumable).unwrap_or_else(|| {
        let (trainer, first_record) = start();
        Checkpoint { trainer, history: vec![first_record] }
    });

    context.run_time_slice(|| {
        if history.len() < final_length {
            history.push(step(&mut trainer));
        }
        history.len() < final_length
    });

    let output = report(&trainer, history.clone()).await;
    context.cache.insert(cache_key, Checkpoint { trainer, history });
    output
}
