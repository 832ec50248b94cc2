//! The experiments of the training page and of the trained recurrence, and their recordings.
//!
//! `ATLAS_RECORD=1 cargo test --test native training_page` writes the recordings again.

use attention_atlas::data::sequence_task::SequenceTask;
use attention_atlas::data::sequence_training::{Mixer, TrainingConfig, TrainingProgress};
use attention_atlas::experiments::context::{ExperimentContext, StateCache};
use attention_atlas::experiments::train::{
    MixerRace, ParameterSource, RaceRecording, SequenceTraining, TrainedRecurrence,
};
use attention_atlas::experiments::{Agreement, decode, encode};
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::backend::cpu::Cpu;
use attention_atlas::ml::training::sequence::SequenceTrainer;

use crate::experiments::{run, run_on};
use crate::support::{assert_near, backends, block_on, project};

fn training(config: TrainingConfig, steps: usize) -> SequenceTraining {
    SequenceTraining { config, steps, tokens: config.task.tokenize(&config.task.example()).unwrap() }
}

/// Reads a recording, after writing it if `ATLAS_RECORD` is set.
fn recording(path: &str, record: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let path = project("www").join(path);
    if std::env::var_os("ATLAS_RECORD").is_some() {
        std::fs::write(&path, record()).unwrap();
    }
    std::fs::read(path).unwrap()
}

#[test]
fn any_route_to_a_step_gives_the_same_model_and_going_back_repeats_few_steps() {
    let config = TrainingConfig::new(SequenceTask::Shift, Mixer::Attention);
    let cache = StateCache::default();
    for steps in [34, 12, 0, 21, 40] {
        let setup = training(config, steps);
        assert!(run_on(&setup, &Cpu, &cache) == run(&setup), "at step {steps}");
    }
    // The clock runs out at once, so this has time for only one step.
    let time = std::cell::Cell::new(0.0);
    let clock = || time.replace(time.get() + 1000.0);
    let context = ExperimentContext { backend: &Cpu, pause: &NoPause, cache: &cache, clock: &clock };
    assert_eq!(block_on(training(config, 31).compute(&context)).unwrap().progress.step, 31);

    assert!(run(&training(TrainingConfig { seed: 2, ..config }, 0)) != run(&training(config, 0)));
}

#[test]
fn a_huge_learning_rate_stops_the_run_as_diverged() {
    let cache = StateCache::default();
    for mixer in Mixer::ALL {
        let config = TrainingConfig { learning_rate: 10.0, ..TrainingConfig::new(SequenceTask::Induction, mixer) };
        let result = run_on(&training(config, 100), &Cpu, &cache);
        assert!(result.progress.has_diverged && result.progress.step < 100, "{mixer:?}");
        assert!(result.evaluation.loss > 10.0 && result.probabilities.data().iter().all(|p| p.is_finite()));
        assert!(!run_on(&training(config, result.progress.step), &Cpu, &cache).progress.has_diverged);
    }
}

#[test]
fn the_recorded_races_are_what_training_gives() {
    let races =
        SequenceTask::ALL.map(|task| MixerRace::new(TrainingConfig::new(task, Mixer::Attention), task.default_steps()));
    let finish = |race: &MixerRace, steps: usize| -> Vec<TrainingProgress> {
        // With a clock that stands still, one time slice is enough.
        let cache = StateCache::default();
        let context = ExperimentContext { backend: &Cpu, pause: &NoPause, cache: &cache, clock: &|| 0.0 };
        block_on(MixerRace { steps, ..race.clone() }.compute(&context)).unwrap()
    };
    let record = || encode(&races.iter().map(|race| (race, finish(race, race.steps))).collect::<Vec<_>>());
    let recorded: RaceRecording = decode(&recording(MixerRace::RECORDING, record));
    assert!(recorded.iter().map(|(race, _)| race).eq(&races));

    for (race, recorded_runs) in &recorded {
        let steps = if std::env::var_os("ATLAS_FULL").is_some() { race.steps } else { 10 };
        assert!(recorded_runs.len() == 4 && recorded_runs.iter().all(|run| run.step == race.steps));
        for (live, recorded) in finish(race, steps).iter().zip(recorded_runs) {
            let losses: Vec<f64> = recorded.history.iter().map(|evaluation| evaluation.loss).collect();
            let live_losses: Vec<f32> = live.history.iter().map(|evaluation| evaluation.loss as f32).collect();
            assert_near(&live_losses, &losses[..live_losses.len()], &format!("{:?}", race.config.task));
        }
    }
}

#[test]
fn the_trained_recurrence_is_recorded_faithfully_and_equals_its_parallel_form_until_broken() {
    let mut trainer = SequenceTrainer::new(TrainedRecurrence::CONFIG);
    while !trainer.progress.has_reached(TrainedRecurrence::STEPS) {
        trainer.step();
    }
    assert!(trainer.evaluate().accuracy >= 0.99);
    let trained = trainer.model.parameters.into_flat();
    let recorded: Vec<f32> = decode(&recording(TrainedRecurrence::RECORDING, || encode(&trained)));
    assert_near(&recorded, &trained, "the recorded parameters");

    let example = TrainedRecurrence {
        source: ParameterSource::Recorded(recorded),
        tokens: SequenceTask::Induction.tokenize(&SequenceTask::Induction.example()).unwrap(),
        uses_softmax: false,
        cleared_at: None,
    };
    for backend in backends() {
        // Compares the first `rows` tokens' logits.
        let agreement = |setup: TrainedRecurrence, rows: usize| {
            let result = run_on(&setup, &*backend, &StateCache::default());
            assert!(result.states.iter().flatten().all(|state| state.shape() == [16, 34]));
            Agreement::between(&result.parallel.data()[..16 * rows], &result.recurrent.data()[..16 * rows])
        };
        let mut random = fastrand::Rng::with_seed(1);
        for length in (1..=24).chain([24; 16]) {
            let tokens = (0..length).map(|_| random.usize(0..16)).collect();
            let found = agreement(TrainedRecurrence { tokens, ..example.clone() }, length);
            assert!(found.holds(), "{found:?} on {length} tokens");
        }
        assert!(agreement(example.clone(), 24).holds());
        assert!(agreement(TrainedRecurrence { source: ParameterSource::Live(5), ..example.clone() }, 24).holds());
        assert!(agreement(TrainedRecurrence { uses_softmax: true, ..example.clone() }, 24).relative() > 0.1);
        let cleared = TrainedRecurrence { cleared_at: Some(12), ..example.clone() };
        assert!(agreement(cleared.clone(), 12).holds() && agreement(cleared, 13).relative() > 0.1);
    }
}
