//! DINOv2 (Oquab et al., 2023): ViT's layers, with LayerScale on the outputs of attention and of the MLP. Registers
//! (Darcet et al., 2023) are extra tokens that stand for no part of the image.

use super::network::{InputEmbedding, Network};
use super::patch_embeddings::PatchEmbeddings;
use super::vit::{self, VitConfig, VitNames};
use crate::base::error::Result;
use crate::ml::checkpoint::Scope;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::preprocess::image::taps;

const NAMES: VitNames = VitNames {
    attention_norm: "norm1",
    mlp_norm: "norm2",
    up_proj: "mlp.fc1",
    down_proj: "mlp.fc2",
    attention_layer_scale: Some("layer_scale1.lambda1"),
    mlp_layer_scale: Some("layer_scale2.lambda1"),
};

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    config.require("use_swiglu_ffn", false.into())?;
    let body = root.at_if_present(&config.model_type);
    let d_model = config.size("hidden_size", 768)?;
    let d_mlp = (d_model as f64 * config.get_or("mlp_ratio", 4.0)?) as usize;
    let embeddings = body.at("embeddings");
    let patches = if config.model_type == "dinov2" {
        PatchEmbeddings::new(config, &embeddings, d_model, 0, taps::pytorch_bicubic)?
    } else {
        let registers = config.get_or("num_register_tokens", 4)?;
        PatchEmbeddings::new(config, &embeddings, d_model, registers, taps::antialiased_bicubic)?
    };
    let epsilon = config.epsilon("layer_norm_eps", 1e-6)?;
    let blocks = vit::blocks(config, &body, &NAMES, VitConfig { d_model, d_mlp, epsilon })?;
    Ok(Network::new(InputEmbedding::Patches(patches), blocks, d_mlp))
}
