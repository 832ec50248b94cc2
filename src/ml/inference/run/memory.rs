//! About how much memory a run takes, so that a page can refuse one that would not fit.

use super::Run;
use crate::data::model_info::AttentionKind;

/// A ResNet's first stages hold about this many numbers at once for each pixel that it is given.
const BACKBONE_NUMBERS_PER_PIXEL: u64 = 64;

impl Run {
    /// What it holds between two calls, as far as it has been computed.
    pub fn held_bytes(&self) -> u64 {
        let depth = |kind: AttentionKind| self.side(kind).pass.borrow().as_ref().map(|pass| pass.depth());
        let stacks = self.stack_kinds().filter_map(|kind| Some(self.held_numbers(kind, depth(kind)?)));
        let image = self.features.borrow().as_ref().map_or(0, |(_, image)| image.pixels.rows * image.pixels.columns);
        4 * (stacks.sum::<u64>() + image as u64)
    }

    /// The most that it takes on its way through the whole model.
    pub fn peak_bytes(&self) -> u64 {
        let held = self.stack_kinds().map(|kind| self.held_numbers(kind, self.stack(kind).blocks.len()));
        // A block also needs its scores, a copy of its weights, and the inside of its feed-forward layer.
        let inner_width = self.model.network.inner_width as u64;
        let working = |kind: AttentionKind| 2 * self.map_numbers(kind) + 2 * self.sides(kind)[0] as u64 * inner_width;
        let working = self.stack_kinds().map(working).max().unwrap_or(0);
        let pixels = self.grid.map_or(0, |grid| (grid.input[0] * grid.input[1]) as u64);
        let image = pixels * if self.backbone_steps() > 0 { BACKBONE_NUMBERS_PER_PIXEL } else { 3 };
        4 * (held.sum::<u64>() + working + image)
    }

    /// One kind of attention for each of the model's stacks.
    fn stack_kinds(&self) -> impl Iterator<Item = AttentionKind> {
        [AttentionKind::SelfAttention].into_iter().chain(self.model.info.decoder.map(|_| AttentionKind::Decoder))
    }

    /// A pass keeps each block's residual, in a causal stack its queries and KV cache, and one block's weights.
    fn held_numbers(&self, kind: AttentionKind, depth: usize) -> u64 {
        // An image model's residual is at most a quarter as wide as its feed-forward layer.
        let width = self.embeddings(kind).map_or(self.model.network.inner_width / 4, |table| table.words.width);
        let matrices_per_block = if self.model.info.is_causal(kind) { 4 } else { 1 };
        // The latest block's input, queries and keys come on top.
        let matrices = matrices_per_block * depth as u64 + 3;
        matrices * (self.sides(kind)[0] * width) as u64 + self.map_numbers(kind)
    }

    /// Of one block's `[heads, queries, keys]`. A decoder's block may attend to either text.
    fn map_numbers(&self, kind: AttentionKind) -> u64 {
        let [queries, keys] = self.sides(kind);
        let keys = keys.max(self.sides(AttentionKind::SelfAttention)[1]);
        self.model.info.counts(kind)[1] as u64 * queries as u64 * keys as u64
    }
}
