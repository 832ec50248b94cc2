//! Gradients against finite differences, and that each trainer gets where its figure says it does.

use attention_atlas::base::random::Random;
use attention_atlas::data::graph::samples::{GraphShape, generate, karate};
use attention_atlas::data::graph::{Graph, HeadMerge, Mechanism, NetworkDesign, Split};
use attention_atlas::data::photos::SamplePhoto;
use attention_atlas::experiments::cnn::CentreTraining;
use attention_atlas::ml::attention::graph::NodeFeatures;
use attention_atlas::ml::backend::Activation;
use attention_atlas::ml::training::centres::CentreTrainer;
use attention_atlas::ml::training::dropout::Dropout;
use attention_atlas::ml::training::graph_network::{GraphTrainer, Hyperparameters};
use attention_atlas::ml::training::ranking::RankingTrainer;
use fastrand::Rng;

use crate::support::{assert_near, backends, block_on, random_tensor};

const MECHANISMS: [Mechanism; 4] = [Mechanism::Gat, Mechanism::Gatv2, Mechanism::Dot, Mechanism::Gcn];

/// Compares each entry of the gradient with a central finite difference of the loss.
fn check_gradient<T>(
    trainer: &mut T,
    parameters: fn(&mut T) -> &mut Vec<f64>,
    loss_and_gradient: impl Fn(&T) -> (f64, Vec<f64>),
    what: &str,
) {
    const STEP: f64 = 1e-6;
    let (_, gradient) = loss_and_gradient(trainer);
    assert_eq!(gradient.len(), parameters(trainer).len(), "{what}");
    assert!(gradient.iter().any(|slope| slope.abs() > 1e-3), "{what}");
    for (index, slope) in gradient.into_iter().enumerate() {
        let mut loss_after_moving = |change: f64| {
            parameters(trainer)[index] += change;
            let (loss, _) = loss_and_gradient(trainer);
            loss
        };
        let above = loss_after_moving(STEP);
        let below = loss_after_moving(-2.0 * STEP);
        parameters(trainer)[index] += STEP;
        let measured = (above - below) / (2.0 * STEP);
        assert!((measured - slope).abs() < 1e-7, "{what}: {slope} for {measured} at {index}");
    }
}

/// Noise moves the parameters off zero, so that the biases matter and no LeakyReLU sits on its corner.
fn trainer_with_noise(graph: &Graph, design: NetworkDesign) -> GraphTrainer {
    let mut trainer = GraphTrainer::new(graph, design, Hyperparameters::CORA, 1);
    let mut rng = Rng::with_seed(1);
    trainer.parameters.iter_mut().for_each(|parameter| *parameter += 0.2 * rng.f64());
    trainer
}

fn designs() -> impl Iterator<Item = NetworkDesign> {
    MECHANISMS.into_iter().flat_map(|mechanism| {
        [HeadMerge::Concatenate, HeadMerge::Average].map(|merge| NetworkDesign { mechanism, heads: 2, merge })
    })
}

#[test]
fn graph_gradients_hold_under_dropout() {
    let graph = Graph { directed: true, ..generate(GraphShape::Hubs, 9, 20, 1).unwrap() };
    for design in designs() {
        let loss =
            |trainer: &GraphTrainer| trainer.loss_and_gradient(&mut Dropout { rate: 0.25, random: Random::seeded(5) });
        check_gradient(
            &mut trainer_with_noise(&graph, design),
            |trainer| &mut trainer.parameters,
            loss,
            &format!("{design:?}"),
        );
    }
}

#[test]
fn ranking_and_centre_gradients_hold() {
    for mechanism in [Mechanism::Gat, Mechanism::Gatv2] {
        let trainer = &mut RankingTrainer::new(mechanism);
        check_gradient(trainer, |trainer| &mut trainer.parameters, RankingTrainer::loss_and_gradient, "ranking");
    }
    let trainer = &mut CentreTrainer::new(&random_tensor(&mut Rng::with_seed(1), &[3, 7, 7], 1.0), 1, 400);
    check_gradient(trainer, |trainer| &mut trainer.centres, CentreTrainer::loss_and_gradient, "centres");
}

#[test]
fn the_kernels_run_the_network_that_was_trained() {
    let graph = generate(GraphShape::Communities, 30, 60, 2).unwrap();
    for backend in backends() {
        for design in designs() {
            let trainer = trainer_with_noise(&graph, design);
            let [first, second] = trainer.export_layers();
            let hidden = first.forward(&*backend, trainer.edges(), &NodeFeatures::upload(&*backend, &graph)).output;
            let hidden = NodeFeatures::Dense(backend.activate(&hidden, Activation::Elu));
            let logits = second.forward(&*backend, trainer.edges(), &hidden).output;
            let logits = block_on(backend.download(&logits)).unwrap();
            assert_near(&logits, &trainer.logits(), &format!("{:?} {design:?}", backend.kind()));
        }
    }
}

#[test]
fn two_labels_split_the_karate_club() {
    let design = NetworkDesign { mechanism: Mechanism::Gat, heads: 4, merge: HeadMerge::Concatenate };
    let mut trainer = GraphTrainer::new(&karate(), design, Hyperparameters::LIVE, 1);
    for _ in 0..200 {
        trainer.step();
    }
    let accuracy = trainer.evaluate()[Split::Test as usize].unwrap().accuracy;
    assert!(accuracy >= 0.9, "{accuracy}");
}

#[test]
fn the_centres_settle_on_the_grid_for_every_photo() {
    for (seed, photo) in (1..).zip(SamplePhoto::ALL) {
        let mut trainer =
            CentreTrainer::new(&photo.picture().cropped(CentreTraining::SIDE).tensor(), seed, CentreTraining::STEPS);
        for _ in 0..CentreTraining::STEPS {
            trainer.step();
        }
        for (tap, centre) in trainer.centres.chunks(2).enumerate() {
            let distance = (centre[0] - (tap / 3) as f64 + 1.0).hypot(centre[1] - (tap % 3) as f64 + 1.0);
            assert!(distance < 0.1, "{photo:?}: head {tap} is at {centre:?}");
        }
    }
}
