//! Can query `i` learn to favour key `i`? After the dictionary lookup of Brody, Alon and Yahav (2022).

use super::adam::Adam;
use super::{cross_entropy, narrowed, scoring};
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::graph::Mechanism;

pub const PAIRS: usize = 8;
pub const WIDTH: usize = 8;
const VECTORS: usize = PAIRS * WIDTH;

pub struct RankingTrainer {
    mechanism: Mechanism,
    /// The queries, the keys, then `a`.
    pub parameters: Vec<f64>,
    adam: Adam,
}

impl RankingTrainer {
    pub fn new(mechanism: Mechanism) -> Self {
        let mut random = Random::seeded(1);
        let count = 2 * VECTORS + scoring::attention_length(mechanism, WIDTH);
        let parameters = (0..count).map(|_| 0.5 * random.normal()).collect();
        Self { mechanism, parameters, adam: Adam::new(0.02, [0.9, 0.999]) }
    }

    pub fn step(&mut self) {
        let (_, gradient) = self.loss_and_gradient();
        self.adam.step(&mut self.parameters, &gradient);
    }

    /// `q`, `k` and `a`, each in rows of `WIDTH`.
    pub fn tensors(&self) -> [Tensor; 3] {
        self.parts().map(|part| Tensor::new([part.len() / WIDTH, WIDTH], narrowed(part)))
    }

    fn parts(&self) -> [&[f64]; 3] {
        [&self.parameters[..VECTORS], &self.parameters[VECTORS..2 * VECTORS], &self.parameters[2 * VECTORS..]]
    }

    /// The loss is `−Σ_i log weight[i, i]`.
    pub fn loss_and_gradient(&self) -> (f64, Vec<f64>) {
        let [queries, keys, a] = self.parts();
        let mut loss = 0.0;
        let [mut d_queries, mut d_keys, mut d_a] = self.parts().map(|part| vec![0.0; part.len()]);
        for (query, (q, d_q)) in queries.chunks(WIDTH).zip(d_queries.chunks_mut(WIDTH)).enumerate() {
            let mut scores: Vec<f64> = keys.chunks(WIDTH).map(|k| scoring::score(self.mechanism, a, q, k)).collect();
            loss += cross_entropy(&mut scores, query);
            for ((k, d_k), d_score) in keys.chunks(WIDTH).zip(d_keys.chunks_mut(WIDTH)).zip(scores) {
                scoring::backward(self.mechanism, d_score, [a, q, k], [&mut d_a, d_q, d_k]);
            }
        }
        (loss, [d_queries, d_keys, d_a].concat())
    }
}
