//! Computes a `ResNetRequest`. The two networks are separate runs. They share the weights, and the matrix product that
//! applies a kernel: to a patch of pixels in one, and to the heads' outputs in the other.

use super::{ResNetOutputs, ResNetRequest, StageOutput};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::trace::{Values, round_to_half};
use crate::ensure;
use crate::ml::attention::convolution::Convolution;
use crate::ml::backend::Backend;
use crate::ml::inference::Run;

impl ResNetRequest {
    /// `run` must have been given this request's `alpha`.
    pub(super) async fn compute(&self, run: &Run) -> Result<ResNetOutputs> {
        let mut stages = Vec::new();
        for output in run.stage_outputs().await? {
            let [height, width, channels] = output.expect_axes("output", ["height", "width", "channels"])?;
            ensure!(self.channels.iter().all(|&channel| channel < channels), Unsupported, "error-lesson-model");
            let feature_map = |&channel: &usize| {
                let value = |row, column| round_to_half(output.slice(row)[column * channels + channel]);
                Values(Tensor::from_fn(height, width, value))
            };
            let feature_maps = self.channels.iter().map(feature_map).collect();
            let head_weights = match self.alpha {
                Some(alpha) => Some(head_weights(&**run.model().store().backend(), alpha, [height, width]).await?),
                None => None,
            };
            stages.push(StageOutput { feature_maps, head_weights });
        }
        let logits = run.logits(None).await?;
        Ok(ResNetOutputs { request: self.clone(), logits, stages, convolution_heads: run.convolution_heads() })
    }
}

/// As `StageOutput::head_weights`. The weights depend on positions alone, so an image and a kernel of zeros will do.
async fn head_weights(backend: &dyn Backend, alpha: f64, [height, width]: [usize; 2]) -> Result<Tensor> {
    let image = Tensor::new([1, height, width], vec![0.0; height * width]);
    let convolution = Convolution::new(image, Tensor::new([1, 1, 3, 3], vec![0.0; 9]), None, [1, 1], None)?;
    let layer = convolution.attention_layer(alpha);
    let [over_rows, over_columns] = convolution.head_weights(&layer, &layer.heads[0], backend);
    let over_rows = backend.download_tensor(&over_rows).await?;
    let over_columns = backend.download_tensor(&over_columns).await?;

    let near_middle = |factor: &Tensor, index: usize| {
        let query = factor.rows() / 2;
        // The keys begin with one pixel of padding.
        let key = (query + 1 + index).checked_sub(StageOutput::HEAD_RADIUS);
        key.and_then(|key| factor.slice(query).get(key).copied()).unwrap_or(0.0)
    };
    let side = 2 * StageOutput::HEAD_RADIUS + 1;
    Ok(Tensor::from_fn(side, side, |row, column| near_middle(&over_rows, row) * near_middle(&over_columns, column)))
}
