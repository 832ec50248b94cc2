//! DistilBERT (Sanh et al., 2019): BERT's layers under other names, with no token type embeddings.

use super::bert_encoder;
use super::bert_encoder::{EncoderConfig, EncoderNames};
use super::network::Network;
use super::prediction_head::{OutputLayer, PredictionHead};
use super::token_embeddings::TokenEmbeddings;
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::Task;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Embeddings, Linear, Norm};

const EPSILON: f32 = 1e-12;

const NAMES: EncoderNames = EncoderNames {
    layers: "transformer.layer",
    q_proj: "attention.q_lin",
    k_proj: "attention.k_lin",
    v_proj: "attention.v_lin",
    o_proj: "attention.out_lin",
    attention_norm: "sa_layer_norm",
    up_proj: "ffn.lin1",
    down_proj: "ffn.lin2",
    mlp_norm: "output_layer_norm",
};

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let d_model = config.size("dim", 768)?;
    let d_mlp = config.size("hidden_dim", 3072)?;
    let layers = config.size("n_layers", 6)?;
    let heads = config.num_heads("n_heads", 12, d_model)?;
    let activation = config.activation("activation", "gelu")?;
    let mask = AttentionMask::causal_if(config.is_causal(false)?);
    let encoder_config = EncoderConfig { layers, heads, d_model, d_mlp, activation, epsilon: EPSILON, mask };

    let body = root.at_if_present("distilbert");
    let top = root.loaded_at(LoadStage::Head);
    let projector = top.at("vocab_projector");
    let vocab_size = config.size("vocab_size", 30_522)?;
    let token_scope = body.at("embeddings.word_embeddings");
    let tokens = TokenEmbeddings::new(config, &token_scope, projector.clone(), vocab_size, d_model)?;
    let max_positions = config.size("max_position_embeddings", 512)?;
    let positions = body.table("embeddings.position_embeddings.weight", max_positions, d_model)?;
    let embeddings = Embeddings::new(&tokens.input, Some(positions));
    let encoder = bert_encoder::build(&body, &NAMES, &encoder_config, embeddings)?;

    let prediction_head = match config.task(projector.has("bias").then_some(Task::MaskedLm))? {
        Some(task @ (Task::MaskedLm | Task::CausalLm)) => Some(
            PredictionHead::new(task, OutputLayer::Vocabulary(tokens.unembedding(Some(&projector))?))
                .with_dense(Linear::new(&top.at("vocab_transform"), d_model, d_model)?, activation)
                .with_transform_norm(Norm::layer(&top.at("vocab_layer_norm"), d_model, EPSILON)?),
        ),
        Some(Task::SequenceClassification) => Some(
            PredictionHead::new(
                Task::SequenceClassification,
                OutputLayer::classes(config, &top.at("classifier"), d_model, Linear::new)?,
            )
            .with_dense(Linear::new(&top.at("pre_classifier"), d_model, d_model)?, Activation::Relu),
        ),
        Some(Task::TokenClassification) => Some(PredictionHead::token_classifier(config, &top, d_model)?),
        _ => None,
    };
    Ok(Network { prediction_head, ..encoder })
}
