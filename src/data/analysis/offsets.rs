//! Fits a convolution to an attention head: weights that depend only on the offset from the query to the key.
//!
//! The convolution is a lightweight one (Wu et al., 2019). Its kernel has a score for each offset, and each query takes
//! the softmax over its visible keys. So its rows sum to 1, as the head's do.

use crate::base::tensor::Tensor;
use crate::data::attention_mask::AttentionMask;
use crate::data::patch_grid::PatchGrid;

/// In a text, all offsets of at least this many tokens in one direction share one tap of the kernel.
pub const TEXT_REACH: usize = 12;
/// The same along each axis of an image, in patches.
const IMAGE_REACH: usize = 6;
/// Fitting ends once every tap's total weight is this near to the head's.
const FITTING_TOLERANCE: f64 = 1e-4;
/// Most heads take a few dozen rounds. One that rests on the first token can take thousands.
const MAX_FITTING_ROUNDS: usize = 50_000;
/// Keeps a score finite at an offset that the head never used.
const SMALLEST_EXPONENTIAL: f64 = 1e-100;

/// Which tap of a kernel each cell of a `[tokens, tokens]` map reads.
pub struct Offsets {
    tokens: usize,
    /// The tokens that have no position, such as `[CLS]` in an image model. They come first.
    leading: usize,
    /// Row by row, with `None` for a masked cell.
    taps: Vec<Option<usize>>,
    tap_count: usize,
}

/// The offset from `query` to `key`, limited to `reach` and shifted to count from 0.
fn tap_along(query: usize, key: usize, reach: usize) -> usize {
    (key + reach).saturating_sub(query).min(2 * reach)
}

impl Offsets {
    pub fn of_text(tokens: usize, mask: AttentionMask) -> Self {
        let tap = |query, key| {
            mask.visible_keys(query, tokens, tokens).contains(&key).then(|| tap_along(query, key, TEXT_REACH))
        };
        Self::new(tokens, 0, 2 * TEXT_REACH + 1, tap)
    }

    /// A leading token has no offset from anything, so three more taps serve for it: from a patch to it, from it to
    /// every patch, which is average pooling, and from it to itself.
    pub fn of_image(grid: PatchGrid) -> Self {
        let side = 2 * IMAGE_REACH + 1;
        let tap = |query, key| {
            Some(match (grid.row_and_column(query), grid.row_and_column(key)) {
                (Some(query), Some(key)) => {
                    side * tap_along(query[0], key[0], IMAGE_REACH) + tap_along(query[1], key[1], IMAGE_REACH)
                }
                (Some(_), None) => side * side,
                (None, Some(_)) => side * side + 1,
                (None, None) => side * side + 2,
            })
        };
        Self::new(grid.token_count(), grid.leading, side * side + 3, tap)
    }

    fn new(tokens: usize, leading: usize, tap_count: usize, tap: impl Fn(usize, usize) -> Option<usize>) -> Self {
        let taps = (0..tokens * tokens).map(|cell| tap(cell / tokens, cell % tokens)).collect();
        Self { tokens, leading, taps, tap_count }
    }

    /// The kernel whose rows are nearest to those of `pattern`, `[tokens, tokens]`, in KL divergence.
    ///
    /// At the best kernel, each offset gets as much weight in total as the head gives it. Each round scales every tap's
    /// exponential by how far it is from that, which is iterative proportional fitting.
    pub fn fit(&self, pattern: &[f32]) -> Vec<f32> {
        let mut wanted = vec![0.0; self.tap_count];
        let mut key_counts = vec![0.0; self.tokens * self.tap_count]; // [queries, taps]
        for (cell, tap) in self.taps.iter().enumerate() {
            if let Some(tap) = *tap {
                wanted[tap] += f64::from(pattern[cell]);
                key_counts[cell / self.tokens * self.tap_count + tap] += 1.0;
            }
        }

        let mut exponentials = vec![1.0; self.tap_count];
        for _ in 0..MAX_FITTING_ROUNDS {
            let given = total_by_tap(&key_counts, &exponentials);
            if given.iter().zip(&wanted).all(|(given, wanted)| (given - wanted).abs() < FITTING_TOLERANCE) {
                break;
            }
            for ((exponential, wanted), given) in exponentials.iter_mut().zip(&wanted).zip(given) {
                *exponential = (*exponential * wanted / given.max(f64::MIN_POSITIVE)).max(SMALLEST_EXPONENTIAL);
            }
        }
        exponentials.into_iter().map(|exponential| exponential.ln() as f32).collect()
    }

    /// The attention weights that a kernel gives, `[tokens, tokens]`.
    pub fn pattern(&self, kernel: &[f32]) -> Tensor {
        let exponentials: Vec<f64> = kernel.iter().map(|&score| f64::from(score).exp()).collect();
        let exponential = |tap: &Option<usize>| tap.map_or(0.0, |tap| exponentials[tap]);
        let mut weights = Vec::new();
        for row in self.taps.chunks_exact(self.tokens) {
            let total: f64 = row.iter().map(exponential).sum();
            weights.extend(row.iter().map(|tap| (exponential(tap) / total) as f32));
        }
        Tensor::new([self.tokens, self.tokens], weights)
    }

    /// R²: the share of the variance within each row of `pattern` that `fitted` explains. It is 1 if they are the same,
    /// and 0 if `fitted` is no nearer than equal weights are. Only cells that have an offset count.
    pub fn explained(&self, pattern: &[f32], fitted: &[f32]) -> f32 {
        let mut residual = 0.0;
        let mut variance = 0.0;
        for query in self.leading..self.tokens {
            let row = query * self.tokens + self.leading..(query + 1) * self.tokens;
            let cells: Vec<usize> = row.filter(|&cell| self.taps[cell].is_some()).collect();
            let mean = cells.iter().map(|&cell| pattern[cell]).sum::<f32>() / cells.len() as f32;
            for cell in cells {
                residual += f64::from(pattern[cell] - fitted[cell]).powi(2);
                variance += f64::from(pattern[cell] - mean).powi(2);
            }
        }
        (1.0 - residual / variance.max(f64::MIN_POSITIVE)).max(0.0) as f32
    }
}

/// The weight that a kernel gives to each tap, summed over the queries. `key_counts` says how many keys each query has
/// at each tap, and `exponentials` are those of the kernel's scores.
fn total_by_tap(key_counts: &[f64], exponentials: &[f64]) -> Vec<f64> {
    let mut totals = vec![0.0; exponentials.len()];
    for counts in key_counts.chunks_exact(exponentials.len()) {
        let numerators = counts.iter().zip(exponentials).map(|(count, exponential)| count * exponential);
        let inverse_denominator = numerators.clone().sum::<f64>().recip();
        for (total, numerator) in totals.iter_mut().zip(numerators) {
            *total += numerator * inverse_denominator;
        }
    }
    totals
}
