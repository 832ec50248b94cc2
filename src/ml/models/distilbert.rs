//! DistilBERT (Sanh et al., 2019): BERT's layers under other names, with no segment embeddings.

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

const EPSILON: f32 = 1e-12;

const NAMES: Names = Names {
    layers: "transformer.layer",
    query: "attention.q_lin",
    key: "attention.k_lin",
    value: "attention.v_lin",
    attention_output: "attention.out_lin",
    attention_norm: "sa_layer_norm",
    up: "ffn.lin1",
    down: "ffn.lin2",
    output_norm: "output_layer_norm",
};

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    let width = config.size("dim", 768)?;
    let inner_width = config.size("hidden_dim", 3072)?;
    let layers = config.size("n_layers", 6)?;
    let heads = config.heads("n_heads", 12, width)?;
    let activation = config.activation("activation", "gelu")?;
    let causal = config.is_causal(false)?;
    let settings = Settings { layers, heads, width, inner_width, activation, epsilon: EPSILON, causal };

    let body = root.at_if_present("distilbert");
    let top = root.needed_for(LoadStage::Head);
    let projector = top.at("vocab_projector");
    let vocabulary = config.size("vocab_size", 30_522)?;
    let word_scope = body.at("embeddings.word_embeddings");
    let words = TokenEmbeddings::new(config, &word_scope, projector.clone(), vocabulary, width)?;
    let length = config.size("max_position_embeddings", 512)?;
    let positions = body.table("embeddings.position_embeddings.weight", length, width)?;
    let embeddings = Embeddings::new(&words.input, Some(positions));
    let encoder = encoder::build(&body, &NAMES, &settings, embeddings)?;

    let head = match config.task(projector.has("bias").then_some(Task::MaskedLm))? {
        Some(task @ (Task::MaskedLm | Task::CausalLm)) => Some(
            PredictionHead::new(task, words.output(Some(&projector))?)
                .after_dense(Linear::new(&top.at("vocab_transform"), width, width)?, activation)
                .after_norm(Norm::layer(&top.at("vocab_layer_norm"), width, EPSILON)?),
        ),
        Some(Task::TextClass) => Some(
            PredictionHead::new(Task::TextClass, Output::classes(config, &top.at("classifier"), width, Linear::new)?)
                .after_dense(Linear::new(&top.at("pre_classifier"), width, width)?, Activation::Relu),
        ),
        Some(Task::TokenClass) => Some(PredictionHead::token_classifier(config, &top, width)?),
        _ => None,
    };
    Ok(Network { head, ..encoder })
}
