//! Scores that say what a head does, from its weights alone.

use super::focus::Selection;
use super::grouping::{is_missing, without_masks};
use super::patches::mean_distance;
use crate::data::patch_grid::PatchGrid;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadMetric {
    Previous,
    Next,
    /// On earlier copies of the query's token.
    Duplicate,
    /// On the tokens that came after those copies (Olsson et al., 2022).
    Induction,
    /// On the first token.
    Sink,
    /// In nats.
    Entropy,
    /// In tokens, or on an image, in pixels.
    Distance,
    /// From one token to another.
    Link,
}

/// What a score needs to know besides the weights.
#[derive(Clone, Debug, PartialEq)]
pub struct HeadMetricContext {
    /// Equal tokens have equal ids.
    pub keys: Vec<u32>,
    /// The queries are the keys.
    pub is_square: bool,
    pub grid: Option<PatchGrid>,
    pub link: Selection,
}

impl HeadMetric {
    pub fn suits(self, is_square: bool, is_image: bool) -> bool {
        match self {
            Self::Previous | Self::Next | Self::Duplicate | Self::Induction => is_square && !is_image,
            Self::Distance => is_square,
            Self::Sink | Self::Entropy | Self::Link => true,
        }
    }

    /// Of one head's `[queries, keys]`: a mean over the queries that it applies to. `None` if there are none.
    pub fn score(
        self,
        weights: &[f32],
        HeadMetricContext { keys, is_square, grid, link }: &HeadMetricContext,
    ) -> Option<f32> {
        if is_missing(weights) {
            return None;
        }
        let weights = without_masks(weights);
        let row = |query: usize| &weights[query * keys.len()..][..keys.len()];
        if let Some(grid) = grid.filter(|_| self == Self::Distance) {
            return Some(mean_distance(grid, |patch| &row(grid.leading + patch)[grid.leading..]));
        }
        let of_query = |query: usize| {
            let row = row(query);
            let on_copies = |offset: usize| {
                (0..query).filter(|&key| keys[key] == keys[query]).map(|key| row[key + offset]).reduce(|a, b| a + b)
            };
            match self {
                Self::Previous => Some(row[query.checked_sub(1)?]),
                Self::Next => row.get(query + 1).copied(),
                Self::Duplicate => on_copies(0),
                Self::Induction => on_copies(1),
                Self::Sink => (query > 0 || !is_square).then_some(row[0]),
                Self::Entropy => {
                    Some(row.iter().filter(|&&weight| weight > 0.0).map(|weight| -weight * weight.ln()).sum())
                }
                Self::Distance => {
                    Some(row.iter().enumerate().map(|(key, weight)| weight * key.abs_diff(query) as f32).sum())
                }
                Self::Link => row.get(link.key.filter(|_| link.query == Some(query))?).copied(),
            }
        };
        let scores = (0..weights.len() / keys.len()).filter_map(of_query);
        let (sum, count) = scores.fold((0.0, 0), |(sum, count), score| (sum + f64::from(score), count + 1));
        (count > 0).then(|| (sum / f64::from(count)) as f32)
    }
}
