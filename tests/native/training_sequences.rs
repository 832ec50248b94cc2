//! The training page's model: its gradients against PyTorch and finite differences, its tasks, and what it learns.

use attention_atlas::base::error::Code;
use attention_atlas::base::random::Random;
use attention_atlas::base::strings::Language;
use attention_atlas::data::sequence_task::SequenceTask;
use attention_atlas::data::sequence_training::{Mixer, PositionEmbedding, TrainingConfig};
use attention_atlas::ml::training::sequence::{
    Batch, DenseMatrix, Gradients, SequenceModel, SequenceTrainer, cross_entropy, held_out_sequences,
};

use crate::support::{Reference, assert_close, assert_near, assert_refused, set_language};

/// PyTorch's names for the parameters of a two-layer model, in the order of `Parameters::matrices`.
fn parameter_names() -> Vec<String> {
    let in_block =
        ["norm.weight", "norm.bias", "q_proj.weight", "k_proj.weight", "v_proj.weight", "o_proj.weight", "taps"];
    let mut names = vec!["embed".to_owned(), "pos_embed".to_owned()];
    names.extend((0..2).flat_map(|layer| in_block.map(|name| format!("blocks.{layer}.{name}"))));
    names.extend(["final_norm.weight", "final_norm.bias", "unembed.weight"].map(str::to_owned));
    names
}

/// A trainer that has the reference's parameters, and the reference's batch.
fn from_reference(reference: &Reference, mixer: Mixer) -> (SequenceTrainer, Batch) {
    let mut trainer = SequenceTrainer::new(TrainingConfig::new(SequenceTask::Shift, mixer));
    let values = parameter_names().into_iter().flat_map(|name| reference.get(&name).unwrap().into_data());
    trainer.model.parameters.set_flat(values);
    let tokens = reference.get("tokens").unwrap();
    let sequence = |row: usize| tokens.slice(row).iter().map(|&token| token as usize).collect();
    (trainer, Batch::new(SequenceTask::Shift, &(0..tokens.rows()).map(sequence).collect::<Vec<_>>()))
}

fn loss(model: &SequenceModel, batch: &Batch) -> f64 {
    cross_entropy(&model.forward(batch).logits, &batch.targets).evaluation.loss
}

fn gradients(model: &SequenceModel, batch: &Batch) -> Gradients {
    let activations = model.forward(batch);
    model.backward(batch, &activations, &cross_entropy(&activations.logits, &batch.targets).d_logits)
}

fn trained(config: TrainingConfig, steps: usize) -> SequenceTrainer {
    let mut trainer = SequenceTrainer::new(config);
    while !trainer.progress.has_reached(steps) {
        trainer.step();
    }
    trainer
}

#[test]
fn every_mixers_logits_and_gradients_match_autograd() {
    let reference = Reference::read("training.safetensors");
    for mixer in Mixer::ALL {
        let prefix = format!("{mixer:?}").to_lowercase();
        let expected = |name: &str| reference.get(&format!("{prefix}.{name}"));
        let (SequenceTrainer { model, .. }, batch) = from_reference(&reference, mixer);
        assert_near(&model.forward(&batch).logits.values, expected("logits").unwrap().data(), &prefix);
        assert_near(&[loss(&model, &batch) as f32], expected("loss").unwrap().data(), &prefix);

        let mut gradients = gradients(&model, &batch);
        let mut unused = 0;
        for (name, found) in parameter_names().into_iter().zip(gradients.parameters.matrices()) {
            if let Some(gradient) = expected(&format!("grad.{name}")) {
                assert_near(&found.values, gradient.data(), &format!("{prefix} {name}"));
            } else {
                assert_eq!(*found, found.zeros_like(), "{prefix} does not use {name}");
                unused += 1;
            }
        }
        // PyTorch's convolution is `conv1d`, which has no matrix of scores. Their sums are the taps' gradients.
        if mixer == Mixer::Convolution {
            assert_eq!(unused, 4);
            continue;
        }
        assert_eq!(unused, 2);
        for (layer, heads) in gradients.scores.iter().enumerate() {
            let found: Vec<f32> = heads.iter().flat_map(|head| head.values.clone()).collect();
            let name = format!("grad.scores.{layer}");
            assert_near(&found, expected(&name).unwrap().data(), &format!("{prefix} {name}"));
        }
    }
}

#[test]
fn five_steps_of_clipped_adam_match_pytorch() {
    let reference = Reference::read("training.safetensors");
    for mixer in Mixer::ALL {
        let name = format!("{mixer:?}.losses").to_lowercase();
        let (mut trainer, batch) = from_reference(&reference, mixer);
        let losses = [(); 5].map(|()| trainer.step_on(&batch) as f32);
        assert_close(&losses, reference.get(&name).unwrap().data(), 1e-4, &name);
    }
}

/// In f32, one parameter's effect on the loss can be lost in rounding. So each matrix moves as a whole, along a random
/// unit direction, and along its own gradient.
#[test]
fn every_mixers_gradients_match_finite_differences() {
    const STEP: f32 = 0.01;
    let mut random = Random::seeded(1);
    let shapes =
        [(SequenceTask::Reverse, 1, 1), (SequenceTask::Induction, 2, 4), (SequenceTask::Recall { pairs: 3 }, 3, 2)];
    for (mixer, (task, layers, heads)) in Mixer::ALL.into_iter().flat_map(|mixer| shapes.map(|shape| (mixer, shape))) {
        let model = SequenceModel::new(TrainingConfig { layers, heads, ..TrainingConfig::new(task, mixer) });
        let batch = Batch::new(task, &[task.sample(&mut random), task.sample(&mut random)]);
        for (index, gradient) in gradients(&model, &batch).parameters.matrices().into_iter().enumerate() {
            let noise = DenseMatrix::from_fn(gradient.rows, gradient.columns, |_, _| random.normal() as f32);
            for direction in [noise, gradient.clone()] {
                let length = simd::vectors::dot(&direction.values, &direction.values).sqrt();
                let direction = direction.scaled(1.0 / length.max(f32::MIN_POSITIVE));
                let loss_at = |distance: f32| {
                    let mut moved = model.clone();
                    *moved.parameters.matrices()[index] += &direction.clone().scaled(distance);
                    loss(&moved, &batch)
                };
                let slope = (loss_at(STEP) - loss_at(-STEP)) / f64::from(2.0 * STEP);
                let found = simd::vectors::dot(&gradient.values, &direction.values);
                assert_close(&[found], &[slope], 2e-5 + 1e-3 * slope.abs(), &format!("{:?}: {index}", model.config));
            }
        }
    }
}

#[test]
fn targets_are_given_only_where_the_answer_can_be_known() {
    let answers = |task: SequenceTask, text: &str| -> String {
        let targets = task.targets(&task.tokenize(text).unwrap());
        targets.into_iter().map(|target| target.map_or(".", |token| task.symbol(token))).collect()
    };
    assert_eq!(answers(SequenceTask::Shift, "abcde"), "..abc");
    assert_eq!(answers(SequenceTask::Reverse, "ABC ____"), "...cba.");
    assert_eq!(answers(SequenceTask::Induction, "abcabca"), "...bcab");
    assert_eq!(answers(SequenceTask::Recall { pairs: 2 }, "a7 b3 b a b c"), "....373.");

    for task in SequenceTask::ALL {
        assert_eq!(task.tokenize(&task.example()).unwrap().len(), task.length());
        for tokens in held_out_sequences(task) {
            let targets = task.targets(&tokens);
            assert!(tokens.len() == task.length() && targets.iter().flatten().count() >= 8, "{tokens:?}");
            if task == SequenceTask::Induction {
                let is_next = |(target, &next): (&Option<usize>, &usize)| target.is_none_or(|token| token == next);
                assert!(targets.iter().zip(&tokens[1..]).all(is_next), "{tokens:?}");
            }
        }
    }
}

/// There are only 3,360 cycles of three letters, so these batches would otherwise hold about 10 held-out sequences.
#[test]
fn no_held_out_sequence_is_trained_on() {
    let held_out = held_out_sequences(SequenceTask::Induction);
    let mut trainer = SequenceTrainer::new(TrainingConfig::new(SequenceTask::Induction, Mixer::Attention));
    assert!((0..500).flat_map(|_| trainer.next_sequences()).all(|sequence| !held_out.contains(&sequence)));
}

#[test]
fn only_learned_positions_change_in_training() {
    for positions in [PositionEmbedding::Learned, PositionEmbedding::Sinusoidal, PositionEmbedding::None] {
        let config = TrainingConfig { positions, ..TrainingConfig::new(SequenceTask::Shift, Mixer::Attention) };
        let [before, after] = [0, 2].map(|steps| trained(config, steps).model.parameters.matrices()[1].clone());
        assert_eq!(before != after, positions == PositionEmbedding::Learned);
        assert_eq!(after == after.zeros_like(), positions == PositionEmbedding::None);
    }
}

#[test]
fn two_layers_learn_induction_and_one_does_not() {
    let config = TrainingConfig::new(SequenceTask::Induction, Mixer::Attention);
    assert!(trained(config, 200).evaluate().accuracy >= 0.99);
    assert!(trained(TrainingConfig { layers: 1, ..config }, 200).evaluate().accuracy < 0.7);
}

#[test]
fn a_convolution_solves_shift_and_fails_reverse() {
    let accuracy = |task| trained(TrainingConfig::new(task, Mixer::Convolution), 100).evaluate().accuracy;
    assert!(accuracy(SequenceTask::Shift) >= 0.99);
    assert!(accuracy(SequenceTask::Reverse) < 0.5);
}

#[test]
fn sizes_and_sequences_past_the_limits_are_refused() {
    set_language(Language::English);
    let config = TrainingConfig::new(SequenceTask::Induction, Mixer::Attention);
    assert!(config.check(TrainingConfig::MAX_STEPS).is_ok());
    assert_refused(config.check(2001), Code::Limit, &["2001", "2000"]);
    assert_refused(TrainingConfig { layers: 5, ..config }.check(0), Code::Limit, &["layers", "5", "4"]);
    assert_refused(TrainingConfig { layers: 0, ..config }.check(0), Code::Limit, &["layers", "0"]);
    assert_refused(TrainingConfig { heads: 3, ..config }.check(0), Code::Limit, &["heads", "3"]);
    assert_refused(
        TrainingConfig { task: SequenceTask::Recall { pairs: 17 }, ..config }.check(0),
        Code::Limit,
        &["17", "16"],
    );
    for learning_rate in [0.0, -1.0, 11.0, f64::NAN] {
        assert_refused(TrainingConfig { learning_rate, ..config }.check(0), Code::Limit, &["learning rate"]);
    }
    assert_refused(SequenceTask::Shift.tokenize(" "), Code::Input, &["abcdefghijklmnop"]);
    assert_refused(SequenceTask::Shift.tokenize("ab猫"), Code::Input, &["猫"]);
    assert_refused(SequenceTask::Shift.tokenize(&"a".repeat(17)), Code::Limit, &["17", "16"]);
}
