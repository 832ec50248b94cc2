//! Llama (Touvron et al., 2023): a pre-norm decoder with RMSNorm, a gated MLP, RoPE and grouped-query attention.

use std::rc::Rc;

use super::network::{InputEmbedding, Network};
use super::prediction_head::PredictionHead;
use super::rope;
use super::token_embeddings::TokenEmbeddings;
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::ensure;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{
    Attention, AttentionType, Block, Embeddings, Linear, Mlp, MlpSublayer, Norm, NormPosition, PositionEncoding,
    Projections,
};

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let d_model = config.size("hidden_size", 4096)?;
    let d_mlp = config.size("intermediate_size", 11_008)?;
    let heads = config.size("num_attention_heads", 32)?;
    let kv_heads = config.size("num_key_value_heads", heads)?;
    let d_head = config.size("head_dim", d_model / heads)?;
    ensure!(heads.is_multiple_of(kv_heads), Input, "error-groups", groups = kv_heads, heads = heads);
    // RoPE rotates pairs of dimensions.
    ensure!(d_head.is_multiple_of(2), Input, "error-config-field", field = "head_dim", cause = d_head);
    let activation = config.activation("hidden_act", "silu")?;
    let epsilon = config.epsilon("rms_norm_eps", 1e-6)?;
    let attention_bias = config.get_or("attention_bias", false)?;
    let mlp_bias = config.get_or("mlp_bias", false)?;
    let mask = AttentionMask::causal_if(config.is_causal(true)?);
    let max_positions = config.size("max_position_embeddings", 2048)?;

    // `LlamaForQuestionAnswering` alone keeps its base model under "transformer".
    let body = root.at_if_present("model").at_if_present("transformer");
    let top = root.loaded_at(LoadStage::Head);
    let vocab_size = config.size("vocab_size", 32_000)?;
    let is_tied = config.get_or("tie_word_embeddings", false)?;
    let tokens = TokenEmbeddings::tied_if(is_tied, &body.at("embed_tokens"), top.at("lm_head"), vocab_size, d_model)?;

    let d_queries = heads.saturating_mul(d_head);
    let d_keys = kv_heads.saturating_mul(d_head);
    let mut blocks = Vec::new();
    for index in 0..config.size("num_hidden_layers", 32)? {
        let layer = body.at("layers").at(index);
        let self_attn = layer.at("self_attn");
        let projections = Projections {
            q_proj: Linear::with_bias_if(attention_bias, &self_attn.at("q_proj"), d_model, d_queries)?,
            k_proj: Linear::with_bias_if(attention_bias, &self_attn.at("k_proj"), d_model, d_keys)?,
            v_proj: Linear::with_bias_if(attention_bias, &self_attn.at("v_proj"), d_model, d_keys)?,
            o_proj: Linear::with_bias_if(attention_bias, &self_attn.at("o_proj"), d_queries, d_model)?,
        };
        let attention = Attention::new(projections, heads, d_head, AttentionType::SelfAttention(mask));
        let mlp = Mlp {
            gate_proj: Some(Linear::with_bias_if(mlp_bias, &layer.at("mlp.gate_proj"), d_model, d_mlp)?),
            up_proj: Linear::with_bias_if(mlp_bias, &layer.at("mlp.up_proj"), d_model, d_mlp)?,
            down_proj: Linear::with_bias_if(mlp_bias, &layer.at("mlp.down_proj"), d_mlp, d_model)?,
            activation,
        };
        blocks.push(Block {
            norm_position: NormPosition::Pre,
            attention_norm: Norm::rms(&layer.at("input_layernorm"), d_model, epsilon)?,
            attention: Attention { kv_heads, ..attention },
            mlp: Some(MlpSublayer { norm: Norm::rms(&layer.at("post_attention_layernorm"), d_model, epsilon)?, mlp }),
        });
    }
    // Only now, when the tensors have confirmed `d_head`, so that a wrong one allocates nothing.
    let rope = Rc::new(PositionEncoding::Rope { frequencies: rope::frequencies(config, d_head, max_positions)? });
    for block in &mut blocks {
        block.attention.positions = Some(rope.clone());
    }

    let embeddings = Embeddings::new(&tokens.input, None);
    let final_norm = || Norm::rms(&body.at("norm").loaded_at(LoadStage::Head), d_model, epsilon);
    Ok(Network {
        prediction_head: PredictionHead::of_decoder(config, &top, &tokens, final_norm)?,
        eos_token_ids: mask.is_causal().then_some(config.eos_token_ids(2)?),
        max_positions,
        ..Network::new(InputEmbedding::Tokens(embeddings), blocks, d_mlp.max(d_queries))
    })
}
