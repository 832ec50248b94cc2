//! The Vision Transformer (Dosovitskiy et al., 2020): a pre-norm encoder on an image's patches.

use super::head::{Output, PredictionHead};
use super::network::{InputEmbedding, Network};
use super::patches::PatchEmbeddings;
use crate::base::error::Result;
use crate::data::model_info::Task;
use crate::ml::checkpoint::config::Config;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Attention, AttentionType, Block, Linear, Mlp, Norm, NormPosition, Stack};
use crate::ml::preprocess::image::taps;

/// What a family calls the parts of a layer.
pub struct Names {
    pub attention_norm: &'static str,
    pub feed_forward_norm: &'static str,
    pub up: &'static str,
    pub down: &'static str,
    /// What multiplies the attention's output, and the feed-forward layer's.
    pub gains: [Option<&'static str>; 2],
}

const NAMES: Names = Names {
    attention_norm: "layernorm_before",
    feed_forward_norm: "layernorm_after",
    up: "intermediate.dense",
    down: "output.dense",
    gains: [None, None],
};

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    let width = config.size("hidden_size", 768)?;
    let inner_width = config.size("intermediate_size", 3072)?;
    let body = root.at_if_present("vit");
    let epsilon = config.epsilon("layer_norm_eps", 1e-12)?;
    let patches = PatchEmbeddings::new(config, &body.at("embeddings"), width, 0, taps::pytorch_bicubic)?;
    let stack = stack(config, &body, &NAMES, [width, inner_width], epsilon)?;

    let classifier = root.at("classifier").needed_for(LoadStage::Head);
    let head = match config.task(classifier.exists().then_some(Task::ImageClass))? {
        Some(Task::ImageClass) => Some(
            PredictionHead::new(Task::ImageClass, Output::classes(config, &classifier, width, Linear::new)?)
                .after_final_norm(Norm::layer(&body.at("layernorm").needed_for(LoadStage::Head), width, epsilon)?),
        ),
        _ => None,
    };
    Ok(Network::new(InputEmbedding::Patches(patches), stack, head, inner_width))
}

pub fn stack(
    config: &Config,
    body: &Scope,
    names: &Names,
    [width, inner_width]: [usize; 2],
    epsilon: f32,
) -> Result<Stack> {
    let heads = config.heads("num_attention_heads", 12, width)?;
    let activation = config.activation("hidden_act", "gelu")?;
    let has_bias = config.or("qkv_bias", true)?;
    let head_width = config.size("head_dim", width / heads)?;
    let all_heads = heads.saturating_mul(head_width);
    config.require("is_causal", false.into())?;
    let blocks = (0..config.size("num_hidden_layers", 12)?).map(|index| {
        let layer = body.at("encoder.layer").at(index).needed_for(LoadStage::Layer(index));
        let [attention_gain, feed_forward_gain] =
            names.gains.map(|name| name.map(|name| layer.vector(name, width)).transpose());
        let attention = layer.at("attention.attention");
        let projections = [
            Linear::with_bias_if(has_bias, &attention.at("query").needed_for_map(), width, all_heads)?,
            Linear::with_bias_if(has_bias, &attention.at("key").needed_for_map(), width, all_heads)?,
            Linear::with_bias_if(has_bias, &attention.at("value"), width, all_heads)?,
            Linear::new(&layer.at("attention.output.dense"), all_heads, width)?.scaled_by(attention_gain?),
        ];
        let up = Linear::new(&layer.at(names.up), width, inner_width)?;
        let down = Linear::new(&layer.at(names.down), inner_width, width)?.scaled_by(feed_forward_gain?);
        let feed_forward_norm = Norm::layer(&layer.at(names.feed_forward_norm), width, epsilon)?;
        Ok(Block {
            order: NormPosition::Pre,
            attention_norm: Norm::layer(&layer.at(names.attention_norm).needed_for_map(), width, epsilon)?,
            attention: Attention::new(projections, heads, head_width, AttentionType::All),
            feed_forward: Some((Mlp::plain(up, activation, down), feed_forward_norm)),
        })
    });
    Ok(Stack::new(blocks.collect::<Result<_>>()?))
}
