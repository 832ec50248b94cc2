//! What the page knows of a model: its layers, its heads and what it predicts.

use serde::{Deserialize, Serialize};

use super::attention_mask::AttentionMask;
use super::backend::BackendKind;
use super::head_id::HeadId;
use crate::base::error::Result;
use crate::ensure;

/// What a checkpoint's prediction head was trained for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    MaskedLm,
    CausalLm,
    SequenceClassification,
    TokenClassification,
    ImageClassification,
    ObjectDetection,
}

/// Which of a model's attentions. Most models have only the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AttentionKind {
    /// The self-attention of the only stack, of an encoder-decoder's encoder, or of a vision-language model's
    /// language model.
    #[default]
    #[serde(rename = "self")]
    SelfAttention,
    /// The decoder's self-attention.
    Decoder,
    /// From the decoder to the encoder's output.
    Cross,
    /// The self-attention of a vision-language model's vision encoder.
    Vision,
}

impl AttentionKind {
    /// The kinds that a model with these parts has.
    pub fn all_of(has_decoder: bool, has_vision_encoder: bool) -> &'static [Self] {
        match (has_decoder, has_vision_encoder) {
            (true, _) => &[Self::SelfAttention, Self::Decoder, Self::Cross],
            (_, true) => &[Self::SelfAttention, Self::Vision],
            _ => &[Self::SelfAttention],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelInfo {
    pub layers: usize,
    pub heads: usize,
    /// Fewer than `heads` in grouped-query attention, where several query heads share one KV head.
    pub kv_heads: usize,
    /// The self-attention of each layer of the only stack, or of the encoder.
    pub self_attention: Vec<LayerInfo>,
    /// The self-attention of each layer of the decoder. Empty if there is none.
    pub decoder_attention: Vec<LayerInfo>,
    pub decoder: Option<DecoderInfo>,
    pub vision: Option<VisionInfo>,
    pub has_chat_template: bool,
    /// Whether it reads an image and no text. A vision-language model has `vision` instead.
    pub reads_images: bool,
    /// Whether it also takes an image at half the usual width and height.
    pub takes_small_images: bool,
    pub generates: bool,
    pub max_tokens: usize,
    pub mask_token: Option<String>,
    pub task: Option<Task>,
    pub backend: BackendKind,
    /// The checkpoint's commit if the hub names it, and otherwise the revision that was asked for.
    pub revision: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DecoderInfo {
    pub layers: usize,
    pub heads: usize,
    /// How many object queries DETR's decoder reads in place of a text.
    pub object_queries: Option<usize>,
}

/// A vision-language model's vision encoder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct VisionInfo {
    pub layers: usize,
    pub heads: usize,
}

/// How one attention layer masks its keys and encodes positions. A model's layers may differ in both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerInfo {
    pub mask: AttentionMask,
    pub uses_rope: bool,
}

impl ModelInfo {
    /// Whether it has any attention layer. A ResNet has none, so its `layers` and `heads` are 0.
    pub fn has_attention(&self) -> bool {
        self.layers > 0
    }

    pub fn require_attention(&self) -> Result<()> {
        ensure!(self.has_attention(), Input, "error-no-attention");
        Ok(())
    }

    /// Whether it reads an image, alone or with a text.
    pub fn takes_image(&self) -> bool {
        self.reads_images || self.vision.is_some()
    }

    /// Whether it is an encoder-decoder model that generates a target when it is given none.
    pub fn translates(&self) -> bool {
        self.generates && self.decoder.is_some()
    }

    /// Whether its decoder reads a text of its own. The decoder of T5's classifier reads the encoder's text again.
    pub fn takes_target(&self) -> bool {
        self.decoder.is_some() && !self.reads_images && self.task != Some(Task::SequenceClassification)
    }

    /// Whether it is a text encoder such as BERT, which can read a pair of texts.
    pub fn takes_pair(&self) -> bool {
        !self.is_causal(AttentionKind::SelfAttention) && self.decoder.is_none() && !self.takes_image()
    }

    /// The layers and the heads of a kind of attention. Both are 0 if the model lacks it.
    pub fn counts(&self, kind: AttentionKind) -> [usize; 2] {
        match kind {
            AttentionKind::SelfAttention => [self.layers, self.heads],
            AttentionKind::Decoder | AttentionKind::Cross => {
                self.decoder.map_or([0; 2], |decoder| [decoder.layers, decoder.heads])
            }
            AttentionKind::Vision => self.vision.map_or([0; 2], |vision| [vision.layers, vision.heads]),
        }
    }

    /// 0 if the model lacks this kind of attention.
    pub fn layers_of(&self, kind: AttentionKind) -> usize {
        self.counts(kind)[0]
    }

    /// 0 if the model lacks this kind of attention.
    pub fn heads_of(&self, kind: AttentionKind) -> usize {
        self.counts(kind)[1]
    }

    pub fn layer(&self, kind: AttentionKind, layer: usize) -> LayerInfo {
        match kind {
            AttentionKind::SelfAttention => self.self_attention[layer],
            AttentionKind::Decoder => self.decoder_attention[layer],
            // These see every key, and have no position encoding of their own.
            AttentionKind::Cross | AttentionKind::Vision => LayerInfo::default(),
        }
    }

    /// The mask of each layer of one kind of attention.
    pub fn masks(&self, kind: AttentionKind) -> Vec<AttentionMask> {
        let [layers, _] = self.counts(kind);
        (0..layers).map(|layer| self.layer(kind, layer).mask).collect()
    }

    /// Whether every layer is causal, so that no token's activations depend on a later token.
    pub fn is_causal(&self, kind: AttentionKind) -> bool {
        let masks = self.masks(kind);
        !masks.is_empty() && masks.iter().all(|mask| mask.is_causal())
    }

    /// Every head of the only stack or the encoder, layer by layer.
    pub fn head_ids(&self) -> impl Iterator<Item = HeadId> + use<> {
        let heads = self.heads;
        (0..self.layers).flat_map(move |layer| (0..heads).map(move |head| HeadId { layer, head }))
    }

    /// Whether it predicts each next token of its own input, and so has a loss on any text.
    pub fn has_loss(&self) -> bool {
        self.task == Some(Task::CausalLm) && self.decoder.is_none()
    }

    /// Every attention, by kind and layer, in the order in which a run reaches them. A vision encoder's are left out,
    /// since they are many times as large as the language model's.
    pub fn attentions(&self) -> impl Iterator<Item = (AttentionKind, usize)> + use<> {
        let decoder = (0..self.counts(AttentionKind::Decoder)[0])
            .flat_map(|layer| [(AttentionKind::Decoder, layer), (AttentionKind::Cross, layer)]);
        (0..self.layers).map(|layer| (AttentionKind::SelfAttention, layer)).chain(decoder)
    }

    /// The maps that are computed and held together with those of this kind.
    pub fn attentions_with(&self, kind: AttentionKind) -> Vec<(AttentionKind, usize)> {
        match kind {
            AttentionKind::Vision => (0..self.layers_of(kind)).map(|layer| (kind, layer)).collect(),
            _ => self.attentions().collect(),
        }
    }
}
