//! What the page knows of a model: its layers, its heads and what it predicts.

use serde::{Deserialize, Serialize};

use super::backend::BackendKind;

/// What a checkpoint's head predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    MaskedLm,
    CausalLm,
    TextClass,
    TokenClass,
    ImageClass,
    Objects,
}

/// Which of a model's attentions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AttentionKind {
    /// Of the only stack, or of the encoder.
    #[default]
    #[serde(rename = "self")]
    SelfAttention,
    Decoder,
    /// From the decoder to the encoder's output.
    Cross,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelInfo {
    pub layers: usize,
    pub heads: usize,
    /// Of heads that share their keys and values.
    pub groups: usize,
    /// Each token sees only itself and earlier tokens.
    pub causal: bool,
    pub rotary: bool,
    pub decoder: Option<DecoderInfo>,
    pub reads_images: bool,
    /// It takes an image at half its usual size too.
    pub shrinks: bool,
    pub generates: bool,
    pub max_tokens: usize,
    pub mask_token: Option<String>,
    pub task: Option<Task>,
    pub backend: BackendKind,
    /// The commit where the hub tells it, and else the revision that was asked for.
    pub revision: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DecoderInfo {
    pub layers: usize,
    pub heads: usize,
    /// How many it has in place of text. They all see each other.
    pub object_queries: Option<usize>,
}

impl ModelInfo {
    /// Given no target, it writes one.
    pub fn translates(&self) -> bool {
        self.generates && self.decoder.is_some()
    }

    /// Its decoder reads a text of its own. A classifier's reads the encoder's text again.
    pub fn takes_target(&self) -> bool {
        self.decoder.is_some() && !self.reads_images && self.task != Some(Task::TextClass)
    }

    /// It is an encoder of text, which reads a second one as a segment of its own.
    pub fn takes_pair(&self) -> bool {
        !self.causal && self.decoder.is_none() && !self.reads_images
    }

    /// The layers and the heads of a kind of attention. Both are 0 if the model lacks it.
    pub fn counts(&self, kind: AttentionKind) -> [usize; 2] {
        match kind {
            AttentionKind::SelfAttention => [self.layers, self.heads],
            AttentionKind::Decoder | AttentionKind::Cross => {
                self.decoder.map_or([0; 2], |decoder| [decoder.layers, decoder.heads])
            }
        }
    }

    pub fn is_causal(&self, kind: AttentionKind) -> bool {
        match kind {
            AttentionKind::SelfAttention => self.causal,
            AttentionKind::Decoder => self.decoder.is_some_and(|decoder| decoder.object_queries.is_none()),
            AttentionKind::Cross => false,
        }
    }

    /// Every attention, by kind and layer, in the order in which a run reaches them.
    pub fn attentions(&self) -> impl Iterator<Item = (AttentionKind, usize)> + use<> {
        let decoder = (0..self.counts(AttentionKind::Decoder)[0])
            .flat_map(|layer| [(AttentionKind::Decoder, layer), (AttentionKind::Cross, layer)]);
        (0..self.layers).map(|layer| (AttentionKind::SelfAttention, layer)).chain(decoder)
    }
}
