//! Checkpoints saved in other ways read alike, and broken ones say what is wrong.

use attention_atlas::base::error::{Code, Result};
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::model_info::AttentionKind;
use attention_atlas::ml::checkpoint::MemoryFiles;
use attention_atlas::ml::inference::Input;
use fastrand::Rng;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde_json::{Value, json};

use crate::support::{assert_refused, block_on, open, start, tiny};

const WEIGHTS: &str = "model.safetensors";

/// Predicts with the model, so that every weight is read, and returns its last layer's attention pattern.
fn last_map(files: MemoryFiles) -> Result<Tensor> {
    let model = open(files)?;
    let run = start(&model, Input::text("The man went to the store."))?;
    block_on(run.top(3, None))?;
    block_on(run.attention(AttentionKind::SelfAttention, model.info().layers - 1))
}

/// A tiny checkpoint in which one file is changed.
fn with_file(model: &str, name: &str, change: impl FnOnce(&[u8]) -> Vec<u8>) -> MemoryFiles {
    let mut files = tiny(model);
    let changed = change(&files.0[name]);
    files.0.insert(name.to_owned(), changed);
    files
}

fn without_file(model: &str, name: &str) -> MemoryFiles {
    let mut files = tiny(model);
    files.0.remove(name).unwrap();
    files
}

fn with_config_field(model: &str, field: &str, value: Value) -> MemoryFiles {
    with_file(model, "config.json", |bytes| {
        let mut config: Value = serde_json::from_slice(bytes).unwrap();
        config[field] = value;
        config.to_string().into_bytes()
    })
}

/// A tiny checkpoint in which each tensor is passed through `change`, which may rename it or drop it.
fn with_tensors(model: &str, change: impl Fn(String, TensorView) -> Option<(String, TensorView)>) -> MemoryFiles {
    with_file(model, WEIGHTS, |bytes| {
        let tensors = SafeTensors::deserialize(bytes).unwrap().tensors();
        safetensors::serialize(tensors.into_iter().filter_map(|(name, view)| change(name, view)), None).unwrap()
    })
}

/// A tiny checkpoint in which `from` is replaced by `to` in the name of every tensor.
fn with_renamed_tensors(model: &str, from: &str, to: &str) -> MemoryFiles {
    with_tensors(model, |name, view| Some((name.replace(from, to), view)))
}

#[test]
fn text_files_read_alike_however_they_were_saved() {
    let ways_to_save: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{FEFF}{text}").into_bytes(),
        |text| text.replace('\n', "\r\n").into_bytes(),
        |text| text.replace('\n', " \r").into_bytes(),
        |text| text.trim_end().as_bytes().to_vec(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let text_files =
        [("bert", "config.json"), ("bert", "vocab.txt"), ("gpt2", "merges.txt"), ("xlm-roberta", "tokenizer.json")];
    for (model, file) in text_files {
        let expected = last_map(tiny(model)).unwrap();
        for (index, save) in ways_to_save.iter().enumerate() {
            let saved = with_file(model, file, |bytes| save(std::str::from_utf8(bytes).unwrap()));
            assert_eq!(last_map(saved), Ok(expected.clone()), "{file}, saved in way {index}");
        }
    }
}

#[test]
fn other_names_for_the_same_checkpoint_read_alike() {
    let expected = last_map(tiny("gpt2"));
    assert!(expected.is_ok());
    assert_eq!(last_map(with_renamed_tensors("gpt2", "transformer.", "")), expected);
    assert_eq!(last_map(with_renamed_tensors("gpt2", "transformer.wte", "lm_head")), expected);
    assert_eq!(last_map(with_config_field("gpt2", "model_type", Value::Null)), expected);
    assert_eq!(last_map(with_config_field("gpt2", "architectures", Value::Null)), expected);

    // The first BERT checkpoints keep TensorFlow's names.
    let tf_name = |name: String| name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
    let renamed = last_map(with_tensors("bert", |name, view| Some((tf_name(name), view))));
    assert_eq!(renamed, Ok(last_map(tiny("bert")).unwrap()));

    // T5's embedding table may be saved under the name of any module that shares it.
    for table in ["encoder.embed_tokens", "decoder.embed_tokens", "lm_head"] {
        let renamed = last_map(with_renamed_tensors("t5", "shared", table));
        assert_eq!(renamed, Ok(last_map(tiny("t5")).unwrap()), "{table}");
    }
}

#[test]
fn a_16_bit_checkpoint_takes_half_the_memory_of_its_float32_copy_and_gives_the_same_numbers() {
    for name in ["gpt-neox", "qwen3", "gemma3", "modernbert"] {
        let widened = with_file(name, WEIGHTS, |bytes| {
            let tensors = SafeTensors::deserialize(bytes).unwrap().tensors();
            let widen = |view: &TensorView| -> Vec<u8> {
                let number = |&bits: &[u8; 2]| match view.dtype() {
                    Dtype::F16 => half::f16::from_le_bytes(bits).to_f32(),
                    _ => half::bf16::from_le_bytes(bits).to_f32(),
                };
                view.data().as_chunks().0.iter().flat_map(|bits| number(bits).to_le_bytes()).collect()
            };
            let data: Vec<_> = tensors.iter().map(|(_, view)| widen(view)).collect();
            let views = tensors
                .iter()
                .zip(&data)
                .map(|((name, view), data)| (name, TensorView::new(Dtype::F32, view.shape().to_vec(), data).unwrap()));
            safetensors::serialize(views, None).unwrap()
        });
        let [half, single] = [tiny(name), widened.clone()].map(|files| open(files).unwrap().store().memory_bytes());
        assert!((half as f64) < 0.55 * single as f64, "{name}: {half} bytes for {single}");
        assert_eq!(last_map(tiny(name)), last_map(widened), "{name}");
    }
}

#[test]
fn a_wrong_configuration_is_named() {
    let refused =
        |field, value, code, words: &[&str]| assert_refused(open(with_config_field("bert", field, value)), code, words);
    refused("model_type", json!("mamba"), Code::Unsupported, &["“mamba”", "GPT-2"]);
    refused("position_embedding_type", json!("relative_key"), Code::Unsupported, &["relative_key"]);
    refused("hidden_act", json!("mish"), Code::Unsupported, &["hidden_act", "mish"]);
    refused("num_attention_heads", json!(4), Code::Input, &["4 heads", "model dimension 30"]);
    refused("num_attention_heads", json!(0), Code::Input, &["num_attention_heads"]);
    refused("hidden_size", json!("wide"), Code::Input, &["hidden_size"]);
    refused("layer_norm_eps", json!(-1.0), Code::Input, &["layer_norm_eps"]);
    refused("intermediate_size", json!(51), Code::Input, &["intermediate.dense.weight", "[50, 30]", "[51, 30]"]);
    refused("num_hidden_layers", json!(4_000_000_000_u64), Code::Input, &["missing the tensor bert.encoder.layer.3."]);
}

#[test]
fn missing_and_damaged_files_are_named() {
    let open_with = |name, text: &str| open(with_file("bert", name, |_| text.into()));
    assert_refused(open(without_file("bert", "config.json")), Code::Input, &["no config.json"]);
    assert_refused(open(without_file("bert", WEIGHTS)), Code::Unsupported, &["no model.safetensors"]);
    assert_refused(open(without_file("bert", "vocab.txt")), Code::Unsupported, &["no tokenizer.json"]);
    assert_refused(open(without_file("gpt2", "merges.txt")), Code::Input, &["no merges.txt"]);
    let shard = tiny("distilbert-classifier").0.into_keys().find(|name| name.starts_with("model-00002")).unwrap();
    assert_refused(open(without_file("distilbert-classifier", &shard)), Code::Input, &[&shard]);

    assert_refused(open_with("config.json", "{\"model_type\": \"be"), Code::Input, &["config.json is cut off"]);
    assert_refused(open_with("config.json", "<!DOCTYPE html><p>Sign in"), Code::Network, &["web page"]);
    assert_refused(open_with("vocab.txt", "a\nb\n"), Code::Input, &["no [CLS]"]);
    assert_refused(open_with(WEIGHTS, "version https://git-lfs.github.com/spec/v1\n"), Code::Input, &["git lfs pull"]);
    assert_refused(open_with(WEIGHTS, "PK\u{3}\u{4} a zipped pickle"), Code::Input, &["not a safetensors file"]);
    assert_refused(
        open_with("tokenizer_config.json", r#"{"tokenizer_class": "BertJapaneseTokenizer"}"#),
        Code::Unsupported,
        &["Japanese"],
    );

    let without_bias =
        with_tensors("bert", |name, view| (!name.ends_with("1.output.dense.bias")).then_some((name, view)));
    assert_refused(open(without_bias), Code::Input, &["bert.encoder.layer.1.output.dense.bias"]);
    let with_nan = with_file("gpt2", WEIGHTS, |bytes| [&bytes[..bytes.len() - 4], &f32::NAN.to_le_bytes()].concat());
    assert_refused(last_map(with_nan), Code::Input, &["transformer.wte.weight", "NaN"]);
}

#[test]
fn a_file_cut_off_anywhere_is_refused_at_once() {
    let length = tiny("bert").0[WEIGHTS].len();
    for kept in [0, 5, 8, 100, length / 2, length - 1] {
        let truncated = with_file("bert", WEIGHTS, |bytes| bytes[..kept].to_vec());
        assert_refused(open(truncated), Code::Input, &["model.safetensors is cut off"]);
    }
}

#[test]
fn mutated_files_never_panic() {
    let rng = &mut Rng::with_seed(9);
    let targets = [
        ("bert", WEIGHTS),
        ("roberta", "config.json"),
        ("gpt2", "config.json"),
        ("gpt2", "merges.txt"),
        ("xlm-roberta", "tokenizer.json"),
        ("gpt-neox", "config.json"),
        ("qwen3", "config.json"),
        ("gemma3", "config.json"),
        ("modernbert", "config.json"),
        ("idefics3", "config.json"),
    ];
    let mut successes = Vec::new();
    for (model, file) in targets.iter().cycle().take(500) {
        let mutated = with_file(model, file, |bytes| {
            let mut bytes = bytes.to_vec();
            let index = rng.usize(..bytes.len().min(4000));
            // A digit often leaves the JSON valid, so that the damage gets past the parser.
            bytes[index] = if rng.bool() { rng.u8(b'0'..=b'9') } else { rng.u8(..) };
            bytes
        });
        successes.push(last_map(mutated).is_ok());
    }
    assert!(successes.contains(&true) && successes.contains(&false));
}
