//! One layer of any variant of attention, with random weights, behind a single interface.

use super::{Variant, VariantComparison, VariantSettings};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::ml::attention::reformer::HashRound;
use crate::ml::attention::swin::ShiftedWindows;
use crate::ml::attention::{grouped_query, hard, linear, linformer, local, mixer, online_softmax, reformer};
use crate::ml::backend::{Activation, Backend, Mask, Matrix};

pub const D_HEAD: usize = 16;
/// `1/√D_HEAD`
const SCALE: f32 = 0.25;
/// Reformer's keys have length 1, which is about a quarter of the others' length, so its scores are not scaled down.
const REFORMER_SCALE: f32 = 1.0;
/// The seed of hard attention's draws.
pub const SAMPLING_SEED: u64 = 1;

/// A variant with its queries, keys, values and weights. They are made once, so that a timing leaves them out.
pub struct VariantLayer {
    variant: Variant,
    settings: VariantSettings,
    /// `[HEADS, n, D_HEAD]`. Only grouped-query attention uses more than the first head.
    queries: Tensor,
    /// `[HEADS, n, D_HEAD]`
    keys: Tensor,
    /// `[n, D_HEAD]`
    pub values: Tensor,
    /// What `random_parameters` gives for this variant.
    parameters: Vec<Tensor>,
}

fn first_head(heads: &Tensor) -> Tensor {
    Tensor::new(&heads.shape()[1..], heads.slice(0).to_vec())
}

/// Projects `x: [n, features]` through a new random matrix, to `[heads, n, D_HEAD]`.
fn project_randomly(random: &mut Random, x: &Tensor, heads: usize) -> Tensor {
    let n = x.rows();
    let projection = random.normal_matrix(heads * D_HEAD, x.columns(), 1.0);
    let projected = Tensor::from_fn(heads * n, D_HEAD, |row, dimension| {
        let head = row / n;
        let token = row % n;
        x.slice(token).iter().zip(projection.slice(head * D_HEAD + dimension)).map(|(x, weight)| x * weight).sum()
    });
    Tensor::new([heads, n, D_HEAD], projected.into_data())
}

/// The weights that a variant needs besides its queries, keys and values, for `n` tokens.
fn random_parameters(random: &mut Random, variant: Variant, settings: VariantSettings, n: usize) -> Vec<Tensor> {
    match variant {
        // `W` and `u`, which predict each window's centre.
        Variant::Luong => vec![random.normal_matrix(D_HEAD, D_HEAD, 0.25), random.normal_matrix(1, D_HEAD, 0.5)],
        // One rotation for each round of hashing.
        Variant::Reformer => {
            (0..settings.rounds).map(|_| random.normal_matrix(settings.buckets / 2, D_HEAD, 1.0)).collect()
        }
        // The projection along the tokens.
        Variant::Linformer => vec![linformer::mean_pooling(settings.rank, n)],
        // The two layers of the token-mixing MLP.
        Variant::Mixer => {
            let w1 = random.normal_matrix(settings.rank, n, (n as f64).sqrt().recip());
            let w2 = random.normal_matrix(n, settings.rank, (settings.rank as f64).sqrt().recip());
            vec![w1, w2]
        }
        _ => Vec::new(),
    }
}

impl VariantLayer {
    /// Projects the tokens `x: [n, features]`, whose rows have length 1.
    pub fn new(x: &Tensor, variant: Variant, settings: VariantSettings) -> Self {
        let mut random = Random::seeded(1);
        let queries = project_randomly(&mut random, x, VariantSettings::HEADS);
        let noise = project_randomly(&mut random, x, VariantSettings::HEADS);
        let values = first_head(&project_randomly(&mut random, x, 1));
        // Keys lie near their queries, so that similar patches attend to each other, as they do in trained models.
        let keys = queries.data().iter().zip(noise.data()).map(|(query, noise)| 0.9 * query + 0.4 * noise);
        let keys = Tensor::new(queries.shape(), keys.collect());
        let parameters = random_parameters(&mut random, variant, settings, x.rows());
        Self { variant, settings, queries, keys, values, parameters }
    }

    /// The `[n, n]` weights of the full attention with which this variant is compared.
    ///
    /// For Reformer that is the attention which its hashing approximates: the keys are the normalised queries, and no
    /// token attends to itself.
    pub fn full_attention_weights(&self, backend: &dyn Backend) -> Matrix {
        let queries = first_head(&self.queries);
        let q = backend.upload_tensor(&queries).split_heads(1);
        if self.variant == Variant::Reformer {
            let n = queries.rows();
            let k = backend.upload_tensor(&reformer::normalise_rows(&queries)).split_heads(1);
            let off_diagonal = Tensor::from_fn(n, n, |query, key| f32::from(query != key));
            let mask = Mask::Table(backend.upload_tensor(&off_diagonal));
            backend.pattern(&q, &k, REFORMER_SCALE, &mask, None)
        } else {
            let k = backend.upload_tensor(&first_head(&self.keys)).split_heads(1);
            backend.pattern(&q, &k, SCALE, &Mask::None, None)
        }
    }

    /// The variant's output for the values `v: [n, dv]`, which need not be its own. The output is `[n, dv]` too.
    pub async fn forward(&self, backend: &dyn Backend, v: &Tensor, mixer_activation: Activation) -> Result<Tensor> {
        let settings = self.settings;
        let parameters = &self.parameters;
        let n = v.rows();
        let q = first_head(&self.queries);
        let k = first_head(&self.keys);
        let head = [&q, &k, v];
        match self.variant {
            Variant::Global => {
                let weights = self.full_attention_weights(backend);
                let output = backend.weighted_sum(&weights, n, &backend.upload_tensor(v).split_heads(1));
                backend.download_tensor(&output).await
            }
            Variant::Luong => {
                let centres = local::predicted_centres(&q, &parameters[0], &parameters[1]);
                local::predictive(backend, head, SCALE, settings.radius, &centres).await
            }
            Variant::Sliding => local::sliding(backend, head, SCALE, settings.radius).await,
            Variant::Swin => {
                let grid = [n / VariantComparison::SIDE, VariantComparison::SIDE];
                let windows = ShiftedWindows { grid, size: VariantSettings::SWIN_WINDOW, shift: settings.shift };
                windows.attend(backend, head, SCALE).await
            }
            Variant::Hard => {
                let weights = backend.download_tensor(&self.full_attention_weights(backend)).await?;
                Ok(hard::sample(&weights, v, settings.draws, SAMPLING_SEED))
            }
            Variant::Reformer => {
                // As in the paper, a chunk is twice as long as the average bucket.
                let chunk_size = 2 * n / settings.buckets;
                let mut rounds = Vec::new();
                for rotation in parameters {
                    rounds.push(HashRound::new(backend, &q, rotation, chunk_size).await?);
                }
                reformer::attend(backend, &q, v, REFORMER_SCALE, &rounds).await
            }
            Variant::Linformer => {
                let output = linformer::attend(backend, head, SCALE, &parameters[0]);
                backend.download_tensor(&output).await
            }
            Variant::Linear => linear::unmasked(backend, head).await,
            Variant::Mixer => {
                let output = mixer::mix_tokens(backend, v, [&parameters[0], &parameters[1]], mixer_activation);
                backend.download_tensor(&output).await
            }
            Variant::Grouped => self.grouped_query_first_head(backend, v).await,
            Variant::Online => online_softmax::attend(backend, head, SCALE, settings.block_size).await,
        }
    }

    /// Runs all the query heads, with `v` as the values of every key-value head, and keeps the first one's output.
    async fn grouped_query_first_head(&self, backend: &dyn Backend, v: &Tensor) -> Result<Tensor> {
        let kv_heads = self.settings.kv_heads;
        let keys = grouped_query::mean_pool(&self.keys, kv_heads);
        let values = Tensor::new([kv_heads, v.rows(), v.columns()], v.data().repeat(kv_heads));
        let all_heads = grouped_query::attend(backend, [&self.queries, &keys, &values], SCALE);
        let all_heads = backend.download_tensor(&all_heads).await?; // [n, HEADS * dv]
        Ok(Tensor::from_fn(v.rows(), v.columns(), |token, dimension| all_heads.slice(token)[dimension]))
    }
}
