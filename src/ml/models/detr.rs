//! DETR (Carion et al., 2020): a post-norm encoder on a ResNet's features, and a decoder whose object queries each find
//! one object.

use std::rc::Rc;

use super::detection_head::DetectionHead;
use super::network::{Decoder, DecoderInput, InputEmbedding, Network};
use super::resnet_backbone::ResNet;
use super::resnet_config::ResNetConfig;
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::ensure;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{
    Attention, AttentionType, Block, Linear, Mlp, MlpSublayer, Norm, NormPosition, PositionEncoding, Projections, Stack,
};

const EPSILON: f32 = 1e-5;
const MAX_OBJECT_QUERIES: usize = 1024;
/// Neither the patches nor the object queries have an order, so neither stack has a mask.
const SELF_ATTENTION: AttentionType = AttentionType::SelfAttention(AttentionMask::Full);

/// The encoder and the decoder each have their own.
struct StackConfig {
    d_model: usize,
    heads: usize,
    d_mlp: usize,
    activation: Activation,
}

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    config.require("dilation", false.into())?;
    config.require("is_causal", false.into())?;
    config.require("num_channels", 3.into())?;
    config.require("position_embedding_type", "sine".into())?;
    let body = root.at_if_present("detr").at_if_present("model");
    let d_model = config.size("d_model", 256)?;
    // The position encoding has a sine and a cosine for each of two axes.
    ensure!(d_model.is_multiple_of(4), Input, "error-config-field", field = "d_model", cause = d_model);
    let backbone = body.at("backbone").at_if_present("conv_encoder").at("model");
    let backbone = ResNet::new(&ResNetConfig::of_detr(config)?, &backbone)?;
    let backbone = backbone.with_projection(&body.at("input_projection"), d_model)?;

    let encoder = StackConfig::read(config, "encoder", d_model)?;
    let sinusoids = Rc::new(PositionEncoding::Sinusoidal2d { d_model });
    let mut encoder_blocks = Vec::new();
    for index in 0..config.size("encoder_layers", 6)? {
        let layer = body.at("encoder.layers").at(index);
        let block = encoder.attention_block(&layer, SELF_ATTENTION, &sinusoids)?;
        encoder_blocks.push(Block { mlp: Some(encoder.mlp(&layer)?), ..block });
    }

    let decoder = StackConfig::read(config, "decoder", d_model)?;
    let queries = config.size("num_queries", 100)?;
    ensure!(queries <= MAX_OBJECT_QUERIES, Unsupported, "error-config-setting", field = "num_queries", value = queries);
    let query_positions = body.numbers("query_position_embeddings.weight", &[queries, d_model])?;
    let query_positions = Rc::new(PositionEncoding::Learned(query_positions));
    let mut decoder_blocks = Vec::new();
    for index in 0..config.size("decoder_layers", 6)? {
        let layer = body.at("decoder.layers").at(index);
        decoder_blocks.push(decoder.attention_block(&layer, SELF_ATTENTION, &query_positions)?);
        let cross_attention = decoder.attention_block(&layer, AttentionType::Cross, &query_positions)?;
        decoder_blocks.push(Block { mlp: Some(decoder.mlp(&layer)?), ..cross_attention });
    }

    let mut network =
        Network::new(InputEmbedding::Backbone(backbone), encoder_blocks, encoder.d_mlp.max(decoder.d_mlp));
    network.decoder = Some(Decoder {
        input: DecoderInput::ObjectQueries { count: queries, d_model },
        stack: Rc::new(Stack { blocks: decoder_blocks }),
        encoder_final_norm: None,
    });
    let top = root.at_if_present("detr").loaded_at(LoadStage::Head);
    if top.at("bbox_predictor").exists() {
        let final_norm = Norm::layer(&body.at("decoder.layernorm").loaded_at(LoadStage::Head), d_model, EPSILON)?;
        network.detection_head = Some(DetectionHead::new(config, &top, final_norm, d_model)?);
    }
    Ok(network)
}

impl StackConfig {
    fn read(config: &ModelConfig, stack: &str, d_model: usize) -> Result<Self> {
        Ok(Self {
            d_model,
            heads: config.num_heads(&format!("{stack}_attention_heads"), 8, d_model)?,
            d_mlp: config.size(&format!("{stack}_ffn_dim"), 2048)?,
            activation: config.activation("activation_function", "relu")?,
        })
    }

    /// A block that has no MLP yet.
    fn attention_block(
        &self,
        layer: &Scope,
        attention_type: AttentionType,
        positions: &Rc<PositionEncoding>,
    ) -> Result<Block> {
        let &Self { d_model, heads, .. } = self;
        let name = if attention_type == AttentionType::Cross { "encoder_attn" } else { "self_attn" };
        let projection = |part: &str| Linear::new(&layer.at(name).at(part), d_model, d_model);
        let projections = Projections {
            q_proj: projection("q_proj")?,
            k_proj: projection("k_proj")?,
            v_proj: projection("v_proj")?,
            o_proj: projection("out_proj")?,
        };
        let attention = Attention::new(projections, heads, d_model / heads, attention_type);
        Ok(Block {
            norm_position: NormPosition::Post,
            attention_norm: Some(Norm::layer(&layer.at(format!("{name}_layer_norm")), d_model, EPSILON)?),
            attention: Attention { positions: Some(positions.clone()), ..attention },
            mlp: None,
        })
    }

    fn mlp(&self, layer: &Scope) -> Result<MlpSublayer> {
        let &Self { d_model, d_mlp, activation, .. } = self;
        let mlp = Mlp {
            gate_proj: None,
            up_proj: Linear::new(&layer.at("fc1"), d_model, d_mlp)?,
            down_proj: Linear::new(&layer.at("fc2"), d_mlp, d_model)?,
            activation,
        };
        Ok(MlpSublayer::new(Norm::layer(&layer.at("final_layer_norm"), d_model, EPSILON)?, mlp))
    }
}
