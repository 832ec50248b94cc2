//! Nine heads learn where to look. Only their centres train: each head's values stay fixed to one tap of a random
//! 3 × 3 kernel, and α follows a schedule. The loss is the squared error from that kernel's convolution.

use super::adam::Adam;
use super::{add_scaled, dot, softmax};
use crate::base::random::Random;
use crate::base::tensor::Tensor;

const HEADS: usize = 9;
/// With one output channel, the heads trade places and do not settle.
const OUTPUTS: usize = 16;
const ALPHAS: [f64; 2] = [0.25, 8.0];

pub struct CentreTrainer {
    side: usize,
    /// Each channel, standardised, with a ring of zeros: `[side + 2, side + 2]`.
    planes: Vec<Vec<f64>>,
    /// `[OUTPUTS, channels, HEADS]`
    kernel: Vec<f64>,
    /// `[OUTPUTS, side²]`
    target: Vec<f64>,
    /// Down and across, for each head.
    pub centres: Vec<f64>,
    adam: Adam,
    planned_steps: usize,
}

impl CentreTrainer {
    /// `image` is `[channels, side, side]`.
    pub fn new(image: &Tensor, seed: u64, planned_steps: usize) -> Self {
        let mut random = Random::seeded(seed);
        let channels = image.rows();
        let side = image.shape()[1];
        let planes: Vec<_> = (0..channels).map(|channel| standardised_with_ring(image.slice(channel), side)).collect();
        let kernel: Vec<f64> =
            (0..OUTPUTS * channels * HEADS).map(|_| random.normal() / ((channels * HEADS) as f64).sqrt()).collect();
        let mut target = vec![0.0; OUTPUTS * side * side];
        for (index, &weight) in kernel.iter().enumerate() {
            let output = index / (channels * HEADS);
            let plane = &planes[index / HEADS % channels];
            let tap = index % HEADS;
            for (row, sums) in target[output * side * side..].chunks_mut(side).take(side).enumerate() {
                add_scaled(sums, weight, &plane[(row + tap / 3) * (side + 2) + tap % 3..]);
            }
        }
        let centres = (0..2 * HEADS).map(|_| random.within(2.0)).collect();
        Self { side, planes, kernel, target, centres, adam: Adam::new(0.1, [0.9, 0.99]), planned_steps }
    }

    pub fn steps(&self) -> usize {
        self.adam.steps()
    }

    /// Broad heads feel a pull from afar, and sharp ones settle exactly.
    pub fn alpha(&self) -> f64 {
        ALPHAS[0] * (ALPHAS[1] / ALPHAS[0]).powf(self.steps() as f64 / self.planned_steps as f64)
    }

    /// Returns the loss before the step.
    pub fn step(&mut self) -> f64 {
        let (loss, gradient) = self.loss_and_gradient();
        self.adam.step(&mut self.centres, &gradient);
        loss
    }

    pub fn loss_and_gradient(&self) -> (f64, Vec<f64>) {
        let pixels = self.side * self.side;
        let channels = self.planes.len();
        let tap =
            |output: usize, channel: usize, head: usize| self.kernel[(output * channels + channel) * HEADS + head];
        let mut error: Vec<f64> = self.target.iter().map(|target| -target).collect();
        let mut slopes = Vec::new(); // of what each head reads from each channel, as its centre moves down and across
        for (head, centre) in self.centres.chunks(2).enumerate() {
            let [down, d_down] = self.axis_weights(centre[0]);
            let [across, d_across] = self.axis_weights(centre[1]);
            for (channel, plane) in self.planes.iter().enumerate() {
                let [over_rows, d_over_rows] = [&down, &d_down].map(|weights| self.mix_rows(weights, plane));
                let attended = self.mix_columns(&across, &over_rows);
                for (output, error) in error.chunks_mut(pixels).enumerate() {
                    add_scaled(error, tap(output, channel, head), &attended);
                }
                slopes.push([self.mix_columns(&across, &d_over_rows), self.mix_columns(&d_across, &over_rows)]);
            }
        }

        let count = error.len() as f64;
        let mut gradient = vec![0.0; self.centres.len()];
        for (index, slopes) in slopes.iter().enumerate() {
            let head = index / channels;
            let channel = index % channels;
            let mut d_attended = vec![0.0; pixels];
            for (output, error) in error.chunks(pixels).enumerate() {
                add_scaled(&mut d_attended, 2.0 * tap(output, channel, head) / count, error);
            }
            add_scaled(&mut gradient[2 * head..], 1.0, &slopes.each_ref().map(|slope| dot(&d_attended, slope)));
        }
        (dot(&error, &error) / count, gradient)
    }

    /// A head's weights along one axis, `[side, side + 2]`, and their derivative by its centre.
    fn axis_weights(&self, centre: f64) -> [Vec<f64>; 2] {
        let alpha = self.alpha();
        let mut weights = Vec::new();
        let mut slopes = Vec::new();
        for query in 1..=self.side {
            let misses: Vec<f64> = (0..self.side + 2).map(|key| key as f64 - query as f64 - centre).collect();
            let mut row: Vec<f64> = misses.iter().map(|miss| (-alpha * miss * miss).max(-200.0)).collect();
            softmax(&mut row);
            let mean = dot(&row, &misses);
            slopes.extend(row.iter().zip(&misses).map(|(weight, miss)| 2.0 * alpha * weight * (miss - mean)));
            weights.extend(row);
        }
        [weights, slopes]
    }

    /// `[side + 2, side + 2]` to `[side, side + 2]`
    fn mix_rows(&self, weights: &[f64], plane: &[f64]) -> Vec<f64> {
        let outer = self.side + 2;
        let mut mixed = vec![0.0; weights.len()];
        for (sum, weights) in mixed.chunks_mut(outer).zip(weights.chunks(outer)) {
            weights.iter().zip(plane.chunks(outer)).for_each(|(&weight, row)| add_scaled(sum, weight, row));
        }
        mixed
    }

    /// `[side, side + 2]` to `[side, side]`
    fn mix_columns(&self, weights: &[f64], rows: &[f64]) -> Vec<f64> {
        let outer = self.side + 2;
        rows.chunks(outer).flat_map(|row| weights.chunks(outer).map(move |weights| dot(weights, row))).collect()
    }
}

fn standardised_with_ring(pixels: &[f32], side: usize) -> Vec<f64> {
    let count = pixels.len() as f64;
    let mean = pixels.iter().map(|&pixel| f64::from(pixel)).sum::<f64>() / count;
    let variance = pixels.iter().map(|&pixel| (f64::from(pixel) - mean).powi(2)).sum::<f64>() / count;
    let mut plane = vec![0.0; (side + 2) * (side + 2)];
    for (index, &pixel) in pixels.iter().enumerate() {
        plane[(index / side + 1) * (side + 2) + index % side + 1] =
            (f64::from(pixel) - mean) / variance.sqrt().max(1e-6);
    }
    plane
}
