//! Hard attention (Xu et al., 2015): a query samples keys by their weights, and takes the mean of their values.

use crate::base::random::Random;
use crate::base::tensor::Tensor;

/// From `weights: [n, m]` and `v: [m, dv]` to `[n, dv]`.
///
/// Each query has its own generator, so with one seed a larger sample begins with the draws of a smaller one.
pub fn sample(weights: &Tensor, v: &Tensor, draws: usize, seed: u64) -> Tensor {
    let mut output = vec![0.0; weights.rows() * v.columns()];
    for (query, mean) in output.chunks_exact_mut(v.columns()).enumerate() {
        let cumulative = cumulative_sums(weights.slice(query));
        let mut random = Random::seeded(seed << 32 | query as u64);
        for _ in 0..draws {
            let uniform = random.uniform();
            let key = cumulative.partition_point(|&total| total <= uniform).min(v.rows() - 1);
            for (mean, value) in mean.iter_mut().zip(v.slice(key)) {
                *mean += value / draws as f32;
            }
        }
    }
    Tensor::new([weights.rows(), v.columns()], output)
}

fn cumulative_sums(weights: &[f32]) -> Vec<f64> {
    let mut sums = Vec::with_capacity(weights.len());
    let mut total = 0.0;
    for &weight in weights {
        total += f64::from(weight);
        sums.push(total);
    }
    sums
}

/// The expected squared distance of one draw from the soft output `o`, `Σ a‖v‖² − ‖o‖²`, as a mean over the queries.
pub fn variance(weights: &Tensor, v: &Tensor, soft_output: &Tensor) -> f32 {
    let squared_norm = |vector: &[f32]| vector.iter().map(|x| x * x).sum::<f32>();
    let query_variance = |query: usize| {
        let terms = weights.slice(query).iter().enumerate().map(|(key, weight)| weight * squared_norm(v.slice(key)));
        terms.sum::<f32>() - squared_norm(soft_output.slice(query))
    };
    (0..weights.rows()).map(query_variance).sum::<f32>() / weights.rows() as f32
}
