//! Times one new token at each length of context, one length a reply.

use super::{DecodingCost, TokenCost};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::sort::StableSort;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::experiments::encode;
use crate::ml::attention::linear::features;
use crate::ml::attention::softmax;
use crate::ml::backend::sequence::Steps;
use crate::ml::backend::{Mask, Matrix};

/// Browsers round their clocks, so each sample repeats the work for at least this many milliseconds.
const SAMPLE: f64 = 12.0;
const SAMPLES: usize = 5;
/// On a slow device, sampling ends after this many milliseconds.
const PATIENCE: f64 = 1500.0;
/// Tokens between two reads, since a read from a GPU can take longer than a token does.
const BATCH: usize = 8;

impl ExperimentContext<'_> {
    /// The median milliseconds for one thing. `work` does some, and says how many.
    pub(in crate::experiments) async fn median_time(&self, work: impl AsyncFn() -> Result<usize>) -> Result<f64> {
        work().await?;
        let mut samples = Vec::new();
        while samples.len() < SAMPLES && samples.iter().sum::<f64>() < PATIENCE {
            self.pause.pause().await;
            let start = (self.clock)();
            let mut count = 0;
            while count == 0 || (self.clock)() - start < SAMPLE {
                count += work().await?;
            }
            samples.push(((self.clock)() - start) / count as f64);
        }
        samples.stable_sort_by(f64::total_cmp);
        Ok(samples[samples.len() / 2])
    }

    async fn time(&self, token: impl Fn() -> Matrix) -> Result<f64> {
        self.backend.download(&token()).await?;
        let start = (self.clock)();
        self.backend.download(&token()).await?;
        let batch = if (self.clock)() - start < 4.0 * SAMPLE { BATCH } else { 1 };
        self.median_time(async || {
            let outputs: Vec<Matrix> = (0..batch).map(|_| token()).collect();
            self.backend.download(&outputs[batch - 1]).await.map(|_| batch)
        })
        .await
    }

    async fn cost(&self, length: usize) -> Result<TokenCost> {
        let backend = self.backend;
        let mut random = Random::seeded(1);
        let heads = DecodingCost::HEADS;
        let width = DecodingCost::WIDTH;
        let mut upload = |rows: usize, columns: usize| {
            backend.upload(rows, columns, (0..rows * columns).map(|_| random.within(1.0) as f32).collect())
        };
        let bytes = |matrix: &Matrix| size_of::<f32>() * matrix.rows * matrix.columns;
        let [q, keys, values] = [1, length, length].map(|rows| upload(rows, heads * width).heads(heads));
        let with_cache =
            || backend.weighted_sum(&softmax::weights(backend, &q, &keys, 1.0, &Mask::None, None), 1, &values);

        // Each head's state and value have one more column, for z.
        let state = upload(width, heads * (width + 1));
        let k = upload(1, heads * width);
        let v = upload(1, heads * (width + 1));
        let with_state = || {
            let [q, k] = [&q.matrix, &k].map(|x| features(backend, x).heads(heads));
            backend.scan(&state, &Steps { q, k, v: v.clone().heads(heads), gates: None, rates: None }).outputs
        };
        Ok(TokenCost {
            milliseconds: [self.time(with_cache).await?, self.time(with_state).await?],
            bytes: [bytes(&keys.matrix) + bytes(&values.matrix), bytes(&state)],
        })
    }
}

impl Compute for DecodingCost {
    async fn perform(&self, lab: &ExperimentContext<'_>) -> Result<Vec<TokenCost>> {
        let key = encode(&(self, lab.backend.kind()));
        let mut costs: Vec<TokenCost> = lab.memory.take(&key, |_| true).unwrap_or_default();
        if let Some(&length) = Self::LENGTHS.get(costs.len()) {
            costs.push(lab.cost(length).await?);
        }
        if costs.len() < Self::LENGTHS.len() {
            lab.memory.keep(key, costs.clone());
        }
        Ok(costs)
    }
}
