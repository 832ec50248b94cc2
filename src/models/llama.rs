//! Llama (Touvron et al., 2023): a decoder with RMS norms, a gated feed-forward layer, rotary positions, and groups of
//! heads that share their keys and values.

use std::f32::consts::TAU;

use serde::Deserialize;

use super::blocks::{Attention, Block, Embeddings, FeedForward, Linear, Norm, Order, Positions, Sees, Stack};
use super::config::Config;
use super::head::{Head, WordTables};
use super::network::{Intake, Network};
use crate::attention::positions::rotary_rates;
use crate::checkpoint::{Need, Scope};
use crate::error::Result;
use crate::strings::excerpt;
use crate::{ensure, error};

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    let (width, inner_width) = (config.size("hidden_size", 4096)?, config.size("intermediate_size", 11_008)?);
    let heads = config.size("num_attention_heads", 32)?;
    let (groups, head_width) = (config.size("num_key_value_heads", heads)?, config.size("head_dim", width / heads)?);
    ensure!(heads.is_multiple_of(groups), Input, "error-groups", groups = groups, heads = heads);
    ensure!(head_width.is_multiple_of(2), Input, "error-config-field", field = "head_dim", cause = head_width);
    let (activation, epsilon) = (config.activation("hidden_act", "silu")?, config.epsilon("rms_norm_eps", 1e-6)?);
    let (attention_bias, mlp_bias) = (config.or("attention_bias", false)?, config.or("mlp_bias", false)?);

    let (body, top) = (root.at_if_present("model"), root.needed_for(Need::Head));
    let (vocabulary, tied) = (config.size("vocab_size", 32_000)?, config.or("tie_word_embeddings", false)?);
    let words = WordTables::tied_if(tied, &body.at("embed_tokens"), top.at("lm_head"), vocabulary, width)?;

    let (query_width, key_width) = (heads.saturating_mul(head_width), groups.saturating_mul(head_width));
    let blocks = (0..config.size("num_hidden_layers", 32)?).map(|index| {
        let layer = body.at("layers").at(index).needed_for(Need::Layer(index));
        let (attention, mlp) = (layer.at("self_attn"), layer.at("mlp"));
        let projections = [
            Linear::with_bias_if(attention_bias, &attention.at("q_proj").needed_for_map(), width, query_width)?,
            Linear::with_bias_if(attention_bias, &attention.at("k_proj").needed_for_map(), width, key_width)?,
            Linear::with_bias_if(attention_bias, &attention.at("v_proj"), width, key_width)?,
            Linear::with_bias_if(attention_bias, &attention.at("o_proj"), query_width, width)?,
        ];
        let feed_forward = FeedForward {
            up: Linear::with_bias_if(mlp_bias, &mlp.at("gate_proj"), width, inner_width)?,
            activation,
            gated: Some(Linear::with_bias_if(mlp_bias, &mlp.at("up_proj"), width, inner_width)?),
            down: Linear::with_bias_if(mlp_bias, &mlp.at("down_proj"), inner_width, width)?,
        };
        Ok(Block {
            order: Order::NormFirst,
            attention_norm: Norm::rms(&layer.at("input_layernorm").needed_for_map(), width, epsilon)?,
            attention: Attention { groups, ..Attention::new(projections, heads, head_width, Sees::Past) },
            feed_forward: Some((feed_forward, Norm::rms(&layer.at("post_attention_layernorm"), width, epsilon)?)),
        })
    });
    let stack = Stack { blocks: blocks.collect::<Result<_>>()?, positions: rotary(config, head_width)? };

    let final_norm = || Norm::rms(&body.needed_for(Need::Head).at("norm"), width, epsilon);
    let head = Head::of_decoder(config, &top, &words, final_norm)?;
    Ok(Network {
        ends: Some(config.end_tokens(2)?),
        longest: config.size("max_position_embeddings", 2048)?,
        ..Network::new(Intake::Words(Embeddings::new(&words.input, None)), stack, head, inner_width.max(query_width))
    })
}

/// `rope_parameters`, or in older checkpoints `rope_scaling`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rotary {
    rope_type: Option<String>,
    r#type: Option<String>,
    rope_theta: Option<f32>,
    factor: f32,
    low_freq_factor: f32,
    high_freq_factor: f32,
    original_max_position_embeddings: f32,
}

fn rotary(config: &Config, head_width: usize) -> Result<Positions> {
    let rotary: Rotary = config.optional("rope_parameters")?.or(config.optional("rope_scaling")?).unwrap_or_default();
    let base = rotary.rope_theta.unwrap_or(config.or("rope_theta", 10_000.0)?);
    let rates = rotary_rates(head_width, base);
    let rates = match rotary.rope_type.as_deref().or(rotary.r#type.as_deref()).unwrap_or("default") {
        "default" => rates,
        "llama3" => rates.into_iter().map(|rate| rotary.stretched(rate)).collect(),
        other => return Err(error!(Unsupported, "error-config-setting", field = "rope_type", value = excerpt(other))),
    };
    Ok(Positions::Rotary(rates))
}

impl Rotary {
    /// Llama 3 reaches further by slowing its slow turns. Fast ones stay, and those between are blended.
    fn stretched(&self, rate: f32) -> f32 {
        let turns = self.original_max_position_embeddings * rate / TAU;
        let kept = ((turns - self.low_freq_factor) / (self.high_freq_factor - self.low_freq_factor)).clamp(0.0, 1.0);
        (1.0 - kept) * rate / self.factor + kept * rate
    }
}
