use super::{Variant, VariantComparison, VariantComparisonResult, VariantSettings, VariantTiming};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::experiments::{Agreement, encode};
use crate::ml::attention::reformer::Round;
use crate::ml::attention::swin::Windows;
use crate::ml::attention::{grouped_query, hard, linear, linformer, local, mixer, online_softmax, reformer, softmax};
use crate::ml::backend::{Activation, Backend, Mask, Matrix};

const WIDTH: usize = 16;
const SCALE: f32 = 0.25;
/// Reformer's keys have length 1, about a quarter of the others'.
const HASHED_SCALE: f32 = 1.0;

/// A variant with its input and its random weights, which are made once so that timing leaves them out.
struct Layer {
    variant: Variant,
    tuning: VariantSettings,
    /// `[HEADS, n, WIDTH]`. Only grouped queries use more than the first head.
    queries: Tensor,
    keys: Tensor,
    weights: Vec<Tensor>,
}

fn first_head(heads: &Tensor) -> Tensor {
    Tensor::new(&heads.shape()[1..], heads.slice(0).to_vec())
}

impl Layer {
    /// From `x: [n, ·]`, whose rows have length 1. With it come the values.
    fn new(x: &Tensor, variant: Variant, tuning: VariantSettings) -> (Self, Tensor) {
        let n = x.rows();
        let mut random = Random::seeded(1);
        let mut project = |heads: usize| {
            let weights = random.matrix(heads * WIDTH, x.columns(), 1.0);
            let dot = |row: usize, at: usize| {
                x.slice(row % n).iter().zip(weights.slice(row / n * WIDTH + at)).map(|(x, w)| x * w).sum()
            };
            Tensor::new([heads, n, WIDTH], Tensor::from_fn(heads * n, WIDTH, dot).into_data())
        };
        let queries = project(VariantSettings::HEADS);
        let stray = project(VariantSettings::HEADS);
        let v = first_head(&project(1));
        // Keys are near their queries, so that alike patches attend to each other, as in trained models.
        let keys = Tensor::new(
            queries.shape(),
            queries.data().iter().zip(stray.data()).map(|(q, stray)| 0.9 * q + 0.4 * stray).collect(),
        );
        let weights = match variant {
            Variant::Luong => vec![random.matrix(WIDTH, WIDTH, 0.25), random.matrix(1, WIDTH, 0.5)],
            Variant::Reformer => (0..tuning.rounds).map(|_| random.matrix(tuning.buckets / 2, WIDTH, 1.0)).collect(),
            Variant::Linformer => vec![linformer::pooling(tuning.rank, n)],
            Variant::Mixer => [[tuning.rank, n], [n, tuning.rank]]
                .map(|[rows, columns]| random.matrix(rows, columns, (columns as f64).sqrt().recip()))
                .into(),
            _ => Vec::new(),
        };
        (Self { variant, tuning, queries, keys, weights }, v)
    }

    /// Full attention's weights. Reformer is compared with the kind that it hashes: shared keys, and no token on itself.
    fn softmax(&self, backend: &dyn Backend) -> Matrix {
        let q = first_head(&self.queries);
        let n = self.queries.shape()[1];
        let (k, scale, mask) = match self.variant {
            Variant::Reformer => (
                reformer::at_length_1(&q),
                HASHED_SCALE,
                Mask::Table(backend.upload_tensor(&Tensor::from_fn(n, n, |query, key| f32::from(query != key)))),
            ),
            _ => (first_head(&self.keys), SCALE, Mask::None),
        };
        let [q, k] = [q, k].map(|x| backend.upload_tensor(&x).heads(1));
        softmax::weights(backend, &q, &k, scale, &mask, None)
    }

    /// `[n, dv]`. `bend` is Mixer's activation.
    async fn apply(&self, backend: &dyn Backend, v: &Tensor, bend: Activation) -> Result<Tensor> {
        let VariantSettings { reach, shift, draws, buckets, groups, block, .. } = self.tuning;
        let weights = &self.weights;
        let n = v.rows();
        let q = first_head(&self.queries);
        let k = first_head(&self.keys);
        let head = [&q, &k, v];
        match self.variant {
            Variant::Global => {
                backend
                    .download_tensor(&backend.weighted_sum(
                        &self.softmax(backend),
                        n,
                        &backend.upload_tensor(v).heads(1),
                    ))
                    .await
            }
            Variant::Luong => {
                local::predictive(backend, head, SCALE, reach, &local::predicted_centres(&q, &weights[0], &weights[1]))
                    .await
            }
            Variant::Sliding => local::sliding(backend, head, SCALE, reach).await,
            Variant::Swin => {
                Windows {
                    grid: [n / VariantComparison::SIDE, VariantComparison::SIDE],
                    size: VariantSettings::WINDOW,
                    shift,
                }
                .attend(backend, head, SCALE)
                .await
            }
            Variant::Hard => Ok(hard::sampled(&backend.download_tensor(&self.softmax(backend)).await?, v, draws, 1)),
            Variant::Reformer => {
                let mut rounds = Vec::new();
                for rotation in weights {
                    rounds.push(Round::new(backend, &q, rotation, 2 * n / buckets).await?);
                }
                reformer::attend(backend, &q, v, HASHED_SCALE, &rounds).await
            }
            Variant::Linformer => backend.download_tensor(&linformer::attend(backend, head, SCALE, &weights[0])).await,
            Variant::Linear => linear::unmasked(backend, head).await,
            Variant::Mixer => backend.download_tensor(&mixer::mix(backend, v, [&weights[0], &weights[1]], bend)).await,
            Variant::Grouped => {
                let values = Tensor::new([groups, n, v.columns()], v.data().repeat(groups));
                let all = backend
                    .download_tensor(&grouped_query::attend(
                        backend,
                        [&self.queries, &grouped_query::pooled(&self.keys, groups), &values],
                        SCALE,
                    ))
                    .await?;
                Ok(Tensor::from_fn(n, v.columns(), |token, at| all.slice(token)[at]))
            }
            Variant::Online => online_softmax::attend(backend, head, SCALE, block).await,
        }
    }
}

/// Each patch's colours, less the picture's mean, and its row and column.
fn patches(picture: &Tensor) -> Tensor {
    let side = picture.columns();
    let size = picture.columns() / VariantComparison::SIDE;
    let means = [0, 1, 2].map(|channel| picture.slice(channel).iter().sum::<f32>() / (side * side) as f32);
    reformer::at_length_1(&Tensor::from_fn(VariantComparison::TOKENS, 3 * size * size + 2, |token, at| {
        let place = [token / VariantComparison::SIDE, token % VariantComparison::SIDE];
        let channel = at / (size * size);
        match means.get(channel) {
            Some(mean) => {
                picture.slice(channel)[(place[0] * size + at / size % size) * side + place[1] * size + at % size] - mean
            }
            None => 0.4 * (place[at - 3 * size * size] as f32 - 3.5),
        }
    }))
}

fn squared_distance(a: &Tensor, b: &Tensor) -> f32 {
    a.data().iter().zip(b.data()).map(|(a, b)| (a - b).powi(2)).sum()
}

impl Compute for VariantComparison {
    async fn perform(
        &self,
        &ExperimentContext { backend, .. }: &ExperimentContext<'_>,
    ) -> Result<VariantComparisonResult> {
        let (layer, v) = Layer::new(&patches(&self.picture), self.variant, self.tuning);
        let n = Self::TOKENS;
        let weights = layer.softmax(backend);
        let output = layer.apply(backend, &v, Activation::GeluErf).await?;
        let full =
            backend.download_tensor(&backend.weighted_sum(&weights, n, &backend.upload_tensor(&v).heads(1))).await?;
        let softmax = backend.download_tensor(&weights).await?;
        // With the identity for values, the output is the mixing matrix itself, which most variants never form.
        let matrix = layer
            .apply(backend, &Tensor::from_fn(n, n, |row, column| f32::from(row == column)), Activation::Identity)
            .await?;
        let is_unseen = |weight: f32| weight.abs() < 1e-30 && self.variant != Variant::Hard;

        let converging = (0..=10).filter(|_| self.variant == Variant::Hard).map(|power| {
            [
                squared_distance(&hard::sampled(&softmax, &v, 1 << power, 1), &full) / n as f32,
                hard::variance(&softmax, &v, &full) / (1 << power) as f32,
            ]
        });
        Ok(VariantComparisonResult {
            matrix: MaskedMatrix::from_fn(n, n, |query, key| {
                Some(matrix.slice(query)[key]).filter(|&weight| !is_unseen(weight))
            }),
            agreement: Agreement::between(output.data(), full.data()),
            error: (squared_distance(&output, &full) / full.data().iter().map(|x| x * x).sum::<f32>()).sqrt(),
            convergence: converging.collect(),
            softmax,
        })
    }
}

impl Compute for VariantTiming {
    async fn perform(&self, lab: &ExperimentContext<'_>) -> Result<Vec<f64>> {
        let key = encode(&(self, lab.backend.kind()));
        let mut times: Vec<f64> = lab.memory.take(&key, |_| true).unwrap_or_default();
        let n = Self::LENGTHS[times.len()];
        // Buckets grow in number and not in size.
        let tuning = VariantSettings { buckets: n / 16, block: 64, ..VariantSettings::USUAL };
        let (layer, v) =
            Layer::new(&reformer::at_length_1(&Random::seeded(2).matrix(n, WIDTH, 1.0)), self.variant, tuning);
        let heads = if self.variant == Variant::Grouped { VariantSettings::HEADS } else { 1 };
        times.push(
            lab.median_time(async || layer.apply(lab.backend, &v, Activation::GeluErf).await.map(|_| heads)).await?,
        );
        if !Self::is_over(&times) {
            lab.memory.keep(key, times.clone());
        }
        Ok(times)
    }
}
