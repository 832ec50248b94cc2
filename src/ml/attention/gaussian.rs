//! `softmax(−α (key − centre)²)` along one axis of an image, for a cost that is linear in its length at every α.
//!
//! A sharp Gaussian reaches few keys, so its weights are a narrow band. A wide one is two bands, one after the other,
//! because a Gaussian is the convolution of two narrower ones:
//!
//! `exp(−α (x − y)²) ∝ ∫ exp(−2α (x − z)²) exp(−2α (z − y)²) dz`
//!
//! A sum over evenly spaced nodes `z` gives that integral to better than float32 can tell. The wider the Gaussian, the
//! further apart the nodes may be, so each key and each query meets the same few dozen of them.

use crate::ml::backend::image::BandedMatrix;
use crate::ml::backend::{Backend, Mask};

/// A key that scores this much less than the best has a weight under 10⁻³⁰, and is left out.
const NEGLIGIBLE_SCORE: f64 = 70.0;
/// The distance between nodes, in units of `1/√α`. By Poisson's summation formula, each weight is then within
/// `2 exp(−π² / (4 · 0.35²))`, or 4 parts in 10⁹, of its true value.
const NODE_SPACING: f64 = 0.35;
/// Going through the nodes takes about this many products for each pixel, so a band no wider is used directly.
const MAX_DIRECT_BAND: usize = 96;

/// One or two banded matrices to apply in turn, whose product is the `[queries, keys]` attention weights.
///
/// The keys lie at 0, 1, 2 and so on, and each query's score peaks at its entry of `centres`.
pub fn factors(backend: &dyn Backend, alpha: f64, centres: &[f64], key_count: usize) -> Vec<BandedMatrix> {
    let last_key = (key_count - 1) as f64;
    let sqrt_alpha = alpha.sqrt();
    // A centre far outside the image attends by its Gaussian's tail, for which there are no nodes.
    let is_near_image = |centre: &f64| (centre - centre.clamp(0.0, last_key)).abs() * sqrt_alpha <= 1.0;
    let pixels = KeyGrid { first: 0.0, spacing: 1.0, count: key_count };
    if pixels.band_width(alpha) <= MAX_DIRECT_BAND || !centres.iter().all(is_near_image) {
        return vec![pixels.scores(alpha, centres, |_| 0.0).softmax(backend)];
    }

    // From here on, positions are in units of `1/√α`. At α = 0 the whole image is then one point.
    let pixels = KeyGrid { spacing: sqrt_alpha, ..pixels };
    let margin = (NEGLIGIBLE_SCORE / 2.0).sqrt();
    let count = ((last_key * sqrt_alpha + 2.0 * margin) / NODE_SPACING).ceil() as usize + 1;
    let nodes = KeyGrid { first: -margin, spacing: NODE_SPACING, count };
    let node_centres: Vec<f64> = (0..nodes.count).map(|node| nodes.position(node)).collect();
    let query_centres: Vec<f64> = centres.iter().map(|centre| centre * sqrt_alpha).collect();

    // Each node takes a softmax over its pixels, which divides by a total. A query's score for the node adds the
    // logarithm of that total, which undoes the division.
    let node_scores = pixels.scores(2.0, &node_centres, |_| 0.0);
    let log_totals = node_scores.log_sum_exp();
    let query_scores = nodes.scores(2.0, &query_centres, |node| log_totals[node]);
    vec![node_scores.softmax(backend), query_scores.softmax(backend)]
}

/// Evenly spaced keys along one axis, which are either the pixels or the nodes.
struct KeyGrid {
    first: f64,
    spacing: f64,
    count: usize,
}

impl KeyGrid {
    fn position(&self, index: usize) -> f64 {
        self.first + index as f64 * self.spacing
    }

    /// How many keys, around the one nearest to a centre, can have a weight that is not negligible.
    fn band_width(&self, alpha: f64) -> usize {
        // The key `r` steps from the nearest scores at least `α spacing² (r² − r)` less. The cast saturates.
        let radius = (0.5 + (0.25 + NEGLIGIBLE_SCORE / (alpha * self.spacing.powi(2)).abs()).sqrt()) as usize;
        self.count.min(radius.saturating_mul(2).saturating_add(1))
    }

    /// The scores `bias(key) − α (key − centre)²`, for the band of keys around each centre.
    fn scores(&self, alpha: f64, centres: &[f64], bias: impl Fn(usize) -> f64) -> BandedScores {
        let width = self.band_width(alpha);
        let mut scores = BandedScores { width, key_count: self.count, ..BandedScores::default() };
        for centre in centres {
            let nearest = (((centre - self.first) / self.spacing).round() as usize).min(self.count - 1);
            let first = nearest.saturating_sub(width / 2).min(self.count - width);
            let squared_distance = |key: usize| (self.position(key) - centre).powi(2);
            // The nearest key's term is kept apart, so that no α can overflow.
            let relative_score = |key: usize| bias(key) - alpha * (squared_distance(key) - squared_distance(nearest));
            scores.relative.extend((first..first + width).map(relative_score));
            scores.offsets.push(-alpha * squared_distance(nearest));
            scores.first_keys.push(first as f32);
        }
        scores
    }
}

/// Each query's scores for one band of `width` neighbouring keys.
#[derive(Default)]
struct BandedScores {
    /// `[queries, width]`: each score, less its query's offset.
    relative: Vec<f64>,
    /// For each query, a term that all its scores share.
    offsets: Vec<f64>,
    /// For each query, the key at which its band begins.
    first_keys: Vec<f32>,
    width: usize,
    key_count: usize,
}

impl BandedScores {
    /// For each query, the logarithm of its softmax's denominator.
    fn log_sum_exp(&self) -> Vec<f64> {
        let totals = self.relative.chunks_exact(self.width).map(|row| row.iter().map(|score| score.exp()).sum::<f64>());
        totals.zip(&self.offsets).map(|(total, offset)| total.ln() + offset).collect()
    }

    fn softmax(self, backend: &dyn Backend) -> BandedMatrix {
        let queries = self.first_keys.len();
        let mut scores = Vec::with_capacity(self.relative.len());
        for row in self.relative.chunks_exact(self.width) {
            // The best score is subtracted in f64, so that the scores that matter lose nothing in float32.
            let best = row.iter().copied().fold(f64::MIN, f64::max);
            scores.extend(row.iter().map(|score| (score - best).max(-1e30) as f32));
        }
        let scores = backend.upload(queries, self.width, scores);
        BandedMatrix {
            weights: backend.softmax(scores, queries, &Mask::None, None),
            first_keys: backend.upload(queries, 1, self.first_keys),
            keys: self.key_count,
        }
    }
}
