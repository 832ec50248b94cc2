use super::{
    Associativity, LinearAttentionForms, LinearAttentionFormsResult, Similarity, SimilarityMatrix,
    SimilarityMatrixResult,
};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::Agreement;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::experiments::words::Qkv;
use crate::ml::attention::linear::{EPSILON, LinearAttention, LinearAttentionForm, features, normalised, with_ones};
use crate::ml::attention::softmax;
use crate::ml::backend::sequence::Steps;
use crate::ml::backend::{Backend, Mask};

impl Compute for SimilarityMatrix {
    async fn perform(
        &self,
        &ExperimentContext { backend, .. }: &ExperimentContext<'_>,
    ) -> Result<SimilarityMatrixResult> {
        let [q, k] = [&self.inputs.q, &self.inputs.k].map(|x| match self.similarity {
            Similarity::Features => features(backend, &backend.upload_tensor(x)).heads(1),
            Similarity::Exponential | Similarity::Dot => backend.upload_tensor(x).heads(1),
        });
        let mut similarities = backend.download_tensor(&backend.scores(&q, &k, 1.0)).await?;
        if self.similarity == Similarity::Exponential {
            similarities = similarities.map(|dot| (dot * self.inputs.scale()).exp());
        }
        let queries = backend.download_tensor(&q.matrix).await?;
        let keys = backend.download_tensor(&k.matrix).await?;
        Ok(SimilarityMatrixResult { queries, keys, similarities })
    }
}

impl Compute for Associativity {
    async fn perform(&self, &ExperimentContext { backend, .. }: &ExperimentContext<'_>) -> Result<Agreement> {
        let &Self { tokens, width } = self;
        let mut random = Random::seeded(1);
        let [q, k, v] = [(); 3].map(|()| random.matrix(tokens, width, 1.0));
        let mapped = |x: &Tensor| features(backend, &backend.upload_tensor(x));
        let q = mapped(&q);
        let v = backend.upload_tensor(&v).heads(1);

        let similarities = backend.scores(&q.clone().heads(1), &mapped(&k).heads(1), 1.0); // [n, n]
        let left_first = backend.weighted_sum(&similarities, tokens, &v);
        let summary = backend.weighted_sum(&mapped(&k.transposed()), width, &v); // [d, d]
        let right_first = backend.weighted_sum(&q, tokens, &summary.heads(1));
        Ok(Agreement::between(&backend.download(&left_first).await?, &backend.download(&right_first).await?))
    }
}

impl LinearAttentionForms {
    /// The weights and the outputs.
    async fn parallel(&self, backend: &dyn Backend) -> Result<(Tensor, Vec<f32>)> {
        let [q, k, v] = [&self.inputs.q, &self.inputs.k, &self.inputs.v].map(|x| backend.upload_tensor(x));
        let n = self.inputs.q.rows();
        if self.softmax {
            let mask = if self.causal { Mask::Causal { offset: 0 } } else { Mask::None };
            let weights = softmax::weights(backend, &q.heads(1), &k.heads(1), self.inputs.scale(), &mask, None);
            let outputs = backend.download(&backend.weighted_sum(&weights, n, &v.heads(1))).await?;
            return Ok((backend.download_tensor(&weights).await?, outputs));
        }
        let mut similarities = backend.scores(&features(backend, &q).heads(1), &features(backend, &k).heads(1), 1.0);
        if self.causal {
            similarities = backend.lower_triangle(&similarities, n, 0);
        }
        let sums = backend.weighted_sum(&similarities, n, &backend.upload_tensor(&with_ones(&self.inputs.v)).heads(1));
        let sums = backend.download_tensor(&sums).await?;
        let similarities = backend.download_tensor(&similarities).await?;
        let weight =
            |query: usize, key: usize| similarities.slice(query)[key] / (sums.slice(query)[v.columns] + EPSILON);
        Ok((Tensor::from_fn(n, n, weight), normalised(sums.data(), v.columns)))
    }

    /// The state after each token, and the outputs.
    async fn recurrent(&self, backend: &dyn Backend) -> Result<(Vec<Tensor>, Vec<f32>)> {
        let Qkv { q, k, v } = &self.inputs;
        let [q, k] = [q, k].map(|x| features(backend, &backend.upload_tensor(x)));
        let dv = v.columns();
        let v = backend.upload_tensor(&with_ones(v));
        let mut state = backend.upload(k.columns, dv + 1, vec![0.0; k.columns * (dv + 1)]);
        let mut states = Vec::new();
        let mut sums = Vec::new();
        for token in 0..q.rows {
            let [q, k, v] = [&q, &k, &v].map(|x| backend.rows(x, token..token + 1).heads(1));
            let scanned = backend.scan(&state, &Steps { q, k, v, gates: None, rates: None });
            state = scanned.state;
            states.push(backend.download_tensor(&state).await?);
            sums.extend(backend.download(&scanned.outputs).await?);
        }
        Ok((states, normalised(&sums, dv)))
    }
}

impl Compute for LinearAttentionForms {
    async fn perform(
        &self,
        &ExperimentContext { backend, pause, .. }: &ExperimentContext<'_>,
    ) -> Result<LinearAttentionFormsResult> {
        let (weights, parallel) = self.parallel(backend).await?;
        let (states, recurrent) = self.recurrent(backend).await?;
        let Qkv { q, k, v } = &self.inputs;
        let [q, k, one_head] = [q, k, v].map(|x| Tensor::new([1, x.rows(), x.columns()], x.data().to_vec()));
        let chunked = LinearAttention::new(q, k, &one_head)?
            .run(LinearAttentionForm::Chunked(self.chunk), backend, pause)
            .await?;

        let [parallel, recurrent, chunked] =
            [parallel, recurrent, chunked.into_data()].map(|x| Tensor::new(v.shape(), x));
        let weight = |query: usize, key: usize| (!self.causal || key <= query).then(|| weights.slice(query)[key]);
        Ok(LinearAttentionFormsResult {
            weights: MaskedMatrix::from_fn(v.rows(), v.rows(), weight),
            parallel,
            recurrent,
            chunked,
            states,
        })
    }
}
