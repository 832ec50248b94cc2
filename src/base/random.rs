//! Seeded random numbers (SplitMix64, by Steele, Lea and Flood).
//! Links name generated graphs and weights by their seed, so this sequence must never change.

use std::f64::consts::TAU;

use super::tensor::Tensor;

/// A generator of random numbers. It holds SplitMix64's state.
#[derive(Clone)]
pub struct Random(u64);

impl Random {
    pub fn seeded(seed: u64) -> Self {
        Self(seed)
    }

    /// A generator whose seed is a hash of the text.
    pub fn from_text(text: &str) -> Self {
        text.bytes().fold(Self(0), |mut random, byte| Self(random.bits() ^ u64::from(byte)))
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// A uniform number in `[0, 1)`.
    pub fn uniform(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A uniform number in `[-limit, limit)`.
    pub fn symmetric_uniform(&mut self, limit: f64) -> f64 {
        (2.0 * self.uniform() - 1.0) * limit
    }

    /// A uniform integer in `0..count`.
    pub fn index_below(&mut self, count: usize) -> usize {
        (self.uniform() * count as f64) as usize
    }

    /// A standard normal number, by the Box-Muller transform.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.uniform()).ln()).sqrt() * (TAU * self.uniform()).cos()
    }

    /// A matrix of normal numbers with this standard deviation.
    pub fn normal_matrix(&mut self, rows: usize, columns: usize, deviation: f64) -> Tensor {
        Tensor::from_fn(rows, columns, |_, _| (self.normal() * deviation) as f32)
    }

    /// The numbers `0..count`, in the order of a Fisher-Yates shuffle.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..count).collect();
        for last in (1..count).rev() {
            order.swap(last, self.index_below(last + 1));
        }
        order
    }
}
