//! Cross-entropy: how surprised a model is by the right answer, in nats.

use serde::{Deserialize, Serialize};

/// The loss of each token of a text but the first, which nothing predicts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokenLosses(pub Vec<f32>);

impl TokenLosses {
    pub fn mean(&self) -> f32 {
        (self.0.iter().map(|&loss| f64::from(loss)).sum::<f64>() / self.0.len() as f64) as f32
    }

    /// The losses of a text that ends after this many tokens.
    pub fn of_first_tokens(&self, count: usize) -> Self {
        Self(self.0.iter().copied().take(count.saturating_sub(1)).collect())
    }

    /// The loss of the token at a position of the text.
    pub fn at(&self, position: usize) -> Option<f32> {
        self.0.get(position.checked_sub(1)?).copied()
    }
}

/// `−log softmax(logits)[answer]`. It is finite even where that probability is too small for a float.
pub fn cross_entropy(logits: &[f32], answer: usize) -> f32 {
    let peak = logits.iter().copied().fold(f32::MIN, f32::max);
    let total: f64 = logits.iter().map(|logit| f64::from((logit - peak).exp())).sum();
    total.ln() as f32 + (peak - logits[answer])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cross_entropy_is_the_log_of_the_choices_and_stays_finite() {
        assert!((cross_entropy(&[7.0; 4], 2) - 4_f32.ln()).abs() < 1e-6);
        assert_eq!(cross_entropy(&[500.0, -500.0], 1), 1000.0);
    }
}
