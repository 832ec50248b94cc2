//! What the lessons' prose claims, checked on the experiments behind their figures.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

use attention_atlas::base::error::Code;
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::graph::samples::{GraphShape, generate, karate};
use attention_atlas::data::graph::{Edges, HeadMerge, Mechanism, NetworkDesign};
use attention_atlas::data::photos::SamplePhoto;
use attention_atlas::experiments::cnn::{
    AlphaSweep, ConstructionFaults, ContentAttention, ConvolutionByAttention, off_target_weight,
};
use attention_atlas::experiments::context::{ExperimentContext, StateCache};
use attention_atlas::experiments::gat::{GraphTraining, RankingTraining};
use attention_atlas::experiments::gnn::{Aggregation, MaskedAttention, MessagePassing, ReceptiveField};
use attention_atlas::experiments::graph_layout::GraphLayout;
use attention_atlas::experiments::rnn::{AssociativeRecall, UpdateRule};
use attention_atlas::experiments::words::{Qkv, embed, split_words};
use attention_atlas::experiments::{Agreement, Experiment, decode, encode};
use attention_atlas::ml::backend::cpu::Cpu;
use attention_atlas::ml::backend::{Backend, NoPause};

use crate::support::{assert_close, assert_near, assert_refused, backends, block_on};

/// Asks for an experiment until it is finished, as the page does.
///
/// Each look at the clock advances it by 30 ms, so long work needs several time slices.
pub fn run_on<E: Experiment>(setup: &E, backend: &dyn Backend, cache: &StateCache) -> E::Output {
    let time = Cell::new(0.0);
    let clock = || time.replace(time.get() + 30.0);
    let context = ExperimentContext { backend, pause: &NoPause, cache, clock: &clock };
    for _ in 0..1000 {
        let reply = block_on(context.perform(E::NAME, &encode(setup))).unwrap();
        let result = decode(&reply);
        if setup.is_finished(&result) {
            return result;
        }
    }
    panic!("{} never finished", E::NAME);
}

/// Runs an experiment to its end on the CPU, from an empty cache.
pub fn run<E: Experiment>(setup: &E) -> E::Output {
    run_on(setup, &Cpu, &StateCache::default())
}

#[test]
fn agreement_lets_no_nan_pass() {
    assert!(!Agreement::between(&[1.0, f32::NAN], &[1.0, 1.0]).holds());
    assert!(Agreement::between(&[0.0], &[0.0]).holds() && !Agreement::between(&[1.0], &[1.0001]).holds());
}

#[test]
fn the_error_follows_the_leak_and_stays_under_its_bound() {
    assert_close(
        &[0.0, 1.0, 2.0, 4.0].map(|alpha| off_target_weight(alpha) as f32),
        &[1.0, 0.68, 0.38, 0.069],
        0.005,
        "the leak",
    );
    let kernel = Tensor::from_fn(3, 3, |row, column| row as f32 - 0.5 * column as f32);
    let kernel_l1_norm: f32 = kernel.data().iter().map(|tap| tap.abs()).sum();
    let image = SamplePhoto::Cat.picture().tensor();
    let setup = ConvolutionByAttention {
        image,
        kernel,
        stride: 1,
        dilation: 1,
        padding: 1,
        alpha: 0.0,
        faults: ConstructionFaults::default(),
    };
    let alphas = vec![1.0, 2.0, 4.0, 8.0];
    for (alpha, found) in alphas.iter().zip(run(&AlphaSweep { setup, alphas: alphas.clone() })) {
        let bound = off_target_weight(*alpha) as f32 * kernel_l1_norm;
        assert!(found.difference < bound && found.difference > bound / 20.0, "{found:?} against {bound} at {alpha}");
    }
}

#[test]
fn a_head_that_matches_colours_follows_its_definition() {
    let image = SamplePhoto::Coffee.picture().cropped(6).tensor();
    // The query is the pixel in row 1 and column 2 of the 6 × 6 image.
    let query = 8;
    let exponential = |key: usize| {
        let difference = |channel: usize| f64::from(image.slice(channel)[key] - image.slice(channel)[query]);
        let colour_distance: f64 = (0..3).map(|channel| difference(channel).powi(2)).sum();
        let distance = (key / 6).abs_diff(1).pow(2) + (key % 6).abs_diff(2).pow(2);
        (-0.25 * distance as f64 - 10.0 * colour_distance).exp()
    };
    let total: f64 = (0..36).map(exponential).sum();
    let expected: Vec<f64> = (0..36).map(|key| exponential(key) / total).collect();
    let weights = run(&ContentAttention { image, query: [1, 2], alpha: 0.25, beta: 10.0 });
    assert_near(weights.data(), &expected, "weights");
}

#[test]
fn figures_with_no_edges_at_all_still_run() {
    for backend in backends() {
        let edges = Edges::new(1, []);
        let features = Tensor::new([1, 3], vec![1.0, 2.0, -4.0]);
        let setup = MessagePassing { edges, features, aggregation: Aggregation::Attention, sharpness: 1.0 };
        let result = run_on(&setup, &*backend, &StateCache::default());
        assert_eq!(result.output.data(), [0.5, 1.0, 0.0]);
        assert_eq!(result.agreement.difference, 0.0);

        let inputs = Qkv::project(&embed(&split_words("a b").unwrap(), true));
        let setup = MaskedAttention {
            inputs,
            scale: 1.0,
            allowed: Edges::new(2, []),
            removed_edge: None,
            multiplies_by_mask: false,
        };
        let masked = run_on(&setup, &*backend, &StateCache::default());
        assert_eq!([masked.edge_output.data(), masked.matrix_output.data()], [[0.0; 16]; 2]);
    }
}

#[test]
fn each_layer_reaches_one_edge_further() {
    let edges = Edges::with_self_loops(6, (1..6).flat_map(|node| [[node - 1, node], [node, node - 1]]));
    for depth in 0..6 {
        let shares = run(&ReceptiveField { edges: edges.clone(), depth });
        assert_eq!(shares.slice(0).iter().filter(|&&share| share > 0.0).count(), depth + 1);
    }
}

#[test]
fn gat_has_one_favourite_key_and_gatv2_one_for_each_query() {
    let favourites = |weights: &Tensor| (0..weights.rows()).map(|query| weights.argmax(query)).collect::<Vec<_>>();
    for steps in [0, 40, RankingTraining::STEPS] {
        assert_eq!(BTreeSet::from_iter(favourites(&run(&RankingTraining { steps })[0])).len(), 1);
    }
    assert_eq!(favourites(&run(&RankingTraining { steps: RankingTraining::STEPS })[1]), [0, 1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn training_gives_the_same_weights_however_it_got_there() {
    let design = NetworkDesign { mechanism: Mechanism::Gatv2, heads: 2, merge: HeadMerge::Average };
    let training = |epochs| GraphTraining { graph: Rc::new(karate()), design, seed: 1, epochs, layer: 0, head: 1 };
    let cache = StateCache::default();
    let [.., resumed] = [5, 20, 3, 12].map(|epochs| run_on(&training(epochs), &Cpu, &cache));
    assert_eq!(resumed.history.len(), 13);
    assert_eq!(resumed.weights, run(&training(12)).weights);
    assert_ne!(resumed.weights, run(&training(11)).weights);
}

#[test]
fn a_layout_keeps_linked_nodes_near_and_all_nodes_apart() {
    let lone_node = generate(GraphShape::Communities, 1, 0, 1).unwrap();
    let hubs = generate(GraphShape::Hubs, 12, 3, 1).unwrap();
    for graph in [karate(), lone_node, hubs] {
        let places = run(&GraphLayout(Rc::new(graph.clone()))).positions;
        let distance = |a: usize, b: usize| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
        assert!(places.iter().all(|[x, y]| x.hypot(*y) <= 1.001));
        assert!((0..places.len()).all(|a| (0..a).all(|b| distance(a, b) > 0.1)));
        assert!(graph.links.iter().all(|&[a, b]| distance(a as usize, b as usize) < 1.0));
    }
}

#[test]
fn each_rule_forgets_what_the_lesson_says() {
    let errors = |pairs, rewrites, rule| {
        let found = run(&AssociativeRecall { pairs, rewrites, rule, strength: 1.0 });
        assert!(found.agreement.holds());
        assert!(rewrites || found.mean_error(&found.from_kv_cache) < 0.01);
        found.errors(&found.from_state)
    };
    assert_close(&errors(16, false, UpdateRule::Sum), &[0.0; 16], 1e-4, "as many keys as rows");
    assert!(errors(AssociativeRecall::MAX_PAIRS, false, UpdateRule::Sum).iter().all(|&error| error > 0.3));
    // Even keys keep their first value, and odd keys are rewritten.
    for (rule, kept_and_rewritten) in [
        (UpdateRule::Sum, [0.0, 1.0]),
        (UpdateRule::Gate, [1.0, 0.0]),
        (UpdateRule::RowGates, [0.0, 0.0]),
        (UpdateRule::Delta, [0.0, 0.0]),
    ] {
        assert_close(&errors(8, true, rule), &kept_and_rewritten.repeat(4), 1e-4, "kept and rewritten keys");
    }
    let decayed = errors(8, true, UpdateRule::Decay);
    assert!(decayed[0] > decayed[6] && decayed[6] > 0.3 && decayed[7] < 0.7, "{decayed:?}");
}

#[test]
fn a_sentence_splits_at_spaces_and_between_wide_characters() {
    assert_eq!(split_words(" a\tcat 猫坐 👩‍👩‍👧 ").unwrap(), ["a", "cat", "猫", "坐", "👩‍👩‍👧"]);
    assert_refused(split_words("alone"), Code::Input, &["two words"]);
    assert_refused(split_words(&"a ".repeat(21)), Code::Limit, &["21", "20"]);
}
