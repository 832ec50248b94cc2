//! ModernBERT (Warner et al., 2024): a pre-norm encoder with RoPE and a gated MLP. Every third layer attends to the
//! whole text, and the others to a window around each token.

use super::layer_types::LayerMasks;
use super::network::{InputEmbedding, Network};
use super::prediction_head::{OutputLayer, Pooling, PredictionHead};
use super::rope::{self, LayerRope, OlderTheta};
use super::token_embeddings::TokenEmbeddings;
use crate::base::error::Result;
use crate::data::model_info::Task;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Parts, Scope};
use crate::ml::layers::{
    Attention, AttentionType, Block, Embeddings, Linear, Mlp, MlpSublayer, Norm, NormPosition, Projections,
};

const FULL_ROPE: LayerRope =
    LayerRope { older_theta: OlderTheta { field: "global_rope_theta", default: 160_000.0 }, takes_rope_scaling: true };
const SLIDING_ROPE: LayerRope =
    LayerRope { older_theta: OlderTheta { field: "local_rope_theta", default: 10_000.0 }, takes_rope_scaling: true };

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let d_model = config.size("hidden_size", 768)?;
    let d_mlp = config.size("intermediate_size", 1152)?;
    let layers = config.size("num_hidden_layers", 22)?;
    let heads = config.num_heads("num_attention_heads", 12, d_model)?;
    let activation = config.activation("hidden_activation", "gelu")?;
    let attention_bias = config.get_or("attention_bias", false)?;
    let mlp_bias = config.get_or("mlp_bias", false)?;
    let max_positions = config.size("max_position_embeddings", 8192)?;
    // `local_attention` is the whole window, half of which lies to each side of the query.
    let masks =
        LayerMasks::read(config, layers, Some(config.size("local_attention", 128)? / 2), config.is_causal(false)?)?;
    let full_layer_period = config.size("global_attn_every_n_layers", 3)?;

    let body = root.at_if_present("model");
    let top = root.loaded_at(LoadStage::Head);
    let vocab_size = config.size("vocab_size", 50_368)?;
    let input = body.at("embeddings.tok_embeddings");
    let tokens = TokenEmbeddings::new(config, &input, top.at("decoder"), vocab_size, d_model)?;
    let embedding_norm = norm(config, &body.at("embeddings.norm"), d_model)?;
    let embeddings = Embeddings { norm: Some(embedding_norm), ..Embeddings::new(&tokens.input, None) };

    let mut blocks = Vec::new();
    for index in 0..layers {
        let layer = body.at("layers").at(index);
        let qkv_parts = Parts::Stacked { outputs: d_model };
        let [q_proj, k_proj, v_proj] = Linear::fused(attention_bias, &layer.at("attn.Wqkv"), [d_model; 2], qkv_parts)?;
        let o_proj = Linear::with_bias_if(attention_bias, &layer.at("attn.Wo"), d_model, d_model)?;
        let projections = Projections { q_proj, k_proj, v_proj, o_proj };
        let mask = masks.of_layer(index, !index.is_multiple_of(full_layer_period));

        let mlp_parts = Parts::Stacked { outputs: d_mlp };
        let [gate_proj, up_proj] = Linear::fused(mlp_bias, &layer.at("mlp.Wi"), [d_model, d_mlp], mlp_parts)?;
        let down_proj = Linear::with_bias_if(mlp_bias, &layer.at("mlp.Wo"), d_mlp, d_model)?;
        let mlp = Mlp { gate_proj: Some(gate_proj), up_proj, down_proj, activation };
        blocks.push(Block {
            norm_position: NormPosition::Pre,
            // The embeddings have just been normalised, so the first layer needs no norm of its own.
            attention_norm: (index > 0).then(|| norm(config, &layer.at("attn_norm"), d_model)).transpose()?,
            attention: Attention::new(projections, heads, d_model / heads, AttentionType::SelfAttention(mask)),
            mlp: Some(MlpSublayer::new(norm(config, &layer.at("mlp_norm"), d_model)?, mlp)),
        });
    }
    rope::add_by_layer_type(&mut blocks, config, [FULL_ROPE, SLIDING_ROPE], d_model / heads, max_positions)?;
    Ok(Network {
        prediction_head: prediction_head(config, &body, &top, &tokens)?,
        max_positions,
        ..Network::new(InputEmbedding::Tokens(embeddings), blocks, d_mlp.max(d_model))
    })
}

fn norm(config: &ModelConfig, scope: &Scope, d_model: usize) -> Result<Norm> {
    let make = if config.get_or("norm_bias", false)? { Norm::layer } else { Norm::layer_without_bias };
    make(scope, d_model, config.epsilon("norm_eps", 1e-5)?)
}

/// Each task has the same dense layer and norm before its own output layer.
fn prediction_head(
    config: &ModelConfig,
    body: &Scope,
    top: &Scope,
    tokens: &TokenEmbeddings,
) -> Result<Option<PredictionHead>> {
    let d_model = tokens.input.d_model;
    let decoder = top.at("decoder");
    let Some(task) = config.task(decoder.exists().then_some(Task::MaskedLm))? else { return Ok(None) };
    let output = match task {
        Task::MaskedLm => {
            OutputLayer::Vocabulary(tokens.unembedding(config.get_or("decoder_bias", true)?.then_some(&decoder))?)
        }
        Task::SequenceClassification | Task::TokenClassification => {
            OutputLayer::classes(config, &top.at("classifier"), d_model, Linear::new)?
        }
        _ => return Ok(None),
    };
    let dense =
        Linear::with_bias_if(config.get_or("classifier_bias", false)?, &top.at("head.dense"), d_model, d_model)?;
    let head = PredictionHead::new(task, output)
        .with_dense(dense, config.activation("classifier_activation", "gelu")?)
        .with_transform_norm(norm(config, &top.at("head.norm"), d_model)?);
    let final_norm = norm(config, &body.at("final_norm").loaded_at(LoadStage::Head), d_model)?;
    let pooling = config.get::<String>("classifier_pooling")?.filter(|_| task == Task::SequenceClassification);
    match pooling.as_deref() {
        None | Some("cls") => Ok(Some(head.with_final_norm(final_norm))),
        Some("mean") => Ok(Some(head.with_pooling(Pooling::Mean { final_norm }))),
        Some(_) => Err(config.unsupported("classifier_pooling")),
    }
}
