//! The ways in which given maps differ from a softmax's output: masked cells, missing heads, scores and odd sums.

use crate::base::tensor::Tensor;
use crate::t;

/// Half-precision weights, or four decimals of them, miss a sum of 1 by less than this.
const SUM_TOLERANCE: f32 = 0.01;
/// No model's scores come near this, so whatever lies below it is a mask, such as −1e9 or float32's least value.
const SURE_MASK: f32 = -1e8;
/// BERT's mask adds −10,000 to a score, and float16's least value is −65,504.
const LIKELY_MASK: f32 = -9e3;
/// Beside scores larger than this, a value near −10,000 may be a score too.
const LARGEST_USUAL_SCORE: f32 = 1e3;

/// The value at or below which a layer's cells are masked, if any of them is.
pub fn mask_ceiling(layer: &[f32]) -> Option<f32> {
    let least = layer.iter().fold(0.0, |least: f32, &value| if value < least { value } else { least });
    if least > LIKELY_MASK {
        return None;
    }
    let has_large_scores = layer.iter().any(|&value| value > LIKELY_MASK && value.abs() > LARGEST_USUAL_SCORE);
    Some(if has_large_scores { SURE_MASK } else { LIKELY_MASK }).filter(|&ceiling| least <= ceiling)
}

#[derive(Default)]
pub struct MapAnomalies {
    rows: usize,
    has_negative_values: bool,
    zero_rows: usize,
    /// Rows whose sum is not 1.
    off_rows: usize,
    /// The sum that is farthest from 1, less 1.
    farthest: f32,
    /// Outside the missing heads.
    masked_cells: usize,
    /// Those whose every cell is masked.
    missing_heads: usize,
}

impl MapAnomalies {
    /// Of one layer's `[heads, queries, keys]`.
    pub fn count(&mut self, layer: &Tensor) {
        let ceiling = mask_ceiling(layer.data());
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
        let mut is_seen = false;
        for &value in row.iter().filter(|&&value| value > ceiling) {
            sum += value;
            is_negative |= value < 0.0;
            is_seen = true;
        }
        self.rows += 1;
        self.has_negative_values |= is_negative;
        if sum == 0.0 && !is_negative {
            self.zero_rows += usize::from(is_seen);
        } else if (sum - 1.0).abs() > SUM_TOLERANCE {
            self.off_rows += 1;
            if (sum - 1.0).abs() > self.farthest.abs() {
                self.farthest = sum - 1.0;
            }
        }
    }

    pub fn warnings(&self, first_layer: &Tensor) -> Vec<String> {
        let keys = first_layer.columns();
        let column_sum = |key: usize| first_layer.slice(0)[key..].iter().step_by(keys).sum::<f32>();
        let is_transposed = || (0..keys).all(|key| (column_sum(key) - 1.0).abs() < SUM_TOLERANCE);
        let is_off = self.off_rows > 0;
        // Only scores are masked in this way: a masked weight is 0.
        let are_scores = self.has_negative_values || self.masked_cells > 0;
        let sum = format!("{:.3}", 1.0 + self.farthest);
        let warnings = [
            self.has_negative_values.then(|| t!("warning-negative")),
            (self.masked_cells > 0).then(|| t!("warning-masked", count = self.masked_cells)),
            (self.missing_heads > 0).then(|| t!("warning-missing-heads", count = self.missing_heads)),
            (self.zero_rows > 0).then(|| t!("warning-empty-rows", count = self.zero_rows, rows = self.rows)),
            (is_off && !are_scores).then(|| t!("warning-sums", count = self.off_rows, rows = self.rows, sum = sum)),
            (is_off && is_transposed()).then(|| t!("warning-transposed")),
        ];
        warnings.into_iter().flatten().collect()
    }
}
