//! T5 (Raffel et al., 2020), plain or gated: an encoder and a decoder, with no biases and no scale on the scores.

use std::rc::Rc;

use super::head::{Output, Pooling, PredictionHead};
use super::network::{Decoder, DecoderInput, InputEmbedding, Network};
use super::word_tables::SharedTable;
use crate::base::error::Result;
use crate::data::model_info::Task;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::config::{Config, activation_named};
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{
    Attention, AttentionType, Block, Embeddings, Linear, Mlp, Norm, NormPosition, Positions, RelativePositionBias,
    Stack,
};

#[derive(Clone, Copy)]
struct Settings {
    width: usize,
    heads: usize,
    head_width: usize,
    inner_width: usize,
    activation: Activation,
    is_gated: bool,
    epsilon: f32,
    buckets: usize,
    farthest: usize,
}

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    let settings = Settings::read(config)?;
    let Settings { width, epsilon, .. } = settings;
    // Classifiers keep their body under "transformer".
    let body = root.at_if_present("transformer");
    let top = root.needed_for(LoadStage::Head);
    let final_norm =
        |stack: &str, need| Norm::rms(&body.at(stack).at("final_layer_norm").needed_for(need), width, epsilon);
    let words = SharedTable::new(&body, &top, config.size("vocab_size", 32_128)?, width);

    let layers = config.size("num_layers", 6)?;
    let part = |stack: &str, index: usize, depth: usize| {
        body.at(stack).at("block").at(index).at("layer").needed_for(LoadStage::Layer(depth))
    };
    let embeddings = Embeddings::new(&words.table(&body.at("encoder.embed_tokens"))?, None);
    let blocks = (0..layers).map(|index| {
        let layer = part("encoder", index, index);
        settings.block(&layer.at(0), AttentionType::All, Some(&layer.at(1)))
    });
    let positions = settings.positions(&part("encoder", 0, 0), true)?;
    let encoder = Stack { blocks: blocks.collect::<Result<_>>()?, positions };
    let widest = settings.inner_width.max(settings.heads * settings.head_width);
    let encoder = Network::new(InputEmbedding::Words(embeddings), encoder, None, widest);
    // No one value suits both an encoder and a decoder, and a causal encoder is not built.
    if config.has("is_causal") && (body.at("decoder").exists() || config.or("is_causal", false)?) {
        return Err(config.unsupported("is_causal"));
    }
    if !body.at("decoder").exists() {
        config.require("is_decoder", false.into())?;
        let head = match config.task(None)? {
            Some(Task::TokenClass) => Some(
                PredictionHead::token_classifier(config, &top, width)?
                    .after_final_norm(final_norm("encoder", LoadStage::Head)?),
            ),
            _ => None,
        };
        return Ok(Network { head, ..encoder });
    }

    let blocks = (0..config.size("num_decoder_layers", layers)?).flat_map(|index| {
        let layer = part("decoder", index, layers + index);
        [
            settings.block(&layer.at(0), AttentionType::Past, None),
            settings.block(&layer.at(1), AttentionType::Source, Some(&layer.at(2))),
        ]
    });
    let positions = settings.positions(&part("decoder", 0, layers), false)?;
    let class = config.class()?.unwrap_or_default();
    let start = DecoderInput::Words {
        embeddings: Embeddings::new(&words.table(&body.at("decoder.embed_tokens"))?, None),
        start_id: config.or("decoder_start_token_id", 0)?,
        reads_source: class.ends_with("ForSequenceClassification") || class.ends_with("ForQuestionAnswering"),
    };
    let decoder = Decoder {
        start,
        stack: Rc::new(Stack { blocks: blocks.collect::<Result<_>>()?, positions }),
        source_norm: Some(final_norm("encoder", LoadStage::Layer(layers))?),
    };
    let head = match decoder_head(config, &top, &words)? {
        Some(head) => Some(head.after_final_norm(final_norm("decoder", LoadStage::Head)?)),
        None => None,
    };
    Ok(Network { decoder: Some(decoder), head, ends: Some(config.end_tokens(1)?), ..encoder })
}

fn decoder_head(config: &Config, top: &Scope, words: &SharedTable) -> Result<Option<PredictionHead>> {
    let width = words.width;
    // The first T5 reuses its embeddings, and scales what it gives them. T5 1.1 has an `lm_head` and no scale.
    // transformers 5 saves both as tied, and tells them apart by `scale_decoder_outputs`.
    let tied = config.or("tie_word_embeddings", true)?;
    let is_scaled = config.or("scale_decoder_outputs", tied)?;
    let lm_head = top.at("lm_head");
    let is_stored = lm_head.has("weight");
    match config.task((is_stored || is_scaled).then_some(Task::CausalLm))? {
        Some(Task::CausalLm) if is_stored || tied => {
            let output = Output::Words { table: words.table(&lm_head)?, bias: None };
            let scale = if is_scaled { 1.0 / (width as f32).sqrt() } else { 1.0 };
            Ok(Some(PredictionHead::new(Task::CausalLm, output).scaled(scale)))
        }
        Some(Task::TextClass) => {
            let classes = Output::classes(config, &top.at("classification_head.out_proj"), width, Linear::new)?;
            let dense = Linear::new(&top.at("classification_head.dense"), width, width)?;
            let head = PredictionHead::new(Task::TextClass, classes).after_dense(dense, Activation::Tanh);
            Ok(Some(head.reading(Pooling::LastEos(config.end_tokens(1)?))))
        }
        _ => Ok(None),
    }
}

impl Settings {
    fn read(config: &Config) -> Result<Self> {
        // `dense_act_fn` and `is_gated_act` follow from this, but win where they are given.
        let feed_forward = config.or("feed_forward_proj", "relu".to_owned())?;
        let activation = match &*feed_forward {
            _ if config.has("dense_act_fn") => config.activation("dense_act_fn", "relu")?,
            "gated-gelu" => Activation::GeluTanh,
            other => activation_named("feed_forward_proj", other.trim_start_matches("gated-"))?,
        };
        Ok(Self {
            width: config.size("d_model", 512)?,
            heads: config.size("num_heads", 8)?,
            head_width: config.size("d_kv", 64)?,
            inner_width: config.size("d_ff", 2048)?,
            activation,
            is_gated: config.or("is_gated_act", feed_forward.starts_with("gated-"))?,
            epsilon: config.epsilon("layer_norm_epsilon", 1e-6)?,
            buckets: config.size("relative_attention_num_buckets", 32)?.max(2),
            farthest: config.size("relative_attention_max_distance", 128)?,
        })
    }

    /// The first layer's table serves its whole stack.
    fn positions(&self, first_layer: &Scope, looks_ahead: bool) -> Result<Positions> {
        let scope = first_layer.at("0.SelfAttention.relative_attention_bias").needed_for_map();
        let table = scope.numbers("weight", &[self.buckets, self.heads])?;
        Ok(Positions::Buckets(RelativePositionBias {
            table,
            count: self.buckets,
            farthest: self.farthest,
            looks_ahead,
        }))
    }

    fn block(&self, scope: &Scope, sees: AttentionType, feed_forward: Option<&Scope>) -> Result<Block> {
        let &Self { width, heads, head_width, epsilon, .. } = self;
        let linear = Linear::without_bias;
        let attention = scope.at(if sees == AttentionType::Source { "EncDecAttention" } else { "SelfAttention" });
        let all_heads = heads.saturating_mul(head_width);
        let projections = [
            linear(&attention.at("q").needed_for_map(), width, all_heads)?,
            linear(&attention.at("k").needed_for_map(), width, all_heads)?,
            linear(&attention.at("v"), width, all_heads)?,
            linear(&attention.at("o"), all_heads, width)?,
        ];
        Ok(Block {
            order: NormPosition::Pre,
            attention_norm: Norm::rms(&scope.at("layer_norm").needed_for_map(), width, epsilon)?,
            attention: Attention { scale: 1.0, ..Attention::new(projections, heads, head_width, sees) },
            feed_forward: feed_forward.map(|scope| self.feed_forward(scope)).transpose()?,
        })
    }

    fn feed_forward(&self, scope: &Scope) -> Result<(Mlp, Norm)> {
        let &Self { width, inner_width, activation, is_gated, .. } = self;
        let dense = scope.at("DenseReluDense");
        let widening = |name: &str| Linear::without_bias(&dense.at(name), width, inner_width);
        let feed_forward = Mlp {
            up: widening(if is_gated { "wi_0" } else { "wi" })?,
            activation,
            gated: is_gated.then(|| widening("wi_1")).transpose()?,
            down: Linear::without_bias(&dense.at("wo"), inner_width, width)?,
        };
        Ok((feed_forward, Norm::rms(&scope.at("layer_norm"), width, self.epsilon)?))
    }
}
