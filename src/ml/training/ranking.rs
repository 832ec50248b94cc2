//! Trains query `i` to give key `i` its highest weight, which GATv2's score can learn and GAT's cannot.
//!
//! The task follows the dictionary lookup of Brody, Alon and Yahav (2022).

use super::adam::Adam;
use super::edge_score;
use super::math::{cross_entropy, to_f32};
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::graph::Mechanism;

/// The number of queries, which is also the number of keys.
pub const PAIRS: usize = 8;
const D_HEAD: usize = 8;
/// The number of parameters in all the queries, or in all the keys.
const TABLE_SIZE: usize = PAIRS * D_HEAD;

/// Queries, keys and an attention vector, all of which train freely.
pub struct RankingTrainer {
    mechanism: Mechanism,
    /// The queries, the keys, and then the attention vector `a`.
    pub parameters: Vec<f64>,
    adam: Adam,
}

impl RankingTrainer {
    pub fn new(mechanism: Mechanism) -> Self {
        let mut random = Random::seeded(1);
        let count = 2 * TABLE_SIZE + edge_score::attention_length(mechanism, D_HEAD);
        let parameters = (0..count).map(|_| 0.5 * random.normal()).collect();
        Self { mechanism, parameters, adam: Adam::new(0.02, [0.9, 0.999]) }
    }

    pub fn step(&mut self) {
        let (_, gradient) = self.loss_and_gradient();
        self.adam.step(&mut self.parameters, &gradient);
    }

    /// `[q, k, a]` in float32, each in rows of `D_HEAD`, for a backend's kernels.
    pub fn export(&self) -> [Tensor; 3] {
        self.split_parameters().map(|part| Tensor::new([part.len() / D_HEAD, D_HEAD], to_f32(part)))
    }

    fn split_parameters(&self) -> [&[f64]; 3] {
        let (queries, rest) = self.parameters.split_at(TABLE_SIZE);
        let (keys, a) = rest.split_at(TABLE_SIZE);
        [queries, keys, a]
    }

    /// The loss `−Σ_i log weight[i, i]`, and its gradient with respect to the parameters.
    pub fn loss_and_gradient(&self) -> (f64, Vec<f64>) {
        let [queries, keys, a] = self.split_parameters();
        let [mut d_queries, mut d_keys, mut d_a] = self.split_parameters().map(|part| vec![0.0; part.len()]);
        let mut loss = 0.0;
        for (query, (q, d_q)) in queries.chunks(D_HEAD).zip(d_queries.chunks_mut(D_HEAD)).enumerate() {
            let mut scores: Vec<f64> =
                keys.chunks(D_HEAD).map(|k| edge_score::forward(self.mechanism, a, q, k)).collect();
            loss += cross_entropy(&mut scores, query);
            let d_scores = scores;
            for ((k, d_k), d_score) in keys.chunks(D_HEAD).zip(d_keys.chunks_mut(D_HEAD)).zip(d_scores) {
                edge_score::backward(self.mechanism, d_score, [a, q, k], [&mut d_a, d_q, d_k]);
            }
        }
        (loss, [d_queries, d_keys, d_a].concat())
    }
}
