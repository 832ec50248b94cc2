//! The stages that the picture is made of, and their order.

use crate::data::model_info::AttentionKind;
use crate::state::Named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Tokens,
    Embedding,
    EarlierLayers,
    /// A decoder layer has two attentions. This stands for the one that is not drawn in full.
    OtherAttention,
    Qkv,
    Scores,
    WeightedSum,
    Projection,
    Mlp,
    LaterLayers,
    Output,
}

impl Named for Stage {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Tokens, "tokens"),
        (Self::Embedding, "embedding"),
        (Self::EarlierLayers, "earlier-layers"),
        (Self::OtherAttention, "other-attention"),
        (Self::Qkv, "qkv"),
        (Self::Scores, "scores"),
        (Self::WeightedSum, "weighted-sum"),
        (Self::Projection, "projection"),
        (Self::Mlp, "mlp"),
        (Self::LaterLayers, "later-layers"),
        (Self::Output, "output"),
    ];
}

pub const BEFORE_LAYER: [Stage; 3] = [Stage::Tokens, Stage::Embedding, Stage::EarlierLayers];
pub const AFTER_LAYER: [Stage; 2] = [Stage::LaterLayers, Stage::Output];

/// The stages of the chosen layer, in order.
pub fn stages_of_layer(kind: AttentionKind) -> Vec<Stage> {
    let mut stages = vec![Stage::Qkv, Stage::Scores, Stage::WeightedSum, Stage::Projection, Stage::Mlp];
    match kind {
        AttentionKind::SelfAttention | AttentionKind::Vision => {}
        AttentionKind::Decoder => stages.insert(4, Stage::OtherAttention),
        AttentionKind::Cross => stages.insert(0, Stage::OtherAttention),
    }
    stages
}

/// The kind of attention that `Stage::OtherAttention` stands for.
pub fn other_kind(kind: AttentionKind) -> AttentionKind {
    if kind == AttentionKind::Cross { AttentionKind::Decoder } else { AttentionKind::Cross }
}
