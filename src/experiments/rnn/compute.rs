//! Computes the experiments that lead from softmax attention to linear attention and its recurrence.

use super::{
    Associativity, LinearAttentionForms, LinearAttentionFormsResult, Similarity, SimilarityMatrix,
    SimilarityMatrixResult,
};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::Agreement;
use crate::experiments::context::ExperimentContext;
use crate::experiments::words::Qkv;
use crate::ml::attention::linear::{
    EPSILON, LinearAttention, LinearAttentionForm, feature_map, normalise, with_ones_column,
};
use crate::ml::backend::sequence::ScanInputs;
use crate::ml::backend::{Backend, Mask, Matrix};

/// `φ(x)`, on the backend.
fn features_of(backend: &dyn Backend, x: &Tensor) -> Matrix {
    feature_map(backend, &backend.upload_tensor(x))
}

impl SimilarityMatrix {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<SimilarityMatrixResult> {
        let backend = context.backend;
        let [q, k] = [&self.inputs.q, &self.inputs.k].map(|x| match self.similarity {
            Similarity::FeatureMap => features_of(backend, x).split_heads(1),
            Similarity::Exponential | Similarity::Dot => backend.upload_tensor(x).split_heads(1),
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

impl Associativity {
    /// Both sides use the kernels `activate` and `weighted_sum`, and they share one `φ(Q)`. Only the left side
    /// uses `scores`.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Agreement> {
        let backend = context.backend;
        let n = self.tokens;
        let d = self.d_head;
        let mut random = Random::seeded(1);
        let q = features_of(backend, &random.normal_matrix(n, d, 1.0));
        let k = random.normal_matrix(n, d, 1.0);
        let v = backend.upload_tensor(&random.normal_matrix(n, d, 1.0)).split_heads(1);

        let k_features = features_of(backend, &k).split_heads(1);
        let similarities = backend.scores(&q.clone().split_heads(1), &k_features, 1.0); // [n, n]
        let left_first = backend.weighted_sum(&similarities, n, &v);

        let state = backend.weighted_sum(&features_of(backend, &k.transposed()), d, &v); // [d, d]
        let right_first = backend.weighted_sum(&q, n, &state.split_heads(1));

        Ok(Agreement::between(&backend.download(&left_first).await?, &backend.download(&right_first).await?))
    }
}

/// What the parallel form computes.
struct ParallelOutput {
    /// `[n, n]`
    weights: Tensor,
    /// `[n, dv]`
    output: Tensor,
}

/// What the recurrent form computes.
struct RecurrentOutput {
    /// The state after each token: `[d, dv + 1]`.
    states: Vec<Tensor>,
    /// `[n, dv]`
    output: Tensor,
}

impl LinearAttentionForms {
    /// All three forms use the kernel `activate` for `φ`, and the same Rust for the last division. The recurrent form's
    /// sums come from `scan`, which no other uses. The parallel and chunked forms share `scores`, `lower_triangle` and
    /// `weighted_sum`.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<LinearAttentionFormsResult> {
        let backend = context.backend;
        let parallel =
            if self.uses_softmax { self.with_softmax(backend).await? } else { self.parallel(backend).await? };
        let recurrent = self.recurrent(backend).await?;
        let chunked = self.chunked(context).await?;

        let n = self.inputs.v.rows();
        let weights = MaskedMatrix::from_fn(n, n, |query, key| {
            let is_visible = !self.is_causal || key <= query;
            is_visible.then(|| parallel.weights.slice(query)[key])
        });
        Ok(LinearAttentionFormsResult {
            weights,
            parallel: parallel.output,
            recurrent: recurrent.output,
            chunked,
            states: recurrent.states,
        })
    }

    /// Ordinary softmax attention, which takes the parallel form's place to show that no small state can imitate it.
    async fn with_softmax(&self, backend: &dyn Backend) -> Result<ParallelOutput> {
        let [q, k, v] = self.inputs.as_array().map(|x| backend.upload_tensor(x).split_heads(1));
        let mask = if self.is_causal { Mask::Causal { offset: 0 } } else { Mask::None };
        let weights = backend.pattern(&q, &k, self.inputs.scale(), &mask, None);
        let output = backend.download_tensor(&backend.weighted_sum(&weights, q.tokens(), &v)).await?;
        Ok(ParallelOutput { weights: backend.download_tensor(&weights).await?, output })
    }

    async fn parallel(&self, backend: &dyn Backend) -> Result<ParallelOutput> {
        let Qkv { q, k, v } = &self.inputs;
        let n = q.rows();
        let dv = v.columns();
        let [q, k] = [q, k].map(|x| features_of(backend, x).split_heads(1));
        let mut similarities = backend.scores(&q, &k, 1.0);
        if self.is_causal {
            similarities = backend.lower_triangle(&similarities, n, 0);
        }
        let values = backend.upload_tensor(&with_ones_column(v)).split_heads(1);
        let sums = backend.download_tensor(&backend.weighted_sum(&similarities, n, &values)).await?; // [n, dv + 1]

        let similarities = backend.download_tensor(&similarities).await?;
        let weight = |query: usize, key: usize| similarities.slice(query)[key] / (sums.slice(query)[dv] + EPSILON);
        let output = Tensor::new(v.shape(), normalise(sums.data(), dv));
        Ok(ParallelOutput { weights: Tensor::from_fn(n, n, weight), output })
    }

    /// Scans one token at a time, so that the figure can show the state after each.
    async fn recurrent(&self, backend: &dyn Backend) -> Result<RecurrentOutput> {
        let Qkv { q, k, v } = &self.inputs;
        let d = k.columns();
        let dv = v.columns();
        let [q, k] = [q, k].map(|x| features_of(backend, x));
        let values = backend.upload_tensor(&with_ones_column(v));

        let mut state = backend.upload(d, dv + 1, vec![0.0; d * (dv + 1)]);
        let mut states = Vec::new();
        let mut sums = Vec::new();
        for token in 0..q.rows {
            let [q, k, v] = [&q, &k, &values].map(|x| backend.slice_rows(x, token..token + 1).split_heads(1));
            let scanned = backend.scan(&state, &ScanInputs { q, k, v, gates: None, betas: None });
            state = scanned.state;
            states.push(backend.download_tensor(&state).await?);
            sums.extend(backend.download(&scanned.outputs).await?);
        }
        Ok(RecurrentOutput { states, output: Tensor::new(v.shape(), normalise(&sums, dv)) })
    }

    /// The output `[n, dv]`.
    async fn chunked(&self, context: &ExperimentContext<'_>) -> Result<Tensor> {
        let with_head_axis = |x: &Tensor| Tensor::new([1, x.rows(), x.columns()], x.data().to_vec());
        let [q, k, v] = self.inputs.as_array().map(with_head_axis);
        let attention = LinearAttention::new(q, k, &v)?;
        let output =
            attention.run(LinearAttentionForm::Chunked(self.chunk_size), context.backend, context.pause).await?;
        Ok(Tensor::new(self.inputs.v.shape(), output.into_data()))
    }
}
