//! Dropout, with a seeded generator so that training can be repeated exactly.

use crate::base::random::Random;

/// A source of dropout masks.
pub struct Dropout {
    /// The probability that a number is dropped.
    pub rate: f64,
    pub random: Random,
}

impl Dropout {
    /// Drops nothing, as in evaluation.
    pub fn none() -> Self {
        Self { rate: 0.0, random: Random::seeded(0) }
    }

    /// A factor for each of `count` numbers: 0 if it is dropped, and otherwise `1 / (1 − rate)`, which keeps the mean.
    pub(super) fn mask(&mut self, count: usize) -> Vec<f64> {
        let kept = (1.0 - self.rate).recip();
        (0..count).map(|_| if self.rate > 0.0 && self.random.uniform() < self.rate { 0.0 } else { kept }).collect()
    }
}
