//! BERT (Devlin et al., 2018).

use super::encoder;
use super::encoder::{Names, Settings};
use super::head::{Output, PredictionHead};
use super::network::Network;
use super::word_tables::TokenEmbeddings;
use crate::base::error::Result;
use crate::data::model_info::Task;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::config::Config;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Embeddings, Linear, Norm};

pub const NAMES: Names = Names {
    layers: "encoder.layer",
    query: "attention.self.query",
    key: "attention.self.key",
    value: "attention.self.value",
    attention_output: "attention.output.dense",
    attention_norm: "attention.output.LayerNorm",
    up: "intermediate.dense",
    down: "output.dense",
    output_norm: "output.LayerNorm",
};

pub fn settings(config: &Config) -> Result<Settings> {
    config.require("position_embedding_type", "absolute".into())?;
    let width = config.size("hidden_size", 768)?;
    Ok(Settings {
        layers: config.size("num_hidden_layers", 12)?,
        heads: config.heads("num_attention_heads", 12, width)?,
        width,
        inner_width: config.size("intermediate_size", 3072)?,
        activation: config.activation("hidden_act", "gelu")?,
        epsilon: config.epsilon("layer_norm_eps", 1e-12)?,
        causal: config.is_causal(config.or("is_decoder", false)?)?,
    })
}

pub fn embeddings(config: &Config, body: &Scope, words: &TokenEmbeddings) -> Result<Embeddings> {
    let scope = body.at("embeddings");
    let width = words.input.width;
    let positions = scope.table("position_embeddings.weight", config.size("max_position_embeddings", 512)?, width)?;
    let segments = scope.table("token_type_embeddings.weight", config.size("type_vocab_size", 2)?, width)?;
    Ok(Embeddings { segments: Some(segments), ..Embeddings::new(&words.input, Some(positions)) })
}

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    let settings = settings(config)?;
    let Settings { width, epsilon, activation, .. } = settings;
    let body = root.at_if_present("bert");
    let top = root.needed_for(LoadStage::Head);
    let predictions = top.at("cls.predictions");
    let vocabulary = config.size("vocab_size", 30_522)?;
    let word_scope = body.at("embeddings.word_embeddings");
    let words = TokenEmbeddings::new(config, &word_scope, predictions.at("decoder"), vocabulary, width)?;
    let encoder = encoder::build(&body, &NAMES, &settings, embeddings(config, &body, &words)?)?;

    let pooler = body.needed_for(LoadStage::Head).at("pooler.dense");
    let classifier = |name: &str| -> Result<PredictionHead> {
        let classes = Output::classes(config, &top.at(name), width, Linear::new)?;
        Ok(PredictionHead::new(Task::TextClass, classes)
            .after_dense(Linear::new(&pooler, width, width)?, Activation::Tanh))
    };
    let head = match config.task(predictions.has("bias").then_some(Task::MaskedLm))? {
        Some(task @ (Task::MaskedLm | Task::CausalLm)) => Some(
            PredictionHead::new(task, words.output(Some(&predictions))?)
                .after_dense(Linear::new(&predictions.at("transform.dense"), width, width)?, activation)
                .after_norm(Norm::layer(&predictions.at("transform.LayerNorm"), width, epsilon)?),
        ),
        Some(Task::TextClass) => Some(classifier("classifier")?),
        Some(Task::TokenClass) => Some(PredictionHead::token_classifier(config, &top, width)?),
        _ => None,
    };
    // Pretraining checkpoints have it, and nothing else needs it, so one that does not fit is left out.
    let is_pretrained = head.as_ref().is_some_and(|head| head.task == Task::MaskedLm);
    let has_succession = is_pretrained && pooler.exists() && top.at("cls.seq_relationship").exists();
    let succession = has_succession.then(|| classifier("cls.seq_relationship").ok()).flatten();
    Ok(Network { head, succession, ..encoder })
}
