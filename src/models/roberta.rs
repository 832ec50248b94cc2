//! RoBERTa (Liu et al., 2019) and XLM-R (Conneau et al., 2019): BERT's layers, with other positions and heads.

use super::bert;
use super::blocks::{Embeddings, Linear, Norm};
use super::config::Config;
use super::encoder::{self, Settings};
use super::head::{Head, Output};
use super::network::Network;
use super::word_tables::WordTables;
use crate::checkpoint::{Need, Scope};
use crate::compute::Activation;
use crate::error::Result;
use crate::facts::Task;

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    let settings = bert::settings(config)?;
    let Settings { width, epsilon, .. } = settings;
    let (body, top) = (root.at_if_present("roberta"), root.needed_for(Need::Head));
    let lm_head = top.at("lm_head");
    let vocabulary = config.size("vocab_size", if config.model_type == "roberta" { 50_265 } else { 30_522 })?;
    let word_scope = body.at("embeddings.word_embeddings");
    let words = WordTables::new(config, &word_scope, lm_head.at("decoder"), vocabulary, width)?;
    let padding_id = Some(config.or("pad_token_id", 1)?);
    let embeddings = Embeddings { padding_id, ..bert::embeddings(config, &body, &words)? };
    let encoder = encoder::build(&body, &bert::NAMES, &settings, embeddings)?;

    let head = match config.task(lm_head.has("bias").then_some(Task::MaskedWord))? {
        Some(task @ (Task::MaskedWord | Task::NextWord)) => Some(
            Head::new(task, words.output(Some(&lm_head))?)
                .after_dense(Linear::new(&lm_head.at("dense"), width, width)?, Activation::GeluErf)
                .after_norm(Norm::layer(&lm_head.at("layer_norm"), width, epsilon)?),
        ),
        Some(Task::TextClass) => Some(
            Head::new(Task::TextClass, Output::classes(config, &top.at("classifier.out_proj"), width, Linear::new)?)
                .after_dense(Linear::new(&top.at("classifier.dense"), width, width)?, Activation::Tanh),
        ),
        Some(Task::TokenClass) => Some(Head::token_classifier(config, &top, width)?),
        _ => None,
    };
    Ok(Network { head, ..encoder })
}
