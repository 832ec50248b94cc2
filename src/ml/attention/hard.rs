//! Hard attention (Xu et al., 2015): a query draws keys by their weights, and takes the mean of those values.

use crate::base::random::Random;
use crate::base::tensor::Tensor;

/// From `weights: [n, m]` and `v: [m, dv]` to `[n, dv]`. With one seed, more draws begin with the same ones.
pub fn sampled(weights: &Tensor, v: &Tensor, draws: usize, seed: u64) -> Tensor {
    let mut output = vec![0.0; weights.rows() * v.columns()];
    for (query, mean) in output.chunks_exact_mut(v.columns()).enumerate() {
        let totals: Vec<f64> = weights
            .slice(query)
            .iter()
            .scan(0.0, |total, &weight| {
                *total += f64::from(weight);
                Some(*total)
            })
            .collect();
        let mut random = Random::seeded(seed << 32 | query as u64);
        for _ in 0..draws {
            let drawn = random.uniform();
            let key = totals.partition_point(|&total| total <= drawn).min(v.rows() - 1);
            mean.iter_mut().zip(v.slice(key)).for_each(|(mean, value)| *mean += value / draws as f32);
        }
    }
    Tensor::new([weights.rows(), v.columns()], output)
}

/// The expected squared distance of one draw from the soft output, `Σ a‖v‖² − ‖o‖²`, as a mean over the queries.
pub fn variance(weights: &Tensor, v: &Tensor, soft: &Tensor) -> f32 {
    let square = |vector: &[f32]| vector.iter().map(|x| x * x).sum::<f32>();
    let of_query = |query: usize| {
        weights.slice(query).iter().enumerate().map(|(key, weight)| weight * square(v.slice(key))).sum::<f32>()
            - square(soft.slice(query))
    };
    (0..weights.rows()).map(of_query).sum::<f32>() / weights.rows() as f32
}
