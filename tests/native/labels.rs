//! Tokens get readable labels, whatever their text, and whether they were given, predicted or generated.

use attention_atlas::data::prediction::Prediction;
use attention_atlas::data::sampling::Sampling;
use attention_atlas::data::token::{Token, TokenKind};
use attention_atlas::ml::inference::{Input, Run};
use fastrand::Rng;
use serde_json::json;

use crate::support::{block_on, folder, open, run, start, tiny};

fn builtin_tokens(text: &str) -> Vec<Token> {
    run(&open(folder("www/models/builtin")).unwrap(), text).tokens()[1..].to_vec()
}

fn labels(tokens: &[Token]) -> Vec<&str> {
    tokens.iter().map(|token| &*token.label).collect()
}

fn words(tokens: &[Token]) -> Vec<&str> {
    tokens.iter().filter_map(|token| token.word.as_deref()).collect()
}

#[test]
fn a_split_character_shows_as_its_parts() {
    let tokens = builtin_tokens("猫狗");
    assert_eq!(labels(&tokens), ["␣", "猫[1/3]", "猫[2/3]", "猫[3/3]", "狗[1/3]", "狗[2/3]", "狗[3/3]"]);
    assert_eq!(words(&tokens), ["猫", "狗"]);
}

#[test]
fn words_follow_the_source_text() {
    let tokens = builtin_tokens("Zoë didn't see القطة, 👩‍🔬!");
    assert_eq!(words(&tokens), ["Zoë", "didn't", "see", "القطة", ",", "👩‍🔬", "!"]);
}

#[test]
fn invisible_characters_are_shown() {
    assert_eq!(labels(&builtin_tokens("the\n\tcat  sat")).concat(), "the↵⇥cat␣sat");
    assert!(labels(&builtin_tokens("👩‍🔬")).contains(&"U+200D[1/3]"));
    assert_eq!(words(&builtin_tokens("a \u{202E}"))[1], "U+202E");
}

#[test]
fn labels_keep_the_case_and_accents_that_the_model_drops() {
    let input = Input { text_pair: Some("🦀 [MASK]".into()), ..Input::text("The CAFÉ") };
    let run = start(&open(tiny("bert")).unwrap(), input).unwrap();
    assert_eq!(words(&run.tokens()), ["[CLS]", "The", "CAFÉ", "[SEP]", "🦀", "[MASK]", "[SEP]"]);
    assert_eq!(labels(&run.tokens()).concat(), "[CLS]TheCAFÉ[SEP]🦀[MASK][SEP]");
    let kinds: Vec<_> = run.tokens().iter().rev().take(3).map(|token| token.kind).collect();
    assert_eq!(kinds, [TokenKind::Special, TokenKind::Mask, TokenKind::Unknown]);
}

#[test]
fn any_text_gets_a_readable_label_for_each_token() {
    let alphabet = [
        "a",
        "Ġ",
        "▁",
        " ",
        "  ",
        "\n",
        "\r\n",
        "é",
        "e\u{301}",
        "猫",
        "한",
        "ﬁ",
        "İ",
        "👩‍🔬",
        "\u{0}",
        "\u{A0}",
        "<mask>",
        "ق",
    ];
    let rng = &mut Rng::with_seed(11);
    for name in ["bert", "roberta", "xlm-roberta", "gpt2"] {
        let model = open(tiny(name)).unwrap();
        for _ in 0..300 {
            let text: String = (0..6).map(|_| alphabet[rng.usize(..alphabet.len())]).chain(["z"]).collect();
            let run = run(&model, &text);
            assert!(run.tokens()[0].word.is_some());
            for label in labels(&run.tokens()).into_iter().chain(words(&run.tokens())) {
                assert!(
                    !label.is_empty() && !label.contains(|c: char| c.is_whitespace() || c == '\u{FFFD}'),
                    "{name} {text:?}: {label:?}"
                );
            }
        }
    }
}

/// What each token of a run would be labelled if the model predicted it after the tokens before.
fn predicted_labels(run: &Run) -> Vec<String> {
    let label = |(position, token): (usize, &Token)| {
        let mut predictions = [Prediction { id: token.id, label: String::new(), probability: 1.0, baseline: None }];
        run.label_in_place(&mut predictions, Some(position));
        predictions[0].label.clone()
    };
    run.tokens()[1..].iter().enumerate().map(label).collect()
}

#[test]
fn a_predicted_token_completes_a_character_or_shows_its_bytes() {
    let run = run(&open(folder("www/models/builtin")).unwrap(), "the北 cat");
    assert_eq!(predicted_labels(&run), ["the", "<0xE5>", "<0x8C>", "北[3/3]", "cat"]);
}

#[test]
fn sentence_piece_fallback_bytes_make_characters_too() {
    // The decoder is Llama 2's, with a vocabulary that has only the bytes of 北.
    let mut files = tiny("llama");
    let vocabulary = json!({ "<unk>": 0, "▁": 1, "a": 2, "<0xE5>": 3, "<0x8C>": 4, "<0x97>": 5 });
    let decoders = json!([
        { "type": "Replace", "pattern": { "String": "▁" }, "content": " " },
        { "type": "ByteFallback" },
        { "type": "Fuse" },
        { "type": "Strip", "content": " ", "start": 1, "stop": 0 },
    ]);
    let tokenizer = json!({
        "model": { "type": "BPE", "vocab": vocabulary, "merges": [], "byte_fallback": true },
        "normalizer": { "type": "Replace", "pattern": { "String": " " }, "content": "▁" },
        "decoder": { "type": "Sequence", "decoders": decoders },
    });
    files.0.retain(|name, _| name == "config.json" || name.contains("safetensors"));
    files.0.insert("tokenizer.json".into(), tokenizer.to_string().into());
    let run = run(&open(files).unwrap(), "a 北a");
    assert_eq!(predicted_labels(&run), ["␣", "<0xE5>", "<0x8C>", "北[3/3]", "a"]);
}

/// Random weights draw any token, so some seeds split characters over tokens, and some write bytes that make none.
#[test]
fn generated_tokens_read_as_their_decoded_text() {
    // Once these partial labels are removed, each character is written once, by the token that completes it.
    let parts = regex::Regex::new(r"(◌?.|U\+....)\[1/[234]\]|.\[2/[34]\]|.\[3/4\]|<0x..>").unwrap();
    let mut split_characters = 0;
    for name in ["llama", "t5"] {
        let files = tiny(name);
        let decoder = tokenizers::Tokenizer::from_bytes(&files.0["tokenizer.json"]).unwrap();
        let model = open(files).unwrap();
        for seed in 0..80 {
            let run = run(&model, "the cat");
            let sampling = Sampling { temperature: 100.0, top_k: 0, top_p: 1.0, seed };
            let generated = (0..24).map_while(|index| block_on(run.generate_token(index, sampling)).unwrap());
            let ids: Vec<u32> = generated.map(|step| step.token.id).collect();
            let continuation = run.continuation().unwrap();
            let text = decoder.decode(&ids, false).unwrap();
            assert_eq!(continuation.text.trim_start(), text.trim_start(), "{name} {seed}");

            let outline = run.run_tokens();
            let all = if name == "t5" { outline.decoder_tokens } else { outline.tokens };
            assert_eq!(all[all.len() - ids.len()..], continuation.tokens);
            let joined = labels(&continuation.tokens).concat();
            split_characters += joined.matches("[2/").count();
            let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).collect::<String>();
            assert_eq!(letters(&parts.replace_all(&joined, "")), letters(&text), "{name} {seed}: {joined}");
        }
    }
    assert!(split_characters > 10, "{split_characters}");
}

#[test]
fn a_generated_word_joins_the_word_that_it_carries_on() {
    let model = open(folder("www/models/builtin")).unwrap();
    let run = run(&model, "Zyxwq Zyxwq Zyx");
    let given = run.tokens().len();
    for index in 0..2 {
        block_on(run.generate_token(index, Sampling::default())).unwrap();
    }
    let continuation = run.continuation().unwrap();
    assert_eq!((&*continuation.text, continuation.joined_word.as_deref()), ("wq", Some("Zyxwq")));
    assert_eq!(words(&run.tokens()[given..]), [""; 0]);
}
