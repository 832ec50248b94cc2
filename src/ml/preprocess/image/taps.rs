//! Resampling along one axis: which inputs make each output, and by what weights.

use std::f64::consts::PI;

/// One output's weights, for the inputs from `first` on.
pub struct Taps<T> {
    pub first: usize,
    pub weights: Vec<T>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Lanczos,
    Bilinear,
    Bicubic,
}

/// Keys's cubic, whose sharpness is `a`.
fn cubic(x: f64, a: f64) -> f64 {
    match x.abs() {
        x @ ..1.0 => ((a + 2.0) * x - (a + 3.0)) * x * x + 1.0,
        x @ ..2.0 => (((x - 5.0) * x + 8.0) * x - 4.0) * a,
        _ => 0.0,
    }
}

impl Filter {
    fn reach(self) -> f64 {
        match self {
            Self::Bilinear => 1.0,
            Self::Bicubic => 2.0,
            Self::Lanczos => 3.0,
        }
    }

    fn weight(self, x: f64) -> f64 {
        let sinc = |x: f64| if x == 0.0 { 1.0 } else { (x * PI).sin() / (x * PI) };
        match self {
            Self::Bilinear => (1.0 - x.abs()).max(0.0),
            Self::Bicubic => cubic(x, -0.5),
            Self::Lanczos if (-3.0..3.0).contains(&x) => sinc(x) * sinc(x / 3.0),
            Self::Lanczos => 0.0,
        }
    }

    /// As Pillow has them: in shrinking, the filter widens so that every input counts.
    pub fn taps(self, inputs: usize, outputs: usize, output: usize) -> Taps<f64> {
        let scale = inputs as f64 / outputs as f64;
        let centre = (output as f64 + 0.5) * scale;
        let widening = scale.max(1.0);
        let [first, end] =
            [-1.0, 1.0].map(|side| ((centre + side * self.reach() * widening + 0.5) as usize).min(inputs));
        let weights: Vec<_> =
            (first..end).map(|input| self.weight((input as f64 - centre + 0.5) * widening.recip())).collect();
        let total: f64 = weights.iter().sum();
        Taps { first, weights: weights.into_iter().map(|weight| weight / total).collect() }
    }
}

/// PyTorch's bicubic with antialiasing, which is Pillow's.
pub fn smooth_bicubic(inputs: usize, outputs: usize) -> Vec<Taps<f64>> {
    (0..outputs).map(|output| Filter::Bicubic.taps(inputs, outputs, output)).collect()
}

/// PyTorch's plain bicubic: sharper, never wider than four inputs, and repeating those at the ends.
pub fn pytorch_bicubic(inputs: usize, outputs: usize) -> Vec<Taps<f64>> {
    let taps = (0..outputs).map(|output| {
        let at = (output as f64 + 0.5) * inputs as f64 / outputs as f64 - 0.5;
        let nearest = [-1.0, 0.0, 1.0, 2.0].map(|step| at.floor() + step);
        let indices = nearest.map(|input| (input as usize).min(inputs - 1));
        let mut weights = vec![0.0; indices[3] + 1 - indices[0]];
        for (input, index) in nearest.into_iter().zip(indices) {
            weights[index - indices[0]] += cubic(input - at, -0.75);
        }
        Taps { first: indices[0], weights }
    });
    taps.collect()
}

/// From `[side * side, channels]` to a row for each pair of `down` and `across`.
pub fn resize_features(features: &[f32], side: usize, down: &[Taps<f64>], across: &[Taps<f64>]) -> Vec<f32> {
    let mix = |vectors: &[f32], length: usize, Taps { first, weights }: &Taps<f64>| {
        let mut sum = vec![0.0; length];
        for (vector, &weight) in vectors[first * length..].chunks_exact(length).zip(weights) {
            sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += weight as f32 * value);
        }
        sum
    };
    let channels = features.len() / (side * side);
    let rows = down.iter().map(|taps| mix(features, side * channels, taps));
    rows.flat_map(|row| across.iter().flat_map(|taps| mix(&row, channels, taps)).collect::<Vec<_>>()).collect()
}
