//! Finds how a user's maps differ from a softmax's output: masked cells, missing heads, raw scores and odd sums.

use crate::base::tensor::Tensor;
use crate::t;

/// Half-precision weights, or four decimals of them, miss a sum of 1 by less than this.
pub const SUM_TOLERANCE: f32 = 0.01;
/// No model's scores come near this, so whatever lies below it is a mask, such as −1e9 or float32's least value.
const SURE_MASK: f32 = -1e8;
/// BERT's mask adds −10,000 to a score, and float16's least value is −65,504.
const LIKELY_MASK: f32 = -9e3;
/// Beside scores larger than this, a value near −10,000 may be a score too.
const MAX_USUAL_SCORE: f32 = 1e3;

/// The value at or below which a layer's cells are masked, if any of them is.
pub fn mask_ceiling(layer: &[f32]) -> Option<f32> {
    let minimum = layer.iter().fold(0.0, |minimum: f32, &value| if value < minimum { value } else { minimum });
    if minimum > LIKELY_MASK {
        return None;
    }
    let has_large_scores = layer.iter().any(|&value| value > LIKELY_MASK && value.abs() > MAX_USUAL_SCORE);
    let ceiling = if has_large_scores { SURE_MASK } else { LIKELY_MASK };
    (minimum <= ceiling).then_some(ceiling)
}

/// Counts of what is unusual in a user's maps, from which the warnings are written.
#[derive(Default)]
pub struct MapAnomalies {
    rows: usize,
    has_negative_values: bool,
    zero_rows: usize,
    /// The number of rows whose sum is neither 0 nor 1.
    unnormalised_rows: usize,
    /// `sum - 1` for the row whose sum is farthest from 1.
    worst_sum_error: f32,
    /// The number of masked cells, not counting those of missing heads.
    masked_cells: usize,
    /// The number of heads whose every cell is masked.
    missing_heads: usize,
}

impl MapAnomalies {
    /// Adds one layer's `[heads, queries, keys]` to the counts. `ceiling` is the layer's `mask_ceiling`.
    pub fn count(&mut self, layer: &Tensor, ceiling: Option<f32>) {
        for head in (0..layer.rows()).map(|head| layer.slice(head)) {
            let masked = ceiling.map_or(0, |ceiling| head.iter().filter(|&&value| value <= ceiling).count());
            if masked == head.len() {
                self.missing_heads += 1;
                continue;
            }
            self.masked_cells += masked;
            for row in head.chunks_exact(layer.columns()) {
                self.count_row(row, ceiling.unwrap_or(f32::NEG_INFINITY));
            }
        }
    }

    fn count_row(&mut self, row: &[f32], ceiling: f32) {
        let mut sum = 0.0_f32;
        let mut is_negative = false;
        let mut has_unmasked_cells = false;
        for &value in row.iter().filter(|&&value| value > ceiling) {
            sum += value;
            is_negative |= value < 0.0;
            has_unmasked_cells = true;
        }
        self.rows += 1;
        self.has_negative_values |= is_negative;
        if sum == 0.0 && !is_negative {
            self.zero_rows += usize::from(has_unmasked_cells);
        } else if (sum - 1.0).abs() > SUM_TOLERANCE {
            self.unnormalised_rows += 1;
            if (sum - 1.0).abs() > self.worst_sum_error.abs() {
                self.worst_sum_error = sum - 1.0;
            }
        }
    }

    /// Whether the maps are attention weights, as opposed to scores or other values.
    pub fn rows_sum_to_one(&self) -> bool {
        !self.has_negative_values && self.unnormalised_rows == 0
    }

    /// A sentence for each anomaly. The first head of `first_layer` shows whether the maps may be transposed.
    pub fn warnings(&self, first_layer: &Tensor) -> Vec<String> {
        let keys = first_layer.columns();
        let column_sum = |key: usize| first_layer.slice(0)[key..].iter().step_by(keys).sum::<f32>();
        let is_transposed = || (0..keys).all(|key| (column_sum(key) - 1.0).abs() < SUM_TOLERANCE);
        let is_unnormalised = self.unnormalised_rows > 0;
        // Only scores are masked with large negative numbers. A masked weight is 0.
        let are_scores = self.has_negative_values || self.masked_cells > 0;

        let mut warnings = Vec::new();
        if self.has_negative_values {
            warnings.push(t!("warning-negative"));
        }
        if self.masked_cells > 0 {
            warnings.push(t!("warning-masked", count = self.masked_cells));
        }
        if self.missing_heads > 0 {
            warnings.push(t!("warning-missing-heads", count = self.missing_heads));
        }
        if self.zero_rows > 0 {
            warnings.push(t!("warning-empty-rows", count = self.zero_rows, rows = self.rows));
        }
        if is_unnormalised && !are_scores {
            let sum = format!("{:.3}", 1.0 + self.worst_sum_error);
            warnings.push(t!("warning-sums", count = self.unnormalised_rows, rows = self.rows, sum = sum));
        }
        if is_unnormalised && is_transposed() {
            warnings.push(t!("warning-transposed"));
        }
        warnings
    }
}
