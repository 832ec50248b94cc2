//! What a run has inside it, for lessons that open a model up.

use super::Run;
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::model_info::AttentionKind;
use crate::error;
use crate::experiments::model_query::BlockActivations;
use crate::ml::layers::NormPosition;

impl Run {
    /// `[tokens, width]`, out of the last block.
    pub async fn outputs(&self) -> Result<Tensor> {
        let kind = self.last_kind();
        self.reach(kind, self.stack(kind).blocks.len()).await?;
        let outputs = self.pass(kind).latest().clone();
        self.backend().download_tensor(&outputs).await
    }

    /// Every stage of one block, in a model that is built as GPT-2 is.
    pub async fn flow(&self, layer: usize) -> Result<BlockActivations> {
        let index = self.block(AttentionKind::SelfAttention, layer, 0)?;
        let backend = self.backend();
        let lookups = self.lookups(AttentionKind::SelfAttention);
        self.reach(AttentionKind::SelfAttention, index + 1).await?;
        let block = &self.stack(AttentionKind::SelfAttention).blocks[index];
        let (NormPosition::Pre, Some((feed_forward, norm)), [words, positions]) =
            (block.order, &block.feed_forward, &lookups[..])
        else {
            return Err(error!(Unsupported, "error-lesson-model"));
        };
        let [input, output] =
            [index, index + 1].map(|depth| self.pass(AttentionKind::SelfAttention).stream(depth).clone());
        let gaze = self.pass(AttentionKind::SelfAttention).gaze(backend, index);
        let v = self.pass(AttentionKind::SelfAttention).values(backend, index, &gaze);
        let attended = block.attention.mix(backend, &gaze, &v, &[]);
        let midway = backend.add(&input, &attended);
        let normed_again = norm.forward(backend, &midway);
        let hidden = feed_forward.hidden(backend, &normed_again);

        let read = async |matrix| backend.download_tensor(&matrix).await;
        Ok(BlockActivations {
            embedding: read(words.gather(backend)).await?,
            position: read(positions.gather(backend)).await?,
            normed: read(block.before_attention(backend, &input)).await?,
            input: read(input).await?,
            q: read(gaze.q.matrix).await?,
            k: read(gaze.k.matrix).await?,
            v: read(v.matrix).await?,
            weights: read(gaze.weights).await?,
            attended: read(attended).await?,
            midway: read(midway).await?,
            normed_again: read(normed_again).await?,
            fed: read(feed_forward.down.forward(backend, &hidden)).await?,
            hidden: read(hidden).await?,
            output: read(output).await?,
        })
    }
}
