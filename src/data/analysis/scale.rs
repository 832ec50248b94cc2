//! Maps a weight to a position on the colour ramp, and back.

use super::masked_matrix::MaskedMatrix;

const CLIP_PERCENTILE: f32 = 0.95;
const LOG_DECADES: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScaleKind {
    Linear,
    Log,
    /// Linear up to the 95th percentile, so that a few large weights do not hide the rest.
    Clipped,
}

/// The weights at the two ends of the colour ramp, and how those between are spread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColourScale {
    pub kind: ScaleKind,
    pub low: f32,
    pub high: f32,
}

impl ColourScale {
    /// The scale that spans a map. A map with negative values always gets a linear scale around zero.
    pub fn fit(kind: ScaleKind, map: &MaskedMatrix) -> Self {
        let largest = map.largest_magnitude();
        if map.cells().flatten().any(|value| value < 0.0) {
            return Self { kind: ScaleKind::Linear, low: -largest, high: largest };
        }
        match kind {
            ScaleKind::Linear => Self { kind, low: 0.0, high: largest },
            ScaleKind::Log => Self { kind, low: 10_f32.powi(-LOG_DECADES).min(largest / 10.0), high: largest },
            ScaleKind::Clipped => {
                let mut weights: Vec<f32> = map.cells().flatten().collect();
                let rank = (weights.len() as f32 * CLIP_PERCENTILE) as usize;
                let mut percentile = 0.0_f32;
                if rank < weights.len() {
                    let (_, ranked, _) = weights.select_nth_unstable_by(rank, f32::total_cmp);
                    percentile = *ranked;
                }
                // In a sharp head the percentile is only noise, so the scale never ends below a uniform weight.
                Self { kind, low: 0.0, high: percentile.max(1.0 / map.columns as f32).min(largest) }
            }
        }
    }

    /// Whether the scale has negative values. It is then linear, with zero in the middle.
    pub fn is_signed(&self) -> bool {
        self.low < 0.0
    }

    /// A weight's position on the ramp, from 0 to 1.
    pub fn position(&self, weight: f32) -> f32 {
        let weight = weight.clamp(self.low, self.high);
        match self.kind {
            ScaleKind::Log => (weight / self.low).ln() / (self.high / self.low).ln(),
            ScaleKind::Linear | ScaleKind::Clipped => {
                (weight / self.high - self.low / self.high) / (1.0 - self.low / self.high)
            }
        }
    }

    /// The reverse of `position`.
    pub fn weight_at(&self, position: f32) -> f32 {
        match self.kind {
            ScaleKind::Log => self.low * (self.high / self.low).powf(position),
            ScaleKind::Linear | ScaleKind::Clipped => (1.0 - position) * self.low + position * self.high,
        }
    }
}
