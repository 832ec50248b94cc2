//! T5 (Raffel et al., 2020): a pre-norm encoder and decoder with RMSNorm and a relative position bias. Its linear
//! layers have no biases, and its scores are not scaled. T5 1.1 has a gated MLP.

use std::rc::Rc;

use super::network::{Decoder, DecoderInput, InputEmbedding, Network};
use super::prediction_head::{OutputLayer, Pooling, PredictionHead};
use super::token_embeddings::{T5SharedEmbeddings, Unembedding};
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::Task;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::config::{ModelConfig, activation_named};
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{
    Attention, AttentionType, Block, Embeddings, Linear, Mlp, MlpSublayer, Norm, NormPosition, PositionEncoding,
    Projections, RelativePositionBias, Stack,
};

struct T5Config {
    d_model: usize,
    heads: usize,
    d_head: usize,
    d_mlp: usize,
    activation: Activation,
    is_gated: bool,
    epsilon: f32,
    buckets: usize,
    max_distance: usize,
}

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let t5 = T5Config::read(config)?;
    // Classifiers keep their base model under "transformer".
    let body = root.at_if_present("transformer");
    let top = root.loaded_at(LoadStage::Head);
    let final_norm = |stack: &str, stage| t5.norm(&body.at(stack).at("final_layer_norm").loaded_at(stage));
    let shared = T5SharedEmbeddings::new(&body, &top, config.size("vocab_size", 32_128)?, t5.d_model);

    let encoder_layers = config.size("num_layers", 6)?;
    let embeddings = Embeddings::new(&shared.table(&body.at("encoder.embed_tokens"))?, None);
    let blocks = t5.encoder(&body.at("encoder.block"), encoder_layers)?;
    let encoder = Network::new(InputEmbedding::Tokens(embeddings), blocks, t5.d_mlp.max(t5.heads * t5.d_head));
    // One `is_causal` cannot suit both an encoder and a decoder, and a causal encoder is not supported.
    let has_decoder = body.at("decoder").exists();
    if config.has("is_causal") && (has_decoder || config.get_or("is_causal", false)?) {
        return Err(config.unsupported("is_causal"));
    }
    if !has_decoder {
        config.require("is_decoder", false.into())?;
        if config.task(None)? != Some(Task::TokenClassification) {
            return Ok(encoder);
        }
        let head = PredictionHead::token_classifier(config, &top, t5.d_model)?;
        let head = head.with_final_norm(final_norm("encoder", LoadStage::Head)?);
        return Ok(Network { prediction_head: Some(head), ..encoder });
    }

    let decoder_layers = config.size("num_decoder_layers", encoder_layers)?;
    let class = config.architecture()?.unwrap_or_default();
    let decoder = Decoder {
        input: DecoderInput::Tokens {
            embeddings: Embeddings::new(&shared.table(&body.at("decoder.embed_tokens"))?, None),
            start_token_id: config.get_or("decoder_start_token_id", 0)?,
            defaults_to_source: class.ends_with("ForSequenceClassification") || class.ends_with("ForQuestionAnswering"),
        },
        stack: Rc::new(Stack { blocks: t5.decoder(&body.at("decoder.block"), decoder_layers)? }),
        encoder_final_norm: Some(final_norm("encoder", LoadStage::Layer(encoder_layers))?),
    };
    let prediction_head = match decoder_head(config, &top, &shared)? {
        Some(head) => Some(head.with_final_norm(final_norm("decoder", LoadStage::Head)?)),
        None => None,
    };
    Ok(Network { decoder: Some(decoder), prediction_head, eos_token_ids: Some(config.eos_token_ids(&[1])?), ..encoder })
}

fn decoder_head(config: &ModelConfig, top: &Scope, shared: &T5SharedEmbeddings) -> Result<Option<PredictionHead>> {
    let d_model = shared.d_model;
    // The first T5 ties its unembedding, and scales the hidden state before it. T5 1.1 has an `lm_head` and no scale.
    // transformers 5 saves both as tied, and tells them apart by `scale_decoder_outputs`.
    let is_tied = config.get_or("tie_word_embeddings", true)?;
    let is_scaled = config.get_or("scale_decoder_outputs", is_tied)?;
    let lm_head = top.at("lm_head");
    let is_stored = lm_head.has("weight");
    match config.task((is_stored || is_scaled).then_some(Task::CausalLm))? {
        Some(Task::CausalLm) if is_stored || is_tied => {
            let output = OutputLayer::Vocabulary(Unembedding { table: shared.table(&lm_head)?, bias: None });
            let scale = if is_scaled { 1.0 / (d_model as f32).sqrt() } else { 1.0 };
            Ok(Some(PredictionHead::new(Task::CausalLm, output).with_logit_scale(scale)))
        }
        Some(Task::SequenceClassification) => {
            let classes = OutputLayer::classes(config, &top.at("classification_head.out_proj"), d_model, Linear::new)?;
            let dense = Linear::new(&top.at("classification_head.dense"), d_model, d_model)?;
            let head = PredictionHead::new(Task::SequenceClassification, classes).with_dense(dense, Activation::Tanh);
            Ok(Some(head.with_pooling(Pooling::LastEos(config.eos_token_ids(&[1])?))))
        }
        _ => Ok(None),
    }
}

impl T5Config {
    fn read(config: &ModelConfig) -> Result<Self> {
        // `dense_act_fn` and `is_gated_act` follow from this field, but overrule it where they are given.
        let feed_forward_proj = config.get_or("feed_forward_proj", "relu".to_owned())?;
        let activation = if config.has("dense_act_fn") {
            config.activation("dense_act_fn", "relu")?
        } else if feed_forward_proj == "gated-gelu" {
            Activation::GeluTanh
        } else {
            activation_named("feed_forward_proj", feed_forward_proj.trim_start_matches("gated-"))?
        };
        Ok(Self {
            d_model: config.size("d_model", 512)?,
            heads: config.size("num_heads", 8)?,
            d_head: config.size("d_kv", 64)?,
            d_mlp: config.size("d_ff", 2048)?,
            activation,
            is_gated: config.get_or("is_gated_act", feed_forward_proj.starts_with("gated-"))?,
            epsilon: config.epsilon("layer_norm_epsilon", 1e-6)?,
            buckets: config.size("relative_attention_num_buckets", 32)?.max(2),
            max_distance: config.size("relative_attention_max_distance", 128)?,
        })
    }

    fn encoder(&self, stack: &Scope, layers: usize) -> Result<Vec<Block>> {
        let bias = self.position_bias(stack, AttentionMask::Full)?;
        let mut blocks = Vec::new();
        for index in 0..layers {
            let layer = stack.at(index).at("layer");
            let mut block = self.attention_block(&layer.at(0), AttentionType::SelfAttention(AttentionMask::Full))?;
            block.attention.positions = Some(bias.clone());
            blocks.push(Block { mlp: Some(self.mlp(&layer.at(1))?), ..block });
        }
        Ok(blocks)
    }

    fn decoder(&self, stack: &Scope, layers: usize) -> Result<Vec<Block>> {
        let bias = self.position_bias(stack, AttentionMask::Causal)?;
        let mut blocks = Vec::new();
        for index in 0..layers {
            let layer = stack.at(index).at("layer");
            let mut block = self.attention_block(&layer.at(0), AttentionType::SelfAttention(AttentionMask::Causal))?;
            block.attention.positions = Some(bias.clone());
            blocks.push(block);
            let cross_attention = self.attention_block(&layer.at(1), AttentionType::Cross)?;
            blocks.push(Block { mlp: Some(self.mlp(&layer.at(2))?), ..cross_attention });
        }
        Ok(blocks)
    }

    /// The first layer's table serves the self-attention of its whole stack.
    fn position_bias(&self, stack: &Scope, mask: AttentionMask) -> Result<Rc<PositionEncoding>> {
        let scope = stack.at("0.layer.0.SelfAttention.relative_attention_bias");
        Ok(Rc::new(PositionEncoding::RelativeBias(RelativePositionBias {
            table: scope.numbers("weight", &[self.buckets, self.heads])?,
            buckets: self.buckets,
            max_distance: self.max_distance,
            is_bidirectional: !mask.is_causal(),
        })))
    }

    /// A block that has no MLP yet.
    fn attention_block(&self, scope: &Scope, attention_type: AttentionType) -> Result<Block> {
        let &Self { d_model, heads, d_head, .. } = self;
        let attention =
            scope.at(if attention_type == AttentionType::Cross { "EncDecAttention" } else { "SelfAttention" });
        let d_heads = heads.saturating_mul(d_head);
        let projections = Projections {
            q_proj: Linear::without_bias(&attention.at("q"), d_model, d_heads)?,
            k_proj: Linear::without_bias(&attention.at("k"), d_model, d_heads)?,
            v_proj: Linear::without_bias(&attention.at("v"), d_model, d_heads)?,
            o_proj: Linear::without_bias(&attention.at("o"), d_heads, d_model)?,
        };
        Ok(Block {
            norm_position: NormPosition::Pre,
            attention_norm: Some(self.norm(&scope.at("layer_norm"))?),
            attention: Attention { scale: 1.0, ..Attention::new(projections, heads, d_head, attention_type) },
            mlp: None,
        })
    }

    fn mlp(&self, scope: &Scope) -> Result<MlpSublayer> {
        let &Self { d_model, d_mlp, activation, is_gated, .. } = self;
        let dense = scope.at("DenseReluDense");
        let to_hidden = |name: &str| Linear::without_bias(&dense.at(name), d_model, d_mlp);
        let mlp = Mlp {
            gate_proj: if is_gated { Some(to_hidden("wi_0")?) } else { None },
            up_proj: to_hidden(if is_gated { "wi_1" } else { "wi" })?,
            down_proj: Linear::without_bias(&dense.at("wo"), d_mlp, d_model)?,
            activation,
        };
        Ok(MlpSublayer::new(self.norm(&scope.at("layer_norm"))?, mlp))
    }

    fn norm(&self, scope: &Scope) -> Result<Norm> {
        Norm::rms(scope, self.d_model, self.epsilon)
    }
}
