//! A batch of sequences with their targets, and the cross-entropy on it.

use simd::{rows, vectors};

use super::matrix::DenseMatrix;
use crate::data::prediction::Evaluation;
use crate::data::sequence_task::SequenceTask;

/// Sequences of one length, laid end to end.
pub struct Batch {
    pub length: usize,
    pub tokens: Vec<usize>,
    /// The right output for each token, where it can be known. The other tokens add nothing to the loss.
    pub targets: Vec<Option<usize>>,
}

impl Batch {
    pub fn new(task: SequenceTask, sequences: &[Vec<usize>]) -> Self {
        let targets = sequences.iter().flat_map(|tokens| task.targets(tokens)).collect();
        Self { length: sequences[0].len(), tokens: sequences.concat(), targets }
    }
}

pub struct CrossEntropy {
    /// The mean loss in nats, and the share of targets that have the largest logit. Both are 0 if there are none.
    pub evaluation: Evaluation,
    /// `[rows, symbols]`
    pub d_logits: DenseMatrix,
}

/// The mean of `−ln softmax(logits)[target]` over the rows that have a target, with its gradient.
pub fn cross_entropy(logits: &DenseMatrix, targets: &[Option<usize>]) -> CrossEntropy {
    let count = targets.iter().flatten().count().max(1);
    let mut total_loss = 0.0;
    let mut correct = 0;
    let mut d_logits = logits.zeros_like();
    for (row, target) in targets.iter().enumerate() {
        let Some(target) = *target else { continue };
        let logits = &logits[row];
        let probabilities = &mut d_logits[row];
        probabilities.copy_from_slice(logits);
        rows::reproducible_softmax(probabilities);

        // The target's probability may have rounded to 0, so its logarithm is found from the likeliest symbol's.
        let likeliest = (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap_or(0);
        total_loss += f64::from(logits[likeliest] - logits[target]) - f64::from(probabilities[likeliest]).ln();
        correct += usize::from(likeliest == target);

        // The gradient is the probabilities, less 1 at the target.
        probabilities[target] -= 1.0;
        vectors::scale(probabilities, 1.0 / count as f32);
    }
    let evaluation = Evaluation { loss: total_loss / count as f64, accuracy: correct as f64 / count as f64 };
    CrossEntropy { evaluation, d_logits }
}
