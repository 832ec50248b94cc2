//! The model page's numbers against PyTorch: live traces of every family on both backends, and the recording of GPT-2.

use std::collections::BTreeMap;
use std::convert::identity;
use std::ops::Range;
use std::rc::Rc;

use attention_atlas::base::error::{Code, Result};
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::architecture::{AttentionArchitecture, AttentionPositions, Projection};
use attention_atlas::data::model_info::AttentionKind::{self, SelfAttention};
use attention_atlas::data::trace::{BlockTrace, KeyChoice, MAX_OUTSIDE_KEYS, Trace, TraceRequest, Values, WeightTrace};
use attention_atlas::experiments::model_recording::{
    CONTINUATIONS, HEAD, RecordedContinuation, RecordedFile, SAMPLING, TEXT,
};
use attention_atlas::experiments::{decode, encode};
use attention_atlas::ml::inference::{Model, Run, Tracer};
use attention_atlas::state::Named;
use safetensors::SafeTensors;
use serde_json::Value;

use crate::support::{
    FAMILIES, Reference, assert_close, assert_refused, backends, block_on, open, open_on, project, run, tiny,
};

/// The first two of the three positions that the references hold. The third is the last token's.
const POSITIONS: [usize; 2] = [1, 3];
/// Rounding to 16 bits changes a number by at most this share of it.
const HALF_ROUNDING: f64 = 1.0 / 2048.0;

macro_rules! expect {
    ($variant:ident, $trace:expr) => {{
        let Trace::$variant(trace) = $trace else { panic!("not a trace of the kind {}", stringify!($variant)) };
        trace
    }};
}

fn trace(run: &Run, request: TraceRequest) -> Result<Trace> {
    block_on(Tracer { run, round: identity }.trace(&request))
}

fn block(run: &Run, kind: AttentionKind, layer: usize, window: Range<usize>) -> Rc<BlockTrace> {
    expect!(Block, trace(run, TraceRequest::Block { kind, layer, window, key_choice: None }).unwrap())
}

/// A run of the input that `make_hooks.py` recorded.
fn reference_run(model: &Rc<Model>, family: &str) -> Run {
    let summary = std::fs::read(project(&format!("tests/reference/hooks/{family}.json"))).unwrap();
    crate::support::reference_run(model, &serde_json::from_slice::<Value>(&summary).unwrap()["input"])
}

/// Compares a block's trace with a reference's tensors `<kind>.<site>.<layer>`, within a share of each one's scale.
struct Comparison<'a> {
    reference: &'a Reference,
    kind: &'a str,
    layer: usize,
    tolerance: f64,
    what: &'a str,
}

impl Comparison<'_> {
    /// `cell` takes a head, a position and a column, and gives `None` for one that is not traced.
    fn site(&self, site: &str, cell: impl Fn(usize, usize, usize) -> Option<f32>) {
        let name = format!("{}.{site}.{}", self.kind, self.layer);
        let stored = self.reference.get(&name).expect(&name);
        let mut found = Vec::new();
        let mut expected = Vec::new();
        for (head, rows) in stored.data().chunks_exact(3 * stored.columns()).enumerate() {
            for (row, position) in rows.chunks_exact(stored.columns()).zip(POSITIONS) {
                for (column, &value) in row.iter().enumerate() {
                    if let Some(cell) = cell(head, position, column) {
                        found.push(cell);
                        expected.push(value);
                    }
                }
            }
        }
        assert!(!found.is_empty(), "{} {name}: nothing was compared", self.what);
        let scale = f64::from(stored.largest_magnitude());
        assert_close(&found, &expected, self.tolerance * scale, &format!("{} {name}", self.what));
    }

    fn block(&self, trace: &BlockTrace, attention: &AttentionArchitecture) {
        let d_head = attention.d_head();
        let row = |position: usize| position - trace.window.start;
        let key = |position: usize| trace.keys.binary_search(&position).ok();
        for (site, values) in [
            ("resid_pre", &trace.resid_pre),
            ("q", &trace.q),
            ("z", &trace.z),
            ("attn_out", &trace.attn_out),
            ("resid_mid", &trace.resid_mid),
            ("mlp_hidden", &trace.mlp_hidden),
            ("mlp_out", &trace.mlp_out),
            ("resid_post", &trace.resid_post),
        ] {
            self.site(site, |head, position, column| Some(values.slice(row(position))[head * d_head + column]));
        }
        // Cross-attention over an image traces only its strongest keys, which need not be those that are stored.
        if POSITIONS.into_iter().any(|position| key(position).is_some()) {
            for (site, values) in [("k", &trace.k), ("v", &trace.v)] {
                self.site(site, |head, position, column| Some(values.slice(key(position)?)[head * d_head + column]));
            }
            self.site("pattern", |head, position, column| {
                Some(trace.pattern.slice(head * trace.window.len() + row(position))[key(column)?])
            });
        }
    }
}

/// What the page writes out for one cell, in f64.
fn written_sum(input: &[f32], weights: &WeightTrace, column: usize) -> f64 {
    let column = weights.columns.iter().find(|known| known.index == column).unwrap();
    let products = input.iter().zip(column.weights.data()).map(|(&x, &w)| f64::from(x) * f64::from(w));
    let sum = products.sum::<f64>() + f64::from(column.bias.unwrap_or(0.0));
    sum * f64::from(column.layer_scale.unwrap_or(1.0))
}

/// Each product that ends at a hook point, with its input and its output.
fn products<'a>(trace: &'a BlockTrace, attention: &AttentionArchitecture) -> Vec<(Projection, &'a Values, &'a Values)> {
    let mut products = vec![(Projection::Value, trace.v_input(), &trace.v)];
    if attention.output_norm.is_none() {
        products.push((Projection::Output, &trace.z, &trace.attn_out));
        products.push((Projection::Down, &trace.mlp_hidden, &trace.mlp_out));
    }
    if !matches!(attention.positions, AttentionPositions::Rope { .. }) {
        products.extend([(Projection::Query, &trace.q_input, &trace.q), (Projection::Key, trace.k_input(), &trace.k)]);
    }
    products
}

#[test]
fn every_familys_traces_match_pytorch_and_their_sums_add_up() {
    for backend in backends() {
        for family in FAMILIES {
            let what = format!("{family} on {:?}", backend.kind());
            let model = open_on(tiny(family), backend.clone()).unwrap();
            let architecture = model.architecture();
            let reference = Reference::read(&format!("hooks/{family}.safetensors"));
            let run = reference_run(&model, family);
            for &kind in architecture.kinds() {
                let kind_name = kind.name();
                let layer = 1;
                let attention = architecture.stack(kind).layers[layer].attention(kind);
                let traced = block(&run, kind, layer, 1..4);
                Comparison { reference: &reference, kind: kind_name, layer, tolerance: 1e-4, what: &what }
                    .block(&traced, attention);

                for (projection, input, output) in products(&traced, attention) {
                    let columns: Vec<usize> = (0..output.columns()).collect();
                    let request = TraceRequest::Weights { kind, layer, projection, columns: columns.clone() };
                    let weights = expect!(Weights, trace(&run, request).unwrap());
                    let sums: Vec<f64> = columns.iter().map(|&at| written_sum(input.slice(2), &weights, at)).collect();
                    let tolerance = 1e-4 * f64::from(output.largest_magnitude());
                    assert_close(output.slice(2), &sums, tolerance, &format!("{what} {kind_name} {projection:?}"));
                    let sampled = |row: usize, column: usize| {
                        weights.columns[column * weights.stride].weights.data()[row * weights.stride]
                    };
                    assert_eq!(
                        weights.sample.0,
                        Tensor::from_fn(weights.sample.rows(), weights.sample.columns(), sampled)
                    );
                }
            }
        }
    }
}

#[test]
fn the_embeddings_add_up_to_pytorchs_first_residual_stream() {
    for family in ["gpt2", "llama", "gpt-neox", "gemma3", "t5-gated", "vit", "dinov2-registers", "idefics3"] {
        let run = reference_run(&open(tiny(family)).unwrap(), family);
        let stack = expect!(Stack, trace(&run, TraceRequest::Stack { kind: SelfAttention, window: 1..4 }).unwrap());
        let reference = Reference::read(&format!("hooks/{family}.safetensors"));
        let sum = |_, position: usize, column: usize| {
            Some(stack.embeddings.iter().map(|(_, term)| term.slice(position - 1)[column]).sum())
        };
        Comparison { reference: &reference, kind: "self", layer: 0, tolerance: 1e-4, what: family }
            .site("resid_pre", sum);

        let after_layer_1 = block(&run, SelfAttention, 1, 1..4);
        let norm = after_layer_1.resid_post.slice(0).iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt();
        assert_close(&stack.residual_norms.slice(0)[2..3], &[norm], 1e-5 * norm, family);
    }
}

#[test]
fn each_module_has_the_name_and_the_parameter_count_that_its_checkpoint_has() {
    for family in FAMILIES {
        let architecture = open(tiny(family)).unwrap().architecture();
        let vision = architecture.vision.iter().map(|vision| &vision.stack);
        let layers =
            architecture.stacks.iter().chain(vision).flat_map(|stack| &stack.layers).flat_map(|layer| layer.modules());
        let mut counts = BTreeMap::<&str, usize>::new();
        for module in layers.chain(&architecture.stacks[0].embedding).chain(&architecture.encoder_final_norm) {
            *counts.entry(&module.name).or_default() += module.parameters;
        }
        let bytes = std::fs::read(project(&format!("tests/reference/tiny/{family}/model.safetensors"))).unwrap();
        let tensors = SafeTensors::deserialize(&bytes).unwrap().tensors();
        for (name, count) in counts {
            let is_inside = |tensor: &str| tensor == name || tensor.starts_with(&format!("{name}."));
            let stored = tensors.iter().filter(|(tensor, _)| is_inside(tensor));
            let mut expected: usize = stored.map(|(_, view)| view.shape().iter().product::<usize>()).sum();
            // DINOv2's LayerScale counts with the linear layer that it follows.
            if family.starts_with("dinov2") && (name.ends_with("output.dense") || name.ends_with("fc2")) {
                expected += architecture.stacks[0].layers[0].self_attention.d_model();
            }
            assert_eq!(count, expected, "{family} {name}");
        }
    }
}

#[test]
fn a_long_texts_trace_has_its_window_and_the_chosen_querys_strongest_keys() {
    let run = run(&open(tiny("bert")).unwrap(), &"The dog and the cat went to the street. ".repeat(3));
    let key_choice = Some(KeyChoice { head: 1, query: 12, key: None });
    let request = TraceRequest::Block { kind: SelfAttention, layer: 1, window: 10..14, key_choice };
    let traced = expect!(Block, trace(&run, request).unwrap());
    let pattern = block_on(run.attention(SelfAttention, 1)).unwrap();
    let keys = pattern.columns();
    let weights = &pattern.slice(1)[12 * keys..][..keys];

    let (kept, left_out): (Vec<usize>, Vec<usize>) =
        (0..keys).filter(|key| !(10..14).contains(key)).partition(|key| traced.keys.contains(key));
    assert_eq!([kept.len(), traced.keys.len()], [MAX_OUTSIDE_KEYS, MAX_OUTSIDE_KEYS + 4]);
    assert!(!left_out.is_empty());
    assert!(kept.iter().all(|&key| left_out.iter().all(|&other| weights[key] >= weights[other])));
    assert_eq!(traced.pattern.slice(4 + 2), traced.keys.iter().map(|&key| weights[key]).collect::<Vec<_>>());
}

#[test]
fn tokens_that_are_fed_back_give_what_the_whole_text_gives() {
    for family in ["gpt2", "llama", "gpt-neox", "qwen2"] {
        let model = open(tiny(family)).unwrap();
        let whole = run(&model, "The dog and the cat went");
        let ids: Vec<u32> = whole.tokens().iter().map(|token| token.id).collect();
        let grown = run(&model, "The dog and");
        let kept = grown.tokens().len();
        // A wrong turn is taken back first.
        for sampled in [vec![ids[kept], 5, 6], ids[kept..].to_vec()] {
            trace(&grown, TraceRequest::Outline { kept, sampled }).unwrap();
        }
        assert_eq!(grown.tokens().iter().map(|token| token.id).collect::<Vec<_>>(), ids);
        let [found, expected] = [&grown, &whole].map(|run| block(run, SelfAttention, 1, 1..ids.len()));
        assert_close(found.resid_post.data(), expected.resid_post.data(), 1e-4, family);

        let feed = |sampled| trace(&grown, TraceRequest::Outline { kept, sampled });
        assert_refused(feed(vec![1 << 30]), Code::Input, &["1073741824"]);
        assert_refused(feed(vec![5; 100_000]), Code::Limit, &["at most"]);
    }
    let encoder = run(&open(tiny("bert")).unwrap(), "The dog");
    let kept = encoder.tokens().len();
    assert_refused(trace(&encoder, TraceRequest::Outline { kept, sampled: vec![5] }), Code::Input, &["generat"]);
}

#[test]
fn values_take_16_bits_only_where_that_loses_nothing() {
    let halves = Values(Tensor::new([1, 100], vec![0.25; 100]));
    let singles = Values(Tensor::new([1, 100], vec![0.1; 100]));
    for (values, bytes) in [(halves, 200), (singles, 400)] {
        let encoded = encode(&values);
        assert!((bytes..bytes + 8).contains(&encoded.len()));
        assert_eq!(decode::<Values>(&encoded), values);
    }
}

fn recorded(file: RecordedFile) -> Trace {
    decode(&std::fs::read(project("www").join(file.path())).unwrap())
}

#[test]
fn the_recording_is_what_pytorch_computes_in_gpt2() {
    let reference = Reference::read("hooks/model-page.safetensors");
    let outline = expect!(Outline, recorded(RecordedFile::Outline));
    let tokens = &outline.tokens.tokens;
    let prompt = tokens.len();
    assert_eq!(tokens.iter().map(|token| &*token.label).collect::<Vec<_>>().join(" "), TEXT);

    for (layer, architecture) in outline.architecture.stacks[0].layers.iter().enumerate() {
        let block = expect!(Block, recorded(RecordedFile::Block { layer }));
        let tolerance = 1e-4 + HALF_ROUNDING;
        Comparison { reference: &reference, kind: "self", layer, tolerance, what: "the recording" }
            .block(&block, &architecture.self_attention);
        for (projection, input, output) in products(&block, &architecture.self_attention) {
            let weights = expect!(Weights, recorded(RecordedFile::Weights { layer, projection }));
            let columns: Vec<usize> = weights.columns.iter().map(|column| column.index).collect();
            let has_heads = !matches!(projection, Projection::Output | Projection::Down);
            assert_eq!(
                columns.len(),
                if !has_heads {
                    1
                } else if layer == HEAD.layer {
                    11 + 64
                } else {
                    12
                }
            );
            for column in weights.columns.iter() {
                // Both factors of each product were rounded, and so was the cell.
                let terms = input.slice(prompt - 1).iter().zip(column.weights.data());
                let magnitude: f64 = terms.map(|(x, w)| f64::from((x * w).abs())).sum();
                let sum = written_sum(input.slice(prompt - 1), &weights, column.index);
                let tolerance = HALF_ROUNDING * (2.0 * magnitude + sum.abs());
                assert_close(&[output.slice(prompt - 1)[column.index]], &[sum], tolerance, "a recorded sum");
            }
        }
    }

    let output = expect!(Output, recorded(RecordedFile::Output));
    let [ids, logits, probabilities] =
        ["ids", "logits", "probabilities"].map(|name| reference.get(&format!("top.{name}")).unwrap().into_data());
    let top = &output.top[..ids.len()];
    assert_eq!(top.iter().map(|top| top.id as f32).collect::<Vec<_>>(), ids);
    assert_close(&top.iter().map(|top| output.logits[top.id as usize]).collect::<Vec<_>>(), &logits, 1e-3, "logits");
    assert_close(&top.iter().map(|top| top.probability).collect::<Vec<_>>(), &probabilities, 1e-4, "probabilities");
}

#[test]
fn the_recording_goes_on_as_pytorch_does_with_each_token_that_the_page_can_draw() {
    let reference = Reference::read("hooks/model-page.safetensors");
    let ids = reference.get("top.ids").unwrap().into_data();
    assert!(ids.len() >= CONTINUATIONS.max(SAMPLING.top_k));
    for id in ids.iter().take(CONTINUATIONS.max(SAMPLING.top_k)).map(|&id| id as u32) {
        let bytes = std::fs::read(project("www").join(RecordedContinuation::path(id))).unwrap();
        let extended = |file| decode::<RecordedContinuation>(&bytes).extend(file, recorded(file));
        let outline = expect!(Outline, extended(RecordedFile::Outline));
        assert_eq!(outline.tokens.tokens.last().unwrap().id, id);
        let tokens = outline.tokens.tokens.len();

        let block = expect!(Block, extended(RecordedFile::Block { layer: HEAD.layer }));
        let attention = &outline.architecture.stacks[0].layers[HEAD.layer].self_attention;
        let tolerance = 1e-4 + HALF_ROUNDING;
        Comparison { reference: &reference, kind: "self", layer: HEAD.layer, tolerance, what: "continued" }
            .block(&block, attention);
        let last_rows = (0..attention.heads).flat_map(|head| block.pattern.slice((head + 1) * tokens - 1)).copied();
        let stored = |name: &str| reference.get(&format!("after.{id}.{name}")).unwrap();
        assert_close(&last_rows.collect::<Vec<_>>(), stored("pattern").data(), tolerance, "the new token's weights");
        for (site, values) in [("v", &block.v), ("resid_post", &block.resid_post)] {
            let expected = stored(site);
            let scale = f64::from(expected.largest_magnitude());
            assert_close(&values.slice(tokens - 1)[..8], expected.data(), tolerance * scale, site);
        }

        let output = expect!(Output, extended(RecordedFile::Output));
        let logits: Vec<f32> = output.top[..10].iter().map(|top| output.logits[top.id as usize]).collect();
        assert_close(&logits, stored("logits").data(), 1e-3, "the logits after it");
    }
}
