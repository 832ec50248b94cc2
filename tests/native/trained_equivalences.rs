//! The walkthroughs' experiments on trained models: swap trials, and convolutions fitted to heads.

use std::rc::Rc;

use attention_atlas::base::error::{Code, Result};
use attention_atlas::base::strings::Language;
use attention_atlas::data::analysis::offsets::{Offsets, TEXT_REACH};
use attention_atlas::data::attention_mask::AttentionMask;
use attention_atlas::data::head_id::HeadId;
use attention_atlas::data::model_info::AttentionKind::SelfAttention;
use attention_atlas::data::patch_grid::PatchGrid;
use attention_atlas::data::swap::{Rule, Swap};
use attention_atlas::experiments::decode;
use attention_atlas::experiments::model_query::fitted_convolutions::FittingInput;
use attention_atlas::experiments::model_query::swap_trials::SwapTrials;
use attention_atlas::experiments::model_query::variant_trials::{Method, VariantTrials};
use attention_atlas::experiments::model_query::{ModelOutputs, ModelQuery, Output, Recording};
use attention_atlas::experiments::recorded::{self, GPT2};
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::inference::Model;
use attention_atlas::ml::preprocess::image::Photo;
use attention_atlas::t;
use fastrand::Rng;
use serde_json::from_value;

use crate::support::{
    JINJA, assert_close, assert_refused, backends, block_on, folder, open, open_on, project, random_values, read_photo,
    run, set_language, tiny,
};

const TEXT: &str = "The dog and the cat went to the street, and the man went to the store.";

fn answer(model: &Rc<Model>, text: &str, output: Output, photos: &[&dyn Photo]) -> Result<ModelOutputs> {
    let query = ModelQuery { text: text.into(), outputs: vec![output], ..ModelQuery::default() };
    block_on(query.run_on(model.clone(), photos, Rc::new(NoPause), &JINJA, &mut |_| {}))
}

fn fitted_on(text: &str) -> Output {
    Output::FittedConvolutions(FittingInput::Text(text.into()))
}

/// Softmax of `score(query, key)` over the keys for which it is not `None`.
fn softmax_map(tokens: usize, score: impl Fn(usize, usize) -> Option<f32>) -> Vec<f32> {
    let mut map = Vec::new();
    for query in 0..tokens {
        let exponential = |key| score(query, key).map_or(0.0, |score| f64::from(score).exp());
        let total: f64 = (0..tokens).map(exponential).sum();
        map.extend((0..tokens).map(|key| (exponential(key) / total) as f32));
    }
    map
}

#[test]
fn a_head_that_is_a_convolution_is_recovered_on_a_text_of_another_length() {
    let rng = &mut Rng::with_seed(3);
    for mask in [AttentionMask::Full, AttentionMask::Causal] {
        let scores = random_values(rng, 2 * TEXT_REACH + 1, 2.0);
        let reach = TEXT_REACH as isize;
        let head = |tokens| {
            softmax_map(tokens, |query, key| {
                let offset = (key as isize - query as isize).clamp(-reach, reach);
                (key <= query || mask == AttentionMask::Full).then(|| scores[(offset + reach) as usize])
            })
        };
        let kernel = Offsets::of_text(40, mask).fit(&head(40));
        let offsets = Offsets::of_text(23, mask);
        let fitted = offsets.pattern(&kernel);
        assert_close(fitted.data(), &head(23), 1e-4, "the fitted weights");
        assert!(offsets.explained(&head(23), fitted.data()) > 0.9999);
    }
}

#[test]
fn the_fit_of_a_head_that_rests_on_the_first_token_gives_each_offset_the_heads_total_weight() {
    let head = softmax_map(30, |query, key| (key <= query).then_some(if key == 0 { 9.0 } else { 0.0 }));
    let offsets = Offsets::of_text(30, AttentionMask::Causal);
    let totals = |map: &[f32]| -> Vec<f32> {
        (0..TEXT_REACH).map(|back| (back..30).map(|query| map[query * 30 + query - back]).sum()).collect()
    };
    assert_close(&totals(offsets.pattern(&offsets.fit(&head)).data()), &totals(&head), 2e-4, "the totals");
}

#[test]
fn a_kernel_on_an_image_tells_rows_from_columns() {
    let grid = PatchGrid { rows: 4, columns: 5, leading: 1, frame: [0.0; 4], image: [1, 1], input: [1, 1], stride: 1 };
    // Each patch prefers the one that is a row up and two columns to the right.
    let head = softmax_map(21, |query, key| match (query, key) {
        (0, _) | (_, 0) => Some(0.0),
        _ => {
            let down = ((key - 1) / 5) as f32 - ((query - 1) / 5) as f32;
            let across = ((key - 1) % 5) as f32 - ((query - 1) % 5) as f32;
            Some(-0.3 * ((down + 1.0).powi(2) + (across - 2.0).powi(2)))
        }
    });
    let offsets = Offsets::of_image(grid);
    assert_close(offsets.pattern(&offsets.fit(&head)).data(), &head, 1e-3, "the fitted weights");
}

#[test]
fn explained_is_r_squared_within_rows_and_never_negative() {
    let offsets = Offsets::of_text(2, AttentionMask::Full);
    // Each weight is 0.4 from its row's mean, and 0.2 from its fitted value.
    let head = [0.9, 0.1, 0.1, 0.9];
    assert_close(&[offsets.explained(&head, &[0.7, 0.3, 0.3, 0.7])], &[0.75], 1e-6, "R²");
    assert_eq!(offsets.explained(&head, &[0.1, 0.9, 0.9, 0.1]), 0.0);
}

#[test]
fn the_built_in_models_previous_token_head_is_a_convolution_and_its_induction_head_is_not() {
    let model = open(folder("www/models/builtin")).unwrap();
    let fitting = "One red hen ran past a small green boat, and then one red hen ran past a tall tree.";
    let outputs =
        answer(&model, "My old dog saw nine blue birds. My old dog saw nine blue birds.", fitted_on(fitting), &[]);
    let fit = outputs.unwrap().fitted_convolutions.unwrap();
    assert!(fit.layers[0].explained[0] > 0.9 && fit.layers[1].explained[0] < 0.5, "{:?}", fit.layers[1].explained);

    let harm = |head| {
        let replacement = fit.replacements.iter().find(|replacement| replacement.head == head).unwrap();
        replacement.loss_alone - fit.intact.loss
    };
    assert!(harm(HeadId { layer: 1, head: 0 }) > 5.0 * harm(HeadId { layer: 0, head: 0 }).abs());
    assert_eq!(fit.replacements.len(), model.info().head_ids().count());
    assert_eq!(fit.replacements[0].with_earlier.loss, fit.replacements[0].loss_alone);
}

#[test]
fn overwriting_heads_one_after_another_equals_swapping_their_rule() {
    for backend in backends() {
        let plain = run(&open_on(tiny("llama"), backend).unwrap(), TEXT);
        let uniform = Offsets::of_text(plain.tokens().len(), AttentionMask::Causal).pattern(&[1.0; 2 * TEXT_REACH + 1]);
        let overwritten = plain.with_pattern(HeadId { layer: 1, head: 2 }, &uniform);
        let overwritten = overwritten.with_pattern(HeadId { layer: 0, head: 1 }, &uniform);
        let swapped = plain.with_swaps(&Swap::parse_list("0.1.uniform_1.2.uniform").unwrap()).unwrap();
        let [found, expected, intact] = [overwritten, swapped, plain].map(|run| block_on(run.token_losses()).unwrap());
        assert_close(&found.0, &expected.0, 1e-4, "losses");
        assert!((found.mean() - intact.mean()).abs() > 1e-3);
    }
}

#[test]
fn an_image_models_loss_is_that_of_its_own_prediction() {
    let model = open(tiny("vit")).unwrap();
    let [test, fitting] =
        ["chelsea-224", "astronaut-256"].map(|name| read_photo(&format!("tests/reference/photos/{name}.png")));
    let output = Output::FittedConvolutions(FittingInput::Image(String::new()));
    let fit = |photos: &[&dyn Photo]| answer(&model, "", output.clone(), photos).unwrap().fitted_convolutions.unwrap();
    let found = fit(&[&test, &fitting]);
    let (label, probability) =
        answer(&model, "", Output::Predictions, &[&test]).unwrap().predictions.remove(0).remove(0);
    assert_eq!(found.intact.prediction, Some(label));
    assert_close(&[found.intact.loss], &[-probability.ln()], 1e-5, "the intact loss");
    // The kernels come from the second photo alone.
    assert_eq!(found.layers[1].kernels, fit(&[&fitting, &fitting]).layers[1].kernels);
    assert_ne!(found.layers[1].kernels, fit(&[&test, &test]).layers[1].kernels);
}

#[test]
fn a_fit_that_could_not_be_measured_is_refused() {
    let gpt2 = open(tiny("gpt2")).unwrap();
    assert_refused(answer(&gpt2, TEXT, fitted_on("The dog"), &[]), Code::Input, &["at least 13"]);
    assert_refused(answer(&open(tiny("bert")).unwrap(), TEXT, fitted_on(TEXT), &[]), Code::Input, &["[MASK]"]);
}

#[test]
fn a_layer_on_the_edge_list_equals_the_matrices_until_an_edge_is_cut() {
    for backend in backends() {
        for name in ["gpt2", "llama"] {
            let model = open_on(tiny(name), backend.clone()).unwrap();
            let rules = vec![Rule::TopK { k: 1 }, Rule::TopK { k: 4 }];
            let outputs = answer(&model, TEXT, Output::SwapTrials(SwapTrials { rules, layer: 1, map_tokens: 5 }), &[]);
            let trials = outputs.unwrap().swap_trials;
            let plain = run(&model, TEXT);
            let tokens = plain.tokens().len();
            for (trial, k) in trials[1..].iter().zip([1, 4]) {
                let layer = trial.edge_list.as_ref().unwrap();
                assert_eq!(layer.edges, model.info().heads * (1..=tokens).map(|seen| seen.min(k)).sum::<usize>());
                assert!(layer.agreement.holds() && !layer.agreement_with_cut.holds(), "{name}: {layer:?}");
            }
            let own = block_on(plain.attention(SelfAttention, 1)).unwrap();
            assert_close(&trials[0].maps.slice(1)[20..], &own.slice(1)[4 * tokens..][..5], 1e-6, "the kept maps");
        }
    }
}

#[test]
fn the_recorded_losses_of_gpt2_match_pytorch() {
    set_language(Language::English);
    let passage = t!("example-passage");
    let cases = [
        ("gnn", recorded::strongest_edges(GPT2, &passage), None, "gpt2-text"),
        ("gnn", recorded::strongest_edges(GPT2, &passage), Some(Rule::TopK { k: 8 }), "gpt2-top-8"),
        ("gnn", recorded::windows(GPT2, &passage), Some(Rule::Window { size: 16, sinks: 0 }), "gpt2-window"),
        ("gnn", recorded::windows(GPT2, &passage), Some(Rule::Window { size: 16, sinks: 1 }), "gpt2-window-sink"),
        ("rnn", recorded::linear_swap(GPT2, &passage), Some(Rule::Linear), "gpt2-linear"),
    ];
    for (lesson, query, rule, case) in cases {
        let recording: Recording = decode(&std::fs::read(project(&format!("www/recordings/{lesson}.bin"))).unwrap());
        let (_, outputs) = recording.iter().find(|(recorded, _)| *recorded == query).unwrap();
        let trial = outputs.swap_trials.iter().find(|trial| trial.rule == rule).unwrap();
        let reference = std::fs::read(project(&format!("tests/reference/internals/{case}.json"))).unwrap();
        let reference: serde_json::Value = serde_json::from_slice(&reference).unwrap();
        assert_eq!(reference["input"]["text"], *passage);
        assert_close(&[trial.losses.mean()], &[reference["loss"].as_f64().unwrap()], 2e-3, case);
    }
}

#[test]
fn the_recorded_convolutions_of_gpt2_and_vit_match_pytorch() {
    let reference = std::fs::read(project("tests/reference/fitted.json")).unwrap();
    let reference: serde_json::Value = serde_json::from_slice(&reference).unwrap();
    let recording: Recording = decode(&std::fs::read(project("www/recordings/cnn.bin")).unwrap());
    let fits =
        recording.iter().filter_map(|(query, outputs)| Some((&query.model, outputs.fitted_convolutions.as_ref()?)));
    assert_eq!(fits.clone().count(), 2);
    for (model, fit) in fits {
        let field = |name: &str| reference[model][name].clone();
        let explained: Vec<f32> = fit.layers.iter().flat_map(|layer| layer.explained.clone()).collect();
        assert_close(&explained, &from_value::<Vec<f64>>(field("explained")).unwrap(), 2e-3, model);
        assert_close(&[fit.intact.loss], &[field("intact").as_f64().unwrap()], 2e-3, model);
        for (count, loss) in from_value::<Vec<(usize, f64)>>(field("replaced")).unwrap() {
            assert_close(&[fit.replacements[count - 1].with_earlier.loss], &[loss], 2e-3, &format!("{model} {count}"));
        }
        for (index, loss) in from_value::<Vec<(usize, f64)>>(field("alone")).unwrap() {
            let head = HeadId { layer: index / 12, head: index % 12 };
            let replacement = fit.replacements.iter().find(|replacement| replacement.head == head).unwrap();
            assert_close(&[replacement.loss_alone], &[loss], 2e-3, &format!("{model} {head}"));
        }
    }
}

#[test]
fn the_recorded_losses_under_each_variant_match_pytorch() {
    let recording: Recording = decode(&std::fs::read(project("www/recordings/variants.bin")).unwrap());
    let mut losses: Vec<(Method, f32)> = Vec::new();
    for (query, outputs) in &recording {
        let Output::VariantTrials(trials) = &query.outputs[0] else { panic!("{query:?}") };
        let means = outputs.swap_trials[1..].iter().map(|trial| trial.losses.mean());
        losses.extend(trials.methods.iter().copied().zip(means));
    }
    let loss_with = |method: Method| losses.iter().find(|(recorded, _)| *recorded == method).unwrap().1;

    let reference = std::fs::read(project("tests/reference/lesson-variants.json")).unwrap();
    let reference: serde_json::Value = serde_json::from_slice(&reference).unwrap();
    for (method, loss) in from_value::<Vec<(Method, f64)>>(reference["cases"].clone()).unwrap() {
        assert_close(&[loss_with(method)], &[loss], 2e-3, &format!("{method:?}"));
    }
    // Samples cannot be compared one by one, but many of them must come close to softmax.
    let intact = reference["intact"].as_f64().unwrap();
    assert_close(&[loss_with(Method::Hard { draws: 1024 })], &[intact], 2e-2, "hard attention");
}

#[test]
fn no_variant_lets_a_later_token_change_an_earlier_loss() {
    let methods: Vec<Method> = recorded::variants::FAMILY.map(|member| member.method).into();
    let shown = HeadId { layer: 1, head: 0 };
    let output = Output::VariantTrials(VariantTrials { methods, shown, map_tokens: 5, fitting_text: TEXT.into() });
    for backend in backends() {
        for name in ["gpt2", "llama"] {
            let model = open_on(tiny(name), backend.clone()).unwrap();
            let [own, edited] =
                [".", ","].map(|end| answer(&model, &TEXT.replace('.', end), output.clone(), &[]).unwrap());
            assert_eq!(own.swap_trials.len(), 11);
            for (own, edited) in own.swap_trials.iter().zip(&edited.swap_trials) {
                assert_eq!(own.losses.0.len(), edited.losses.0.len());
                let last = own.losses.0.len() - 1;
                assert_close(&own.losses.0[..last], &edited.losses.0[..last], 1e-5, name);
                assert_ne!(own.losses.0[last], edited.losses.0[last]);
            }
        }
    }
}
