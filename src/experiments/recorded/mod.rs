//! The queries that lessons run on large models, and which of them are recorded. `cargo xtask record` runs those.

pub mod average;
pub mod bert;
pub mod interpret;
pub mod language_model;
pub mod llm;
pub mod self_attention;
pub mod transformer;
pub mod variants;

use super::model_query::fitted_convolutions::FittingInput;
use super::model_query::swap_trials::SwapTrials;
use super::model_query::{MapReduction, ModelQuery, Output, ResNetRequest};
use crate::data::model_info::AttentionKind;
use crate::data::swap::Rule;
use crate::t;

pub const BERT: &str = "google-bert/bert-base-uncased";
const CHINESE_BERT: &str = "google-bert/bert-base-chinese";
pub const GPT2: &str = "openai-community/gpt2";
pub const SMOLLM2: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
const VIT: &str = "google/vit-base-patch16-224";

/// The lessons that have a recording.
pub const LESSONS: [&str; 13] = [
    "self-attention",
    "language-model",
    "llm",
    "variants",
    "average",
    "transformer",
    "bert",
    "vision",
    "interpret",
    "mixing",
    "cnn",
    "gnn",
    "rnn",
];
/// In each list of photos, the first is the one that its step opens on.
pub const VIT_PHOTOS: [&str; 4] = ["cat", "rocket", "coffee", "astronaut"];
pub const DETR_PHOTOS: [&str; 1] = ["coffee"];
pub const ANSWER_PHOTOS: [&str; 2] = ["astronaut", "coffee"];
/// A layer of SmolVLM in which the words of these answers look at the things that they name.
pub const ANSWER_LAYER: usize = 17;
pub const DINO_PHOTOS: [&str; 4] = ["astronaut", "cat", "coffee", "rocket"];
pub const RESNET_PHOTO: &str = "cat";
/// The stops of the slider that sets the sharpness of ResNet's heads.
pub const RESNET_ALPHAS: [f64; 9] = [0.0, 0.5, 1.0, 1.5, 2.0, 4.0, 8.0, 16.0, 46.0];
/// The channels whose feature maps are shown. They were picked for responding to the cat in all four stages.
pub const RESNET_CHANNELS: [usize; 4] = [48, 120, 123, 187];
pub const OBJECTS_LAYER: usize = 5;
pub const DINO_LAYER: usize = 11;
/// The layers of the syntactic heads that Clark et al. (2019) found in BERT.
pub const SYNTAX_LAYERS: [usize; 3] = [4, 7, 8];
/// The layer whose maps the steps about swaps draw.
pub const SWAP_LAYER: usize = 4;
/// The values of k in top-k, and the sizes of window, that those steps try.
pub const EDGE_COUNTS: [usize; 6] = [1, 2, 4, 8, 16, 32];
pub const WINDOW_SIZES: [usize; 5] = [4, 8, 16, 32, 64];
/// The photo on which the fitted convolutions open.
pub const FITTED_PHOTO: &str = "cat";

/// Splits a message that lists examples with `|` between them. Each language has as many as it needs.
pub fn examples(listed: String) -> Vec<String> {
    listed.split('|').map(|example| example.trim().to_owned()).collect()
}

/// A query for each example in the list.
fn each(listed: String, query: fn(&str) -> ModelQuery) -> Vec<ModelQuery> {
    examples(listed).iter().map(|text| query(text)).collect()
}

fn of_text(model: &str, text: &str, outputs: Vec<Output>) -> ModelQuery {
    ModelQuery { model: model.into(), text: text.into(), outputs, ..ModelQuery::default() }
}

fn of_image(model: &str, image: &str, outputs: Vec<Output>) -> ModelQuery {
    ModelQuery { image: Some(image.into()), ..of_text(model, "", outputs) }
}

fn self_attention_maps(layers: &[usize], reduction: MapReduction) -> Output {
    Output::Maps(AttentionKind::SelfAttention, layers.into(), reduction)
}

/// The BERT that can read this text: the Chinese one if it has any Chinese.
pub fn bert_for(text: &str) -> &'static str {
    if text.contains(|letter| ('\u{4e00}'..='\u{9fff}').contains(&letter)) { CHINESE_BERT } else { BERT }
}

pub fn class_token(image: &str) -> ModelQuery {
    of_image(VIT, image, vec![self_attention_maps(&[], MapReduction::FirstQuery), Output::Predictions])
}

/// SmolVLM was trained on English alone, so it is asked in English in every language.
pub fn answer(image: &str) -> ModelQuery {
    let question = "Describe the photo in one sentence.".to_owned();
    ModelQuery { text: question, ..of_image("HuggingFaceTB/SmolVLM-256M-Instruct", image, vec![Output::Answer]) }
}

pub fn objects(image: &str) -> ModelQuery {
    of_image(
        "facebook/detr-resnet-50",
        image,
        vec![Output::Maps(AttentionKind::Cross, vec![OBJECTS_LAYER], MapReduction::MeanOfHeads), Output::Objects],
    )
}

/// ResNet-50 with its own convolutions, or with heads of sharpness `alpha` in their place.
pub fn resnet(image: &str, alpha: Option<f64>) -> ModelQuery {
    let request = ResNetRequest { alpha, channels: RESNET_CHANNELS.into() };
    of_image("microsoft/resnet-50", image, vec![Output::ResNet(request), Output::Predictions])
}

pub fn syntax(text: &str) -> ModelQuery {
    of_text(BERT, text, vec![self_attention_maps(&SYNTAX_LAYERS, MapReduction::All)])
}

pub fn dino_class_token(image: &str) -> ModelQuery {
    of_image("facebook/dinov2-small", image, vec![self_attention_maps(&[DINO_LAYER], MapReduction::FirstQuery)])
}

pub fn mean_maps(text: &str) -> ModelQuery {
    of_text(bert_for(text), text, vec![self_attention_maps(&[], MapReduction::MeanOfHeads)])
}

pub fn all_maps(text: &str) -> ModelQuery {
    of_text(GPT2, text, vec![self_attention_maps(&[], MapReduction::All)])
}

pub fn sweep(text: &str) -> ModelQuery {
    of_text(GPT2, text, vec![self_attention_maps(&[], MapReduction::All), Output::Predictions, Output::AblationSweep])
}

fn swap_trials(rules: impl IntoIterator<Item = Rule>, map_tokens: usize) -> Output {
    Output::SwapTrials(SwapTrials { rules: rules.into_iter().collect(), layer: SWAP_LAYER, map_tokens })
}

pub fn strongest_edges(model: &str, text: &str) -> ModelQuery {
    of_text(model, text, vec![swap_trials(EDGE_COUNTS.map(|k| Rule::TopK { k }), 16)])
}

/// Each size of window, without the first token and with it.
pub fn windows(model: &str, text: &str) -> ModelQuery {
    let rules = WINDOW_SIZES.into_iter().flat_map(|size| [0, 1].map(|sinks| Rule::Window { size, sinks }));
    of_text(model, text, vec![Output::MeanMap, swap_trials(rules, 0)])
}

pub fn linear_swap(model: &str, text: &str) -> ModelQuery {
    of_text(model, text, vec![swap_trials([Rule::Linear, Rule::Uniform], 16)])
}

pub fn text_convolutions(model: &str, fitting_text: &str, text: &str) -> ModelQuery {
    of_text(model, text, vec![Output::FittedConvolutions(FittingInput::Text(fitting_text.into()))])
}

/// ViT's heads, tested on `image` and fitted on another photo.
pub fn image_convolutions(image: &str) -> ModelQuery {
    let other = if image == "coffee" { "astronaut" } else { "coffee" };
    of_image(VIT, image, vec![Output::FittedConvolutions(FittingInput::Image(other.into()))])
}

/// In the first layer, a token's query and key depend on that token and its position alone.
pub fn first_queries_and_keys(text: &str) -> ModelQuery {
    of_text(bert_for(text), text, vec![Output::QueriesAndKeys(0)])
}

/// The queries that a lesson's recording holds, in the current language.
pub fn queries(lesson: &str) -> Vec<ModelQuery> {
    let on_passage =
        |query: fn(&str, &str) -> ModelQuery| [GPT2, SMOLLM2].map(|model| query(model, &t!("example-passage")));
    match lesson {
        "average" => average::queries(),
        "self-attention" => self_attention::queries(),
        "transformer" => transformer::queries(),
        "language-model" => language_model::queries(),
        "bert" => bert::queries(),
        "llm" => llm::queries(),
        "variants" => variants::queries(),
        "vision" => VIT_PHOTOS
            .map(class_token)
            .into_iter()
            .chain(DETR_PHOTOS.map(objects))
            .chain(ANSWER_PHOTOS.map(answer))
            .collect(),
        "interpret" => [
            each(t!("example-relations"), syntax),
            DINO_PHOTOS.map(dino_class_token).into(),
            each(t!("example-rollout"), mean_maps),
            each(t!("example-sink"), all_maps),
            each(t!("example-names"), sweep),
            interpret::queries(),
        ]
        .concat(),
        "mixing" => each(t!("example-mixing"), first_queries_and_keys),
        "cnn" => {
            let alphas = RESNET_ALPHAS.map(Some).into_iter().chain([None]);
            let on_text = text_convolutions(GPT2, &t!("example-fitting"), &t!("example-passage"));
            alphas.map(|alpha| resnet(RESNET_PHOTO, alpha)).chain([on_text, image_convolutions(FITTED_PHOTO)]).collect()
        }
        "gnn" => [on_passage(strongest_edges), on_passage(windows)].concat(),
        "rnn" => on_passage(linear_swap).into(),
        _ => Vec::new(),
    }
}
