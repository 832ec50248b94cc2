//! Compares each variant of attention with full attention, and times it.

use super::layer::{D_HEAD, SAMPLING_SEED, VariantLayer};
use super::{Variant, VariantComparison, VariantComparisonResult, VariantSettings, VariantTiming};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::context::ExperimentContext;
use crate::experiments::timing::median_milliseconds;
use crate::experiments::{Agreement, encode};
use crate::ml::attention::hard;
use crate::ml::attention::reformer::normalise_rows;
use crate::ml::backend::Activation;

/// One token of length 1 for each patch. It holds the patch's pixels, less the picture's mean colour, and then the
/// patch's row and column.
fn patch_tokens(picture: &Tensor) -> Tensor {
    let side = picture.columns();
    let patch_size = side / VariantComparison::SIDE;
    let patch_area = patch_size * patch_size;
    let means = [0, 1, 2].map(|channel| picture.slice(channel).iter().sum::<f32>() / (side * side) as f32);

    let mut features = Vec::new();
    for token in 0..VariantComparison::TOKENS {
        let patch_row = token / VariantComparison::SIDE;
        let patch_column = token % VariantComparison::SIDE;
        for (channel, mean) in means.iter().enumerate() {
            for pixel in 0..patch_area {
                let row = patch_row * patch_size + pixel / patch_size;
                let column = patch_column * patch_size + pixel % patch_size;
                features.push(picture.slice(channel)[row * side + column] - mean);
            }
        }
        // Positions are measured from the middle of the 8 × 8 grid.
        features.extend([patch_row, patch_column].map(|position| 0.4 * (position as f32 - 3.5)));
    }
    normalise_rows(&Tensor::new([VariantComparison::TOKENS, 3 * patch_area + 2], features))
}

fn squared_distance(a: &Tensor, b: &Tensor) -> f32 {
    a.data().iter().zip(b.data()).map(|(a, b)| (a - b).powi(2)).sum()
}

/// For 1, 2, 4 … 1,024 draws: hard attention's mean squared error from the soft output, and the error that its variance
/// predicts.
fn sampling_errors(weights: &Tensor, v: &Tensor, soft_output: &Tensor) -> Vec<[f32; 2]> {
    let variance = hard::variance(weights, v, soft_output);
    let errors = |draws: usize| {
        let sampled = hard::sample(weights, v, draws, SAMPLING_SEED);
        let measured = squared_distance(&sampled, soft_output) / weights.rows() as f32;
        [measured, variance / draws as f32]
    };
    (0..=10).map(|power| errors(1 << power)).collect()
}

impl VariantComparison {
    /// Full attention uses the kernels `scores`, `softmax` and `weighted_sum`, and every variant shares some of them:
    ///
    /// - `Global` is the very same computation. `Sliding`, `Luong`, `Swin`, `Linformer` and `Grouped` use all three
    ///   kernels, on other shapes.
    /// - `Hard` computes the same weights by `scores` and `softmax`, and then samples in plain Rust.
    /// - `Reformer` and `Online` use `scores` and `weighted_sum`, and take their exponentials in plain Rust.
    /// - `Linear` and `Mixer` share only `weighted_sum`.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<VariantComparisonResult> {
        let backend = context.backend;
        let n = Self::TOKENS;
        let layer = VariantLayer::new(&patch_tokens(&self.picture), self.variant, self.settings);
        let v = &layer.values;
        let output = layer.forward(backend, v, Activation::GeluErf).await?;

        let full_weights = layer.full_attention_weights(backend);
        let full_output = backend.weighted_sum(&full_weights, n, &backend.upload_tensor(v).split_heads(1));
        let full_output = backend.download_tensor(&full_output).await?;
        let full_weights = backend.download_tensor(&full_weights).await?;

        // With the identity for values, the output is the mixing matrix itself, which most variants never form.
        let identity = Tensor::from_fn(n, n, |row, column| f32::from(row == column));
        let mixing = layer.forward(backend, &identity, Activation::Identity).await?;
        let is_hard = self.variant == Variant::Hard;
        let mixing_matrix = MaskedMatrix::from_fn(n, n, |query, key| {
            let weight = mixing.slice(query)[key];
            // In hard attention a zero means that a key was not drawn. Elsewhere it means that the key is masked.
            let is_masked = weight.abs() < 1e-30 && !is_hard;
            if is_masked { None } else { Some(weight) }
        });

        let squared_norm: f32 = full_output.data().iter().map(|x| x * x).sum();
        Ok(VariantComparisonResult {
            mixing_matrix,
            agreement: Agreement::between(output.data(), full_output.data()),
            error: (squared_distance(&output, &full_output) / squared_norm).sqrt(),
            convergence: if is_hard { sampling_errors(&full_weights, v, &full_output) } else { Vec::new() },
            full_weights,
        })
    }
}

impl VariantTiming {
    /// Measures one more length with each request.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Vec<f64>> {
        let backend = context.backend;
        let cache_key = encode(&(self, backend.kind()));
        let mut times: Vec<f64> = context.cache.take(&cache_key, |_| true).unwrap_or_default();
        let n = Self::LENGTHS[times.len()];

        // As the text grows, Reformer's buckets grow in number and not in size.
        let settings = VariantSettings { buckets: n / 16, block_size: 64, ..VariantSettings::DEFAULT };
        let tokens = normalise_rows(&Random::seeded(2).normal_matrix(n, D_HEAD, 1.0));
        let layer = VariantLayer::new(&tokens, self.variant, settings);
        let heads = if self.variant == Variant::Grouped { VariantSettings::HEADS } else { 1 };
        let run_heads = async || layer.forward(backend, &layer.values, Activation::GeluErf).await.map(|_| heads);
        times.push(median_milliseconds(context, run_heads).await?);

        if !Self::is_complete(&times) {
            context.cache.insert(cache_key, times.clone());
        }
        Ok(times)
    }
}
