//! Reading attention patterns, which are the largest and the most often read of a run's activations.

use std::ops::RangeInclusive;

use futures::stream::{self, Stream, StreamExt};

use super::Run;
use crate::base::error::Result;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::data::backend::BackendKind;
use crate::data::model_info::AttentionKind;
use crate::data::site::Site;
use crate::ensure;
use crate::ml::backend::Matrix;
use crate::ml::backend::cpu::{Numbers, into_numbers, numbers};
use crate::ml::layers::Block;

/// The layers that a GPU is given ahead of the one being read hold at most this many bytes of patterns, and about this
/// many operations. Submitted work cannot be cancelled, and would hold up the reader's next text.
const MAX_BYTES_AHEAD: u64 = 32 << 20;
const MAX_OPERATIONS_AHEAD: u64 = 16_000_000_000;
/// On the CPU, a layer is computed before it is asked for only if it takes no more than this, or a few milliseconds.
const MAX_OPERATIONS_UNASKED: u64 = 250_000_000;

/// One layer's attention weights. On the CPU backend, they share the run's own memory.
pub struct LayerPattern {
    /// `[heads, queries, keys]`
    pub shape: [usize; 3],
    weights: Matrix,
}

impl LayerPattern {
    pub fn weights(&self) -> Numbers<'_> {
        numbers(&self.weights)
    }

    pub fn into_tensor(self) -> Tensor {
        Tensor::new(self.shape, into_numbers(self.weights))
    }
}

impl Run {
    /// A layer's attention weights, `[heads, queries, keys]`.
    pub async fn attention(&self, kind: AttentionKind, layer: usize) -> Result<Tensor> {
        Ok(self.pattern(kind, layer).await?.into_tensor())
    }

    /// `attention`, without copying the weights.
    pub async fn pattern(&self, kind: AttentionKind, layer: usize) -> Result<LayerPattern> {
        self.start_reading_pattern(kind, layer).await?.await
    }

    /// The patterns of these layers, each as soon as it is ready.
    pub fn patterns(
        &self,
        layers: impl IntoIterator<Item = (AttentionKind, usize)>,
    ) -> impl Stream<Item = Result<LayerPattern>> {
        self.read_in_turn(stream::iter(layers).then(|(kind, layer)| self.start_reading_pattern(kind, layer)))
    }

    /// Awaits a readback for each layer, in order. A GPU goes on with the next layers while one is read back, so that a
    /// short text waits once, and not once for each layer.
    pub(super) fn read_in_turn<T>(
        &self,
        readbacks: impl Stream<Item = Result<impl Future<Output = Result<T>>>>,
    ) -> impl Stream<Item = Result<T>> {
        // An error waits its turn, so that the layers before it still arrive.
        readbacks.map(async |readback| readback?.await).buffered(self.layers_at_once())
    }

    /// Computes a new run's first pattern, if that is quick and its weights are at hand, so that it is ready when the
    /// page asks for it. An error is left for that request to find.
    pub async fn prepare_first_pattern(&self) {
        let kind = AttentionKind::SelfAttention;
        let is_new_text = self.image.borrow().is_none() && self.state(kind).pass.borrow().is_none();
        // A causal model may resume from a cached prefix, which takes the new tokens through every layer.
        if is_new_text
            && !self.stack(kind).is_causal()
            && self.is_quick(kind, 0..=0)
            && self.download_bytes(kind, 0) == 0
        {
            _ = self.activation_on_backend(Site::Pattern, kind, 0).await;
        }
    }

    /// Computes the pattern of the layer after this one, if that is quick and its weights are at hand. Call it
    /// after `pattern`. A caller that reads the layers in order then finds each ready, and a short text does not wait
    /// for the messages between them.
    pub fn prepare_next_pattern(&self, kind: AttentionKind, layer: usize) {
        let Ok(block) = self.attention_block(kind, layer + 1) else { return };
        let mut pass = self.pass(kind);
        if pass.blocks_done() + 1 == block && self.is_quick(kind, block - 1..=block) {
            pass.read(block, Site::Pattern);
        }
    }

    /// Whether these blocks are loaded, and each takes so little time that it may be computed before it is asked for.
    fn is_quick(&self, kind: AttentionKind, blocks: RangeInclusive<usize>) -> bool {
        let is_loaded = |block: &Block| block.parameters_up_to(Site::ResidPost).iter().all(|found| found.is_loaded());
        self.backend().kind() == BackendKind::Cpu
            && self.layer_operations(kind) <= MAX_OPERATIONS_UNASKED
            && self.stack(kind).blocks[blocks].iter().all(is_loaded)
    }

    /// A block has about 12 d_model² weights, each of which is multiplied and added once for each token.
    fn layer_operations(&self, kind: AttentionKind) -> u64 {
        24 * (self.d_model(kind) as u64).pow(2) * self.positions(kind) as u64
    }

    /// Computes as far as the pattern. The future that this gives waits only for the readback.
    async fn start_reading_pattern(
        &self,
        kind: AttentionKind,
        layer: usize,
    ) -> Result<impl Future<Output = Result<LayerPattern>>> {
        let pattern = self.activation_on_backend(Site::Pattern, kind, layer).await?;
        let heads = self.stack(kind).blocks[self.attention_block(kind, layer)?].attention.heads;
        let shape = [heads, pattern.rows / heads, pattern.columns];
        let readback = self.backend().to_cpu(&pattern);
        Ok(async move {
            let weights = readback.await?;
            ensure!(first_non_finite(&numbers(&weights)).is_none(), Input, "error-overflow");
            Ok(LayerPattern { shape, weights })
        })
    }

    fn layers_at_once(&self) -> usize {
        if self.backend().kind() == BackendKind::Cpu {
            return 1;
        }
        let layers_in_stack = |kind| {
            let bytes = 4 * self.pattern_numbers(kind);
            (MAX_BYTES_AHEAD / bytes.max(1)).min(MAX_OPERATIONS_AHEAD / self.layer_operations(kind).max(1))
        };
        1 + self.stack_kinds().map(layers_in_stack).min().unwrap_or(0) as usize
    }
}
