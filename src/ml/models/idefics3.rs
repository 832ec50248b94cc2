//! Idefics3 (Laurençon et al., 2024), the architecture of SmolVLM. A SigLIP encoder turns an image into tokens, which a
//! Llama reads in one sequence with the text.

use std::rc::Rc;

use super::llama;
use super::llama_layout::LlamaLayout;
use super::network::Network;
use super::vision_encoder::VisionEncoder;
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Attention, AttentionType, Block, Conv2d, Linear, Mlp, MlpSublayer, Norm, Projections, Stack};

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let text_config = config.required_section("text_config")?;
    text_config.require("model_type", "llama".into())?;
    let body = root.at_if_present("model");
    let mut layout = LlamaLayout::read(&text_config, root, &llama::DEFAULTS)?;
    layout.task_config = config;
    layout.body = body.at("text_model");
    layout.is_tied = config.get_or("tie_word_embeddings", false)?;

    let vision = vision_encoder(config, &body, layout.d_model)?;
    let blocks = llama::blocks(&text_config, &layout)?;
    let language_model = layout.network(blocks)?;
    let vision_d_mlp = vision.stack.blocks.iter().flat_map(|block| &block.mlp).map(|mlp| mlp.mlp.up_proj.shape[1]);
    let widest_activation = vision_d_mlp.fold(language_model.widest_activation, usize::max);
    Ok(Network { vision: Some(vision), widest_activation, ..language_model })
}

fn vision_encoder(config: &ModelConfig, body: &Scope, d_text: usize) -> Result<VisionEncoder> {
    let vision = config.required_section("vision_config")?;
    vision.require("num_channels", 3.into())?;
    let d_model = vision.size("hidden_size", 1152)?;
    let epsilon = vision.epsilon("layer_norm_eps", 1e-6)?;
    let image_size = vision.square_size("image_size", 224)?;
    let patch_size = vision.square_size("patch_size", 32)?;
    let scale_factor = config.size("scale_factor", 2)?;
    if !image_size.is_multiple_of(patch_size.saturating_mul(scale_factor)) {
        return Err(vision.unsupported("image_size"));
    }
    let patches = (image_size / patch_size).saturating_pow(2);

    let scope = body.at("vision_model");
    let mut blocks = Vec::new();
    for index in 0..vision.size("num_hidden_layers", 12)? {
        blocks.push(vision_block(&vision, &scope.at("encoder.layers").at(index), d_model, epsilon)?);
    }
    let after_blocks = body.loaded_at(LoadStage::Layer(blocks.len()));
    let d_merged = d_model.saturating_mul(scale_factor.saturating_pow(2));
    Ok(VisionEncoder {
        patch_embedding: Conv2d::on_patches(&scope.at("embeddings.patch_embedding"), 3, d_model, patch_size)?,
        position_embeddings: scope.numbers("embeddings.position_embedding.weight", &[patches, d_model])?,
        stack: Rc::new(Stack { blocks }),
        final_norm: Norm::layer(&after_blocks.at("vision_model.post_layernorm"), d_model, epsilon)?,
        connector: Linear::without_bias(&after_blocks.at("connector.modality_projection.proj"), d_merged, d_text)?,
        image_size,
        patch_size,
        scale_factor,
        image_token_id: config.get_or("image_token_id", 128_257)?,
    })
}

fn vision_block(vision: &ModelConfig, layer: &Scope, d_model: usize, epsilon: f32) -> Result<Block> {
    let d_mlp = vision.size("intermediate_size", 3072)?;
    let heads = vision.num_heads("num_attention_heads", 16, d_model)?;
    let projection = |name: &str| Linear::new(&layer.at("self_attn").at(name), d_model, d_model);
    let projections = Projections {
        q_proj: projection("q_proj")?,
        k_proj: projection("k_proj")?,
        v_proj: projection("v_proj")?,
        o_proj: projection("out_proj")?,
    };
    let attention =
        Attention::new(projections, heads, d_model / heads, AttentionType::SelfAttention(AttentionMask::Full));
    let mlp = Mlp {
        gate_proj: None,
        up_proj: Linear::new(&layer.at("mlp.fc1"), d_model, d_mlp)?,
        down_proj: Linear::new(&layer.at("mlp.fc2"), d_mlp, d_model)?,
        activation: vision.activation("hidden_act", "gelu_pytorch_tanh")?,
    };
    let norm = |name: &str| Norm::layer(&layer.at(name), d_model, epsilon);
    Ok(Block::pre_norm(norm("layer_norm1")?, attention, MlpSublayer::new(norm("layer_norm2")?, mlp)))
}
