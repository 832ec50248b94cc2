//! Trains nine positional attention heads to imitate a random 3 × 3 convolution.
//!
//! Only the heads' centres train. Each head's value projection stays fixed to one tap of the kernel, and α follows a
//! schedule. The loss is the mean squared error from the convolution's output.

use super::adam::Adam;
use super::math::{add_scaled, dot, softmax};
use crate::base::random::Random;
use crate::base::tensor::Tensor;

/// There is one head for each tap of the kernel.
const HEADS: usize = 9;
/// With only one output channel, the heads would trade places and never settle.
const OUT_CHANNELS: usize = 16;
const INITIAL_ALPHA: f64 = 0.25;
const FINAL_ALPHA: f64 = 8.0;

/// The heads' centres as they train, with the image and the convolution that they learn from.
pub struct CentreTrainer {
    /// The side of the image, without its padding.
    side: usize,
    /// Each channel of the image, standardised and padded with zeros: `[side + 2, side + 2]`.
    channels: Vec<Vec<f64>>,
    /// `[OUT_CHANNELS, in_channels, HEADS]`
    kernel: Vec<f64>,
    /// The convolution's output: `[OUT_CHANNELS, side²]`.
    target: Vec<f64>,
    /// The parameters, `[HEADS, 2]`: each head's offset down and across.
    pub centres: Vec<f64>,
    adam: Adam,
    /// The number of steps over which α rises to its final value.
    planned_steps: usize,
}

/// One head's attention along one axis. Both matrices are `[side, side + 2]`.
struct AxisWeights {
    weights: Vec<f64>,
    /// The derivative of each weight with respect to the head's centre.
    derivatives: Vec<f64>,
}

impl CentreTrainer {
    /// Draws a kernel and the first centres. `image` is `[in_channels, side, side]`.
    pub fn new(image: &Tensor, seed: u64, planned_steps: usize) -> Self {
        let mut random = Random::seeded(seed);
        let in_channels = image.rows();
        let side = image.shape()[1];
        let channels: Vec<_> =
            (0..in_channels).map(|channel| standardise_and_pad(image.slice(channel), side)).collect();
        let fan_in = in_channels * HEADS;
        let kernel: Vec<f64> = (0..OUT_CHANNELS * fan_in).map(|_| random.normal() / (fan_in as f64).sqrt()).collect();
        let target = convolve(&channels, &kernel, side);
        let centres = (0..2 * HEADS).map(|_| random.symmetric_uniform(2.0)).collect();
        Self { side, channels, kernel, target, centres, adam: Adam::new(0.1, [0.9, 0.99]), planned_steps }
    }

    /// The number of steps taken so far.
    pub fn steps(&self) -> usize {
        self.adam.steps()
    }

    /// The heads' sharpness, which rises geometrically. Broad heads get a gradient from afar, and sharp ones settle
    /// exactly.
    pub fn alpha(&self) -> f64 {
        let progress = self.steps() as f64 / self.planned_steps as f64;
        INITIAL_ALPHA * (FINAL_ALPHA / INITIAL_ALPHA).powf(progress)
    }

    /// Takes one step of the optimiser, and returns the loss from before it.
    pub fn step(&mut self) -> f64 {
        let (loss, gradient) = self.loss_and_gradient();
        self.adam.step(&mut self.centres, &gradient);
        loss
    }

    /// The mean squared error, and its gradient with respect to the centres.
    pub fn loss_and_gradient(&self) -> (f64, Vec<f64>) {
        let pixels = self.side * self.side;
        let in_channels = self.channels.len();
        let kernel_weight =
            |output: usize, channel: usize, head: usize| self.kernel[(output * in_channels + channel) * HEADS + head];

        // The forward pass adds every head's output to `−target`, which leaves the error.
        let mut error: Vec<f64> = self.target.iter().map(|target| -target).collect();
        // For each head and channel, how what the head reads changes as its centre moves down, and as it moves across.
        let mut derivatives = Vec::new();
        for (head, centre) in self.centres.chunks(2).enumerate() {
            let down = self.axis_weights(centre[0]);
            let across = self.axis_weights(centre[1]);
            for (channel, image) in self.channels.iter().enumerate() {
                let over_rows = self.attend_over_rows(&down.weights, image);
                let attended = self.attend_over_columns(&across.weights, &over_rows);
                for (output, error) in error.chunks_mut(pixels).enumerate() {
                    add_scaled(error, kernel_weight(output, channel, head), &attended);
                }
                let rows_derivative = self.attend_over_rows(&down.derivatives, image);
                let moving_down = self.attend_over_columns(&across.weights, &rows_derivative);
                let moving_across = self.attend_over_columns(&across.derivatives, &over_rows);
                derivatives.push([moving_down, moving_across]);
            }
        }

        let count = error.len() as f64;
        let mut gradient = vec![0.0; self.centres.len()];
        for (index, [moving_down, moving_across]) in derivatives.iter().enumerate() {
            let head = index / in_channels;
            let channel = index % in_channels;
            let mut d_attended = vec![0.0; pixels];
            for (output, error) in error.chunks(pixels).enumerate() {
                add_scaled(&mut d_attended, 2.0 * kernel_weight(output, channel, head) / count, error);
            }
            gradient[2 * head] += dot(&d_attended, moving_down);
            gradient[2 * head + 1] += dot(&d_attended, moving_across);
        }
        (dot(&error, &error) / count, gradient)
    }

    /// `softmax(−α (key − query − centre)²)` for each query along one axis. The keys include the padding.
    fn axis_weights(&self, centre: f64) -> AxisWeights {
        let alpha = self.alpha();
        let mut weights = Vec::new();
        let mut derivatives = Vec::new();
        for query in 1..=self.side {
            let offsets: Vec<f64> = (0..self.side + 2).map(|key| key as f64 - query as f64 - centre).collect();
            let mut row: Vec<f64> = offsets.iter().map(|offset| (-alpha * offset * offset).max(-200.0)).collect();
            softmax(&mut row);
            let mean = dot(&row, &offsets);
            derivatives.extend(row.iter().zip(&offsets).map(|(weight, offset)| 2.0 * alpha * weight * (offset - mean)));
            weights.extend(row);
        }
        AxisWeights { weights, derivatives }
    }

    /// Takes weighted sums of the rows: from `[side + 2, side + 2]` to `[side, side + 2]`.
    fn attend_over_rows(&self, weights: &[f64], image: &[f64]) -> Vec<f64> {
        let padded_side = self.side + 2;
        let mut output = vec![0.0; weights.len()];
        for (sum, weights) in output.chunks_mut(padded_side).zip(weights.chunks(padded_side)) {
            for (&weight, row) in weights.iter().zip(image.chunks(padded_side)) {
                add_scaled(sum, weight, row);
            }
        }
        output
    }

    /// Takes weighted sums of the columns: from `[side, side + 2]` to `[side, side]`.
    fn attend_over_columns(&self, weights: &[f64], rows: &[f64]) -> Vec<f64> {
        let padded_side = self.side + 2;
        let rows = rows.chunks(padded_side);
        rows.flat_map(|row| weights.chunks(padded_side).map(move |weights| dot(weights, row))).collect()
    }
}

/// The 3 × 3 convolution of padded channels: `[OUT_CHANNELS, side²]`.
fn convolve(channels: &[Vec<f64>], kernel: &[f64], side: usize) -> Vec<f64> {
    let mut feature_maps = vec![0.0; OUT_CHANNELS * side * side];
    for (index, &weight) in kernel.iter().enumerate() {
        let output = index / (channels.len() * HEADS);
        let image = &channels[index / HEADS % channels.len()];
        let tap = index % HEADS;
        let feature_map = &mut feature_maps[output * side * side..][..side * side];
        for (row, sums) in feature_map.chunks_mut(side).enumerate() {
            add_scaled(sums, weight, &image[(row + tap / 3) * (side + 2) + tap % 3..]);
        }
    }
    feature_maps
}

/// Gives one channel mean 0 and variance 1, and then a padding of one zero on every side.
fn standardise_and_pad(pixels: &[f32], side: usize) -> Vec<f64> {
    let count = pixels.len() as f64;
    let mean = pixels.iter().map(|&pixel| f64::from(pixel)).sum::<f64>() / count;
    let variance = pixels.iter().map(|&pixel| (f64::from(pixel) - mean).powi(2)).sum::<f64>() / count;
    let deviation = variance.sqrt().max(1e-6);
    let mut padded = vec![0.0; (side + 2) * (side + 2)];
    for (index, &pixel) in pixels.iter().enumerate() {
        let row = index / side + 1;
        let column = index % side + 1;
        padded[row * (side + 2) + column] = (f64::from(pixel) - mean) / deviation;
    }
    padded
}
