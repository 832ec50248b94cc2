//! Every head's attention map on the reader's sequence.

use yew::prelude::*;

use super::moment::Moment;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::scale::{ColourScale, ScaleKind};
use crate::data::head_id::HeadId;
use crate::state::{SettingsPatch, change};
use crate::t;
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::legend::{colour_bar, ticks};
use crate::ui::views::text::weight;
use crate::ui::views::tiles::{row, tile_width};

/// In CSS pixels.
const MAX_MAP_WIDTH: f32 = 310.0;
const MAX_CELL_SIDE: f32 = 30.0;
/// A label beside a smaller cell could not be read.
const MIN_LABELLED_CELL_SIDE: f32 = 6.0;
/// In less than this width, two maps share a row, and not four.
const MIN_WIDTH_FOR_FOUR: f32 = 760.0;

/// Makes a square map of the sequence, as large as fits in `width`. `draw` takes the side of a cell.
pub fn sequence_cells(labels: &[String], width: f32, draw: impl FnOnce(f32) -> Cells) -> Cells {
    let width = width.min(MAX_MAP_WIDTH);
    let n = labels.len() as f32;
    let side = ((width - Cells::label_width(labels)) / n).min(MAX_CELL_SIDE);
    if side < MIN_LABELLED_CELL_SIDE { draw(width / n) } else { draw(side).row_labels(labels).column_labels(labels) }
}

/// The weight on tokens that are the right answer, averaged over the queries that have an answer.
fn weight_on_answer(pattern: &MaskedMatrix, tokens: &[usize], targets: &[Option<usize>]) -> Option<f32> {
    let queries = targets.iter().flatten().count();
    let on_answer = |index: usize| targets[index / tokens.len()] == Some(tokens[index % tokens.len()]);
    let weights = pattern.cells().enumerate().filter_map(|(index, weight)| weight.filter(|_| on_answer(index)));
    (queries > 0).then(|| weights.sum::<f32>() / queries as f32)
}

fn head_tile(moment: &Moment, id: HeadId, width: f32, on_patch: &Callback<SettingsPatch>) -> Html {
    let HeadId { layer, head } = id;
    let pattern = &moment.maps(id).pattern;
    let on_point = on_patch.reform(move |PointedCell { cell: [query, _], .. }| {
        vec![change("layer", layer), change("head", head), change("query", query)]
    });
    let cells = sequence_cells(&moment.labels, width, |side| Cells::weights_up_to(pattern.clone(), 1.0, side))
        .outline_row(moment.query.value)
        .with_values()
        .on_point(t!("train-hint-map"), on_point);
    let on_answer = weight_on_answer(pattern, &moment.result.setup.tokens, &moment.targets);
    let note = on_answer.map(|share| t!("train-on-answer", weight = weight(share)));
    html! {
        <div key={id.to_string()} class={classes!("tile", (id == moment.chosen_head()).then_some("chosen"))}
            data-part="head">
            <h4>{ t!("train-tile-head", layer = layer, head = head) }</h4>
            { Html::from(cells) }
            <p class="note">{ note.unwrap_or_default() }</p>
        </div>
    }
}

/// The maps of all the heads, on one scale, with its legend.
pub fn head_maps(moment: &Moment, width: f32, on_patch: &Callback<SettingsPatch>) -> Html {
    let config = &moment.result.setup.config;
    let ids = (0..config.layers).flat_map(|layer| (0..config.heads).map(move |head| HeadId { layer, head }));
    let per_row = (config.layers * config.heads).min(if width < MIN_WIDTH_FOR_FOUR { 2 } else { 4 });
    let scale = ColourScale { kind: ScaleKind::Linear, low: 0.0, high: 1.0 };
    html! {
        <div class="train-maps">
            { row(ids.map(|id| head_tile(moment, id, tile_width(width, per_row), on_patch))) }
            { colour_bar(html! { <span>{ t!("train-maps-legend") }</span> }, scale, ticks(scale)) }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_copy_of_the_answer_counts_and_a_query_without_an_answer_does_not() {
        let uniform = MaskedMatrix::from_fn(4, 4, |query, key| (key <= query).then(|| 1.0 / (query + 1) as f32));
        let tokens = [7, 3, 7, 5];
        assert_eq!(weight_on_answer(&uniform, &tokens, &[None, None, None, Some(7)]), Some(0.5));
        assert_eq!(weight_on_answer(&uniform, &tokens, &[Some(7), None, None, Some(3)]), Some(0.625));
        assert_eq!(weight_on_answer(&uniform, &tokens, &[None; 4]), None);
    }
}
