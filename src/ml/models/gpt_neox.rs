//! GPT-NeoX (Black et al., 2022), the architecture of Pythia. Attention and the MLP read the same residual stream, side
//! by side, and RoPE rotates only a part of each head.

use super::network::{InputEmbedding, Network};
use super::prediction_head::PredictionHead;
use super::rope::{OlderTheta, RopeConfig};
use super::token_embeddings::TokenEmbeddings;
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Parts, Scope};
use crate::ml::layers::{Attention, AttentionType, Block, Embeddings, Linear, Mlp, MlpSublayer, Norm, Projections};

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let d_model = config.size("hidden_size", 6144)?;
    let d_mlp = config.size("intermediate_size", 24_576)?;
    let heads = config.num_heads("num_attention_heads", 64, d_model)?;
    let d_head = d_model / heads;
    let activation = config.activation("hidden_act", "gelu")?;
    let epsilon = config.epsilon("layer_norm_eps", 1e-5)?;
    let has_bias = config.get_or("attention_bias", true)?;
    let is_parallel = config.get_or("use_parallel_residual", true)?;
    let mask = AttentionMask::causal_if(config.is_causal(true)?);
    let max_positions = config.size("max_position_embeddings", 2048)?;

    let body = root.at_if_present("gpt_neox");
    let top = root.loaded_at(LoadStage::Head);
    let output = if top.at("lm_head").exists() { top.at("lm_head") } else { top.at("embed_out") };
    let is_tied = config.get_or("tie_word_embeddings", false)?;
    let vocab_size = config.size("vocab_size", 50_432)?;
    let tokens = TokenEmbeddings::tied_if(is_tied, &body.at("embed_in"), output, vocab_size, d_model)?;

    let mut blocks = Vec::new();
    for index in 0..config.size("num_hidden_layers", 44)? {
        let layer = body.at("layers").at(index);
        let qkv = layer.at("attention.query_key_value");
        let [q_proj, k_proj, v_proj] = Linear::fused(has_bias, &qkv, [d_model; 2], Parts::ByHead { count: 3, heads })?;
        let o_proj = Linear::with_bias_if(has_bias, &layer.at("attention.dense"), d_model, d_model)?;
        let projections = Projections { q_proj, k_proj, v_proj, o_proj };
        let attention = Attention::new(projections, heads, d_head, AttentionType::SelfAttention(mask));
        let mlp = Mlp {
            gate_proj: None,
            up_proj: Linear::new(&layer.at("mlp.dense_h_to_4h"), d_model, d_mlp)?,
            down_proj: Linear::new(&layer.at("mlp.dense_4h_to_h"), d_mlp, d_model)?,
            activation,
        };
        let norm = |name: &str| Norm::layer(&layer.at(name), d_model, epsilon);
        let mlp = MlpSublayer { is_parallel, ..MlpSublayer::new(norm("post_attention_layernorm")?, mlp) };
        blocks.push(Block::pre_norm(norm("input_layernorm")?, attention, mlp));
    }
    let rope = RopeConfig::read(config, OlderTheta { field: "rotary_emb_base", default: 1e4 })?;
    let rope = rope.on_part_of_heads("rotary_pct", 0.25, d_head, max_positions)?;
    blocks.iter_mut().for_each(|block| block.attention.positions = Some(rope.clone()));

    let final_norm = || Norm::layer(&body.at("final_layer_norm").loaded_at(LoadStage::Head), d_model, epsilon);
    Ok(Network {
        prediction_head: PredictionHead::of_decoder(config, &top, &tokens, final_norm)?,
        eos_token_ids: mask.is_causal().then_some(config.eos_token_ids(&[2])?),
        max_positions,
        ..Network::new(InputEmbedding::Tokens(Embeddings::new(&tokens.input, None)), blocks, d_mlp)
    })
}
