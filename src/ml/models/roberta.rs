//! RoBERTa (Liu et al., 2019) and XLM-R (Conneau et al., 2019): BERT's layers, with other positions and heads.

use super::encoder::Settings;
use super::head::{Output, PredictionHead};
use super::network::Network;
use super::word_tables::TokenEmbeddings;
use super::{bert, encoder};
use crate::base::error::Result;
use crate::data::model_info::Task;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::config::Config;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Embeddings, Linear, Norm};

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    let settings = bert::settings(config)?;
    let Settings { width, epsilon, .. } = settings;
    let body = root.at_if_present("roberta");
    let top = root.needed_for(LoadStage::Head);
    let lm_head = top.at("lm_head");
    let vocabulary = config.size("vocab_size", if config.model_type == "roberta" { 50_265 } else { 30_522 })?;
    let word_scope = body.at("embeddings.word_embeddings");
    let words = TokenEmbeddings::new(config, &word_scope, lm_head.at("decoder"), vocabulary, width)?;
    let padding_id = Some(config.or("pad_token_id", 1)?);
    let embeddings = Embeddings { padding_id, ..bert::embeddings(config, &body, &words)? };
    let encoder = encoder::build(&body, &bert::NAMES, &settings, embeddings)?;

    let head = match config.task(lm_head.has("bias").then_some(Task::MaskedLm))? {
        Some(task @ (Task::MaskedLm | Task::CausalLm)) => Some(
            PredictionHead::new(task, words.output(Some(&lm_head))?)
                .after_dense(Linear::new(&lm_head.at("dense"), width, width)?, Activation::GeluErf)
                .after_norm(Norm::layer(&lm_head.at("layer_norm"), width, epsilon)?),
        ),
        Some(Task::TextClass) => Some(
            PredictionHead::new(
                Task::TextClass,
                Output::classes(config, &top.at("classifier.out_proj"), width, Linear::new)?,
            )
            .after_dense(Linear::new(&top.at("classifier.dense"), width, width)?, Activation::Tanh),
        ),
        Some(Task::TokenClass) => Some(PredictionHead::token_classifier(config, &top, width)?),
        _ => None,
    };
    Ok(Network { head, ..encoder })
}
