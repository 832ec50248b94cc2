//! Computes the experiments that set attention beside convolution.

use super::{
    AlphaSweep, CentreTraining, CentreTrainingResult, ContentAttention, ConvolutionByAttention, ConvolutionResult,
    HeadWeights, SequenceConvolutions,
};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::context::ExperimentContext;
use crate::experiments::training::train;
use crate::experiments::words::Qkv;
use crate::experiments::{Agreement, encode};
use crate::ml::attention::convolution::{Convolution, PositionalAttention};
use crate::ml::attention::lightweight_convolution;
use crate::ml::backend::Mask;
use crate::ml::training::centres::CentreTrainer;

impl ConvolutionByAttention {
    /// The sides share no kernel. One is `conv2d`, and the other is `softmax`, `banded_sum`, `weighted_sum` and
    /// `combine`.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<ConvolutionResult> {
        let backend = context.backend;
        let convolution = self.convolution()?;
        let layer = self.attention_layer(&convolution, self.alpha);
        let by_attention = convolution.by_attention(&layer, backend, context.pause).await?;

        let mut heads = Vec::new();
        for head in &layer.heads {
            let [down, across] = convolution.head_weights(&layer, head, backend);
            let factors = [backend.download_tensor(&down).await?, backend.download_tensor(&across).await?];
            heads.push(HeadWeights { tap: head.tap, centre: head.centre, factors });
        }
        Ok(ConvolutionResult { by_sliding: convolution.by_sliding(backend).await?, by_attention, heads })
    }

    /// A depthwise convolution, in which each output channel applies the kernel to the same input channel alone.
    fn convolution(&self) -> Result<Convolution> {
        let channels = self.image.rows();
        let size = self.kernel.rows();
        let mut weights = Vec::new();
        for output in 0..channels {
            for input in 0..channels {
                weights.extend(self.kernel.data().iter().map(|&tap| if input == output { tap } else { 0.0 }));
            }
        }
        let kernel = Tensor::new([channels, channels, size, size], weights);
        Convolution::new(self.image.clone(), kernel, None, [self.stride, self.dilation], Some(self.padding))
    }

    /// The paper's construction, with the faults that the reader has chosen.
    fn attention_layer(&self, convolution: &Convolution, alpha: f64) -> PositionalAttention {
        let faults = &self.faults;
        let mut heads = convolution.attention_layer(alpha).heads;
        if let Some((index, centre)) = faults.moved_head
            && let Some(head) = heads.get_mut(index)
        {
            head.centre = centre;
        }
        heads.retain(|head| Some(head.tap) != faults.removed_head);
        PositionalAttention {
            alpha,
            heads,
            is_relative: !faults.absolute_positions,
            attends_to_padding: !faults.unpadded,
        }
    }
}

impl AlphaSweep {
    /// As in `ConvolutionByAttention`, the sides share no kernel.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Vec<Agreement>> {
        let convolution = self.setup.convolution()?;
        let direct = convolution.by_sliding(context.backend).await?;
        let mut agreements = Vec::new();
        for &alpha in &self.alphas {
            let layer = self.setup.attention_layer(&convolution, alpha);
            let by_attention = convolution.by_attention(&layer, context.backend, context.pause).await?;
            agreements.push(Agreement::between(direct.data(), by_attention.data()));
        }
        Ok(agreements)
    }
}

impl ContentAttention {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Tensor> {
        let backend = context.backend;
        let [height, width] = [1, 2].map(|axis| self.image.shape()[axis]);
        let pixels = height * width;
        let [row, column] = self.query;
        let colour = |pixel: usize| [0, 1, 2].map(|channel| self.image.slice(channel)[pixel]);

        // The colours' term `−β ‖x − y‖²` is the dot product of the query `(2βx, −β)` and the key `(y, ‖y‖²)`, apart
        // from a term that all keys share and that the softmax therefore ignores.
        let [red, green, blue] = colour(row * width + column).map(|level| 2.0 * self.beta * level);
        let q = backend.upload(1, 4, vec![red, green, blue, -self.beta]).split_heads(1);
        let keys = (0..pixels).map(colour).flat_map(|[r, g, b]| [r, g, b, r * r + g * g + b * b]);
        let k = backend.upload(pixels, 4, keys.collect()).split_heads(1);

        let position_bias = Tensor::from_fn(1, pixels, |_, pixel| {
            let squared_distance = (pixel / width).abs_diff(row).pow(2) + (pixel % width).abs_diff(column).pow(2);
            -self.alpha * squared_distance as f32
        });
        let position_bias = backend.upload_tensor(&position_bias);
        let weights = backend.pattern(&q, &k, 1.0, &Mask::None, Some(&position_bias));
        Ok(Tensor::new([height, width], backend.download(&weights).await?))
    }
}

impl SequenceConvolutions {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Vec<[MaskedMatrix; 3]>> {
        let backend = context.backend;
        let mut random = Random::seeded(11);
        let shared_scores = random.normal_matrix(1, self.kernel_size, 0.8);
        let projection = random.normal_matrix(self.kernel_size, self.sentences[0].columns(), 0.35);

        let mut results = Vec::new();
        for x in &self.sentences {
            let inputs = Qkv::project(x);
            let [q, k] = [&inputs.q, &inputs.k].map(|x| backend.upload_tensor(x).split_heads(1));
            let self_attention = backend.pattern(&q, &k, inputs.scale(), &Mask::None, None);
            let self_attention = backend.download_tensor(&self_attention).await?;
            let lightweight = lightweight_convolution::lightweight(backend, &shared_scores, x.rows()).await?;
            let dynamic = lightweight_convolution::dynamic(backend, x, &projection).await?;
            results.push([lightweight, dynamic, MaskedMatrix::from(&self_attention)]);
        }
        Ok(results)
    }
}

/// One moment in the training of the centres.
#[derive(Clone)]
struct CentreRecord {
    /// The loss of the latest training step, or `None` before the first.
    loss: Option<f32>,
    centres: Vec<[f32; 2]>,
}

impl CentreRecord {
    fn new(trainer: &CentreTrainer, loss: Option<f32>) -> Self {
        let centres = trainer.centres.chunks(2).map(|centre| [centre[0] as f32, centre[1] as f32]).collect();
        Self { loss, centres }
    }
}

impl CentreTraining {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<CentreTrainingResult> {
        let start = || {
            let trainer = CentreTrainer::new(&self.image, self.seed, Self::STEPS);
            let record = CentreRecord::new(&trainer, None);
            (trainer, record)
        };
        let step = |trainer: &mut CentreTrainer| {
            let loss = trainer.step() as f32;
            CentreRecord::new(trainer, Some(loss))
        };
        let report = async |trainer: &CentreTrainer, history: Vec<CentreRecord>| {
            // A step measures the loss from before it, so no step has measured the latest one yet.
            let (latest_loss, _) = trainer.loss_and_gradient();
            let losses = history.iter().filter_map(|record| record.loss).chain([latest_loss as f32]).collect();
            let centre_history = history.into_iter().map(|record| record.centres).collect();
            CentreTrainingResult { centre_history, losses, alpha: trainer.alpha() }
        };
        let cache_key = encode(&(&self.image, self.seed));
        Ok(train(context, cache_key, self.steps, start, step, report).await)
    }
}
