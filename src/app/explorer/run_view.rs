//! A run, as far as the page has it.

use crate::base::tensor::Tensor;
use crate::data::model_info::{AttentionKind, ModelInfo};
use crate::data::prediction::Detection;
use crate::data::run_tokens::RunTokens;
use crate::data::token::{Token, TokenKind};
use crate::protocol::{JobId, WirePicture};
use crate::state::{ExplorerState, head_names};
use crate::t;
use crate::ui::attention_panel::{AttentionMaps, ValueNorms};
use crate::ui::hooks::PtrEq;
use crate::ui::views::picture::Backdrop;
use crate::ui::views::raster::Pixels;

#[derive(Clone, PartialEq)]
pub struct RunView {
    pub id: JobId,
    pub model: JobId,
    pub info: PtrEq<ModelInfo>,
    /// Of the only stack or the encoder, and of the decoder.
    pub tokens: [PtrEq<Vec<Token>>; 2],
    pub backdrop: Option<Backdrop>,
    /// For each `AttentionKind`, the layers that have arrived.
    pub layers: [Vec<PtrEq<Tensor>>; 3],
    /// One for each object query, once they are known.
    pub detections: Option<PtrEq<Vec<Detection>>>,
    /// Changes whenever generation changes the tokens.
    pub revision: u32,
}

/// What a run says before it computes.
#[derive(Clone)]
pub struct Beginning {
    pub tokens: [PtrEq<Vec<Token>>; 2],
    pub backdrop: Option<Backdrop>,
}

impl Beginning {
    pub fn new(RunTokens { tokens, decoder_tokens, grid }: RunTokens, previews: Option<[WirePicture; 2]>) -> Self {
        let backdrop = grid.zip(previews).map(|(grid, previews)| {
            let [photo, thumbnail] = previews.map(|picture| PtrEq::new(Pixels::from(picture)));
            Backdrop { grid, photo, thumbnail }
        });
        Self { tokens: [grid.map_or(tokens, |grid| grid.labels()), decoder_tokens].map(PtrEq::new), backdrop }
    }
}

/// Each is named after its object, if that is likelier than not.
pub fn object_queries(count: usize, detections: &[Detection]) -> Vec<Token> {
    let token = |query: usize| match detections.get(query).filter(|found| found.score > 0.5) {
        Some(found) => Token::named(query, format!("{} #{query}", found.label), TokenKind::Text),
        None => Token::named(query, t!("object-query", query = query), TokenKind::Special),
    };
    (0..count).map(token).collect()
}

impl RunView {
    /// The model, with its revision if it has one, and any heads that are off.
    pub fn source(&self, ExplorerState { model, ablate, .. }: &ExplorerState) -> String {
        let source = match &self.info.revision {
            Some(revision) => t!("about-revision", model = model, revision = revision),
            None => model.to_owned(),
        };
        if ablate.is_empty() { source } else { t!("about-ablated", source = source, heads = head_names(ablate, ", ")) }
    }

    pub fn kinds(&self) -> &'static [AttentionKind] {
        if self.info.decoder.is_some() {
            &[AttentionKind::SelfAttention, AttentionKind::Decoder, AttentionKind::Cross]
        } else {
            &[AttentionKind::SelfAttention]
        }
    }

    fn nearest_kind(&self, kind: AttentionKind) -> AttentionKind {
        if self.kinds().contains(&kind) { kind } else { AttentionKind::SelfAttention }
    }

    /// Whether this layer has arrived, or the nearest that the model has.
    pub fn has(&self, kind: AttentionKind, layer: usize) -> bool {
        let kind = self.nearest_kind(kind);
        layer.min(self.info.counts(kind)[0] - 1) < self.layers[kind as usize].len()
    }

    pub fn arrived(&self) -> usize {
        self.layers.iter().map(Vec::len).sum()
    }

    pub fn is_complete(&self) -> bool {
        self.arrived() == self.info.attentions().count()
    }

    /// Of the stack that predicts.
    pub fn last_tokens(&self) -> &[Token] {
        &self.tokens[usize::from(self.info.decoder.is_some())]
    }

    /// The queries and the keys of this kind of attention, or of the nearest that the model has.
    pub fn axes(&self, kind: AttentionKind) -> [PtrEq<Vec<Token>>; 2] {
        let [main, decoder] = self.tokens.clone();
        match self.nearest_kind(kind) {
            AttentionKind::SelfAttention => [main.clone(), main],
            AttentionKind::Decoder => [decoder.clone(), decoder],
            AttentionKind::Cross => [decoder, main],
        }
    }

    pub fn attentions(&self, state: &ExplorerState) -> AttentionMaps {
        let kind = self.nearest_kind(state.kind);
        let counts = self.info.counts(kind);
        let source = self.source(state);
        let source = match kind {
            AttentionKind::SelfAttention if self.info.decoder.is_none() => source,
            AttentionKind::SelfAttention => t!("about-encoder", source = source),
            AttentionKind::Decoder => t!("about-decoder", source = source),
            AttentionKind::Cross => t!("about-cross", source = source),
        };
        let found = self
            .detections
            .iter()
            .flat_map(|all| all.iter())
            .filter(|found| 100.0 * found.score > state.threshold.into());
        AttentionMaps {
            kind,
            layers: self.layers[kind as usize].clone(),
            counts,
            kv_heads: if kind == AttentionKind::SelfAttention { self.info.kv_heads } else { counts[1] },
            tokens: self.axes(kind),
            masks: self.info.masks(kind),
            backdrop: self.backdrop.clone().filter(|_| kind != AttentionKind::Decoder),
            found: found.cloned().collect(),
            norms: ValueNorms::Awaited,
            translates: self.info.translates(),
            source,
        }
    }
}
