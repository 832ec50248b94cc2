//! The built-in model's heads, measured on text that it was not trained on.

use attention_atlas::data::model_info::AttentionKind;
use attention_atlas::ml::inference::Run;
use fastrand::Rng;

use crate::support::{block_on, folder, open, run};

const FOLDER: &str = "www/models/builtin";

fn mean_weight(run: &Run, layer: usize, cells: impl Iterator<Item = (usize, usize)>) -> f32 {
    let weights = block_on(run.attention(AttentionKind::SelfAttention, layer)).unwrap();
    let n = run.tokens().len();
    let weights: Vec<f32> = cells.map(|(query, key)| weights.slice(0)[query * n + key]).collect();
    weights.iter().sum::<f32>() / weights.len() as f32
}

#[test]
fn has_a_previous_token_head_and_an_induction_head() {
    let model = open(folder(FOLDER)).unwrap();
    let rng = &mut Rng::with_seed(10);
    let mut words = |count: usize| {
        let mut word = || (0..rng.usize(2..5)).map(|_| rng.lowercase()).collect::<String>();
        (0..count).map(|_| format!(" {}", word())).collect::<String>()
    };
    for (span_words, gap_words) in [(3, 0), (5, 5), (10, 15), (5, 40), (20, 0)] {
        let mut previous = 0.0;
        let mut induction = 0.0;
        for _ in 0..8 {
            let lead = words(2);
            let span = words(span_words);
            let gap = words(gap_words);
            let count = |text: &str| run(&model, text).tokens().len() - 1;
            let first = 1 + count(&lead);
            let length = count(&span);
            let run = run(&model, &format!("{lead}{span}{gap}{span}"));
            let second = run.tokens().len() - length;
            previous += mean_weight(&run, 0, (1..run.tokens().len()).map(|query| (query, query - 1))) / 8.0;
            induction +=
                mean_weight(&run, 1, (0..length - 1).map(|offset| (second + offset, first + offset + 1))) / 8.0;
        }
        println!(
            "{span_words} words repeated after {gap_words}: previous token {previous:.2}, induction {induction:.2}"
        );
        assert!(previous >= 0.8 && induction >= 0.6);
    }
}

#[test]
fn continues_a_repeated_english_phrase() {
    let model = open(folder(FOLDER)).unwrap();
    for (text, next) in [
        ("The quick brown fox jumps over the lazy dog. The quick brown fox", "jumps"),
        ("Seven green clocks sing under water. Seven green clocks sing", "under"),
    ] {
        assert_eq!(block_on(run(&model, text).top(1, None)).unwrap()[0].label, next);
    }
}

#[test]
fn is_at_most_two_megabytes() {
    assert!(folder(FOLDER).0.values().map(Vec::len).sum::<usize>() <= 2_000_000);
}
