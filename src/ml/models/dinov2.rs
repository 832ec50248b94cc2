//! DINOv2 (Oquab et al., 2023): ViT's layers with a learned gain on each branch. Registers (Darcet et al., 2023) are
//! extra tokens that stand for no part of the image.

use super::network::{InputEmbedding, Network};
use super::patches::PatchEmbeddings;
use super::vit;
use super::vit::Names;
use crate::base::error::Result;
use crate::ml::checkpoint::Scope;
use crate::ml::checkpoint::config::Config;
use crate::ml::preprocess::image::taps;

const NAMES: Names = Names {
    attention_norm: "norm1",
    feed_forward_norm: "norm2",
    up: "mlp.fc1",
    down: "mlp.fc2",
    gains: [Some("layer_scale1.lambda1"), Some("layer_scale2.lambda1")],
};

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    config.require("use_swiglu_ffn", false.into())?;
    let body = root.at_if_present(&config.model_type);
    let width = config.size("hidden_size", 768)?;
    let inner_width = (width as f64 * config.or("mlp_ratio", 4.0)?) as usize;
    let embeddings = body.at("embeddings");
    let patches = match &*config.model_type {
        "dinov2" => PatchEmbeddings::new(config, &embeddings, width, 0, taps::pytorch_bicubic)?,
        _ => PatchEmbeddings::new(
            config,
            &embeddings,
            width,
            config.or("num_register_tokens", 4)?,
            taps::smooth_bicubic,
        )?,
    };
    let stack = vit::stack(config, &body, &NAMES, [width, inner_width], config.epsilon("layer_norm_eps", 1e-6)?)?;
    Ok(Network::new(InputEmbedding::Patches(patches), stack, None, inner_width))
}
