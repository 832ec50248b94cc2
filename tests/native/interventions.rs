//! Head scores, value norms, the sweep and saved runs, against transformers.

use attention_atlas::base::error::Code;
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::analysis::alignment::{align, difference};
use attention_atlas::data::analysis::focus::Selection;
use attention_atlas::data::analysis::head_metrics::{HeadMetric, HeadMetricContext};
use attention_atlas::data::analysis::masked_matrix::MaskedMatrix;
use attention_atlas::data::analysis::weighting::scaled_by_norms;
use attention_atlas::data::model_info::AttentionKind;
use attention_atlas::data::reading::ReadOptions;
use attention_atlas::formats::{Content, read, save_run};
use attention_atlas::ml::inference::{Input, Run};
use attention_atlas::state::Named;
use serde_json::Value;

use crate::support::{
    assert_close, assert_near, assert_refused, backends, block_on, open, open_on, project, run, start, tiny,
};

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| vec![value.as_f64().unwrap()], |list| list.iter().flat_map(numbers).collect())
}

fn for_each_case(check: impl Fn(&Run, &Value, &str)) {
    let cases: Value =
        serde_json::from_slice(&std::fs::read(project("tests/reference/analysis.json")).unwrap()).unwrap();
    for backend in backends() {
        for name in ["gpt2", "llama", "bert"] {
            let case = &cases[format!("tiny/{name}")];
            check(&run(&open_on(tiny(name), backend.clone()).unwrap(), case["text"].as_str().unwrap()), case, name);
        }
    }
}

fn heads(case: &Value) -> impl Iterator<Item = (usize, usize)> {
    let layers = case["without"].as_array().unwrap().iter().enumerate();
    layers.flat_map(|(layer, heads)| (0..heads.as_array().unwrap().len()).map(move |head| (layer, head)))
}

#[test]
fn head_scores_match_pytorch() {
    for_each_case(|run, case, name| {
        let key_ids = run.tokens().iter().map(|token| token.id).collect();
        let axes = HeadMetricContext {
            key_ids,
            is_square: true,
            grid: None,
            link: Selection { query: Some(3), key: Some(1) },
        };
        let weights = |layer| block_on(run.attention(AttentionKind::SelfAttention, layer)).unwrap();
        for (measure, expected) in case["scores"].as_object().unwrap() {
            let score = |(layer, head)| {
                HeadMetric::from_name(measure).unwrap().score(weights(layer).slice(head), &axes).unwrap()
            };
            assert_close(
                &heads(case).map(score).collect::<Vec<_>>(),
                &numbers(expected),
                1e-5,
                &format!("{name} {measure}"),
            );
        }
        let first = weights(0);
        assert_eq!(HeadMetric::Link.score(first.slice(0), &axes), Some(first.data()[3 * axes.key_ids.len() + 1]));
    });
    let distinct = HeadMetricContext { key_ids: vec![1, 2], is_square: true, grid: None, link: Selection::default() };
    assert_eq!(HeadMetric::Induction.score(&[0.5; 4], &distinct), None);
}

#[test]
fn value_norms_match_pytorch() {
    for_each_case(|run, case, name| {
        for (layer, expected) in case["norms"].as_array().unwrap().iter().enumerate() {
            assert_near(
                block_on(run.value_norms(AttentionKind::SelfAttention, layer)).unwrap().data(),
                &numbers(expected),
                name,
            );
        }
    });
    let scaled = scaled_by_norms(
        &Tensor::new([2, 1, 2], vec![0.5, 0.5, 0.8, 0.2]),
        &Tensor::new([2, 2], vec![1.0, 3.0, 1.0, 4.0]),
    );
    assert_close(scaled.data(), &[0.25, 0.75, 0.5, 0.5], 1e-7, "scaled");
}

#[test]
fn switching_off_each_head_matches_pytorch() {
    for_each_case(|run, case, name| {
        let id = case["prediction"][0].as_u64().unwrap() as usize;
        let mut ablated = Vec::new();
        block_on(run.ablation_sweep(id, None, 0, &mut |prediction| ablated.push(prediction.probability))).unwrap();
        assert_near(&ablated, &numbers(&case["without"]), name);
        let intact = block_on(run.prediction_of(id, None)).unwrap();
        assert_near(&[intact.probability], &numbers(&case["prediction"][1]), name);
        assert_refused(block_on(run.prediction_of(1 << 20, None)), Code::Input, &["1048576"]);
    });
}

#[test]
fn a_saved_run_reads_back_whole() {
    let input = Input { target: Some("a cat".into()), ..Input::text("the <s> \"dog\" sat") };
    let run = start(&open(tiny("t5")).unwrap(), input).unwrap();
    let saved = block_on(save_run(&run, "tiny/t5", None)).unwrap();
    let outline = run.run_tokens();
    let [source, target] = [outline.tokens, outline.decoder_tokens]
        .map(|tokens| tokens.into_iter().map(|token| token.label).collect::<Vec<_>>());
    for (kind, queries, key_ids) in [
        (AttentionKind::SelfAttention, &source, &source),
        (AttentionKind::Decoder, &target, &target),
        (AttentionKind::Cross, &target, &source),
    ] {
        let options = ReadOptions { kind: Some(kind), ..ReadOptions::default() };
        let (Content::Maps(maps), reading) = read("run", saved.clone(), &options).unwrap() else { panic!("no maps") };
        assert_eq!(
            (&maps.queries, &maps.keys, maps.description.causal),
            (queries, key_ids, kind == AttentionKind::Decoder)
        );
        assert_eq!((reading.kinds.len(), &*maps.description.about, maps.layers.len()), (3, "tiny/t5", 2));
        for (layer, weights) in maps.layers.iter().enumerate() {
            assert_eq!(weights.data(), block_on(run.attention(kind, layer)).unwrap().data());
        }
    }
}

#[test]
fn a_saved_run_keeps_each_layers_window() {
    for (name, windows, causal) in [("gemma3", vec![4, 4, 0], true), ("modernbert", vec![0, 4, 4, 0], false)] {
        let run = run(&open(tiny(name)).unwrap(), "The dog and the cat went to the street.");
        let saved = block_on(save_run(&run, name, None)).unwrap();
        let (Content::Maps(maps), reading) = read("run", saved, &ReadOptions::default()).unwrap() else {
            panic!("no maps")
        };
        assert_eq!((&maps.description.sliding_windows, maps.description.causal), (&windows, causal), "{name}");
        assert_eq!(reading.notes, [""; 0]);
    }
}

#[test]
fn tokens_align_across_insertions_swaps_and_letter_case() {
    let pairs = |a: &str, b: &str| align(&a.split(' ').collect::<Vec<_>>(), &b.split(' ').collect::<Vec<_>>());
    assert_eq!(pairs("The cat sat", "the big cat sat"), [[0, 0], [1, 2], [2, 3]]);
    assert_eq!(pairs("it was tired .", "it was wide ."), [[0, 0], [1, 1], [2, 2], [3, 3]]);
    assert_eq!(pairs("a un ##do b", "a undo b"), [[0, 0], [3, 2]]);
    assert!(pairs("a", "b c").is_empty());

    let [first, second] = [1.0, 10.0].map(|unit| {
        MaskedMatrix::from_fn(3, 3, |row, column| (column <= row).then_some(unit * (3 * row + column) as f32))
    });
    let change = difference([&first, &second], &[[0, 0], [1, 2]], &[[0, 0], [1, 2]]);
    assert_eq!(change.cells().collect::<Vec<_>>(), [Some(0.0), None, Some(57.0), Some(76.0)]);
}
