//! About how much memory a run takes, so that a page can refuse one that would not fit.

use std::collections::HashMap;
use std::rc::Rc;

use super::Run;
use crate::data::model_info::AttentionKind;
use crate::data::site::Site;
use crate::ml::layers::{EditValue, Patch};

const BYTES_PER_NUMBER: u64 = 4;
/// A ResNet's first stages hold about this many numbers at once for each pixel that it is given.
const BACKBONE_NUMBERS_PER_PIXEL: u64 = 64;
/// With `alpha`, a convolution also holds its heads' outputs for one band of queries, before and after they are joined.
const CONVOLUTION_HEAD_NUMBERS: u64 = 3 << 21;

impl Run {
    /// The bytes of all the attention patterns that are held together with those of this kind.
    pub fn map_bytes(&self, kind: AttentionKind) -> u64 {
        let info = self.model.info();
        let numbers = |kind: AttentionKind| {
            let [queries, keys] = self.map_shape(kind);
            info.heads_of(kind) as u64 * queries as u64 * keys as u64
        };
        info.attentions_with(kind).into_iter().map(|(kind, _)| BYTES_PER_NUMBER * numbers(kind)).sum()
    }

    /// What it holds between two calls, as far as it has been computed.
    pub fn held_bytes(&self) -> u64 {
        let mut numbers = self.patch_numbers();
        for kind in self.stack_kinds() {
            if let Some(pass) = &*self.state(kind).pass.borrow() {
                numbers += self.pass_numbers(kind, pass.blocks_done());
            }
        }
        if let Some(image) = &*self.image.borrow() {
            let feature_maps = image.stage_outputs.iter().chain([&image.features]);
            numbers += feature_maps.map(|map| (map.pixels.rows * map.pixels.columns) as u64).sum::<u64>();
        }
        BYTES_PER_NUMBER * numbers
    }

    /// The most that it takes on its way through the whole model.
    pub fn peak_bytes(&self) -> u64 {
        let passes: u64 = self.stack_kinds().map(|kind| self.pass_numbers(kind, self.stack(kind).blocks.len())).sum();
        // A block at work also holds its scores, a copy of its pattern, and its MLP's hidden layer and gate.
        let widest = self.model.network.widest_activation as u64;
        // A swapped block also holds the linear rule's similarities, and the parts that its pattern is joined from.
        let has_swaps = self.edits.iter().any(|edit| matches!(edit.value, EditValue::Rule(_)));
        let patterns = if has_swaps { 4 } else { 2 };
        let working_numbers =
            |kind: AttentionKind| patterns * self.pattern_numbers(kind) + 2 * self.positions(kind) as u64 * widest;
        let working_numbers = self.stack_kinds().map(working_numbers).max().unwrap_or(0);
        let pixels = self.grid.map_or(0, |grid| (grid.input[0] * grid.input[1]) as u64);
        let image = pixels * if self.backbone_steps() > 0 { BACKBONE_NUMBERS_PER_PIXEL } else { 3 };
        let has_alpha = self.image.borrow().as_ref().is_some_and(|image| image.alpha.is_some());
        let convolution_heads = if has_alpha { CONVOLUTION_HEAD_NUMBERS } else { 0 };
        BYTES_PER_NUMBER * (passes + working_numbers + image + convolution_heads + self.patch_numbers())
    }

    /// About how large one site of the main stack is.
    pub(super) fn site_bytes(&self, site: Site) -> u64 {
        let kind = AttentionKind::SelfAttention;
        if site.is_query_by_key() {
            return BYTES_PER_NUMBER * self.pattern_numbers(kind);
        }
        let width = if site == Site::MlpHidden { self.model.network.widest_activation } else { self.d_model(kind) };
        BYTES_PER_NUMBER * (self.positions(kind) * width) as u64
    }

    /// One kind of attention for each of the model's stacks.
    pub(super) fn stack_kinds(&self) -> impl Iterator<Item = AttentionKind> {
        let decoder = self.model.info().decoder.map(|_| AttentionKind::Decoder);
        [AttentionKind::SelfAttention]
            .into_iter()
            .chain(decoder)
            .chain(self.vision_encoder().map(|_| AttentionKind::Vision))
    }

    /// A pass keeps each block's residual, in a causal stack also its queries and KV cache, and one paused block.
    fn pass_numbers(&self, kind: AttentionKind, blocks_done: usize) -> u64 {
        let matrices_per_block = if self.stack(kind).is_causal() { 4 } else { 1 };
        // A block that is paused at its pattern holds that, and its input, queries and keys.
        let matrices = matrices_per_block * blocks_done as u64 + 3;
        matrices * (self.positions(kind) * self.d_model(kind)) as u64 + self.pattern_numbers(kind)
    }

    /// The size of one block's `[heads, queries, keys]`. A decoder's block may attend to either text.
    pub(super) fn pattern_numbers(&self, kind: AttentionKind) -> u64 {
        let queries = self.positions(kind);
        let keys = queries.max(self.positions(AttentionKind::SelfAttention));
        self.model.info().heads_of(kind) as u64 * queries as u64 * keys as u64
    }

    /// The activations that it has taken from other runs, each counted once.
    fn patch_numbers(&self) -> u64 {
        let mut sizes = HashMap::new();
        for edit in self.edits.iter() {
            if let EditValue::From(Patch(patch)) = &edit.value {
                sizes.insert(Rc::as_ptr(patch), (patch.rows * patch.columns) as u64);
            }
        }
        sizes.values().sum()
    }

    /// For an image model this is a bound, since its residual stream is at most a quarter as wide as its MLP.
    pub(super) fn d_model(&self, kind: AttentionKind) -> usize {
        self.embeddings(kind).map_or(self.model.network.widest_activation / 4, |embeddings| embeddings.tokens.d_model)
    }
}
