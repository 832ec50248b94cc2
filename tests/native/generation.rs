//! Sampling, rewinding and ending. `models.rs` holds greedy generation to transformers'.

use attention_atlas::base::error::Code;
use attention_atlas::data::model_info::AttentionKind;
use attention_atlas::data::sampling::{RankedLogits, Sampling};
use attention_atlas::ml::inference::{Input, Run};
use serde_json::{Value, json};

use crate::support::{
    assert_close, assert_refused, backends, block_on, open, open_on, random_values, run, start, tiny,
};

const TEXT: &str = "The man went to the";

fn generate(run: &Run, count: usize, sampling: Sampling) -> Vec<u32> {
    (0..count)
        .map_while(|index| block_on(run.generate_token(index, sampling)).unwrap())
        .map(|generated| generated.token.id)
        .collect()
}

#[test]
fn a_text_that_carries_on_from_the_last_equals_a_full_pass_and_repeats_no_work() {
    let start = "the cat sat on the mat and the dog sat on the log and then";
    for (backend, name) in backends()
        .into_iter()
        .flat_map(|backend| ["gpt2", "llama", "bert-decoder", "gemma3"].map(|name| (backend.clone(), name)))
    {
        let model = open_on(tiny(name), backend.clone()).unwrap();
        block_on(run(&model, start).attention(AttentionKind::SelfAttention, 1)).unwrap();
        // Longer, the same, changed near the end, and shorter.
        for text in [format!("{start} the"), format!("{start} the"), format!("{start} a cat"), start.to_owned()] {
            let resumed = run(&model, &text);
            let fresh = run(&open_on(tiny(name), backend.clone()).unwrap(), &text);
            for layer in 0..model.info().layers {
                let [found, expected] =
                    [&resumed, &fresh].map(|run| block_on(run.attention(AttentionKind::SelfAttention, layer)).unwrap());
                assert_close(found.data(), expected.data(), 1e-5, name);
            }
            let [found, expected] = [&resumed, &fresh].map(|run| block_on(run.top(1, None)).unwrap().swap_remove(0));
            assert_close(&[found.probability], &[expected.probability], 1e-5, name);
        }
        // A run that resumed is already through every block, so its last map takes only the scores and the softmax.
        let resumed = run(&model, &format!("{start} the"));
        block_on(resumed.attention(AttentionKind::SelfAttention, 0)).unwrap();
        let before = backend.traffic();
        block_on(resumed.attention(AttentionKind::SelfAttention, model.info().layers - 1)).unwrap();
        assert_eq!(
            backend.traffic().since(before).dispatches,
            if backend.adapter().is_some() { 2 } else { 0 },
            "{name}"
        );
    }
}

#[test]
fn draws_follow_the_tempered_top_k_probabilities() {
    const DRAWS: u32 = 2000;
    let run = run(&open(tiny("gpt2")).unwrap(), TEXT);
    let top = block_on(run.top(3, None)).unwrap();
    // At temperature ½, probabilities are squared.
    let squares: Vec<f32> = top.iter().map(|prediction| prediction.probability.powi(2)).collect();
    let mut shares = [0.0; 3];
    for seed in 0..DRAWS {
        let id = generate(&run, 1, Sampling { temperature: 0.5, top_k: 3, top_p: 1.0, seed })[0];
        shares[top.iter().position(|prediction| prediction.id == id).expect("one of the top three")] +=
            1.0 / DRAWS as f32;
    }
    let expected: Vec<f32> = squares.iter().map(|square| square / squares.iter().sum::<f32>()).collect();
    assert_close(&shares, &expected, 0.03, "shares");
}

#[test]
fn a_rewound_run_equals_a_fresh_one() {
    for (name, kind) in [
        ("gpt2", AttentionKind::SelfAttention),
        ("llama", AttentionKind::SelfAttention),
        ("mistral", AttentionKind::SelfAttention),
        ("t5", AttentionKind::Decoder),
        ("t5", AttentionKind::Cross),
    ] {
        let model = open(tiny(name)).unwrap();
        let seeded = |seed| Sampling { temperature: 1.0, top_k: 0, top_p: 1.0, seed };
        let rewound = run(&model, TEXT);
        let fresh = run(&model, TEXT);
        let other = generate(&rewound, 9, seeded(1));
        let text = generate(&rewound, 6, seeded(2));
        assert_ne!(text, other[..6], "{name}");
        assert_eq!(generate(&fresh, 6, seeded(2)), text, "{name}");
        assert_eq!(block_on(rewound.attention(kind, 1)), block_on(fresh.attention(kind, 1)), "{name}");
    }
}

#[test]
fn generation_stops_at_an_end_token_and_at_the_models_length() {
    let with = |field: &str, value: Value| {
        let mut files = tiny("llama");
        files.0.remove("generation_config.json");
        let mut config: Value = serde_json::from_slice(&files.0["config.json"]).unwrap();
        config[field] = value;
        files.0.insert("config.json".into(), config.to_string().into());
        run(&open(files).unwrap(), TEXT)
    };
    let plain = with("eos_token_id", json!(0));
    let greedy = Sampling::default();
    let given = plain.tokens().len();
    let text = generate(&plain, 8, greedy);
    let end = text.iter().position(|id| *id == text[4]).unwrap();
    assert_eq!(generate(&with("eos_token_id", json!([0, text[4]])), 8, greedy), text[..end]);
    assert_eq!(generate(&with("max_position_embeddings", json!(given + 3)), 8, greedy), text[..3]);
}

#[test]
fn what_a_model_cannot_do_is_named() {
    let bert = open(tiny("bert")).unwrap();
    let gpt2 = open(tiny("gpt2")).unwrap();
    assert_refused(
        block_on(run(&bert, TEXT).generate_token(0, Sampling::default())),
        Code::Input,
        &["does not generate"],
    );
    let cold = Sampling { temperature: -1.0, ..Sampling::default() };
    assert_refused(block_on(run(&gpt2, TEXT).generate_token(0, cold)), Code::Input, &["temperature"]);
    assert_refused(start(&gpt2, Input { target: Some("a".into()), ..Input::text(TEXT) }), Code::Input, &["target"]);
    assert_refused(block_on(run(&gpt2, TEXT).attention(AttentionKind::Cross, 0)), Code::Input, &["cross"]);
    assert_refused(start(&open(tiny("vit")).unwrap(), Input::text(TEXT)), Code::Input, &["only an image"]);
    let gated = run(&open(tiny("t5-gated")).unwrap(), TEXT);
    assert_refused(block_on(gated.attention(AttentionKind::SelfAttention, 2)), Code::Input, &["0 to 1"]);
    assert_refused(block_on(gated.attention(AttentionKind::Cross, 3)), Code::Input, &["0 to 2"]);
}

/// transformers' three warpers in their order, in f64: divide, keep the top k, and drop the unlikeliest tokens for as
/// long as their total stays within 1 − p.
fn warped_probabilities(logits: &[f32], Sampling { temperature, top_k, top_p, .. }: Sampling) -> Vec<f64> {
    let normalised = |weights: Vec<f64>| weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect();
    let mut weights: Vec<f64> = logits.iter().map(|&logit| (f64::from(logit) / f64::from(temperature)).exp()).collect();
    let mut rising: Vec<usize> = (0..logits.len()).collect();
    rising.sort_by(|&a, &b| logits[a].total_cmp(&logits[b]));
    if top_k > 0 {
        rising.iter().rev().skip(top_k).for_each(|&id| weights[id] = 0.0);
    }
    let mut probabilities: Vec<f64> = normalised(weights);
    let mut total = 0.0;
    for &id in &rising[..rising.len() - 1] {
        total += probabilities[id];
        if total <= 1.0 - f64::from(top_p) {
            probabilities[id] = 0.0;
        }
    }
    normalised(probabilities)
}

#[test]
fn top_p_keeps_the_tokens_that_its_definition_keeps() {
    let logits = random_values(&mut fastrand::Rng::with_seed(3), 300, 5.0);
    let ranked = RankedLogits::new(&logits);
    for temperature in [0.3, 1.0, 2.0] {
        for top_k in [0, 1, 7, 1000] {
            for top_p in [0.0, 0.1, 0.5, 0.9, 0.99, 1.0] {
                let sampling = Sampling { temperature, top_k, top_p, seed: 5 };
                let expected = warped_probabilities(&logits, sampling);
                let kept = ranked.probabilities(sampling);
                assert_eq!(kept.len(), expected.iter().filter(|&&chance| chance > 0.0).count(), "{sampling:?}");
                let expected_by_rank: Vec<f64> = ranked.ids[..kept.len()].iter().map(|&id| expected[id]).collect();
                assert_close(&kept, &expected_by_rank, 1e-6, &format!("{sampling:?}"));
                assert!((0..20).all(|index| expected[sampling.sample(&logits, index)] > 0.0), "{sampling:?}");
            }
        }
    }
}

#[test]
fn a_top_p_that_is_no_probability_is_refused() {
    for top_p in [-0.1, 1.5, f32::NAN] {
        assert_refused(Sampling { top_p, ..Sampling::default() }.check_top_p(), Code::Input, &["Top-p"]);
    }
}
