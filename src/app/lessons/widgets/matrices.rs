//! Two matrices that many figures draw: one head's weights between words, and a score for every head of a model.

use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::state::change;
use crate::t;
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::params::Params;

/// One head of `weights`, which is `[heads * n, n]` or `[heads, n, n]`. A cell is masked unless
/// `is_visible(query, key)`.
pub fn head_map(weights: &Tensor, head: usize, is_visible: impl Fn(usize, usize) -> bool) -> MaskedMatrix {
    let n = weights.columns();
    MaskedMatrix::from_fn(n, n, |query, key| {
        is_visible(query, key).then(|| weights.data()[(head * n + query) * n + key])
    })
}

/// The side of a cell in pixels, such that a square matrix with these labels fits in `width`.
pub fn cell_size(labels: &[String], width: f32) -> f32 {
    ((width - Cells::label_width(labels)) / labels.len() as f32).min(34.0).floor()
}

/// Attention weights between words, with the row of `query` marked. Pointing at a row changes the setting `query`.
pub fn word_matrix(map: MaskedMatrix, words: &[String], width: f32, query: usize, params: &Params) -> Cells {
    let on_point = params.on_patch.reform(|PointedCell { cell: [query, _], .. }| vec![change("query", query)]);
    Cells::weights_up_to(map, 1.0, cell_size(words, width))
        .row_labels(words)
        .column_labels(words)
        .outline_row(query)
        .with_values()
        .on_point(t!("hint-word"), on_point)
}

/// One head of a model, picked from a `[layers, heads]` matrix of scores.
#[derive(Clone, Copy)]
pub struct SelectedHead {
    pub layer: usize,
    pub head: usize,
}

impl SelectedHead {
    /// Reads the settings `layer` and `head`, which default to the head with the largest score.
    pub fn read(scores: &MaskedMatrix, params: &Params) -> Self {
        Self::best(scores).or_chosen(scores, params)
    }

    /// This head, unless the settings `layer` and `head` choose another.
    pub fn or_chosen(self, scores: &MaskedMatrix, params: &Params) -> Self {
        Self {
            layer: params.index("layer", scores.rows, self.layer).value,
            head: params.index("head", scores.columns, self.head).value,
        }
    }

    fn best(scores: &MaskedMatrix) -> Self {
        let scored = scores.cells().enumerate().filter_map(|(index, score)| Some((index, score?)));
        match scored.max_by(|(_, a), (_, b)| a.total_cmp(b)) {
            Some((index, _)) => Self { layer: index / scores.columns, head: index % scores.columns },
            None => Self { layer: 0, head: 0 },
        }
    }
}

fn index_labels(count: usize) -> Vec<String> {
    (0..count).map(|index| index.to_string()).collect()
}

/// A `[layers, heads]` matrix of scores. Pointing at a cell changes the settings `layer` and `head`.
pub fn head_score_grid(scores: MaskedMatrix, selected: SelectedHead, width: f32, params: &Params) -> Cells {
    head_grid(scores, Cells::weights, selected, width, params)
}

/// The same, with the colours that `paint(scores, cell size)` gives.
pub fn head_grid(
    scores: MaskedMatrix,
    paint: impl FnOnce(MaskedMatrix, f32) -> Cells,
    selected: SelectedHead,
    width: f32,
    params: &Params,
) -> Cells {
    let layer_labels = index_labels(scores.rows);
    let head_labels = index_labels(scores.columns);
    let cell = ((width - Cells::label_width(&layer_labels)) / head_labels.len() as f32).min(44.0).floor();
    let on_point = params
        .on_patch
        .reform(|PointedCell { cell: [layer, head], .. }| vec![change("layer", layer), change("head", head)]);
    paint(scores, cell)
        .row_labels(&layer_labels)
        .column_labels(&head_labels)
        .cursor("query", [selected.layer, selected.head])
        .with_values()
        .with_legend()
        .on_point(t!("hint-head"), on_point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_is_cut_out_and_masked() {
        let weights = Tensor::new([2, 2, 2], vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let map = head_map(&weights, 1, |query, key| key <= query);
        assert_eq!(map.cells().collect::<Vec<_>>(), [Some(4.0), None, Some(6.0), Some(7.0)]);
    }

    #[test]
    fn the_best_head_ignores_heads_without_a_score() {
        let rows = [[None, Some(0.2), Some(0.1)], [Some(0.3), None, Some(0.9)]];
        let best = SelectedHead::best(&MaskedMatrix::from_fn(2, 3, |layer, head| rows[layer][head]));
        assert_eq!([best.layer, best.head], [1, 2]);
    }
}
