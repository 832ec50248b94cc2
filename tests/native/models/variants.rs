//! Checkpoints with other settings, heads and tokenizer files: each matches transformers, or is refused by name.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use attention_atlas::base::error::Code;
use attention_atlas::data::model_info::{AttentionKind, Task};
use attention_atlas::data::sampling::Sampling;
use attention_atlas::ml::checkpoint::MemoryFiles;
use attention_atlas::ml::inference::{Input, Model};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Given, begin, ids, read_json};
use crate::support::{assert_close, assert_refused, backends, block_on, edited, laid_over, open, open_on, run, start};

#[derive(Deserialize)]
struct Variant {
    name: String,
    folders: Vec<String>,
    #[serde(default)]
    edits: BTreeMap<String, Value>,
    input: Given,
}

#[derive(Deserialize)]
struct Expected {
    ids: Vec<u32>,
    top: Vec<(u32, f32)>,
    /// For each kind of attention, the middle query's row in the last head of the last layer.
    rows: HashMap<String, Vec<f32>>,
}

fn check(model: &Rc<Model>, input: Given, expected: &Expected, what: &str) {
    let new_tokens = input.generate.get("tokens").copied().unwrap_or(0);
    let run = begin(model, input);
    for index in 0..new_tokens {
        if block_on(run.generate_token(index, Sampling::default())).unwrap().is_none() {
            break;
        }
    }
    assert_eq!(ids(&run.tokens()), expected.ids, "{what}");

    let kinds =
        [(AttentionKind::SelfAttention, "self"), (AttentionKind::Decoder, "decoder"), (AttentionKind::Cross, "cross")];
    for (kind, name) in kinds {
        let [layers, heads] = model.info().counts(kind);
        assert_eq!(layers > 0, expected.rows.contains_key(name), "{what}: {name}");
        let Some(row) = expected.rows.get(name) else { continue };
        let weights = block_on(run.attention(kind, layers - 1)).unwrap();
        let [queries, keys] = run.map_shape(kind);
        assert_close(&weights.slice(heads - 1)[queries / 2 * keys..][..keys], row, 1e-5, &format!("{what}: {name}"));
    }

    let top = block_on(run.top(3, None)).unwrap();
    assert_eq!(top.len(), expected.top.len(), "{what}");
    for (found, &(id, probability)) in top.iter().zip(&expected.top) {
        assert_eq!(found.id, id, "{what}");
        assert_close(&[found.probability], &[probability], 1e-5, what);
    }
}

#[test]
fn variants_match_transformers() {
    let expected: HashMap<String, Expected> = read_json("variants/expected.json");
    for backend in backends() {
        let variants: Vec<Variant> = read_json("variants.json");
        assert_eq!(variants.len(), expected.len());
        for Variant { name, folders, edits, input } in variants {
            let what = format!("{:?} {name}", backend.kind());
            let files = edits.iter().fold(laid_over(&folders), |files, (file, patch)| edited(files, file, patch));
            check(&open_on(files, backend.clone()).expect(&what), input, &expected[&name], &what);
        }
    }
}

fn with_config(name: &str, patch: Value) -> MemoryFiles {
    edited(laid_over(&[format!("tiny/{name}")]), "config.json", &patch)
}

#[test]
fn settings_that_are_not_obeyed_are_refused_by_name() {
    let backbone = |fields: Value| json!({ "backbone_config": fields });
    let timm = |name: &str| json!({ "model_type": "timm_backbone", "backbone": name });
    let cases = [
        ("bert", json!({ "is_causal": true }), "is_causal"),
        ("distilbert", json!({ "is_causal": true }), "is_causal"),
        ("vit", json!({ "is_causal": true }), "is_causal"),
        ("detr", json!({ "is_causal": true }), "is_causal"),
        ("t5", json!({ "is_causal": false }), "is_causal"),
        ("t5", json!({ "dense_act_fn": "mish" }), "dense_act_fn"),
        ("bert", json!({ "pruned_heads": { "0": [1] } }), "pruned_heads"),
        ("llama", json!({ "quantization_config": { "quant_method": "gptq" } }), "quantization_config"),
        ("llama", json!({ "per_layer_config": { "1": { "rms_norm_eps": 0.1 } } }), "per_layer_config"),
        ("llama", json!({ "transformers_weights": "other.safetensors" }), "transformers_weights"),
        ("llama", json!({ "rope_scaling": { "type": "longrope", "factor": 2 } }), "rope_scaling.type"),
        ("qwen3", json!({ "rope_parameters": { "rope_type": "longrope" } }), "rope_parameters.rope_type"),
        ("qwen2", json!({ "layer_types": ["full_attention"] }), "layer_types"),
        ("gemma3", json!({ "attn_logit_softcapping": 50.0 }), "attn_logit_softcapping"),
        ("idefics3", json!({ "text_config": { "model_type": "mistral" } }), "text_config.model_type"),
        ("llama-3", json!({ "partial_rotary_factor": 0.5 }), "partial_rotary_factor"),
        ("vit", json!({ "image_size": [40, 48] }), "image_size"),
        ("detr", backbone(json!({ "layer_type": "basic" })), "backbone_config.layer_type"),
        ("detr", backbone(json!({ "out_features": ["stem"] })), "backbone_config.out_features"),
        ("detr", backbone(json!({ "model_type": "swin" })), "backbone_config.model_type"),
        ("detr", backbone(timm("seresnet50")), "backbone_config.backbone"),
        ("detr", json!({ "backbone_config": null, "backbone": "resnetblur50" }), "“backbone”"),
        ("detr", json!({ "backbone_config": null, "backbone_kwargs": { "output_stride": 16 } }), "output_stride"),
    ];
    for (name, patch, field) in cases {
        assert_refused(open(with_config(name, patch)), Code::Unsupported, &[field, "attention_atlas.show"]);
    }
    let unknown_layers = with_config("qwen2", json!({ "layer_types": vec!["linear_attention"; 3] }));
    assert_refused(open(unknown_layers), Code::Input, &["layer_types", "linear_attention"]);
    let no_factor = with_config("llama-3", json!({ "rope_parameters": { "factor": null } }));
    assert_refused(open(no_factor), Code::Input, &["no “rope_parameters.factor”"]);

    let padding = json!({ "pad_size": { "height": 211, "width": 211 } });
    let padded = edited(laid_over(&["tiny/detr"]), "preprocessor_config.json", &padding);
    assert_refused(open(padded), Code::Unsupported, &["pad_size"]);

    let tokenizer = |patch: Value| {
        open(edited(laid_over(&["tiny/bert", "variants/bert-tokenizer"]), "tokenizer_config.json", &patch))
    };
    let in_python = tokenizer(json!({ "tokenizer_class": "PhobertTokenizer" }));
    assert_refused(in_python, Code::Unsupported, &["tokenizer_class", "Phobert"]);
    assert!(tokenizer(json!({ "tokenizer_class": "MPNetTokenizer" })).is_ok());
    let at_odds = tokenizer(json!({ "tokenizer_class": "MPNetTokenizer", "do_lower_case": false }));
    assert_refused(at_odds, Code::Unsupported, &["do_lower_case", "MPNetTokenizer"]);
    let llama_class = json!({ "tokenizer_class": "LlamaTokenizer" });
    let bare_vocabulary = edited(laid_over(&["tiny/gpt2"]), "tokenizer_config.json", &llama_class);
    assert_refused(open(bare_vocabulary), Code::Unsupported, &["LlamaTokenizer", "tokenizer.json"]);
}

#[test]
fn an_unknown_architecture_points_to_python() {
    let words = ["“mamba”", "output_attentions=True", "attention_atlas.show"];
    assert_refused(open(with_config("bert", json!({ "model_type": "mamba" }))), Code::Unsupported, &words);
}

#[test]
fn a_lone_adapter_is_called_one() {
    let words = ["PEFT adapter", "merge_and_unload"];
    assert_refused(open(laid_over(&["variants/adapter"])), Code::Unsupported, &words);
    let mut with_base_config = laid_over(&["tiny/llama", "variants/adapter"]);
    let adapter = with_base_config.0["adapter_model.safetensors"].clone();
    with_base_config.0.remove("model.safetensors");
    assert_refused(open(with_base_config.clone()), Code::Unsupported, &words);
    with_base_config.0.insert("model.safetensors".into(), adapter);
    assert_refused(open(with_base_config), Code::Unsupported, &["LoRA", "merge_and_unload"]);
}

#[test]
fn a_model_that_cannot_generate_does_not() {
    let cases = [
        (laid_over(&["tiny/t5", "variants/t5-headless"]), None),
        // T5 1.1 needs an `lm_head` of its own, and these weights have none.
        (with_config("t5", json!({ "tie_word_embeddings": false })), None),
        (with_config("t5", json!({ "architectures": null, "scale_decoder_outputs": false })), None),
        (with_config("gpt2", json!({ "is_causal": false })), Some(Task::CausalLm)),
    ];
    for (files, task) in cases {
        let model = open(files).unwrap();
        let run = run(&model, "He bought milk.");
        assert_eq!(model.info().task, task);
        assert_eq!(block_on(run.top(3, None)).unwrap().is_empty(), task.is_none());
        assert!(!model.info().generates);
        assert_refused(block_on(run.generate_token(0, Sampling::default())), Code::Input, &["does not generate"]);
    }
}

#[test]
fn a_t5_classifier_takes_no_target() {
    let model = open(laid_over(&["tiny/t5", "variants/t5-classifier"])).unwrap();
    let input = Input { target: Some("milk".into()), ..Input::text("He bought milk.") };
    assert_refused(start(&model, input), Code::Input, &["classifier", "target"]);
}

#[test]
fn the_mask_token_is_the_one_in_the_settings() {
    let files = edited(laid_over(&["tiny/bert"]), "tokenizer_config.json", &json!({ "mask_token": "[PAD]" }));
    assert_eq!(open(files).unwrap().info().mask_token.as_deref(), Some("[PAD]"));
}
