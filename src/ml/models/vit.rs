//! The Vision Transformer (Dosovitskiy et al., 2020): a pre-norm encoder on an image's patches.

use super::network::{InputEmbedding, Network};
use super::patch_embeddings::PatchEmbeddings;
use super::prediction_head::{OutputLayer, PredictionHead};
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::Task;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Attention, AttentionType, Block, Linear, Mlp, MlpSublayer, Norm, Projections};
use crate::ml::preprocess::image::taps;

/// What a family's checkpoints call the modules of a layer, where ViT and DINOv2 differ.
pub struct VitNames {
    pub attention_norm: &'static str,
    pub mlp_norm: &'static str,
    pub up_proj: &'static str,
    pub down_proj: &'static str,
    pub attention_layer_scale: Option<&'static str>,
    pub mlp_layer_scale: Option<&'static str>,
}

/// The settings that ViT and DINOv2 read differently.
#[derive(Clone, Copy)]
pub struct VitConfig {
    pub d_model: usize,
    pub d_mlp: usize,
    pub epsilon: f32,
}

const NAMES: VitNames = VitNames {
    attention_norm: "layernorm_before",
    mlp_norm: "layernorm_after",
    up_proj: "intermediate.dense",
    down_proj: "output.dense",
    attention_layer_scale: None,
    mlp_layer_scale: None,
};

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let d_model = config.size("hidden_size", 768)?;
    let d_mlp = config.size("intermediate_size", 3072)?;
    let epsilon = config.epsilon("layer_norm_eps", 1e-12)?;
    let body = root.at_if_present("vit");
    let patches = PatchEmbeddings::new(config, &body.at("embeddings"), d_model, 0, taps::pytorch_bicubic)?;
    let blocks = blocks(config, &body, &NAMES, VitConfig { d_model, d_mlp, epsilon })?;
    let mut network = Network::new(InputEmbedding::Patches(patches), blocks, d_mlp);

    let classifier = root.at("classifier").loaded_at(LoadStage::Head);
    if config.task(classifier.exists().then_some(Task::ImageClassification))? == Some(Task::ImageClassification) {
        let classes = OutputLayer::classes(config, &classifier, d_model, Linear::new)?;
        let final_norm = Norm::layer(&body.at("layernorm").loaded_at(LoadStage::Head), d_model, epsilon)?;
        network.prediction_head =
            Some(PredictionHead::new(Task::ImageClassification, classes).with_final_norm(final_norm));
    }
    Ok(network)
}

pub fn blocks(config: &ModelConfig, body: &Scope, names: &VitNames, vit_config: VitConfig) -> Result<Vec<Block>> {
    let VitConfig { d_model, d_mlp, epsilon } = vit_config;
    let heads = config.num_heads("num_attention_heads", 12, d_model)?;
    let activation = config.activation("hidden_act", "gelu")?;
    let has_bias = config.get_or("qkv_bias", true)?;
    let d_head = config.size("head_dim", d_model / heads)?;
    let d_heads = heads.saturating_mul(d_head);
    config.require("is_causal", false.into())?;

    let mut blocks = Vec::new();
    for index in 0..config.size("num_hidden_layers", 12)? {
        let layer = body.at("encoder.layer").at(index);
        let layer_scale = |name: Option<&str>| name.map(|name| layer.vector(name, d_model)).transpose();
        let attention_layer_scale = layer_scale(names.attention_layer_scale)?;
        let mlp_layer_scale = layer_scale(names.mlp_layer_scale)?;
        let attention = layer.at("attention");
        let projections = Projections {
            q_proj: Linear::with_bias_if(has_bias, &attention.at("attention.query"), d_model, d_heads)?,
            k_proj: Linear::with_bias_if(has_bias, &attention.at("attention.key"), d_model, d_heads)?,
            v_proj: Linear::with_bias_if(has_bias, &attention.at("attention.value"), d_model, d_heads)?,
            o_proj: Linear::new(&attention.at("output.dense"), d_heads, d_model)?
                .with_layer_scale(attention_layer_scale),
        };
        let mlp = Mlp {
            gate_proj: None,
            up_proj: Linear::new(&layer.at(names.up_proj), d_model, d_mlp)?,
            down_proj: Linear::new(&layer.at(names.down_proj), d_mlp, d_model)?.with_layer_scale(mlp_layer_scale),
            activation,
        };
        let attention = Attention::new(projections, heads, d_head, AttentionType::SelfAttention(AttentionMask::Full));
        let norm = |name: &str| Norm::layer(&layer.at(name), d_model, epsilon);
        let attention_norm = norm(names.attention_norm)?;
        blocks.push(Block::pre_norm(attention_norm, attention, MlpSublayer::new(norm(names.mlp_norm)?, mlp)));
    }
    Ok(blocks)
}
