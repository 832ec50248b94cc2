//! How a model is built, as the model page draws it. It is known from a checkpoint's header, before any weight is read.

use serde::{Deserialize, Serialize};

use super::attention_mask::AttentionMask;
use super::model_info::{AttentionKind, Task};

/// A PyTorch module that has parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    /// As the checkpoint has it, such as `h.0.attn.c_proj`.
    pub name: String,
    /// `[inputs, outputs]` for a linear layer, and `[rows, d_model]` for a table. Empty where no one shape sums it up.
    pub shape: Vec<usize>,
    /// How many numbers it has, with any bias.
    pub parameters: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Architecture {
    /// The only stack, or the encoder and then the decoder.
    pub stacks: Vec<StackArchitecture>,
    /// From the last hidden state to the logits, in order. Empty for a model with no prediction head.
    pub head: Vec<Module>,
    /// Applied to the encoder's output before the decoder reads it.
    pub encoder_final_norm: Option<Module>,
    pub vision: Option<VisionArchitecture>,
    /// Whether the head reads the mean of all tokens, and not one of them.
    pub pools_by_mean: bool,
    pub task: Option<Task>,
    /// Whether a sampled token can be fed back.
    pub generates: bool,
    pub eos_token_ids: Vec<u32>,
    pub max_tokens: usize,
}

/// A vision-language model's vision encoder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VisionArchitecture {
    pub stack: StackArchitecture,
    /// From its last hidden state to the image tokens: a norm, and the connector's projection.
    pub connector: Vec<Module>,
    /// How many patches become one image token.
    pub patches_per_token: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StackArchitecture {
    pub input: InputKind,
    pub embedding: Vec<Module>,
    /// Whether the sum of the embeddings is normalised, as in BERT.
    pub has_embedding_norm: bool,
    pub layers: Vec<LayerArchitecture>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum InputKind {
    Tokens {
        vocab_size: usize,
        has_position_embeddings: bool,
        /// What Gemma multiplies each embedding by.
        scale: Option<f32>,
    },
    /// Squares of this many pixels a side, each projected to a vector.
    Patches {
        size: usize,
    },
    /// The cells of a convolutional network's feature map.
    Backbone,
    ObjectQueries {
        count: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerArchitecture {
    pub is_pre_norm: bool,
    pub is_rms_norm: bool,
    /// T5's table of position biases. The first layer of a stack holds it, and the others use it too.
    pub position_bias: Option<Module>,
    pub self_attention: AttentionArchitecture,
    pub cross_attention: Option<AttentionArchitecture>,
    pub mlp: MlpArchitecture,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttentionArchitecture {
    /// ModernBERT's first layer has none.
    pub norm: Option<Module>,
    pub q_proj: Module,
    pub k_proj: Module,
    pub v_proj: Module,
    pub o_proj: Module,
    /// Of the queries, and of the keys.
    pub qk_norms: Option<[Module; 2]>,
    /// Between `o_proj` and the residual stream.
    pub output_norm: Option<Module>,
    pub heads: usize,
    pub kv_heads: usize,
    /// Multiplies the dot products.
    pub scale: f32,
    pub mask: AttentionMask,
    pub positions: AttentionPositions,
}

/// How positions enter an attention layer, apart from any position embeddings before the first layer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AttentionPositions {
    None,
    Rope {
        /// The first pair of dimensions turns by this many radians for each position.
        first_frequency: f32,
        /// How many of a head's dimensions it rotates.
        dimensions: usize,
        /// What YaRN multiplies those by, or else 1.
        attention_factor: f32,
    },
    RelativeBias,
    /// Added to what the queries and keys are made from, as in DETR.
    AddedToInput,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MlpArchitecture {
    pub norm: Module,
    pub gate_proj: Option<Module>,
    pub up_proj: Module,
    pub down_proj: Module,
    /// Between `down_proj` and the residual stream.
    pub output_norm: Option<Module>,
    /// Whether it reads the residual stream from before attention.
    pub is_parallel: bool,
    /// Such as "GELU".
    pub activation: String,
}

/// One of a layer's weight matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Projection {
    Query,
    Key,
    Value,
    Output,
    Gate,
    Up,
    Down,
}

impl Architecture {
    /// The stack that holds this kind of attention. A model with one stack has only that to give.
    pub fn stack(&self, kind: AttentionKind) -> &StackArchitecture {
        match (kind, &self.vision) {
            (AttentionKind::Vision, Some(vision)) => &vision.stack,
            (AttentionKind::Decoder | AttentionKind::Cross, _) => &self.stacks[self.stacks.len() - 1],
            _ => &self.stacks[0],
        }
    }

    /// The kinds of attention that the model has.
    pub fn kinds(&self) -> &'static [AttentionKind] {
        AttentionKind::all_of(self.stacks.len() > 1, self.vision.is_some())
    }

    /// Whether the stack with this kind of attention hands its output on to another stack.
    pub fn is_encoder(&self, kind: AttentionKind) -> bool {
        kind == AttentionKind::Vision || (kind == AttentionKind::SelfAttention && self.stacks.len() > 1)
    }
}

impl LayerArchitecture {
    pub fn attention(&self, kind: AttentionKind) -> &AttentionArchitecture {
        self.cross_attention.as_ref().filter(|_| kind == AttentionKind::Cross).unwrap_or(&self.self_attention)
    }

    pub fn modules(&self) -> Vec<&Module> {
        let attentions = [&self.self_attention].into_iter().chain(&self.cross_attention);
        attentions
            .flat_map(AttentionArchitecture::modules)
            .chain(&self.position_bias)
            .chain(self.mlp.modules())
            .collect()
    }
}

impl AttentionArchitecture {
    pub fn d_model(&self) -> usize {
        self.q_proj.shape[0]
    }

    pub fn d_head(&self) -> usize {
        self.q_proj.shape[1] / self.heads
    }

    /// The KV head whose keys and values a query head reads.
    pub fn kv_head_of(&self, head: usize) -> usize {
        head / (self.heads / self.kv_heads)
    }

    pub fn modules(&self) -> Vec<&Module> {
        let before_scores = self.norm.iter().chain([&self.q_proj, &self.k_proj, &self.v_proj]);
        before_scores.chain(self.qk_norms.iter().flatten()).chain([&self.o_proj]).chain(&self.output_norm).collect()
    }
}

impl MlpArchitecture {
    pub fn d_mlp(&self) -> usize {
        self.up_proj.shape[1]
    }

    pub fn modules(&self) -> Vec<&Module> {
        let projections = self.gate_proj.iter().chain([&self.up_proj, &self.down_proj]);
        [&self.norm].into_iter().chain(projections).chain(&self.output_norm).collect()
    }
}
