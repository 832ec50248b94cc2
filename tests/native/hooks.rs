//! Reading and editing hook points in a tiny checkpoint of every family, on both backends, against PyTorch.

mod swaps;

use std::rc::Rc;

use attention_atlas::base::error::{Code, Result};
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::model_info::AttentionKind::{self, SelfAttention};
use attention_atlas::data::sampling::Sampling;
use attention_atlas::data::site::Site;
use attention_atlas::ml::backend::Backend;
use attention_atlas::ml::inference::{Model, Run};
use attention_atlas::ml::layers::{Edit, EditValue};
use serde_json::{Value, json};

use crate::support::{
    FAMILIES, Reference, all_attentions, assert_close, assert_refused, backends, block_on, open, open_on, project,
    reference_run, run, tiny,
};

const TEXT: &str = "The dog and the cat went to the street.";
const OTHER_TEXT: &str = "The cat and the dog went to the street.";

/// What `tools/reference/make_hooks.py` or `make_swaps.py` recorded of one checkpoint.
struct Family {
    model: Rc<Model>,
    summary: Value,
    tensors: Reference,
    what: String,
}

fn for_each_family(check: impl Fn(&Family)) {
    for_each_family_in("hooks", check);
}

fn for_each_family_in(folder: &str, check: impl Fn(&Family)) {
    for backend in backends() {
        for name in FAMILIES {
            let summary = std::fs::read(project(&format!("tests/reference/{folder}/{name}.json"))).unwrap();
            check(&Family {
                model: open_on(tiny(name), backend.clone()).unwrap(),
                summary: serde_json::from_slice(&summary).unwrap(),
                tensors: Reference::read(&format!("{folder}/{name}.safetensors")),
                what: format!("{name} on {:?}", backend.kind()),
            });
        }
    }
}

impl Family {
    /// `field` is "input" or "source".
    fn start(&self, field: &str) -> Run {
        reference_run(&self.model, &self.summary[field])
    }

    /// Compares the stored part of a site, named `<kind>.<site>.<layer>`, within 1e-4 of its scale.
    fn assert_site(&self, run: &Run, site_name: &str, tensor_name: &str) {
        let [kind, site, layer] = site_name.split('.').collect::<Vec<_>>()[..] else { panic!("{site_name}") };
        let kind = serde_json::from_value(json!(kind)).unwrap();
        let found = read(run, Site::from_name(site).unwrap(), kind, layer.parse().unwrap());
        let expected = self.tensors.get(tensor_name).unwrap();
        let what = format!("{} {tensor_name} {site_name}", self.what);
        assert_eq!(found.shape().len(), expected.shape().len(), "{what}");
        assert_same(&stored_part(&found), expected.data(), &what);
    }
}

/// Positions 1, 3 and the last, and the first 8 columns, of each head.
fn stored_part(value: &Tensor) -> Vec<f32> {
    let width = value.columns();
    let positions = value.shape()[value.shape().len() - 2];
    let mut stored = Vec::new();
    for head in value.data().chunks_exact(positions * width) {
        for position in [1, 3, positions - 1] {
            stored.extend_from_slice(&head[position * width..][..width.min(8)]);
        }
    }
    stored
}

/// Masked scores must be −∞ in both.
#[track_caller]
fn assert_same(found: &[f32], expected: &[f32], what: &str) {
    let masked = |values: &[f32]| values.iter().map(|&value| value == f32::NEG_INFINITY).collect::<Vec<_>>();
    let unmasked =
        |values: &[f32]| values.iter().copied().filter(|&value| value != f32::NEG_INFINITY).collect::<Vec<_>>();
    assert_eq!(masked(found), masked(expected), "{what}");
    let scale = unmasked(expected).iter().fold(0.0_f32, |scale, value| scale.max(value.abs()));
    assert_close(&unmasked(found), &unmasked(expected), 1e-4 * f64::from(scale), what);
}

fn read(run: &Run, site: Site, kind: AttentionKind, layer: usize) -> Tensor {
    block_on(run.activation(site, kind, layer)).unwrap()
}

fn edit(site: Site, layer: usize, value: EditValue<Rc<Run>>) -> Edit<Rc<Run>> {
    Edit { site, layer, head: None, position: None, value }
}

fn edit_from_json(edit: &Value, source: &Rc<Run>) -> Edit<Rc<Run>> {
    let index = |field: &str| edit[field].as_u64().map(|index| index as usize);
    let value = match edit["value"].as_str().unwrap() {
        "zero" => EditValue::Zero,
        "mean" => EditValue::Mean,
        _ => EditValue::From(source.clone()),
    };
    let site = Site::from_name(edit["site"].as_str().unwrap()).unwrap();
    Edit { site, layer: index("layer").unwrap(), head: index("head"), position: index("position"), value }
}

fn edited(model: &Rc<Model>, text: &str, edits: &[Edit<Rc<Run>>]) -> Result<Run> {
    block_on(run(model, text).with_edits(edits.to_vec()))
}

fn dispatches(gpu: &dyn Backend, work: impl FnOnce()) -> u64 {
    let before = gpu.traffic();
    work();
    gpu.traffic().since(before).dispatches
}

#[test]
fn every_site_matches_pytorch_in_whatever_order_it_is_read() {
    for_each_family(|family| {
        let mut names = Vec::new();
        for (kind, layer) in all_attentions(&family.model) {
            let kind = json!(kind);
            names.extend(Site::PUBLIC.map(|(_, site)| format!("{}.{site}.{layer}", kind.as_str().unwrap())));
        }
        // Forwards on a new run, which pauses at each site, and then backwards, when each block has to run again.
        let run = family.start("input");
        for name in names.iter().chain(names.iter().rev()) {
            family.assert_site(&run, name, name);
        }
    });
}

#[test]
fn logits_at_each_position_match_pytorch() {
    let checked = std::cell::Cell::new(0);
    for_each_family(|family| {
        let Some(expected) = family.tensors.get("logits") else { return };
        let run = family.start("input");
        let kind = if family.model.info().decoder.is_some() { AttentionKind::Decoder } else { SelfAttention };
        for (row, position) in [1, 3, run.positions(kind) - 1].into_iter().enumerate() {
            assert_same(&block_on(run.logits(Some(position))).unwrap(), expected.slice(row), &family.what);
            let top = block_on(run.top(1, Some(position))).unwrap();
            assert_eq!(top[0].id as usize, expected.argmax(row), "{}", family.what);
        }
        checked.set(checked.get() + 1);
    });
    assert_eq!(checked.get(), 2 * 13, "every text family has logits");
}

#[test]
fn every_edit_matches_pytorch() {
    for_each_family(|family| {
        let source = Rc::new(family.start("source"));
        let plain = family.start("input");
        read(&plain, Site::ResidPost, SelfAttention, family.model.info().layers - 1);
        for (number, case) in family.summary["cases"].as_array().unwrap().iter().enumerate() {
            let edits: Vec<_> = case.as_array().unwrap().iter().map(|edit| edit_from_json(edit, &source)).collect();
            let edited_site = format!("self.{}.{}", edits[0].site.name(), edits[0].layer);
            let run = block_on(family.start("input").with_edits(edits)).unwrap();
            // Most cases restart from their own layer, and every fifth computes all its layers itself.
            if number % 5 != 0 {
                run.share_layers_with([&*source, &plain].into_iter());
            }
            family.assert_site(&run, family.summary["lastSite"].as_str().unwrap(), &format!("case.{number}.last"));
            family.assert_site(&run, &edited_site, &format!("case.{number}.edited"));
        }
    });
}

#[test]
fn an_edit_restarts_from_its_own_layer_and_unread_sites_cost_nothing() {
    let [_, gpu] = backends();
    let model = open_on(tiny("bert"), gpu.clone()).unwrap();
    let last = model.info().layers - 1;
    let finish = |run: &Run| drop(read(run, Site::ResidPost, SelfAttention, last));

    // A kernel's first use also runs its check.
    finish(&edited(&model, OTHER_TEXT, &[Edit::ablate_head(last, 0)]).unwrap());

    // A block is Q, K, scores, softmax, V, the weighted sum, W_O, a norm, two layers of MLP and a norm.
    const BLOCK: u64 = 11;
    const EMBEDDINGS: u64 = 3;
    let whole_model = EMBEDDINGS + BLOCK * model.info().layers as u64;
    let plain = run(&model, TEXT);
    assert_eq!(dispatches(&*gpu, || finish(&plain)), whole_model);

    // Reading every pattern on the way repeats no work.
    let paused = run(&model, TEXT);
    let with_maps = dispatches(&*gpu, || {
        (0..=last).for_each(|layer| drop(read(&paused, Site::Pattern, SelfAttention, layer)));
        finish(&paused);
    });
    assert_eq!(with_maps, whole_model);

    let ablated = edited(&model, TEXT, &[Edit::ablate_head(last, 0)]).unwrap();
    ablated.share_layers_with([&plain].into_iter());
    assert_eq!(dispatches(&*gpu, || finish(&ablated)), BLOCK + 1);

    // A run of another text has nothing to share.
    let other = edited(&model, OTHER_TEXT, &[Edit::ablate_head(last, 0)]).unwrap();
    other.share_layers_with([&plain].into_iter());
    assert_eq!(dispatches(&*gpu, || finish(&other)), whole_model + 1);
}

#[test]
fn edits_neither_read_nor_fill_the_prefix_cache() {
    let long_text = [TEXT; 3].join(" ");
    let zero = [Edit { position: Some(2), ..edit(Site::V, 0, EditValue::Zero) }];
    let logits = |run: &Run| block_on(run.logits(None)).unwrap();
    let alone = |edits: &[_]| logits(&edited(&open(tiny("gpt2")).unwrap(), &long_text, edits).unwrap());
    assert_ne!(alone(&zero), alone(&[]));

    let model = open(tiny("gpt2")).unwrap();
    for edits in [&zero[..], &[], &zero, &[]] {
        assert_same(&logits(&edited(&model, &long_text, edits).unwrap()), &alone(edits), "after other runs");
    }
}

#[test]
fn generation_under_edits_equals_a_full_pass_over_the_same_tokens() {
    for backend in backends() {
        for name in ["gpt2", "llama", "gpt-neox", "gemma3"] {
            let model = open_on(tiny(name), backend.clone()).unwrap();
            let source = Rc::new(run(&model, OTHER_TEXT));
            let cases = [
                Edit { head: Some(1), ..edit(Site::K, 0, EditValue::Zero) },
                Edit { position: Some(2), ..edit(Site::ResidPre, 1, EditValue::Zero) },
                edit(Site::V, 1, EditValue::Mean),
                edit(Site::Scores, 0, EditValue::Mean),
                edit(Site::K, 1, EditValue::From(source.clone())),
                edit(Site::Pattern, 1, EditValue::From(source.clone())),
            ];
            for case in cases {
                let what = format!("{name} {}", case.site.name());
                // A mean in layer 0 rules out the KV cache, and zeroing the same head afterwards undoes the mean
                // itself.
                let uncached = Edit { head: Some(0), ..edit(Site::Z, 0, EditValue::Mean) };
                let restore = Edit { head: Some(0), ..edit(Site::Z, 0, EditValue::Zero) };
                let cached = edited(&model, TEXT, &[case.clone(), restore.clone()]).unwrap();
                let full = edited(&model, TEXT, &[case, uncached, restore]).unwrap();
                // Index 2 comes twice, so that tokens are taken back too.
                for index in [0, 1, 2, 3, 2, 3] {
                    let sampling = Sampling { temperature: 1.0, top_k: 5, top_p: 1.0, seed: 7 };
                    let [from_cache, from_full] =
                        [&cached, &full].map(|run| block_on(run.generate_token(index, sampling)).unwrap().unwrap());
                    assert_eq!(from_cache.token, from_full.token, "{what}");
                    assert!(from_full.rows.is_empty(), "{what}");
                    let [found, expected] = [&cached, &full].map(|run| block_on(run.logits(None)).unwrap());
                    assert_same(&found, &expected, &what);
                }
            }
        }
    }
}

#[test]
fn a_mean_covers_the_generated_tokens_too() {
    let model = open(tiny("llama")).unwrap();
    let run = edited(&model, TEXT, &[Edit { position: Some(0), ..edit(Site::MlpOut, 1, EditValue::Mean) }]).unwrap();
    let before = read(&run, Site::MlpOut, SelfAttention, 1);
    block_on(run.generate_token(0, Sampling::default())).unwrap().unwrap();
    let after = read(&run, Site::MlpOut, SelfAttention, 1);

    // The old mean was of `n` tokens, so the new one follows from it and the new token's own value.
    let n = before.rows();
    let with_new_token = |(mean, new): (&f32, &f32)| (mean * n as f32 + new) / (n + 1) as f32;
    let expected: Vec<f32> = before.slice(0).iter().zip(after.slice(n)).map(with_new_token).collect();
    assert_same(after.slice(0), &expected, "the mean");
    assert_ne!(after.slice(0), before.slice(0));
}

#[test]
fn a_wrong_site_layer_head_position_or_source_is_named() {
    let model = open(tiny("llama")).unwrap();
    let tokens = run(&model, TEXT).tokens().len();
    let refused =
        |edit: Edit<Rc<Run>>, words: &[&str]| assert_refused(edited(&model, TEXT, &[edit]), Code::Input, words);
    let zero = |site| edit(site, 0, EditValue::Zero);
    let from = |source: Run| edit(Site::Z, 0, EditValue::From(Rc::new(source)));

    assert_refused(Site::from_name("residual"), Code::Input, &["“residual”", "resid_pre, q, k"]);
    refused(edit(Site::Z, 3, EditValue::Zero), &["no layer 3", "0 to 2"]);
    refused(Edit { head: Some(6), ..zero(Site::Q) }, &["no head 6", "0 to 5"]);
    refused(Edit { head: Some(2), ..zero(Site::V) }, &["no KV head 2", "0 to 1"]);
    refused(Edit { head: Some(0), ..zero(Site::MlpOut) }, &["“mlp_out” has no heads"]);
    refused(Edit { position: Some(tokens), ..zero(Site::Z) }, &[&format!("no position {tokens}")]);
    refused(from(run(&model, "The dog")), &[&format!("this run has {tokens}")]);
    refused(from(run(&open(tiny("llama-3")).unwrap(), TEXT)), &["another model"]);
    assert_refused(edited(&model, TEXT, &vec![zero(Site::Z); 10_001]), Code::Limit, &["10001 edits"]);

    let plain = run(&model, TEXT);
    assert_refused(block_on(plain.activation(Site::Q, SelfAttention, 3)), Code::Input, &["no layer 3"]);
    assert_refused(block_on(plain.activation(Site::Q, AttentionKind::Cross, 0)), Code::Input, &["cross"]);
    assert_refused(block_on(plain.logits(Some(tokens))), Code::Input, &["no position"]);
    assert_refused(block_on(plain.top(1, Some(tokens))), Code::Input, &["no position"]);
}
