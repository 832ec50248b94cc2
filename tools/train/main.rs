//! Trains the training page's models, and prints the tables of `docs/training.md`.
//!
//! `cargo run --release --example train -- [mixers] [induction] [recall] [--seeds 1,2,3]`

use std::error::Error;

use attention_atlas::data::sequence_task::SequenceTask;
use attention_atlas::data::sequence_training::{EVALUATION_INTERVAL, Mixer, TrainingConfig};
use attention_atlas::ml::training::sequence::{Batch, SequenceModel, SequenceTrainer, held_out_sequences};

/// A run has learned its task once its held-out accuracy reaches this.
const LEARNED: f64 = 0.99;

type PrintTable = fn(&[u64]);
const TABLES: [(&str, PrintTable); 3] = [("mixers", mixers), ("induction", induction), ("recall", recall)];

/// One finished run for each seed.
fn train(config: TrainingConfig, steps: usize, seeds: &[u64]) -> Vec<SequenceTrainer> {
    let run = |&seed: &u64| {
        let mut trainer = SequenceTrainer::new(TrainingConfig { seed, ..config });
        while !trainer.progress.has_reached(steps) {
            trainer.step();
        }
        trainer
    };
    seeds.iter().map(run).collect()
}

/// A table's cell, with an entry for each run.
fn cell(runs: &[SequenceTrainer], entry: impl Fn(&SequenceTrainer) -> String) -> String {
    runs.iter().map(entry).collect::<Vec<_>>().join(", ")
}

fn accuracies(runs: &[SequenceTrainer], step: usize) -> String {
    cell(runs, |run| match run.progress.history.get(step / EVALUATION_INTERVAL) {
        Some(evaluation) => format!("{:.0}%", 100.0 * evaluation.accuracy),
        None => "diverged".to_owned(),
    })
}

fn steps_to_learn(runs: &[SequenceTrainer]) -> String {
    cell(runs, |run| match run.progress.history.iter().position(|evaluation| evaluation.accuracy >= LEARNED) {
        Some(index) => (index * EVALUATION_INTERVAL).to_string(),
        None => "never".to_owned(),
    })
}

/// The largest mean weight that a head of the last layer puts on tokens that are the right answer.
fn weight_on_answer(model: &SequenceModel) -> f32 {
    let TrainingConfig { task, layers, heads, .. } = model.config;
    let mut totals = vec![0.0; heads];
    let mut queries = 0;
    for tokens in held_out_sequences(task) {
        let batch = Batch::new(task, &[tokens]);
        let activations = model.forward(&batch);
        for (query, target) in batch.targets.iter().enumerate().filter(|(_, target)| target.is_some()) {
            queries += 1;
            for (head, total) in totals.iter_mut().enumerate() {
                let weights = activations.pattern(layers - 1, head)[query].iter().zip(&batch.tokens);
                *total += weights.filter(|&(_, &token)| Some(token) == *target).map(|(weight, _)| weight).sum::<f32>();
            }
        }
    }
    totals.into_iter().fold(0.0, f32::max) / queries as f32
}

fn mixers(seeds: &[u64]) {
    println!("| Mixer | Shift | Reverse | Induction |\n|---|---|---|---|");
    for mixer in Mixer::ALL {
        let cells = [SequenceTask::Shift, SequenceTask::Reverse, SequenceTask::Induction]
            .map(|task| accuracies(&train(TrainingConfig::new(task, mixer), 500, seeds), 500));
        println!("| {mixer:?} | {} |", cells.join(" | "));
    }
}

fn induction(seeds: &[u64]) {
    println!("| Mixer | Layers | At step 100 | At step 500 | Steps to 99% | Weight on the answer |");
    println!("|---|---|---|---|---|---|");
    for (mixer, layers) in [(Mixer::Attention, 2), (Mixer::Recurrent, 2), (Mixer::Attention, 1)] {
        let runs = train(TrainingConfig { layers, ..TrainingConfig::new(SequenceTask::Induction, mixer) }, 500, seeds);
        let weights = cell(&runs, |run| format!("{:.2}", weight_on_answer(&run.model)));
        let cells = [accuracies(&runs, 100), accuracies(&runs, 500), steps_to_learn(&runs), weights];
        println!("| {mixer:?} | {layers} | {} |", cells.join(" | "));
    }
}

/// Each run stops once it has learned the task, or else at the limit on steps.
fn recall(seeds: &[u64]) {
    println!("| Mixer | Pairs | Learning rate | Steps to 99% | Last accuracy |\n|---|---|---|---|---|");
    let attention = [(2, 0.003), (4, 0.003), (8, 0.003), (16, 0.003), (8, 0.01)].map(|row| (Mixer::Attention, row));
    let recurrent = [(2, 0.003), (4, 0.003), (8, 0.003), (8, 0.01), (8, 0.001)].map(|row| (Mixer::Recurrent, row));
    for (mixer, (pairs, learning_rate)) in attention.into_iter().chain(recurrent) {
        let config = TrainingConfig { learning_rate, ..TrainingConfig::new(SequenceTask::Recall { pairs }, mixer) };
        let mut runs = train(config, 0, seeds);
        for run in &mut runs {
            let is_learned = |run: &SequenceTrainer| run.progress.history.iter().any(|at| at.accuracy >= LEARNED);
            while !run.progress.has_reached(TrainingConfig::MAX_STEPS) && !is_learned(run) {
                run.step();
            }
        }
        let last = cell(&runs, |run| format!("{:.0}%", 100.0 * run.evaluate().accuracy));
        println!("| {mixer:?} | {pairs} | {learning_rate} | {} | {last} |", steps_to_learn(&runs));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut seeds = vec![1, 2, 3];
    let mut tables = Vec::new();
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        if argument == "--seeds" {
            let list = arguments.next().unwrap_or_default();
            let parsed: Result<_, _> = list.split(',').map(str::parse).collect();
            seeds = parsed.map_err(|_| format!("--seeds takes whole numbers, such as 1,2,3, and not “{list}”"))?;
        } else {
            let table = TABLES.into_iter().find(|(name, _)| *name == argument);
            tables.push(table.ok_or(format!("there is no table “{argument}”; choose mixers, induction or recall"))?);
        }
    }
    for (name, print_table) in if tables.is_empty() { TABLES.to_vec() } else { tables } {
        println!("\nHeld-out accuracy for seeds {seeds:?}: {name}\n");
        print_table(&seeds);
    }
    Ok(())
}
