//! The logit lens, attribution, patching and ablation, against PyTorch: tiny checkpoints on both backends, and the
//! recordings of GPT-2.

mod prompt_sets;
mod refusals;

use std::rc::Rc;

use attention_atlas::base::error::Result;
use attention_atlas::data::analysis::head_metrics::HeadMetric;
use attention_atlas::data::analysis::prose::Prose;
use attention_atlas::data::head_id::HeadId;
use attention_atlas::data::metric::MetricKind::{self, Logit, LogitDifference, Probability};
use attention_atlas::data::model_info::AttentionKind::SelfAttention;
use attention_atlas::data::prompts::Prompt;
use attention_atlas::data::site::Site;
use attention_atlas::experiments::analysis::PatchDirection::{Denoising, Noising};
use attention_atlas::experiments::analysis::examples::{self, AnalysisRecording};
use attention_atlas::experiments::analysis::{
    AblationKind, Analyser, Analysis, AnalysisResult, Detail, LabelledValue, LensCell, Method, PATCHED_SITES,
    PromptResult,
};
use attention_atlas::experiments::decode;
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::inference::{AttributionTarget, Model};
use attention_atlas::ml::layers::{Edit, EditValue};

use crate::support::{Reference, assert_close, backends, block_on, open, open_on, project, run, tiny};

const TEXT: &str = "The dog went to the cat and sat in the";
const CORRUPTED: &str = "The dog went to the cat on sat of the";

fn prompt(fields: [&str; 4]) -> Prompt {
    Prompt::from_fields(fields.map(str::to_owned))
}

fn example() -> Prompt {
    prompt([TEXT, "cat", "dog", CORRUPTED])
}

/// Goes on from `resumed`, and gives every result on the way too.
fn steps_from(model: &Rc<Model>, analysis: &Analysis, resumed: AnalysisResult) -> Result<Vec<AnalysisResult>> {
    let mut steps = Vec::new();
    let analyser = Analyser::new(model.clone(), Rc::new(NoPause));
    let last = block_on(analyser.analyse(analysis, resumed, &|_| Ok(()), &mut |step| steps.push(step.clone())))?;
    assert_eq!(steps.last(), Some(&last));
    Ok(steps)
}

fn analyse(model: &Rc<Model>, method: Method, metric: MetricKind, prompts: &[Prompt]) -> Result<AnalysisResult> {
    Ok(steps_from(model, &Analysis::new(method, metric, prompts), AnalysisResult::default())?.pop().unwrap())
}

fn analyse_one(model: &Rc<Model>, method: Method, metric: MetricKind, prompt: &Prompt) -> PromptResult {
    analyse(model, method, metric, std::slice::from_ref(prompt)).unwrap().summary.unwrap().first
}

fn recorded(method: Method, prompts: &[Prompt]) -> AnalysisResult {
    let file = std::fs::read(project("www").join(examples::recording_path(&method))).unwrap();
    let analysis = Analysis::new(method, LogitDifference, prompts);
    decode::<AnalysisRecording>(&file).results.into_iter().find(|known| known.analysis == analysis).unwrap().result
}

fn reference_prompt(reference: &Reference) -> Prompt {
    let settings = reference.settings();
    prompt(["text", "answer", "rival", "corrupted"].map(|field| settings[field].as_str().unwrap()))
}

/// Checks all that `tools/reference/make_causal.py` recorded, and gives how many tensors that was.
fn check_against(
    reference: &Reference,
    tolerance: f64,
    what: &str,
    result_of: impl Fn(Method, MetricKind) -> PromptResult,
) -> usize {
    let mut checked = 0;
    let mut check = |name: &str, found: &dyn Fn() -> Vec<f32>| {
        if let Some(expected) = reference.get(name) {
            assert!(expected.largest_magnitude() > 10.0 * tolerance as f32, "{what} {name} is too small to test");
            assert_close(&found(), expected.data(), tolerance, &format!("{what} {name}"));
            checked += 1;
        }
    };
    let of_difference = |method: Method| result_of(method, LogitDifference);
    for (name, direction) in [("denoising", Denoising), ("noising", Noising)] {
        for site in PATCHED_SITES {
            check(&format!("{name}.{}", site.name()), &|| of_difference(Method::Patching { site, direction }).cells);
        }
    }
    let heads = Method::Patching { site: Site::Z, direction: Denoising };
    let patched = of_difference(heads.clone());
    check("metric", &|| vec![patched.metric, patched.altered_metric]);
    let ids = [patched.answer.unwrap().id, patched.rival.unwrap().id];
    assert_eq!(reference.settings()["ids"], serde_json::json!(ids), "{what}");
    if let Some(expected) = reference.get("denoising.z.probability") {
        let scale = f64::from(expected.largest_magnitude());
        assert_close(&result_of(heads, Probability).cells, expected.data(), 1e-3 * scale, what);
    }
    check("ablation.zero", &|| of_difference(Method::Ablation(AblationKind::Zero)).cells);
    check("ablation.mean", &|| of_difference(Method::Ablation(AblationKind::Mean)).cells);

    let Detail::Lens(lens) = of_difference(Method::Lens { window: None }).detail else { panic!("no lens") };
    let field = |name, cell: &LensCell| match name {
        "lens.top" => cell.top[0].value,
        "lens.answer" => cell.answer.probability,
        _ => cell.answer.rank as f32,
    };
    for name in ["lens.top", "lens.answer", "lens.rank"] {
        let expected = reference.get(name).unwrap();
        for (layer, cells) in lens.layers.iter().enumerate() {
            for (cell, &expected) in cells.iter().zip(&expected.slice(layer)[lens.first_position..]) {
                // Far down the vocabulary, logits lie so close that rounding moves a rank by a few.
                assert_close(&[field(name, cell)], &[expected], 2e-3 * f64::from(expected), &format!("{what} {name}"));
            }
        }
    }

    let attribution = |is_mlp: bool| {
        let PromptResult { cells, shape: [_, columns], .. } = of_difference(Method::Attribution);
        let of_kind = cells.into_iter().enumerate().filter(|(index, _)| (index % columns == columns - 1) == is_mlp);
        of_kind.map(|(_, cell)| cell).collect()
    };
    check("attribution.heads", &|| attribution(false));
    check("attribution.mlps", &|| attribution(true));
    let [layer, head] = serde_json::from_value(reference.settings()["head"].take()).unwrap();
    let detail = || match of_difference(Method::HeadDetail(HeadId { layer, head })).detail {
        Detail::Head(detail) => detail,
        other => panic!("{other:?}"),
    };
    let values = |tokens: Vec<LabelledValue>| tokens.iter().map(|token| token.value).collect();
    check("head.sources", &|| detail().sources);
    check("head.promoted", &|| values(detail().promoted));
    check("head.suppressed", &|| values(detail().suppressed));
    checked
}

#[test]
fn every_method_matches_pytorch_on_both_backends() {
    for backend in backends() {
        for (name, tensors) in [("gpt2", 24), ("llama", 24), ("bert", 19)] {
            let model = open_on(tiny(name), backend.clone()).unwrap();
            let reference = Reference::read(&format!("causal/tiny-{name}.safetensors"));
            let prompt = reference_prompt(&reference);
            let what = format!("{name} on {:?}", backend.kind());
            let result_of = |method, metric| analyse_one(&model, method, metric, &prompt);
            assert_eq!(check_against(&reference, 1e-4, &what, result_of), tensors);
        }
    }
}

#[test]
fn the_recordings_of_gpt2_match_pytorch() {
    let reference = Reference::read("causal/gpt2.safetensors");
    let result_of = |method, _| recorded(method, &[examples::indirect_object()]).summary.unwrap().first;
    assert_eq!(check_against(&reference, 2e-3, "GPT-2", result_of), 17);
}

#[test]
fn every_example_is_recorded_and_finds_the_circuit() {
    for analysis in examples::recorded_analyses() {
        let result = recorded(analysis.method.clone(), &analysis.prompts);
        assert_eq!(result.summary.as_ref().unwrap().prompt_count(), analysis.prompts.len());
    }
    let top_heads = |method: Method, prompts: &[Prompt]| {
        let summary = recorded(method, prompts).summary.unwrap();
        let columns = summary.first.shape[1];
        let mut heads: Vec<usize> = (0..summary.cells.len()).filter(|index| index % columns < 12).collect();
        heads.sort_by(|&a, &b| summary.cells[b].mean().total_cmp(&summary.cells[a].mean()));
        [0, 1, 2].map(|rank| format!("{}.{}", heads[rank] / columns, heads[rank] % columns))
    };
    assert_eq!(top_heads(Method::Attribution, &examples::indirect_objects()), ["9.9", "9.6", "10.0"]);
    let patching = Method::Patching { site: Site::Z, direction: Denoising };
    assert_eq!(top_heads(patching, &[examples::indirect_object()]), ["8.10", "7.3", "7.9"]);
}

#[test]
fn attributions_parts_add_up_whatever_is_edited() {
    for name in ["gpt2", "gpt2-untied", "llama", "gpt2-classifier", "gpt-neox", "qwen2", "qwen3", "mistral", "gemma3"] {
        let model = open(tiny(name)).unwrap();
        let source = Rc::new(run(&model, CORRUPTED));
        let edits = Site::PUBLIC.map(|(site, _)| {
            vec![Edit { site, layer: 1, head: None, position: None, value: EditValue::From(source.clone()) }]
        });
        for edits in edits.into_iter().chain([Vec::new()]) {
            let what = format!("{name} with {:?}", edits.first().map(|edit| edit.site));
            let edited = block_on(run(&model, TEXT).with_edits(edits)).unwrap();
            for (minus, position) in [(None, None), (Some(0), Some(12))] {
                let parts = block_on(edited.attribution(AttributionTarget { token: 1, minus, position })).unwrap();
                let sum = parts.heads.data().iter().chain(&parts.mlps).sum::<f32>() + parts.rest;
                let logits = block_on(edited.logits(position)).unwrap();
                let expected = logits[1] - minus.map_or(0.0, |minus| logits[minus]);
                assert_close(&[sum, parts.total], &[expected; 2], 1e-4, &what);
            }
        }
    }
}

#[test]
fn the_last_layers_lens_is_the_models_prediction_in_every_kind_of_model() {
    for name in [
        "gpt2",
        "bert",
        "roberta-classifier",
        "t5-gated",
        "gpt-neox",
        "gemma3",
        "modernbert",
        "modernbert-classifier",
        "idefics3",
    ] {
        let model = open(tiny(name)).unwrap();
        let run = run(&model, TEXT);
        let last = model.info().decoder.map_or(model.info().layers, |decoder| decoder.layers) - 1;
        assert_eq!(block_on(run.lens(last, None, 3)).unwrap(), block_on(run.top(3, None)).unwrap(), "{name}");
        assert_ne!(block_on(run.lens(0, None, 3)).unwrap(), block_on(run.top(3, None)).unwrap(), "{name}");
    }
}

/// A long text takes several batches to a layer, and a classifier reads its own position.
#[test]
fn a_batched_sweep_equals_one_edited_run_for_each_cell() {
    let tail = " dog and the cat went to the street in the";
    for name in [
        "llama",
        "bert-decoder",
        "distilbert-classifier",
        "gpt2-classifier",
        "gpt-neox",
        "gemma3",
        "modernbert-classifier",
    ] {
        let model = open(tiny(name)).unwrap();
        let prompt = prompt([&format!("{TEXT}{tail}"), "", "", &format!("{CORRUPTED}{tail}")]);
        let clean = Rc::new(run(&model, &prompt.text));
        for site in [Site::ResidPre, Site::Pattern, Site::K] {
            let found = analyse_one(&model, Method::Patching { site, direction: Denoising }, Logit, &prompt);
            let [layers, columns] = found.shape;
            let change = |cell: usize| {
                let column = Some(cell % columns);
                let [head, position] = if site.has_heads() { [column, None] } else { [None, column] };
                let edit = Edit { site, layer: cell / columns, head, position, value: EditValue::From(clean.clone()) };
                let patched = block_on(run(&model, &prompt.corrupted).with_edits(vec![edit])).unwrap();
                block_on(patched.logits(None)).unwrap()[found.answer.as_ref().unwrap().id] - found.altered_metric
            };
            let expected: Vec<f32> = (0..layers * columns).map(change).collect();
            assert!(expected.iter().any(|change| change.abs() > 1e-3), "{name} {site:?}");
            assert_close(&found.cells, &expected, 1e-4, &format!("{name} {site:?}"));
        }
    }
}

#[test]
fn an_analysis_that_is_resumed_from_any_step_ends_the_same() {
    let model = open(tiny("llama")).unwrap();
    let prompts = [example(), prompt([TEXT, "cat", "dog", "The"]), prompt([CORRUPTED, "dog", "cat", TEXT])];
    let patching = Method::Patching { site: Site::ResidPre, direction: Noising };
    for method in [patching, Method::Lens { window: None }, Method::HeadScores(HeadMetric::Previous)] {
        let analysis = Analysis::new(method, LogitDifference, &prompts);
        let steps = steps_from(&model, &analysis, AnalysisResult::default()).unwrap();
        assert!(steps.iter().any(|step| step.unfinished.as_ref().is_some_and(|result| !result.cells.is_empty())));
        let (last, earlier) = steps.split_last().unwrap();
        for (index, step) in earlier.iter().enumerate() {
            let resumed = steps_from(&model, &analysis, step.clone()).unwrap();
            assert_eq!(resumed.last(), Some(last));
            // A sweep reports once more as it begins, and otherwise no step is done twice.
            assert!(resumed.len() <= steps.len() - index);
        }
    }
}

#[test]
fn a_spans_weights_are_the_mean_of_its_rows() {
    for backend in backends() {
        for name in ["llama", "bert", "mistral"] {
            let model = open_on(tiny(name), backend.clone()).unwrap();
            let found = analyse_one(&model, Method::QueryWeights(Some(5..8)), Probability, &example());
            let Detail::QueryWeights(weights) = found.detail else { panic!("no weights") };
            let run = run(&model, TEXT);
            let n = found.tokens.len();
            for layer in 0..model.info().layers {
                let maps = block_on(run.attention(SelfAttention, layer)).unwrap();
                let mean =
                    |cell: usize| (5..8).map(|query| maps.slice(cell / n)[query * n + cell % n] / 3.0).sum::<f32>();
                let expected: Vec<f32> = (0..model.info().heads * n).map(mean).collect();
                assert_close(weights.slice(layer), &expected, 1e-5, name);
            }
        }
    }
}

#[test]
fn removing_a_sentence_is_running_the_text_without_it() {
    for (name, end) in [("gpt2", ""), ("bert", " [MASK].")] {
        let model = open(tiny(name)).unwrap();
        let [whole, shorter] =
            ["The dog sat. A cat went. It is", "The dog sat. It is"].map(|text| text.to_owned() + end);
        let sentences = Prose::new(&run(&model, &whole).tokens(), None).sentences();
        assert_eq!(sentences.len(), 3);
        let found =
            analyse_one(&model, Method::Removal(sentences[1].clone()), Probability, &prompt([&whole, "the", "", ""]));
        let id = found.answer.unwrap().id;
        let expected =
            [whole, shorter].map(|text| block_on(run(&model, &text).prediction_of(id, None)).unwrap().probability);
        assert_close(&[found.metric, found.altered_metric], &expected, 1e-4 * f64::from(expected[0]), name);
    }
}
