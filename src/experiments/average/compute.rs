use super::{MultiHead, MultiHeadResult, ScoreScaling, ScoreScalingResult, SingleHead, SingleHeadResult};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::Agreement;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::experiments::words::{Qkv, WIDTH};
use crate::ml::attention::non_local::project;
use crate::ml::attention::softmax;
use crate::ml::backend::Mask;

impl Compute for SingleHead {
    async fn perform(&self, &ExperimentContext { backend, .. }: &ExperimentContext<'_>) -> Result<SingleHeadResult> {
        let [q, k, v] = self.inputs.parts().map(|x| backend.upload_tensor(x).heads(1));
        let mask = self.allowed.as_ref().map_or(Mask::None, |allowed| Mask::Table(backend.upload_tensor(allowed)));
        let weights = softmax::weights(backend, &q, &k, self.scale, &mask, None);
        Ok(SingleHeadResult {
            scores: backend.download_tensor(&backend.scores(&q, &k, self.scale)).await?,
            output: backend.download_tensor(&backend.weighted_sum(&weights, q.tokens(), &v)).await?,
            weights: backend.download_tensor(&weights).await?,
        })
    }
}

impl Compute for ScoreScaling {
    async fn perform(
        &self,
        &ExperimentContext { backend, .. }: &ExperimentContext<'_>,
    ) -> Result<Vec<ScoreScalingResult>> {
        const SHOWN_QUERIES: usize = 6;
        let mut random = Random::seeded(1);
        let mut found = Vec::new();
        for width in Self::WIDTHS {
            let [q, k] = [Self::QUERIES, Self::KEYS]
                .map(|count| backend.upload_tensor(&random.matrix(count, width, 1.0)).heads(1));
            let scale = if self.is_scaled { (width as f32).sqrt().recip() } else { 1.0 };
            let scores = backend.download(&backend.scores(&q, &k, scale)).await?;
            let weights = backend.download_tensor(&softmax::weights(backend, &q, &k, scale, &Mask::None, None)).await?;
            let peaks = (0..Self::QUERIES).map(|query| weights.slice(query)[weights.largest_in(query)]);
            found.push(ScoreScalingResult {
                deviation: (scores.iter().map(|score| score * score).sum::<f32>() / scores.len() as f32).sqrt(),
                peak: peaks.sum::<f32>() / Self::QUERIES as f32,
                weights: MaskedMatrix::from_fn(SHOWN_QUERIES, Self::KEYS, |query, key| Some(weights.slice(query)[key])),
            });
        }
        Ok(found)
    }
}

impl Compute for MultiHead {
    async fn perform(&self, &ExperimentContext { backend, .. }: &ExperimentContext<'_>) -> Result<MultiHeadResult> {
        let inputs = Qkv::of(&self.x);
        let n = self.x.rows();
        let width = WIDTH / self.heads;
        let out = Random::seeded(4).matrix(WIDTH, WIDTH, (WIDTH as f64).sqrt().recip());
        let scale = (width as f32).sqrt().recip();
        let attend = |parts: [&Tensor; 3], heads: usize| {
            let [q, k, v] = parts.map(|x| backend.upload_tensor(x).heads(heads));
            let weights = softmax::weights(backend, &q, &k, scale, &Mask::None, None);
            (backend.weighted_sum(&weights, n, &v), weights)
        };
        let (joined, weights) = attend(inputs.parts(), self.heads);
        let output = backend.download_tensor(&project(backend, &joined, &out)).await?;

        let alone = |head: usize| {
            let own = |x: &Tensor| Tensor::from_fn(x.rows(), width, |row, at| x.slice(row)[head * width + at]);
            project(backend, &attend(inputs.parts().map(own).each_ref(), 1).0, &own(&out))
        };
        let sum = (1..self.heads).fold(alone(0), |sum, head| backend.add(&sum, &alone(head)));
        let agreement = Agreement::between(output.data(), &backend.download(&sum).await?);
        Ok(MultiHeadResult {
            weights: backend.download_tensor(&weights).await?,
            joined: backend.download_tensor(&joined).await?,
            output,
            agreement,
        })
    }
}
