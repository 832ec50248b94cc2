use super::{
    AlphaSweep, CentreTraining, CentreTrainingResult, ContentAttention, ConvolutionByAttention, ConvolutionResult,
    HeadWeights, SequenceConvolutions,
};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::experiments::words::Qkv;
use crate::experiments::{Agreement, encode};
use crate::ml::attention::convolution::{Convolution, Layer};
use crate::ml::attention::{lightweight_convolution, softmax};
use crate::ml::backend::Mask;
use crate::ml::training::centres::CentreTrainer;

impl ConvolutionByAttention {
    fn convolution(&self) -> Result<Convolution> {
        let colours = self.image.rows();
        let size = self.kernel.rows();
        let taps = |pair: usize| {
            self.kernel.data().iter().map(move |tap| if pair / colours == pair % colours { *tap } else { 0.0 })
        };
        let kernel = Tensor::new([colours, colours, size, size], (0..colours * colours).flat_map(taps).collect());
        Convolution::new(self.image.clone(), kernel, None, [self.stride, self.dilation], Some(self.padding))
    }

    fn layer(&self, convolution: &Convolution, alpha: f64) -> Layer {
        let mut heads = convolution.layer(alpha).heads;
        let faults = &self.faults;
        if let Some((head, centre)) = faults.moved_head.and_then(|(head, centre)| Some((heads.get_mut(head)?, centre)))
        {
            head.centre = centre;
        }
        heads.retain(|head| Some(head.tap) != faults.removed_head);
        Layer { alpha, heads, relative: !faults.absolute, padded: !faults.unpadded }
    }
}

impl Compute for ConvolutionByAttention {
    async fn perform(
        &self,
        &ExperimentContext { backend, pause, .. }: &ExperimentContext<'_>,
    ) -> Result<ConvolutionResult> {
        let convolution = self.convolution()?;
        let layer = self.layer(&convolution, self.alpha);
        let mut heads = Vec::new();
        let attended = convolution.by_attention(&layer, backend, pause).await?;
        for head in &layer.heads {
            let [down, across] = convolution.head_weights(&layer, head, backend);
            let factors = [backend.download_tensor(&down).await?, backend.download_tensor(&across).await?];
            heads.push(HeadWeights { tap: head.tap, centre: head.centre, factors });
        }
        Ok(ConvolutionResult { direct: convolution.directly(backend).await?, attended, heads })
    }
}

impl Compute for AlphaSweep {
    async fn perform(
        &self,
        &ExperimentContext { backend, pause, .. }: &ExperimentContext<'_>,
    ) -> Result<Vec<Agreement>> {
        let convolution = self.setup.convolution()?;
        let direct = convolution.directly(backend).await?;
        let mut agreements = Vec::new();
        for &alpha in &self.alphas {
            let attended = convolution.by_attention(&self.setup.layer(&convolution, alpha), backend, pause).await?;
            agreements.push(Agreement::between(direct.data(), attended.data()));
        }
        Ok(agreements)
    }
}

impl Compute for ContentAttention {
    /// `−β ‖x − y‖²` is `(2βx, −β)·(y, ‖y‖²)`, less a term that all keys share.
    async fn perform(&self, &ExperimentContext { backend, .. }: &ExperimentContext<'_>) -> Result<Tensor> {
        let [height, width] = [1, 2].map(|axis| self.image.shape()[axis]);
        let [row, column] = self.query;
        let colour = |pixel: usize| [0, 1, 2].map(|channel| self.image.slice(channel)[pixel]);
        let query = colour(row * width + column).map(|level| 2.0 * self.beta * level).into_iter().chain([-self.beta]);
        let keys = (0..height * width).map(colour).flat_map(|[r, g, b]| [r, g, b, r * r + g * g + b * b]);
        let distance = |pixel: usize| (pixel / width).abs_diff(row).pow(2) + (pixel % width).abs_diff(column).pow(2);
        let bias =
            backend.upload_tensor(&Tensor::from_fn(1, height * width, |_, pixel| -self.alpha * distance(pixel) as f32));
        let q = backend.upload(1, 4, query.collect());
        let k = backend.upload(height * width, 4, keys.collect());
        let weights = softmax::weights(backend, &q.heads(1), &k.heads(1), 1.0, &Mask::None, Some(&bias));
        Ok(Tensor::new([height, width], backend.download(&weights).await?))
    }
}

impl Compute for SequenceConvolutions {
    async fn perform(
        &self,
        &ExperimentContext { backend, .. }: &ExperimentContext<'_>,
    ) -> Result<Vec<[MaskedMatrix; 3]>> {
        let mut random = Random::seeded(11);
        let mut found = Vec::new();
        let scores = random.matrix(1, self.taps, 0.8);
        let projection = random.matrix(self.taps, self.sentences[0].columns(), 0.35);
        for x in &self.sentences {
            let inputs = Qkv::of(x);
            let [q, k] = [&inputs.q, &inputs.k].map(|x| backend.upload_tensor(x).heads(1));
            let full =
                backend.download_tensor(&softmax::weights(backend, &q, &k, inputs.scale(), &Mask::None, None)).await?;
            let banded = (
                lightweight_convolution::lightweight(backend, &scores, x.rows()).await?,
                lightweight_convolution::dynamic(backend, x, &projection).await?,
            );
            found.push([banded.0, banded.1, MaskedMatrix::from(&full)]);
        }
        Ok(found)
    }
}

impl Compute for CentreTraining {
    async fn perform(&self, lab: &ExperimentContext<'_>) -> Result<CentreTrainingResult> {
        let centres =
            |trainer: &CentreTrainer| trainer.centres.chunks(2).map(|at| [at[0] as f32, at[1] as f32]).collect();
        let start = || {
            let trainer = CentreTrainer::new(&self.image, self.seed, Self::STEPS);
            let record = (0.0, centres(&trainer));
            (trainer, record)
        };
        let step = |trainer: &mut CentreTrainer| (trainer.step() as f32, centres(trainer));
        let result = async |trainer: &CentreTrainer, records: Vec<(f32, Vec<[f32; 2]>)>| {
            let (losses, trail): (Vec<_>, _) = records.into_iter().unzip();
            CentreTrainingResult { trail, losses: losses[1..].to_vec(), alpha: trainer.alpha() }
        };
        Ok(lab.train((encode(&(&self.image, self.seed)), self.steps), start, step, result).await)
    }
}
