use super::{PositionScheme, PositionShift, PositionShiftResult};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::experiments::words::{Qkv, WIDTH, embed_from};
use crate::ml::attention::positions::{alibi_bias, alibi_slope, rotary_rates, turns};
use crate::ml::attention::softmax;
use crate::ml::backend::{Backend, Mask};

impl PositionShift {
    /// The queries, and the weights.
    async fn attend(
        &self,
        backend: &dyn Backend,
        scheme: Option<PositionScheme>,
        start: usize,
    ) -> Result<(Tensor, Tensor)> {
        let inputs = Qkv::of(&embed_from(&self.words, (scheme == Some(PositionScheme::Sinusoidal)).then_some(start)));
        let [mut q, mut k, _] = inputs.parts().map(|x| backend.upload_tensor(x).heads(1));
        let tokens = start..start + self.words.len();
        if scheme == Some(PositionScheme::Rotary) {
            let turns = backend.upload_tensor(&turns(&rotary_rates(WIDTH, 10_000.0), tokens.clone()));
            [q, k] = [q, k].map(|x| backend.rotate(&x, &turns));
        }
        let bias = (scheme == Some(PositionScheme::Alibi))
            .then(|| backend.upload_tensor(&alibi_bias(alibi_slope(self.head, Self::HEADS), tokens)));
        let weights = softmax::weights(backend, &q, &k, inputs.scale(), &Mask::Causal { offset: 0 }, bias.as_ref());
        Ok((backend.download_tensor(&q.matrix).await?, backend.download_tensor(&weights).await?))
    }
}

impl Compute for PositionShift {
    async fn perform(&self, &ExperimentContext { backend, .. }: &ExperimentContext<'_>) -> Result<PositionShiftResult> {
        let (queries, shifted) = self.attend(backend, Some(self.scheme), self.start).await?;
        let unshifted = self.attend(backend, Some(self.scheme), 0).await?.1;
        let plain = self.attend(backend, None, 0).await?.1;
        Ok(PositionShiftResult { queries, unshifted, shifted, plain, slope: alibi_slope(self.head, Self::HEADS) })
    }
}
