//! The attention weights that a panel shows, with what it needs to know to label and mask them.

use crate::base::tensor::Tensor;
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Detection;
use crate::data::token::Token;
use crate::state::Weighting;
use crate::ui::hooks::PtrEq;
use crate::ui::views::picture::PatchedPhoto;

/// One kind of a model's attention (self, decoder or cross), as far as its layers have arrived.
#[derive(Clone, PartialEq)]
pub struct AttentionMaps {
    pub kind: AttentionKind,
    /// The weights of each layer that has arrived, as `[heads, queries, keys]`.
    pub layers: Vec<PtrEq<Tensor>>,
    /// How many layers and how many heads the model has.
    pub counts: [usize; 2],
    pub kv_heads: usize,
    /// The query tokens and the key tokens.
    pub tokens: [PtrEq<Vec<Token>>; 2],
    /// The mask of every layer, including those that have not arrived.
    pub masks: Vec<AttentionMask>,
    /// The image, if the keys are its patches.
    pub patched_photo: Option<PatchedPhoto>,
    /// The objects that a detector found, in the order of their queries.
    pub detections: Vec<Detection>,
    pub value_norms: ValueNorms,
    /// Whether each query of cross-attention chooses the next token of a translation.
    pub translates: bool,
    /// Where the maps came from, as an export records it.
    pub source: String,
}

/// The length of what each key's value adds to the residual stream. Only a live model can compute these.
#[derive(Clone, PartialEq)]
pub enum ValueNorms {
    /// There is no model to ask.
    Unavailable,
    /// The model has not given them yet.
    Loading,
    /// Those of the chosen layer, as `[heads, keys]`.
    Known(PtrEq<Tensor>),
}

impl AttentionMaps {
    /// How many layers there will be once all have arrived.
    pub fn layer_count(&self) -> usize {
        self.counts[0]
    }

    pub fn head_count(&self) -> usize {
        self.counts[1]
    }

    pub fn query_tokens(&self) -> &[Token] {
        &self.tokens[0]
    }

    pub fn key_tokens(&self) -> &[Token] {
        &self.tokens[1]
    }

    /// The weightings that can be computed for these maps.
    pub fn weightings(&self) -> Vec<Weighting> {
        let mut weightings = vec![Weighting::Raw];
        if self.is_square() {
            weightings.push(Weighting::Rollout);
        }
        if self.is_live() {
            weightings.push(Weighting::Norms);
        }
        weightings
    }

    /// Whether no layer lets a query attend to a later key.
    pub fn is_causal(&self) -> bool {
        self.masks.iter().all(|mask| mask.is_causal())
    }

    /// The mask of one layer's maps under a weighting.
    pub(super) fn mask(&self, layer: usize, weighting: Weighting) -> AttentionMask {
        match weighting {
            // Rollout goes through the earlier layers too, so it reaches past any one layer's window.
            Weighting::Rollout => AttentionMask::causal_if(self.is_causal()),
            Weighting::Raw | Weighting::Norms => self.masks[layer],
        }
    }

    /// Whether a loaded model made these maps, and so can be asked for more.
    pub fn is_live(&self) -> bool {
        self.value_norms != ValueNorms::Unavailable
    }

    /// Whether the queries and the keys are the same tokens, as in self-attention.
    pub fn is_square(&self) -> bool {
        self.tokens[0] == self.tokens[1]
    }
}
