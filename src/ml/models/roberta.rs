//! RoBERTa (Liu et al., 2019) and XLM-R (Conneau et al., 2019): BERT's layers, with other positions and heads.

use super::bert_encoder::EncoderConfig;
use super::network::Network;
use super::prediction_head::{OutputLayer, PredictionHead};
use super::token_embeddings::TokenEmbeddings;
use super::{bert, bert_encoder};
use crate::base::error::Result;
use crate::data::model_info::Task;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Embeddings, Linear, Norm};

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let encoder_config = bert::read_config(config)?;
    let EncoderConfig { d_model, epsilon, .. } = encoder_config;
    let body = root.at_if_present("roberta");
    let top = root.loaded_at(LoadStage::Head);
    let lm_head = top.at("lm_head");
    let vocab_size = config.size("vocab_size", if config.model_type == "roberta" { 50_265 } else { 30_522 })?;
    let token_scope = body.at("embeddings.word_embeddings");
    let tokens = TokenEmbeddings::new(config, &token_scope, lm_head.at("decoder"), vocab_size, d_model)?;
    let padding_id = Some(config.get_or("pad_token_id", 1)?);
    let embeddings = Embeddings { padding_id, ..bert::embeddings(config, &body, &tokens)? };
    let encoder = bert_encoder::build(&body, &bert::NAMES, &encoder_config, embeddings)?;

    let prediction_head = match config.task(lm_head.has("bias").then_some(Task::MaskedLm))? {
        Some(task @ (Task::MaskedLm | Task::CausalLm)) => Some(
            PredictionHead::new(task, OutputLayer::Vocabulary(tokens.unembedding(Some(&lm_head))?))
                .with_dense(Linear::new(&lm_head.at("dense"), d_model, d_model)?, Activation::GeluErf)
                .with_transform_norm(Norm::layer(&lm_head.at("layer_norm"), d_model, epsilon)?),
        ),
        Some(Task::SequenceClassification) => Some(
            PredictionHead::new(
                Task::SequenceClassification,
                OutputLayer::classes(config, &top.at("classifier.out_proj"), d_model, Linear::new)?,
            )
            .with_dense(Linear::new(&top.at("classifier.dense"), d_model, d_model)?, Activation::Tanh),
        ),
        Some(Task::TokenClassification) => Some(PredictionHead::token_classifier(config, &top, d_model)?),
        _ => None,
    };
    Ok(Network { prediction_head, ..encoder })
}
