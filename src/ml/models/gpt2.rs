//! GPT-2 (Radford et al., 2019): a pre-norm decoder with learned position embeddings and a causal mask.

use super::network::{InputEmbedding, Network};
use super::prediction_head::PredictionHead;
use super::token_embeddings::TokenEmbeddings;
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Attention, AttentionType, Block, Embeddings, Linear, Mlp, MlpSublayer, Norm, Projections};

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let d_model = config.size("n_embd", 768)?;
    let heads = config.num_heads("n_head", 12, d_model)?;
    let d_mlp = config.size("n_inner", d_model.saturating_mul(4))?;
    let activation = config.activation("activation_function", "gelu_new")?;
    let epsilon = config.epsilon("layer_norm_epsilon", 1e-5)?;
    let scales_by_d_head = config.get_or("scale_attn_weights", true)?;
    let scales_by_layer = config.get_or("scale_attn_by_inverse_layer_idx", false)?;
    let mask = AttentionMask::causal_if(config.is_causal(true)?);

    let body = root.at_if_present("transformer");
    let top = root.loaded_at(LoadStage::Head);
    let vocab_size = config.size("vocab_size", 50_257)?;
    let tokens = TokenEmbeddings::new(config, &body.at("wte"), top.at("lm_head"), vocab_size, d_model)?;
    let positions = body.table("wpe.weight", config.size("n_positions", 1024)?, d_model)?;
    let embeddings = Embeddings::new(&tokens.input, Some(positions));

    let mut blocks = Vec::new();
    for index in 0..config.size("n_layer", 12)? {
        let layer = body.at("h").at(index);
        let [q_proj, k_proj, v_proj] = Linear::conv1d(&layer.at("attn.c_attn"), d_model, d_model)?;
        let [o_proj] = Linear::conv1d(&layer.at("attn.c_proj"), d_model, d_model)?;
        let projections = Projections { q_proj, k_proj, v_proj, o_proj };
        let mut attention = Attention::new(projections, heads, d_model / heads, AttentionType::SelfAttention(mask));
        if !scales_by_d_head {
            attention.scale = 1.0;
        }
        if scales_by_layer {
            attention.scale /= (index + 1) as f32;
        }
        let [up_proj] = Linear::conv1d(&layer.at("mlp.c_fc"), d_model, d_mlp)?;
        let [down_proj] = Linear::conv1d(&layer.at("mlp.c_proj"), d_mlp, d_model)?;
        let mlp = Mlp { gate_proj: None, up_proj, down_proj, activation };
        let norm = |name: &str| Norm::layer(&layer.at(name), d_model, epsilon);
        blocks.push(Block::pre_norm(norm("ln_1")?, attention, MlpSublayer::new(norm("ln_2")?, mlp)));
    }

    let final_norm = || Norm::layer(&body.at("ln_f").loaded_at(LoadStage::Head), d_model, epsilon);
    Ok(Network {
        prediction_head: PredictionHead::of_decoder(config, &top, &tokens, final_norm)?,
        eos_token_ids: mask.is_causal().then_some(config.eos_token_ids(&[50_256])?),
        ..Network::new(InputEmbedding::Tokens(embeddings), blocks, d_mlp)
    })
}
