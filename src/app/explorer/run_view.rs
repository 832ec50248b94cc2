//! The page's copy of a run: its tokens, and the attention layers that have arrived from the worker.

use super::catalogue::describe_revision;
use crate::base::tensor::Tensor;
use crate::data::model_info::{AttentionKind, ModelInfo};
use crate::data::prediction::Detection;
use crate::data::run_tokens::RunTokens;
use crate::data::swap::Swap;
use crate::data::token::{Token, TokenKind};
use crate::protocol::{JobId, WirePicture};
use crate::state::{ExplorerState, head_names};
use crate::t;
use crate::ui::attention_panel::{AttentionMaps, ValueNorms};
use crate::ui::hooks::PtrEq;
use crate::ui::views::picture::PatchedPhoto;

/// What the worker says of a run before it computes anything. The fields are those of `RunView`.
#[derive(Clone)]
pub struct StartedRun {
    tokens: [PtrEq<Vec<Token>>; 2],
    patch_tokens: PtrEq<Vec<Token>>,
    patched_photo: Option<PatchedPhoto>,
}

impl StartedRun {
    pub fn new(RunTokens { tokens, decoder_tokens, grid }: RunTokens, previews: Option<[WirePicture; 2]>) -> Self {
        let patched_photo = grid.zip(previews).map(|(grid, previews)| PatchedPhoto::from_previews(grid, previews));
        let patch_tokens = PtrEq::new(grid.map_or(Vec::new(), |grid| grid.labels()));
        // The tokens of a model that reads only an image are its patches.
        let tokens = if tokens.is_empty() { patch_tokens.clone() } else { PtrEq::new(tokens) };
        Self { tokens: [tokens, PtrEq::new(decoder_tokens)], patch_tokens, patched_photo }
    }
}

/// A token for each of a detector's object queries. One whose object is likelier than not is named after that object.
pub fn object_queries(count: usize, detections: &[Detection]) -> Vec<Token> {
    let token = |query: usize| match detections.get(query).filter(|detection| detection.score > 0.5) {
        Some(detection) => Token::whole_word(query, format!("{} #{query}", detection.label), TokenKind::Text),
        None => Token::whole_word(query, t!("object-query", query = query), TokenKind::Special),
    };
    (0..count).map(token).collect()
}

/// A run of a model on one input, as far as the page has received it. It is cheap to clone and to compare.
#[derive(Clone, PartialEq)]
pub struct RunView {
    pub id: JobId,
    pub model_id: JobId,
    pub info: PtrEq<ModelInfo>,
    /// The tokens of the only stack or the encoder, and then those of the decoder.
    pub tokens: [PtrEq<Vec<Token>>; 2],
    /// A token for each patch of the image, if there is one.
    pub patch_tokens: PtrEq<Vec<Token>>,
    /// The image, for a model that reads one.
    pub patched_photo: Option<PatchedPhoto>,
    /// For each `AttentionKind`, the `[heads, queries, keys]` weights of the layers that have arrived.
    pub layers: [Vec<PtrEq<Tensor>>; 4],
    /// Only the layers that go with those of this kind arrive.
    pub held_kind: AttentionKind,
    /// A detector's result for each object query, once they are known.
    pub detections: Option<PtrEq<Vec<Detection>>>,
    /// Changes whenever generation changes the tokens. The run's id does not, so jobs about the run depend on both.
    pub tokens_version: u32,
}

impl RunView {
    /// `arrived_layers` are in the order of `ModelInfo::attentions_with`.
    pub fn new(
        id: JobId,
        model_id: JobId,
        info: PtrEq<ModelInfo>,
        StartedRun { tokens, patch_tokens, patched_photo }: StartedRun,
        held_kind: AttentionKind,
        arrived_layers: Vec<PtrEq<Tensor>>,
    ) -> Self {
        let mut layers: [Vec<_>; 4] = Default::default();
        for ((kind, _), weights) in info.attentions_with(held_kind).into_iter().zip(arrived_layers) {
            layers[kind as usize].push(weights);
        }
        Self {
            id,
            model_id,
            info,
            tokens,
            patch_tokens,
            patched_photo,
            layers,
            held_kind,
            detections: None,
            tokens_version: 0,
        }
    }

    /// Describes the model for an export: its name, its revision if it has one, any swaps and any ablated heads.
    pub fn describe_model(&self, ExplorerState { model, ablated_heads, swaps, .. }: &ExplorerState) -> String {
        let mut source = describe_revision(model, self.info.revision.as_deref());
        if !swaps.is_empty() {
            source = t!("about-swapped", source = source, swaps = Swap::describe_list(swaps));
        }
        if ablated_heads.is_empty() {
            source
        } else {
            t!("about-ablated", source = source, heads = head_names(ablated_heads, ", "))
        }
    }

    /// The kinds of attention that the model has.
    pub fn attention_kinds(&self) -> &'static [AttentionKind] {
        AttentionKind::all_of(self.info.decoder.is_some(), self.info.vision.is_some())
    }

    /// `kind` if the model has it, and otherwise self-attention, which every model has.
    fn available_kind(&self, kind: AttentionKind) -> AttentionKind {
        if self.attention_kinds().contains(&kind) { kind } else { AttentionKind::SelfAttention }
    }

    /// Whether this layer has arrived. A layer past the model's last stands for the last.
    pub fn has_layer(&self, kind: AttentionKind, layer: usize) -> bool {
        let kind = self.available_kind(kind);
        let [layer_count, _] = self.info.counts(kind);
        layer.min(layer_count.saturating_sub(1)) < self.layers[kind as usize].len()
    }

    /// How many layers have arrived, of all kinds together.
    pub fn arrived_layer_count(&self) -> usize {
        self.layers.iter().map(Vec::len).sum()
    }

    /// How many layers there will be once all have arrived.
    pub fn layer_count(&self) -> usize {
        self.info.attentions_with(self.held_kind).len()
    }

    /// Whether every layer has arrived.
    pub fn is_complete(&self) -> bool {
        self.arrived_layer_count() == self.layer_count()
    }

    /// The index in `tokens` of the stack that predicts, which is the decoder if there is one.
    fn output_stack(&self) -> usize {
        usize::from(self.info.decoder.is_some())
    }

    /// The tokens of the stack that predicts.
    pub fn output_tokens(&self) -> &[Token] {
        &self.tokens[self.output_stack()]
    }

    pub fn set_output_tokens(&mut self, tokens: Vec<Token>) {
        self.tokens[self.output_stack()] = PtrEq::new(tokens);
    }

    /// The query tokens and the key tokens of one kind of attention.
    pub fn queries_and_keys(&self, kind: AttentionKind) -> [PtrEq<Vec<Token>>; 2] {
        let [encoder, decoder] = self.tokens.clone();
        match self.available_kind(kind) {
            AttentionKind::SelfAttention => [encoder.clone(), encoder],
            AttentionKind::Decoder => [decoder.clone(), decoder],
            AttentionKind::Cross => [decoder, encoder],
            AttentionKind::Vision => [self.patch_tokens.clone(), self.patch_tokens.clone()],
        }
    }

    /// The maps of the kind of attention that the state has chosen, without their value norms.
    pub fn attention_maps(&self, state: &ExplorerState) -> AttentionMaps {
        let kind = self.available_kind(state.kind);
        let counts = self.info.counts(kind);
        let [_, heads] = counts;
        let source = self.describe_model(state);
        let source = match kind {
            AttentionKind::SelfAttention if self.info.decoder.is_none() => source,
            AttentionKind::SelfAttention => t!("about-encoder", source = source),
            AttentionKind::Decoder => t!("about-decoder", source = source),
            AttentionKind::Cross => t!("about-cross", source = source),
            AttentionKind::Vision => t!("about-vision-encoder", source = source),
        };
        // The threshold is a percentage.
        let confident_detections = self
            .detections
            .iter()
            .flat_map(|detections| detections.iter())
            .filter(|detection| 100.0 * detection.score > state.threshold.into());
        AttentionMaps {
            kind,
            layers: self.layers[kind as usize].clone(),
            counts,
            kv_heads: if kind == AttentionKind::SelfAttention { self.info.kv_heads } else { heads },
            recorded_heads: None,
            rows_sum_to_one: true,
            tokens: self.queries_and_keys(kind),
            masks: self.info.masks(kind),
            patched_photo: self.patched_photo.clone().filter(|_| self.queries_and_keys(kind)[1] == self.patch_tokens),
            detections: confident_detections.cloned().collect(),
            value_norms: ValueNorms::Loading,
            given: None,
            translates: self.info.translates(),
            source,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_query_with_a_likely_object_is_named_after_it() {
        let cat = |query, score| Detection { query, id: 17, label: "cat".to_owned(), score, bounding_box: [0.0; 4] };
        let tokens = object_queries(3, &[cat(0, 0.5), cat(1, 0.9)]);
        let kinds: Vec<_> = tokens.iter().map(|token| token.kind).collect();
        assert_eq!(kinds, [TokenKind::Special, TokenKind::Text, TokenKind::Special]);
        assert_eq!(tokens[1].label, "cat #1");
    }
}
