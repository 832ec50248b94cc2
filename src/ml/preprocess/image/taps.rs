//! Interpolation along one axis of an image or a feature map: which inputs make each output, and with what weights.

use std::f64::consts::PI;

/// The filter taps of one output: a weight for each of the consecutive inputs that begin at `first`.
pub struct Taps<T> {
    pub first: usize,
    pub weights: Vec<T>,
}

/// One of Pillow's resampling filters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Lanczos,
    Bilinear,
    Bicubic,
}

/// Keys's cubic convolution kernel. A more negative `a` gives a sharper image.
fn cubic(x: f64, a: f64) -> f64 {
    match x.abs() {
        x @ ..1.0 => ((a + 2.0) * x - (a + 3.0)) * x * x + 1.0,
        x @ ..2.0 => (((x - 5.0) * x + 8.0) * x - 4.0) * a,
        _ => 0.0,
    }
}

impl Filter {
    /// The distance beyond which the filter's weight is zero.
    fn support(self) -> f64 {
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

    /// Pillow's taps for one `output`, when an axis of `inputs` pixels is resized to `outputs`.
    pub fn taps(self, inputs: usize, outputs: usize, output: usize) -> Taps<f64> {
        let scale = inputs as f64 / outputs as f64;
        let centre = (output as f64 + 0.5) * scale;
        // To shrink an image without aliasing, the filter is stretched until every input counts.
        let filter_scale = scale.max(1.0);
        let support = self.support() * filter_scale;
        let first = ((centre - support + 0.5) as usize).min(inputs);
        let end = ((centre + support + 0.5) as usize).min(inputs);
        let weights: Vec<_> =
            (first..end).map(|input| self.weight((input as f64 - centre + 0.5) * filter_scale.recip())).collect();
        let total: f64 = weights.iter().sum();
        Taps { first, weights: weights.into_iter().map(|weight| weight / total).collect() }
    }
}

/// The taps of PyTorch's `interpolate(mode="bicubic", antialias=True)`, which are the same as Pillow's.
pub fn antialiased_bicubic(inputs: usize, outputs: usize) -> Vec<Taps<f64>> {
    (0..outputs).map(|output| Filter::Bicubic.taps(inputs, outputs, output)).collect()
}

/// The taps of PyTorch's `interpolate(mode="bicubic")` without antialiasing. Each output reads its four nearest
/// inputs, and past either end of the axis the input at that end is repeated.
pub fn pytorch_bicubic(inputs: usize, outputs: usize) -> Vec<Taps<f64>> {
    let taps = (0..outputs).map(|output| {
        let centre = (output as f64 + 0.5) * inputs as f64 / outputs as f64 - 0.5;
        let positions = [-1.0, 0.0, 1.0, 2.0].map(|step| centre.floor() + step);
        // The cast turns a negative position into 0.
        let indices = positions.map(|position| (position as usize).min(inputs - 1));
        let [first, .., last] = indices;
        let mut weights = vec![0.0; last + 1 - first];
        for (position, index) in positions.into_iter().zip(indices) {
            weights[index - first] += cubic(position - centre, -0.75);
        }
        Taps { first, weights }
    });
    taps.collect()
}

/// Interpolates a square feature map, such as a ViT's position embeddings, with the taps of each axis:
/// `[side * side, channels]` to `[vertical.len() * horizontal.len(), channels]`.
pub fn resize_features(features: &[f32], side: usize, vertical: &[Taps<f64>], horizontal: &[Taps<f64>]) -> Vec<f32> {
    let channels = features.len() / (side * side);
    let mut resized = Vec::with_capacity(vertical.len() * horizontal.len() * channels);
    for row_taps in vertical {
        let row = weighted_sum(features, side * channels, row_taps); // [side, channels]
        for column_taps in horizontal {
            resized.extend(weighted_sum(&row, channels, column_taps));
        }
    }
    resized
}

/// Reads `vectors` as `[inputs, length]`, and sums the rows that `taps` names.
fn weighted_sum(vectors: &[f32], length: usize, taps: &Taps<f64>) -> Vec<f32> {
    let mut sums = vec![0.0; length];
    for (vector, &weight) in vectors[taps.first * length..].chunks_exact(length).zip(&taps.weights) {
        for (sum, value) in sums.iter_mut().zip(vector) {
            *sum += weight as f32 * value;
        }
    }
    sums
}
