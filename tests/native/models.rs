//! Tiny checkpoints of each family against transformers. The browser tests add the real ones.

mod chat;
mod resnet;
mod variants;

use std::collections::HashMap;
use std::rc::Rc;

use attention_atlas::base::error::Code;
use attention_atlas::data::analysis::arithmetic::WeightArithmetic;
use attention_atlas::data::chat::ChatMessage;
use attention_atlas::data::head_id::HeadId;
use attention_atlas::data::model_info::AttentionKind;
use attention_atlas::data::prediction::Detection;
use attention_atlas::data::sampling::Sampling;
use attention_atlas::data::token::Token;
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::inference::{Input, Model, Run};
use serde::Deserialize;

use crate::support::{
    JINJA, Reference, all_attentions, assert_close, assert_refused, backends, block_on, open, open_on, project,
    read_photo, run, start, tiny,
};

#[derive(Deserialize)]
struct Case {
    model: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Expected {
    input: Given,
    ids: Vec<u32>,
    decoder_ids: Vec<u32>,
    processed_size: Option<[usize; 2]>,
    top: Vec<(u32, f32)>,
    detections: Vec<Found>,
    rows: HashMap<String, Vec<usize>>,
}

#[derive(Deserialize)]
struct Found {
    label: String,
    score: f32,
    r#box: [f32; 4],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Given {
    text: String,
    text_pair: Option<String>,
    messages: Option<Vec<ChatMessage>>,
    target: Option<String>,
    image: Option<String>,
    generate: HashMap<String, usize>,
    ablate: Vec<(usize, usize)>,
}

fn read_json<T: serde::de::DeserializeOwned>(path: &str) -> T {
    serde_json::from_slice(&std::fs::read(project("tests/reference").join(path)).unwrap()).unwrap()
}

fn ids(tokens: &[Token]) -> Vec<u32> {
    tokens.iter().map(|token| token.id).collect()
}

fn begin(model: &Rc<Model>, Given { text, text_pair, messages, target, image, ablate, .. }: Given) -> Run {
    let photo = image.map(|path| read_photo(&format!("tests/reference/{path}")));
    let image = photo.map(|photo| block_on(model.preprocess_image(&photo, false, &NoPause)).unwrap());
    let ablate = ablate.into_iter().map(|(layer, head)| HeadId { layer, head }).collect();
    let chat = messages.map(|messages| block_on(model.render_chat(&messages, image.is_some(), &JINJA)).unwrap());
    start(model, Input { text, text_pair, chat, target, image, ablate, read_rows: true }).unwrap()
}

#[test]
fn tiny_checkpoints_match_transformers() {
    let cases: Vec<Case> = read_json("cases.json");
    let cases: Vec<_> = cases.iter().filter_map(|case| Some((case.model.strip_prefix("tiny/")?, &case.name))).collect();
    assert!(cases.len() >= 58);
    for backend in backends() {
        for (model, name) in &cases {
            let stem = format!("models/tiny--{model}/{name}");
            let what = format!("{:?} {model} {name}", backend.kind());
            let expected: Expected = read_json(&format!("{stem}.json"));
            let model = open_on(tiny(model), backend.clone()).expect(&what);
            let count = expected.input.generate.get("tokens").copied();
            let run = begin(&model, expected.input);
            let generated: Vec<_> = (0..count.unwrap_or(0))
                .map_while(|index| block_on(run.generate_token(index, Sampling::default())).unwrap())
                .collect();
            let outline = run.run_tokens();
            assert_eq!(
                [ids(&outline.tokens), ids(&outline.decoder_tokens)],
                [expected.ids, expected.decoder_ids],
                "{what}"
            );
            assert_eq!(outline.grid.map(|grid| [grid.input[1], grid.input[0]]), expected.processed_size, "{what}");

            let reference = Reference::read(&format!("{stem}.safetensors"));
            // Backwards, so that earlier layers come from what the run kept.
            for (kind, layer) in all_attentions(&model).into_iter().rev() {
                if kind == AttentionKind::Vision && outline.grid.is_none() {
                    assert_refused(block_on(run.attention(kind, layer)), Code::Input, &["no image"]);
                    continue;
                }
                let found = block_on(run.attention(kind, layer)).unwrap();
                let [queries, keys] = run.map_shape(kind);
                let name = serde_json::to_value(kind).unwrap().as_str().unwrap().to_owned();
                let heads = || found.data().chunks(queries * keys);
                let stored = heads()
                    .flat_map(|head| expected.rows[&name].iter().flat_map(move |row| &head[row * keys..][..keys]));
                let what = format!("{what} {name}.{layer}");
                assert_close(
                    &stored.copied().collect::<Vec<_>>(),
                    reference.get(&format!("{name}.{layer}")).unwrap().data(),
                    1e-5,
                    &what,
                );

                // Each row that came from the key-value cache is that row of the whole map.
                for (query, generated) in (queries.saturating_sub(generated.len())..).zip(&generated) {
                    let Some((_, rows)) = generated.rows.iter().find(|(generated, _)| *generated == kind) else {
                        continue;
                    };
                    let whole = heads().flat_map(|head| &head[query * keys..][..rows.columns()]);
                    assert_close(rows.slice(layer), &whole.copied().collect::<Vec<_>>(), 1e-5, &what);
                }
            }

            let detections = block_on(run.detections()).unwrap();
            assert_eq!(detections.len(), expected.detections.len(), "{what}");
            for (Detection { label, score, bounding_box, .. }, expected) in detections.iter().zip(&expected.detections)
            {
                assert_eq!(*label, expected.label, "{what}");
                assert_close(&[*score], &[expected.score], 1e-5, &what);
                assert_close(bounding_box, &expected.r#box, 0.01, &what);
            }
            if detections.is_empty() {
                let found = block_on(run.top(expected.top.len(), None)).unwrap();
                let (top_ids, probabilities): (Vec<_>, Vec<_>) = expected.top.into_iter().unzip();
                assert_eq!(found.iter().map(|prediction| prediction.id).collect::<Vec<_>>(), top_ids, "{what}");
                assert_close(
                    &found.iter().map(|prediction| prediction.probability).collect::<Vec<_>>(),
                    &probabilities,
                    1e-5,
                    &what,
                );
            }
        }
    }
}

#[test]
fn a_cells_arithmetic_arrives_at_the_models_weight() {
    let own = ["bert", "gpt2", "llama", "t5"].map(|name| (name, AttentionKind::SelfAttention));
    for (name, kind) in own.into_iter().chain([("t5", AttentionKind::Decoder), ("t5", AttentionKind::Cross)]) {
        let model = open(tiny(name)).unwrap();
        let target = (name == "t5").then(|| "He bought some milk.".to_owned());
        let run = start(&model, Input { target, ..Input::text("The man went to the store.") }).unwrap();
        let head = model.info().heads - 1;
        let keys = run.map_shape(kind)[1];
        let mask = model.info().layer(kind, 1).mask;
        let weights = block_on(run.attention(kind, 1)).unwrap();
        let vectors = block_on(run.head_vectors(kind, 1, head)).unwrap();
        let row: Vec<_> = (0..keys).map(|key| WeightArithmetic::new(&vectors, mask, None, 4, key)).collect();
        assert_close(
            &weights.slice(head)[4 * keys..][..keys],
            &row.iter().map(|cell| cell.weight).collect::<Vec<_>>(),
            1e-6,
            name,
        );
        assert!((row.iter().map(|cell| cell.share).sum::<f64>() - 1.0).abs() < 1e-6);
        assert_eq!(row[5].masked, matches!((name, kind), ("gpt2" | "llama", _) | (_, AttentionKind::Decoder)));
    }
}

#[test]
fn a_window_hides_just_the_keys_that_get_no_weight_in_every_cell() {
    for (name, windows) in
        [("qwen2", 2), ("mistral", 3), ("gemma3", 2), ("modernbert", 2), ("gpt-neox", 0), ("qwen3", 0)]
    {
        let model = open(tiny(name)).unwrap();
        let run = run(&model, "The man went to the store and then he went home.");
        let kind = AttentionKind::SelfAttention;
        let masks = model.info().masks(kind);
        assert_eq!(masks.iter().filter_map(|mask| mask.window()).count(), windows, "{name}");
        for (layer, mask) in masks.into_iter().enumerate() {
            let weights = block_on(run.attention(kind, layer)).unwrap();
            let vectors = block_on(run.head_vectors(kind, layer, 1)).unwrap();
            let keys = weights.columns();
            assert!(mask.window().is_none_or(|size| size < keys));
            for (at, &weight) in weights.slice(1).iter().enumerate() {
                let cell = WeightArithmetic::new(&vectors, mask, None, at / keys, at % keys);
                assert_close(&[weight], &[cell.weight], 1e-5, name);
                assert_eq!(cell.masked, weight == 0.0, "{name}: cell {at} of layer {layer}");
            }
        }
    }
}

#[test]
fn classes_have_their_names() {
    let run = run(&open(tiny("roberta-classifier")).unwrap(), "Good");
    let mut top = block_on(run.top(10, None)).unwrap();
    top.sort_by_key(|prediction| prediction.id);
    assert_eq!(top.iter().map(|guess| &*guess.label).collect::<Vec<_>>(), ["negative", "neutral", "positive"]);
}

#[test]
fn bad_text_and_indices_are_named() {
    let model = open(tiny("roberta")).unwrap();
    assert_refused(start(&model, Input::text("")), Code::Input, &["no text"]);
    assert_refused(start(&open(tiny("bert")).unwrap(), Input::text(" \n ")), Code::Input, &["no text"]);
    assert_eq!(run(&model, &"~".repeat(510)).tokens().len(), 512);
    assert_refused(start(&model, Input::text(&"~".repeat(511))), Code::Limit, &["513 tokens", "512"]);
    assert_refused(start(&model, Input::text(&"~".repeat(300_000))), Code::Limit, &["300000 characters", "512"]);
    assert_refused(
        start(&model, Input { ablate: vec![HeadId { layer: 0, head: 3 }], ..Input::text("a") }),
        Code::Input,
        &["no head 3", "0 to 2"],
    );
    assert_refused(
        block_on(run(&model, "a").attention(AttentionKind::SelfAttention, 3)),
        Code::Input,
        &["no layer 3", "0 to 2"],
    );
}
