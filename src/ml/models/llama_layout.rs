//! What Llama shares with the decoders that are modelled on it: the names of its settings and tensors, and its block.

use super::network::{InputEmbedding, Network};
use super::prediction_head::PredictionHead;
use super::token_embeddings::TokenEmbeddings;
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::ensure;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{
    Attention, AttentionType, Block, Embeddings, Linear, Mlp, MlpSublayer, Norm, Projections, QkNorms,
};

/// What a family's config class in transformers gives the fields that a file leaves out.
pub struct Defaults {
    pub d_model: usize,
    pub d_mlp: usize,
    pub layers: usize,
    pub heads: usize,
    /// `None` is as many as `heads`.
    pub kv_heads: Option<usize>,
    /// `None` is `d_model / heads`.
    pub d_head: Option<usize>,
    pub vocab_size: usize,
    pub max_positions: usize,
    pub eos_token_ids: &'static [u32],
}

/// Which linear layers have a bias.
#[derive(Clone, Copy, Default)]
pub struct Biases {
    pub qkv: bool,
    pub o_proj: bool,
    pub mlp: bool,
}

impl Biases {
    /// As `attention_bias` says.
    pub fn in_attention_if_set(config: &ModelConfig) -> Result<Self> {
        let has_bias = config.get_or("attention_bias", false)?;
        Ok(Self { qkv: has_bias, o_proj: has_bias, mlp: false })
    }
}

/// A checkpoint's sizes and scopes. A family changes the fields in which it differs from Llama.
pub struct LlamaLayout<'a> {
    /// What names the task, and holds a classifier's settings.
    pub task_config: &'a ModelConfig,
    pub body: Scope<'a>,
    top: Scope<'a>,
    pub d_model: usize,
    d_mlp: usize,
    pub layers: usize,
    heads: usize,
    kv_heads: usize,
    pub d_head: usize,
    vocab_size: usize,
    pub max_positions: usize,
    pub activation: Activation,
    epsilon: f32,
    /// Makes an RMSNorm of some width and epsilon.
    pub rms_norm: fn(&Scope, usize, f32) -> Result<Norm>,
    pub is_causal: bool,
    pub is_tied: bool,
    pub embedding_scale: Option<f32>,
    eos_token_ids: Vec<u32>,
}

impl<'a> LlamaLayout<'a> {
    pub fn read(config: &'a ModelConfig, root: &Scope<'a>, defaults: &Defaults) -> Result<Self> {
        let d_model = config.size("hidden_size", defaults.d_model)?;
        let heads = config.size("num_attention_heads", defaults.heads)?;
        let default_kv_heads = defaults.kv_heads.filter(|_| !config.is_null("num_key_value_heads"));
        let kv_heads = config.size("num_key_value_heads", default_kv_heads.unwrap_or(heads))?;
        ensure!(heads.is_multiple_of(kv_heads), Input, "error-groups", groups = kv_heads, heads = heads);
        let d_head = config.size("head_dim", defaults.d_head.unwrap_or(d_model / heads))?;
        Ok(Self {
            task_config: config,
            // The classes for question answering keep their base model under "transformer".
            body: root.at_if_present("model").at_if_present("transformer"),
            top: root.loaded_at(LoadStage::Head),
            d_model,
            d_mlp: config.size("intermediate_size", defaults.d_mlp)?,
            layers: config.size("num_hidden_layers", defaults.layers)?,
            heads,
            kv_heads,
            d_head,
            vocab_size: config.size("vocab_size", defaults.vocab_size)?,
            max_positions: config.size("max_position_embeddings", defaults.max_positions)?,
            activation: config.activation("hidden_act", "silu")?,
            epsilon: config.epsilon("rms_norm_eps", 1e-6)?,
            rms_norm: Norm::rms,
            is_causal: config.is_causal(true)?,
            is_tied: config.get_or("tie_word_embeddings", false)?,
            embedding_scale: None,
            eos_token_ids: config.eos_token_ids(defaults.eos_token_ids)?,
        })
    }

    /// Llama's block, still without its RoPE.
    pub fn block(&self, index: usize, mask: AttentionMask, biases: Biases) -> Result<Block> {
        let attention = self.attention(index, mask, biases)?;
        let mlp = MlpSublayer::new(self.norm(index, "post_attention_layernorm")?, self.mlp(index, biases)?);
        Ok(Block::pre_norm(self.norm(index, "input_layernorm")?, attention, mlp))
    }

    pub fn attention(&self, index: usize, mask: AttentionMask, biases: Biases) -> Result<Attention> {
        let &Self { d_model, heads, kv_heads, d_head, .. } = self;
        let d_queries = heads.saturating_mul(d_head);
        let d_keys = kv_heads.saturating_mul(d_head);
        let scope = self.layer(index).at("self_attn");
        let projections = Projections {
            q_proj: Linear::with_bias_if(biases.qkv, &scope.at("q_proj"), d_model, d_queries)?,
            k_proj: Linear::with_bias_if(biases.qkv, &scope.at("k_proj"), d_model, d_keys)?,
            v_proj: Linear::with_bias_if(biases.qkv, &scope.at("v_proj"), d_model, d_keys)?,
            o_proj: Linear::with_bias_if(biases.o_proj, &scope.at("o_proj"), d_queries, d_model)?,
        };
        Ok(Attention { kv_heads, ..Attention::new(projections, heads, d_head, AttentionType::SelfAttention(mask)) })
    }

    pub fn qk_norms(&self, index: usize) -> Result<QkNorms> {
        let norm = |name: &str| (self.rms_norm)(&self.layer(index).at("self_attn").at(name), self.d_head, self.epsilon);
        Ok(QkNorms { q_norm: norm("q_norm")?, k_norm: norm("k_norm")? })
    }

    pub fn mlp(&self, index: usize, biases: Biases) -> Result<Mlp> {
        let &Self { d_model, d_mlp, activation, .. } = self;
        let scope = self.layer(index).at("mlp");
        Ok(Mlp {
            gate_proj: Some(Linear::with_bias_if(biases.mlp, &scope.at("gate_proj"), d_model, d_mlp)?),
            up_proj: Linear::with_bias_if(biases.mlp, &scope.at("up_proj"), d_model, d_mlp)?,
            down_proj: Linear::with_bias_if(biases.mlp, &scope.at("down_proj"), d_mlp, d_model)?,
            activation,
        })
    }

    /// One of a layer's norms of `d_model` dimensions.
    pub fn norm(&self, index: usize, name: &str) -> Result<Norm> {
        (self.rms_norm)(&self.layer(index).at(name), self.d_model, self.epsilon)
    }

    /// Puts the embeddings before the blocks, and the prediction head after them.
    pub fn network(self, blocks: Vec<Block>) -> Result<Network> {
        let Self { body, top, d_model, vocab_size, .. } = self;
        let input = body.at("embed_tokens");
        let tokens = TokenEmbeddings::tied_if(self.is_tied, &input, top.at("lm_head"), vocab_size, d_model)?;
        let embeddings = Embeddings { scale: self.embedding_scale, ..Embeddings::new(&tokens.input, None) };
        let final_norm = || (self.rms_norm)(&body.at("norm").loaded_at(LoadStage::Head), d_model, self.epsilon);
        Ok(Network {
            prediction_head: PredictionHead::of_decoder(self.task_config, &top, &tokens, final_norm)?,
            eos_token_ids: self.is_causal.then_some(self.eos_token_ids),
            max_positions: self.max_positions,
            ..Network::new(InputEmbedding::Tokens(embeddings), blocks, self.d_mlp.max(self.heads * self.d_head))
        })
    }

    fn layer(&self, index: usize) -> Scope<'a> {
        self.body.at("layers").at(index)
    }
}
