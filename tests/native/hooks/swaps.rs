//! Swapped attention rules and the loss, on both backends, against PyTorch and plain definitions.

use std::cell::Cell;

use attention_atlas::base::error::Code;
use attention_atlas::data::analysis::arithmetic::WeightArithmetic;
use attention_atlas::data::model_info::AttentionKind::SelfAttention;
use attention_atlas::data::sampling::Sampling;
use attention_atlas::data::site::Site;
use attention_atlas::data::swap::{Rule, Swap};
use attention_atlas::ml::backend::rules::DROPPED_SCORE;
use attention_atlas::ml::layers::EditValue;
use fastrand::Rng;
use serde_json::Value;

use super::{TEXT, assert_same, edit, for_each_family_in, read};
use crate::support::{assert_close, assert_refused, backends, block_on, open, open_on, random_values, run, tiny};

fn swap_from_json(swap: &Value) -> Swap {
    let number = |value: &Value| value.as_u64().map(|number| number as usize);
    let rule = &swap["rule"];
    let rule = match rule["type"].as_str().unwrap() {
        "top-k" => Rule::TopK { k: number(&rule["k"]).unwrap() },
        "window" => Rule::Window { size: number(&rule["size"]).unwrap(), sinks: number(&rule["sinks"]).unwrap_or(0) },
        "uniform" => Rule::Uniform,
        _ => Rule::Linear,
    };
    Swap { layer: number(&swap["layer"]), head: number(&swap["head"]), rule }
}

fn swaps(text: &str) -> Vec<Swap> {
    Swap::parse_list(text).unwrap()
}

const EVERY_RULE: [&str; 4] = ["all.top-2", "all.window-2-sinks-1", "all.uniform", "all.linear"];

#[test]
fn every_rule_and_its_loss_match_pytorch() {
    let losses_checked = Cell::new(0);
    for_each_family_in("swaps", |family| {
        // Each case shares whatever layers it can with this run.
        let plain = family.start("input");
        read(&plain, Site::ResidPost, SelfAttention, 1);
        for (number, case) in family.summary["cases"].as_array().unwrap().iter().enumerate() {
            let swaps: Vec<_> = case.as_array().unwrap().iter().map(swap_from_json).collect();
            let run = plain.with_swaps(&swaps).unwrap();
            family.assert_site(&run, family.summary["lastSite"].as_str().unwrap(), &format!("case.{number}.last"));
            family.assert_site(&run, "self.pattern.1", &format!("case.{number}.pattern"));
            if let Some(expected) = family.tensors.get(&format!("case.{number}.losses")) {
                assert_close(&block_on(run.token_losses()).unwrap().0, expected.data(), 1e-4, &family.what);
                losses_checked.set(losses_checked.get() + 1);
            }
        }
    });
    assert_eq!(losses_checked.get(), 2 * 7 * 8, "two backends, seven causal models and eight cases");
}

#[test]
fn a_long_text_has_the_loss_of_its_own_logits_at_each_position() {
    let model = open(crate::support::folder("www/models/builtin")).unwrap();
    let run = run(&model, &"the cat sat on a mat. ".repeat(12));
    let tokens = run.tokens();
    assert!(tokens.len() > 70, "it takes more than one batch of logits");
    let expected: Vec<f64> = (1..tokens.len())
        .map(|position| {
            let logits = block_on(run.logits(Some(position - 1))).unwrap();
            let total: f64 = logits.iter().map(|&logit| f64::from(logit).exp()).sum();
            total.ln() - f64::from(logits[tokens[position].id as usize])
        })
        .collect();
    assert_close(&block_on(run.token_losses()).unwrap().0, &expected, 1e-4, "losses");
}

#[test]
fn generating_with_the_kv_cache_gives_the_rows_of_a_full_pass() {
    for (backend, name) in backends().into_iter().flat_map(|backend| [(backend.clone(), "llama"), (backend, "mistral")])
    {
        let model = open_on(tiny(name), backend).unwrap();
        for rule in EVERY_RULE {
            let cached = run(&model, TEXT).with_swaps(&swaps(rule)).unwrap();
            let generate = |index| block_on(cached.generate_token(index, Sampling::default())).unwrap().unwrap();
            let [.., last] = [0, 1, 2].map(generate);
            // A swap that changes nothing makes every layer run again on the whole text.
            let nothing_new = swaps(rule);
            let full = cached.with_swaps(&nothing_new).unwrap();
            let (_, rows) = &last.rows[0];
            let pattern = read(&full, Site::Pattern, SelfAttention, 1);
            let keys = pattern.columns();
            let last_rows = (0..pattern.rows()).flat_map(|head| &pattern.slice(head)[(keys - 1) * keys..]);
            assert_same(rows.slice(1), &last_rows.copied().collect::<Vec<_>>(), rule);
        }
    }
}

#[test]
fn an_edit_of_the_pattern_comes_after_the_swap() {
    let swapped = run(&open(tiny("gpt2")).unwrap(), TEXT).with_swaps(&swaps("all.uniform")).unwrap();
    let edited = block_on(swapped.with_edits(vec![edit(Site::Pattern, 0, EditValue::Zero)])).unwrap();
    assert_eq!(read(&edited, Site::Pattern, SelfAttention, 0).largest_magnitude(), 0.0);
    assert_eq!(read(&edited, Site::Pattern, SelfAttention, 1).slice(0)[..2], [1.0, 0.0]);
}

#[test]
fn a_cells_arithmetic_follows_the_rule() {
    for name in ["llama", "t5", "gemma3", "modernbert"] {
        let model = open(tiny(name)).unwrap();
        let mask = model.info().layer(SelfAttention, 1).mask;
        for rule in EVERY_RULE.map(swaps) {
            let run = run(&model, TEXT).with_swaps(&rule).unwrap();
            let vectors = block_on(run.head_vectors(SelfAttention, 1, 1)).unwrap();
            let pattern = read(&run, Site::Pattern, SelfAttention, 1);
            let keys = pattern.columns();
            let weight =
                |cell| WeightArithmetic::new(&vectors, mask, Some(rule[0].rule), cell / keys, cell % keys).weight;
            let expected: Vec<_> = (0..keys * keys).map(weight).collect();
            assert_close(pattern.slice(1), &expected, 1e-5, &format!("{name} {}", rule[0]));
        }
    }
}

#[test]
fn bad_swaps_and_losses_are_refused_by_name() {
    let gpt2 = open(tiny("gpt2")).unwrap();
    let plain = run(&gpt2, TEXT);
    assert_refused(plain.with_swaps(&swaps("9.linear")), Code::Input, &["no layer 9"]);
    assert_refused(plain.with_swaps(&swaps("all.99.linear")), Code::Input, &["no head 99"]);
    assert_refused(
        plain.with_swaps(&[Swap::of_every_head(Rule::TopK { k: 0 })]),
        Code::Input,
        &["top-k", "at least 1"],
    );
    assert_refused(plain.with_swaps(&vec![Swap::of_every_head(Rule::Linear); 10_001]), Code::Limit, &["swaps"]);
    assert_refused(block_on(run(&gpt2, "a").token_losses()), Code::Input, &["two tokens"]);
    for name in ["bert", "t5"] {
        assert_refused(block_on(run(&open(tiny(name)).unwrap(), TEXT).token_losses()), Code::Input, &["causal"]);
    }
}

#[test]
fn the_rules_kernels_match_their_definitions() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(17);
        for case in 0..40 {
            let heads = rng.usize(1..4);
            let queries = rng.usize(1..30);
            let keys = rng.usize(1..75);
            let k = if case == 0 { usize::MAX } else { rng.usize(1..keys + 3) };
            let mut scores = random_values(rng, heads * queries * keys, 4.0);
            if case % 2 == 1 {
                // Whole numbers tie often, and include both zeros.
                scores.iter_mut().for_each(|score| *score = score.trunc());
            }
            let visible: Vec<f32> = (0..queries * keys).map(|_| f32::from(rng.u8(..4) > 0)).collect();
            let is_visible = |at: usize| visible[at % visible.len()] == 1.0;
            let row_of = |at: usize| (at - at % keys..at - at % keys + keys).filter(|&other| is_visible(other));
            let table = backend.upload(queries, keys, visible.clone());

            let is_kept = |at| is_visible(at) && row_of(at).filter(|&other| scores[other] > scores[at]).count() < k;
            let expected: Vec<_> =
                (0..scores.len()).map(|at| if is_kept(at) { scores[at] } else { DROPPED_SCORE }).collect();
            let kept = backend.keep_top_k(&backend.upload(heads * queries, keys, scores.clone()), &table, k);
            assert_eq!(block_on(backend.download(&kept)).unwrap(), expected, "top-{k} on {:?}", backend.kind());

            let x: Vec<f32> = scores.iter().map(|score| score.abs()).collect();
            let share =
                |at: usize| f64::from(x[at]) / (row_of(at).map(|other| f64::from(x[other])).sum::<f64>() + 0.25);
            let expected: Vec<_> = (0..x.len()).map(|at| if is_visible(at) { share(at) } else { 0.0 }).collect();
            let normalised = backend.normalise_rows(&backend.upload(heads * queries, keys, x.clone()), &table, 0.25);
            assert_close(&block_on(backend.download(&normalised)).unwrap(), &expected, 1e-6, "normalise_rows");
        }
    }
}

#[test]
fn a_swapped_models_own_prediction_is_listed_beside_the_intact_models() {
    let model = open(crate::support::folder("www/models/builtin")).unwrap();
    let intact = run(&model, "The quick brown fox jumps over the lazy dog. The quick brown fox");
    let swapped = intact.with_swaps(&swaps("all.linear")).unwrap();
    let [own, before] = [&swapped, &intact].map(|run| block_on(run.top(1, None)).unwrap()[0].id);
    let listed: Vec<_> = block_on(swapped.top_with_baseline(2, None)).unwrap().iter().map(|top| top.id).collect();
    assert_eq!(listed, [before, own]);
}
