//! Times the decoding of one token, from a KV cache and from a recurrent state, as the context grows.

use super::{DecodingCost, TokenCost};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::experiments::context::ExperimentContext;
use crate::experiments::encode;
use crate::experiments::timing::{MIN_SAMPLE_MILLISECONDS, median_milliseconds};
use crate::ml::attention::linear::feature_map;
use crate::ml::backend::sequence::ScanInputs;
use crate::ml::backend::{Mask, Matrix};

/// The tokens that are decoded between two downloads, since a download from a GPU can take longer than a token does.
const TOKENS_PER_DOWNLOAD: usize = 8;

impl DecodingCost {
    /// Measures one more length of context with each request.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Vec<TokenCost>> {
        let cache_key = encode(&(self, context.backend.kind()));
        let mut costs: Vec<TokenCost> = context.cache.take(&cache_key, |_| true).unwrap_or_default();
        if let Some(&length) = Self::LENGTHS.get(costs.len()) {
            costs.push(measure_token_cost(context, length).await?);
        }
        if costs.len() < Self::LENGTHS.len() {
            context.cache.insert(cache_key, costs.clone());
        }
        Ok(costs)
    }
}

/// The cost of one more token after `length` earlier ones, on random numbers.
async fn measure_token_cost(context: &ExperimentContext<'_>, length: usize) -> Result<TokenCost> {
    let backend = context.backend;
    let heads = DecodingCost::HEADS;
    let d_head = DecodingCost::D_HEAD;
    let mut random = Random::seeded(1);
    let mut random_matrix = |rows: usize, columns: usize| {
        backend.upload(rows, columns, (0..rows * columns).map(|_| random.symmetric_uniform(1.0) as f32).collect())
    };

    let q = random_matrix(1, heads * d_head).split_heads(heads);
    let cached_keys = random_matrix(length, heads * d_head).split_heads(heads);
    let cached_values = random_matrix(length, heads * d_head).split_heads(heads);
    let decode_from_kv_cache = || {
        let weights = backend.pattern(&q, &cached_keys, 1.0, &Mask::None, None);
        backend.weighted_sum(&weights, 1, &cached_values)
    };

    // Each head's state and value have one more column, for the normaliser `z`.
    let state = random_matrix(d_head, heads * (d_head + 1));
    let k = random_matrix(1, heads * d_head);
    let v = random_matrix(1, heads * (d_head + 1));
    let decode_from_state = || {
        let [q, k] = [&q.matrix, &k].map(|x| feature_map(backend, x).split_heads(heads));
        backend.scan(&state, &ScanInputs { q, k, v: v.clone().split_heads(heads), gates: None, betas: None }).outputs
    };

    let kv_cache_milliseconds = milliseconds_per_token(context, decode_from_kv_cache).await?;
    let state_milliseconds = milliseconds_per_token(context, decode_from_state).await?;
    let bytes = |matrix: &Matrix| size_of::<f32>() * matrix.rows * matrix.columns;
    Ok(TokenCost {
        milliseconds: [kv_cache_milliseconds, state_milliseconds],
        bytes: [bytes(&cached_keys.matrix) + bytes(&cached_values.matrix), bytes(&state)],
    })
}

async fn milliseconds_per_token(context: &ExperimentContext<'_>, decode_token: impl Fn() -> Matrix) -> Result<f64> {
    let backend = context.backend;
    let now = context.clock;
    // The first token is a warm-up. The second shows whether the device is too slow to decode several at a time.
    backend.download(&decode_token()).await?;
    let start = now();
    backend.download(&decode_token()).await?;
    let batch = if now() - start < 4.0 * MIN_SAMPLE_MILLISECONDS { TOKENS_PER_DOWNLOAD } else { 1 };

    let decode_batch = async || {
        let outputs: Vec<Matrix> = (0..batch).map(|_| decode_token()).collect();
        backend.download(&outputs[batch - 1]).await?;
        Ok(batch)
    };
    median_milliseconds(context, decode_batch).await
}
