//! The four mixing matrices of one sentence, from one trained head's queries and keys.

use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::analysis::arithmetic::{HeadVectors, WeightArithmetic};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::attention_mask::AttentionMask;
use crate::data::sequence_training::Mixer;
use crate::data::swap::Rule;

/// The convolution's hand-set weights for the token before, the token itself and the token after.
const KERNEL: [f32; 3] = [0.3, 0.5, 0.2];
/// In the graph, each token has an edge from itself and from this many others.
const NEIGHBOURS: usize = 2;

/// In the lesson's order, from the fewest weights to the most.
pub const MIXERS: [Mixer; 4] = [Mixer::Convolution, Mixer::Graph, Mixer::Recurrent, Mixer::Attention];

/// A sentence's queries and keys, and the graph that a GNN is given for it.
pub struct Sentence {
    vectors: HeadVectors,
    /// The keys that each query has an edge from.
    neighbours: Vec<Vec<usize>>,
}

impl Sentence {
    /// `q` and `k` are `[tokens, d_head]`. The graph links each token to those that the head scores highest.
    pub fn new(q: Tensor, k: Tensor) -> Self {
        let tokens = q.rows();
        let scale = (q.columns() as f32).sqrt().recip();
        // Only the weights are drawn, so there are no values.
        let vectors = HeadVectors { q, k, v: Tensor::new([tokens, 1], vec![0.0; tokens]), bias: None, scale };
        let mut sentence = Self { vectors, neighbours: Vec::new() };
        let full = sentence.matrix(Mixer::Attention);
        for query in 0..tokens {
            let weight = |key: usize| full.get(query, key).unwrap_or(0.0);
            let mut others: Vec<usize> = (0..tokens).filter(|&key| key != query).collect();
            others.stable_sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
            sentence.neighbours.push(others.into_iter().take(NEIGHBOURS).chain([query]).collect());
        }
        sentence
    }

    /// The same sentence and graph, with one token's query and key set to zero.
    pub fn with_erased(&self, token: usize) -> Self {
        let erase = |x: &Tensor| {
            Tensor::from_fn(x.rows(), x.columns(), |row, column| if row == token { 0.0 } else { x.slice(row)[column] })
        };
        let vectors = HeadVectors { q: erase(&self.vectors.q), k: erase(&self.vectors.k), ..self.vectors.clone() };
        Self { vectors, neighbours: self.neighbours.clone() }
    }

    /// Row `i` holds the weight of each token in token `i`'s output. A weight that a mixer cannot have is masked.
    pub fn matrix(&self, mixer: Mixer) -> MaskedMatrix {
        let cell = |mask, rule, query, key| WeightArithmetic::new(&self.vectors, mask, rule, query, key);
        let tokens = self.vectors.q.rows();
        MaskedMatrix::from_fn(tokens, tokens, |query, key| match mixer {
            Mixer::Convolution => KERNEL.get((key + 1).checked_sub(query)?).copied(),
            Mixer::Graph => self.neighbours[query].contains(&key).then(|| {
                let score = |key: usize| cell(AttentionMask::Full, None, query, key).score;
                let own = score(key);
                self.neighbours[query].iter().map(|&other| (score(other) - own).exp()).sum::<f64>().recip() as f32
            }),
            Mixer::Recurrent => {
                (key <= query).then(|| cell(AttentionMask::Causal, Some(Rule::Linear), query, key).weight as f32)
            }
            Mixer::Attention => Some(cell(AttentionMask::Full, None, query, key).weight as f32),
        })
    }
}

/// The `[row, column]` of each weight that differs between two matrices.
pub fn changed_cells(before: &MaskedMatrix, after: &MaskedMatrix) -> Vec<[usize; 2]> {
    let pairs = before.cells().zip(after.cells()).enumerate();
    let changed = pairs.filter(|(_, (before, after))| before != after);
    changed.map(|(index, _)| [index / before.columns, index % before.columns]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentence() -> Sentence {
        let numbers = |pace: f32| Tensor::from_fn(5, 4, |row, column| (pace * (1 + 4 * row + column) as f32).sin());
        Sentence::new(numbers(0.7), numbers(1.9))
    }

    #[test]
    fn each_mixer_has_its_shape_and_its_inner_rows_sum_to_one() {
        let matrices = MIXERS.map(|mixer| sentence().matrix(mixer));
        assert_eq!(matrices.each_ref().map(|matrix| matrix.cells().flatten().count()), [13, 15, 15, 25]);
        for matrix in matrices {
            let total: f32 = (0..5).filter_map(|key| matrix.get(2, key)).sum();
            assert!((total - 1.0).abs() < 1e-5);
        }
    }

    #[test]
    fn erasing_a_token_changes_no_weight_of_a_convolution_and_no_earlier_row_of_a_recurrence() {
        let changed = |mixer| changed_cells(&sentence().matrix(mixer), &sentence().with_erased(3).matrix(mixer));
        assert!(changed(Mixer::Convolution).is_empty());
        assert_eq!(changed(Mixer::Recurrent).len(), 4 + 5);
        assert_eq!(changed(Mixer::Attention).len(), 25);
    }
}
