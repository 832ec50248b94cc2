//! The course's experiments against their references and definitions, and its recordings of trained models.

use attention_atlas::base::error::Code;
use attention_atlas::base::strings::Language;
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::analysis::matching::{cost, generalised_iou, hungarian_match};
use attention_atlas::data::pairwise::PairwiseFunction;
use attention_atlas::data::photos::SamplePhoto;
use attention_atlas::experiments::average::{MultiHead, ScoreScaling};
use attention_atlas::experiments::context::StateCache;
use attention_atlas::experiments::memory::{Story, StoryAccuracy, StoryQuestion, vocabulary};
use attention_atlas::experiments::model_query::{ModelOutputs, ModelQuery, Output, Recording};
use attention_atlas::experiments::non_local::{NonLocalEquivalence, NonLocalMeans, NonLocalWeights};
use attention_atlas::experiments::transformer::{PositionScheme, PositionShift};
use attention_atlas::experiments::variants::{Variant, VariantComparison, VariantSettings};
use attention_atlas::experiments::vision::PatchEmbedding;
use attention_atlas::experiments::words::{embed, sinusoid, split_words};
use attention_atlas::experiments::{Agreement, decode, recorded};
use attention_atlas::ml::attention::non_local::NonLocalBlock;
use attention_atlas::ml::backend::NoPause;
use attention_atlas::state::CourseProgress;
use attention_atlas::t;
use fastrand::Rng;
use serde_json::{Value, from_value};

use crate::experiments::{run, run_on};
use crate::support::{
    JINJA, assert_close, assert_near, assert_refused, backends, block_on, folder, open, project, random_tensor,
    set_language,
};

fn reference(file: &str) -> Value {
    serde_json::from_slice(&std::fs::read(project("tests/reference").join(file)).unwrap()).unwrap()
}

fn recording(lesson: &str) -> Recording {
    decode(&std::fs::read(project(&format!("www/recordings/{lesson}.bin"))).unwrap())
}

fn recorded_answer(lesson: &str, query: &ModelQuery) -> ModelOutputs {
    let Some((_, outputs)) = recording(lesson).into_iter().find(|(recorded, _)| recorded == query) else {
        panic!("run `cargo xtask record` for {query:?}");
    };
    outputs
}

#[test]
fn the_memory_networks_match_pytorch_and_one_hop_does_far_worse() {
    let expected = reference("memory.json");
    let story = Story {
        sentences: from_value(expected["sentences"].clone()).unwrap(),
        question: from_value(expected["question"].clone()).unwrap(),
    };
    for backend in backends() {
        let accuracies = run_on(&StoryAccuracy { seed: 5, uses_ages: true }, &*backend, &StateCache::default());
        for (hops, network) in (1..).zip(expected["networks"].as_array().unwrap()) {
            let question = StoryQuestion { story: story.clone(), hops, uses_ages: true };
            let found = run_on(&question, &*backend, &StateCache::default());
            let weights: Vec<f32> = found.hops.iter().flat_map(|hop| hop.weights.clone()).collect();
            let expected_weights: Vec<Vec<f64>> = from_value(network["weights"].clone()).unwrap();
            assert_near(&weights, &expected_weights.concat(), "weights");
            assert_near(
                found.probabilities.data(),
                &from_value::<Vec<f64>>(network["answer"].clone()).unwrap(),
                "answer",
            );
            // PyTorch saw other stories from the same grammar, so the tolerance is three standard errors of 1,000.
            assert_close(&accuracies[hops - 1..hops], &[network["accuracy"].as_f64().unwrap()], 0.05, "accuracy");
        }
        assert!(accuracies[0] < 0.5 && accuracies[2] > 0.98, "{accuracies:?}");
    }
}

#[test]
fn the_example_story_is_answered_in_each_language_and_an_unknown_word_is_named() {
    let stories = Language::ALL.map(|language| {
        set_language(language);
        assert_eq!(vocabulary().len(), 17);
        assert_refused(Story::parse("Mary flew to the kitchen.", "where"), Code::Input, &["flew", &vocabulary()[4]]);
        let (story, _) = Story::parse(&t!("example-memory"), &t!("example-memory-question")).unwrap();
        story
    });
    assert_eq!(stories[0].sentences, stories[1].sentences);
    set_language(Language::English);
    for story in stories {
        let probabilities = run(&StoryQuestion { story, hops: 3, uses_ages: true }).probabilities;
        assert_eq!(vocabulary()[probabilities.argmax(0)], "office");
    }
    let (story, _) = Story::parse("MARY, ran back to the garden!\n\n", "Where's the milk").unwrap();
    assert_eq!(story, Story { sentences: vec![vec![0, 13, 5]], question: vec![16, 12] });
    assert_refused(Story::parse("the.", "where"), Code::Input, &["at least one sentence"]);
    assert_refused(Story::parse(&"Mary ran. ".repeat(13), "where"), Code::Limit, &["12"]);
}

#[test]
fn scores_spread_as_the_root_of_the_width_and_heads_add_up() {
    for (width, found) in ScoreScaling::HEAD_DIMENSIONS.into_iter().zip(run(&ScoreScaling { is_scaled: false })).skip(4)
    {
        assert_close(&[found.score_deviation / (width as f32).sqrt()], &[1.0], 0.12, "deviation");
    }
    for heads in [1, 2, 4] {
        assert!(run(&MultiHead { x: embed(&split_words("one two three").unwrap(), true), heads }).agreement.holds());
    }
}

#[test]
fn only_relative_positions_ignore_where_a_text_starts() {
    for (scheme, is_relative) in
        [(PositionScheme::Sinusoidal, false), (PositionScheme::Rope, true), (PositionScheme::Alibi, true)]
    {
        let found = run(&PositionShift { words: split_words("a b c d e f").unwrap(), scheme, start: 24, head: 0 });
        assert_eq!(Agreement::between(found.unshifted.data(), found.shifted.data()).holds(), is_relative);
        assert!(!Agreement::between(found.unshifted.data(), found.without_positions.data()).holds());
    }
    let dot = |a: usize, b: usize| (0..16).map(|index| sinusoid(a, index, 16) * sinusoid(b, index, 16)).sum::<f32>();
    let expected: f64 = (0..8).map(|pair| (5.0 * 10_000_f64.powf(-f64::from(pair) / 8.0)).cos()).sum();
    assert_near(&[dot(0, 5), dot(30, 35)], &[expected; 2], "sinusoids");
}

#[test]
fn the_four_pairwise_functions_match_their_definitions() {
    let mut rng = Rng::with_seed(2);
    let [x, theta, phi, g, w] =
        [[7, 4], [2, 4], [2, 4], [3, 4], [2, 2]].map(|shape| random_tensor(&mut rng, &shape, 1.0));
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>();
    let project_row = |projection: &Tensor, position: usize| {
        (0..projection.rows()).map(|row| dot(projection.slice(row), x.slice(position)) as f32).collect::<Vec<_>>()
    };
    for backend in backends() {
        for pairwise in PairwiseFunction::ALL {
            let f = |i: usize, j: usize| match pairwise {
                PairwiseFunction::Gaussian => dot(x.slice(i), x.slice(j)).exp(),
                PairwiseFunction::Embedded => dot(&project_row(&theta, i), &project_row(&phi, j)).exp(),
                PairwiseFunction::Dot => dot(&project_row(&theta, i), &project_row(&phi, j)),
                PairwiseFunction::Concatenation => {
                    dot(w.data(), &[project_row(&theta, i), project_row(&phi, j)].concat()).max(0.0)
                }
            };
            let normaliser = |i: usize| {
                if matches!(pairwise, PairwiseFunction::Dot | PairwiseFunction::Concatenation) {
                    7.0
                } else {
                    (0..7).map(|j| f(i, j)).sum()
                }
            };
            let expected: Vec<f64> = (0..21)
                .map(|index| {
                    (0..7).map(|j| f(index / 3, j) * f64::from(project_row(&g, j)[index % 3])).sum::<f64>()
                        / normaliser(index / 3)
                })
                .collect();
            let block = NonLocalBlock { theta: theta.clone(), phi: phi.clone(), g: g.clone(), w: w.clone() };
            let x = backend.upload_tensor(&x);
            let weights = block_on(block.weights(&*backend, &x, &x, pairwise)).unwrap();
            let output = block_on(backend.download(&block.output(&*backend, &weights, &x))).unwrap();
            assert_near(&output, &expected, "non-local");
        }
    }
}

#[test]
fn on_each_photo_only_the_embedded_gaussian_is_attention_and_patches_are_a_convolution() {
    for picture in SamplePhoto::ALL.map(SamplePhoto::picture) {
        for sharpness in [5.0, 100.0] {
            let found = run(&NonLocalEquivalence { picture: picture.halved().tensor(), sharpness });
            let equal: Vec<_> = found
                .block_outputs
                .iter()
                .map(|block| Agreement::between(block.data(), found.attention_output.data()).holds())
                .collect();
            assert_eq!(equal, [false, true, false, false]);
        }
        for (patch_size, has_wrong_order) in [(4, false), (24, false), (6, true)] {
            assert_eq!(
                run(&PatchEmbedding { picture: picture.tensor(), patch_size, has_wrong_order }).agreement.holds(),
                !has_wrong_order
            );
        }
    }
    let picture = SamplePhoto::Coffee.picture().tensor();
    let receptive_field =
        run(&NonLocalWeights { picture: picture.clone(), query: [1, 20], sharpness: 20.0, layers: 3 }).blur_weights;
    assert_eq!(receptive_field.data().iter().filter(|&&weight| weight > 0.0).count(), 5 * 7);
    let squared_error =
        |found: Tensor| found.data().iter().zip(picture.data()).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
    let errors = run(&NonLocalMeans { picture: picture.clone(), noise: 0.15, sharpness: 24.0 }).map(squared_error);
    let [noisy, blurred, non_local] = errors;
    assert!(non_local < blurred && blurred < noisy, "{errors:?}");
}

#[test]
fn each_variant_becomes_full_attention_at_its_limit_and_not_before() {
    let limit = VariantSettings { radius: 63, rank: 64, kv_heads: 4, ..VariantSettings::DEFAULT };
    for variant in
        [Variant::Sliding, Variant::Linformer, Variant::Grouped, Variant::Online, Variant::Swin, Variant::Linear]
    {
        let [usual, at_limit] = [VariantSettings::DEFAULT, limit].map(|settings| {
            run(&VariantComparison { picture: SamplePhoto::Cat.picture().tensor(), variant, settings })
        });
        assert_eq!(usual.agreement.holds(), variant == Variant::Online, "{variant:?}");
        assert_eq!(at_limit.agreement.holds(), !matches!(variant, Variant::Swin | Variant::Linear), "{variant:?}");
        assert_near(&[(0..64).filter_map(|key| usual.mixing_matrix.get(9, key)).sum::<f32>()], &[1.0], "a row");
    }
}

#[test]
fn matching_finds_the_least_cost_in_any_order() {
    assert_near(
        &[generalised_iou([0.0, 0.0, 2.0, 2.0], [1.0, 1.0, 3.0, 3.0])],
        &[1.0 / 7.0 - 2.0 / 9.0],
        "overlapping",
    );
    assert_near(&[cost(0.5, [0.0, 0.0, 0.2, 0.2], [0.4, 0.0, 0.6, 0.2])], &[-0.5 + 5.0 * 0.4 + 2.0 / 3.0], "apart");
    let mut rng = Rng::with_seed(4);
    for _ in 0..50 {
        let costs = random_tensor(&mut rng, &[3, 5], 3.0);
        let total = |queries: &[usize]| {
            queries.iter().enumerate().map(|(target, &query)| costs.slice(target)[query]).sum::<f32>()
        };
        let all =
            (0..125).map(|code| [code % 5, code / 5 % 5, code / 25]).filter(|[a, b, c]| a != b && b != c && a != c);
        let best = all.min_by(|a, b| total(a).total_cmp(&total(b))).unwrap();
        assert_eq!(hungarian_match(&costs), best);
        assert_eq!(
            hungarian_match(&Tensor::from_fn(3, 5, |target, query| costs.slice(2 - target)[query])),
            [best[2], best[1], best[0]]
        );
    }
}

#[test]
fn a_blocks_parts_add_up_to_the_next_blocks_input() {
    let model = open(folder("www/models/builtin")).unwrap();
    let [first, second] = [0, 1].map(|layer| {
        let query = ModelQuery {
            text: "a red fox ran".into(),
            outputs: vec![Output::BlockActivations(layer)],
            ..ModelQuery::default()
        };
        block_on(query.run_on(model.clone(), &[], std::rc::Rc::new(NoPause), &JINJA, &mut |_| {}))
            .unwrap()
            .block_activations
            .unwrap()
    });
    let sum = |parts: &[&Tensor]| {
        (0..first.resid_pre.data().len())
            .map(|index| parts.iter().map(|part| f64::from(part.data()[index])).sum())
            .collect::<Vec<f64>>()
    };
    assert_near(
        second.resid_pre.data(),
        &sum(&[&first.token_embedding, &first.position_embedding, &first.attn_out, &first.mlp_out]),
        "the residual stream",
    );
}

#[test]
fn every_example_is_recorded_and_nothing_else() {
    for lesson in recorded::LESSONS {
        let wanted = Language::ALL.map(|language| {
            set_language(language);
            recorded::queries(lesson)
        });
        wanted.iter().flatten().for_each(|query| assert!(recorded_answer(lesson, query).revision.is_some()));
        assert!(
            recording(lesson).iter().all(|(query, _)| wanted.iter().any(|queries| queries.contains(query))),
            "{lesson} has an old recording"
        );
    }
}

#[test]
fn recorded_next_sentence_prediction_matches_transformers() {
    let cases: Vec<(String, String, f64)> = from_value(reference("analysis.json")["succession"].take()).unwrap();
    assert_eq!(cases.len(), 6);
    for (first, second, expected) in cases {
        assert_close(
            &[recorded_answer("bert", &recorded::bert::next_sentence(&first, &second)).next_sentence_probability],
            &[expected],
            1e-4,
            &second,
        );
    }
}

#[test]
fn stored_progress_opens_whole_and_a_damaged_store_starts_afresh() {
    let stored = r#"{"lessons":{"memory":{"seen":["hops","story"],"steps":5}},"latest":["memory","hops"]}"#;
    let mut progress = CourseProgress::default();
    for step in ["story", "hops", "hops"] {
        progress.visit("memory", step, 5);
    }
    assert_eq!(CourseProgress::from_json(Some(stored.into())), progress);
    assert_eq!(progress.to_json(), stored);
    assert_eq!(CourseProgress::from_json(Some("{\"lessons\": 3".into())), CourseProgress::default());
}
