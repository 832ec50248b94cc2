//! BERT (Devlin et al., 2018): a post-norm encoder, with heads for masked tokens, classes and the next sentence.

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

pub const NAMES: EncoderNames = EncoderNames {
    layers: "encoder.layer",
    q_proj: "attention.self.query",
    k_proj: "attention.self.key",
    v_proj: "attention.self.value",
    o_proj: "attention.output.dense",
    attention_norm: "attention.output.LayerNorm",
    up_proj: "intermediate.dense",
    down_proj: "output.dense",
    mlp_norm: "output.LayerNorm",
};

pub fn read_config(config: &ModelConfig) -> Result<EncoderConfig> {
    config.require("position_embedding_type", "absolute".into())?;
    let d_model = config.size("hidden_size", 768)?;
    Ok(EncoderConfig {
        layers: config.size("num_hidden_layers", 12)?,
        heads: config.num_heads("num_attention_heads", 12, d_model)?,
        d_model,
        d_mlp: config.size("intermediate_size", 3072)?,
        activation: config.activation("hidden_act", "gelu")?,
        epsilon: config.epsilon("layer_norm_eps", 1e-12)?,
        mask: AttentionMask::causal_if(config.is_causal(config.get_or("is_decoder", false)?)?),
    })
}

pub fn embeddings(config: &ModelConfig, body: &Scope, tokens: &TokenEmbeddings) -> Result<Embeddings> {
    let scope = body.at("embeddings");
    let d_model = tokens.input.d_model;
    let positions = scope.table("position_embeddings.weight", config.size("max_position_embeddings", 512)?, d_model)?;
    let token_types = scope.table("token_type_embeddings.weight", config.size("type_vocab_size", 2)?, d_model)?;
    Ok(Embeddings { token_types: Some(token_types), ..Embeddings::new(&tokens.input, Some(positions)) })
}

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let encoder_config = read_config(config)?;
    let EncoderConfig { d_model, epsilon, activation, .. } = encoder_config;
    let body = root.at_if_present("bert");
    let top = root.loaded_at(LoadStage::Head);
    let predictions = top.at("cls.predictions");
    let vocab_size = config.size("vocab_size", 30_522)?;
    let token_scope = body.at("embeddings.word_embeddings");
    let tokens = TokenEmbeddings::new(config, &token_scope, predictions.at("decoder"), vocab_size, d_model)?;
    let encoder = bert_encoder::build(&body, &NAMES, &encoder_config, embeddings(config, &body, &tokens)?)?;

    let pooler = body.loaded_at(LoadStage::Head).at("pooler.dense");
    let classifier = |name: &str| -> Result<PredictionHead> {
        let classes = OutputLayer::classes(config, &top.at(name), d_model, Linear::new)?;
        Ok(PredictionHead::new(Task::SequenceClassification, classes)
            .with_dense(Linear::new(&pooler, d_model, d_model)?, Activation::Tanh))
    };
    let prediction_head = match config.task(predictions.has("bias").then_some(Task::MaskedLm))? {
        Some(task @ (Task::MaskedLm | Task::CausalLm)) => Some(
            PredictionHead::new(task, OutputLayer::Vocabulary(tokens.unembedding(Some(&predictions))?))
                .with_dense(Linear::new(&predictions.at("transform.dense"), d_model, d_model)?, activation)
                .with_transform_norm(Norm::layer(&predictions.at("transform.LayerNorm"), d_model, epsilon)?),
        ),
        Some(Task::SequenceClassification) => Some(classifier("classifier")?),
        Some(Task::TokenClassification) => Some(PredictionHead::token_classifier(config, &top, d_model)?),
        _ => None,
    };
    // Only one lesson uses next-sentence prediction, so a head for it that does not fit is left out, and not refused.
    let is_pretrained = prediction_head.as_ref().is_some_and(|head| head.task == Task::MaskedLm);
    let has_nsp_head = is_pretrained && pooler.exists() && top.at("cls.seq_relationship").exists();
    let nsp_head = if has_nsp_head { classifier("cls.seq_relationship").ok() } else { None };
    Ok(Network { prediction_head, nsp_head, ..encoder })
}
