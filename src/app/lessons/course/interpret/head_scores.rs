//! The `sinks` and `induction` steps: a score for every head, and the selected head's map.

use yew::prelude::*;

use super::Step;
use crate::app::lessons::framework::{ModelResult, StepFigure, StepProps, use_model_queries};
use crate::app::lessons::widgets::{SelectedHead, TextInput, head_map, head_score_grid, word_matrix};
use crate::data::analysis::focus::Selection;
use crate::data::analysis::head_metrics::{HeadMetric, HeadMetricContext};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::recorded::all_maps;
use crate::state::BUILTIN;
use crate::t;
use crate::ui::views::params::Params;
use crate::ui::views::text::weight;
use crate::ui::views::tiles::{caption, row, tile, tile_width};

/// `[layers, heads]`
fn score_heads(result: &ModelResult, metric: HeadMetric) -> MaskedMatrix {
    let key_ids = result.tokens.iter().map(|token| token.id).collect();
    let context = HeadMetricContext { key_ids, is_square: true, grid: None, link: Selection::default() };
    MaskedMatrix::from_fn(result.maps.len(), result.maps[0].rows(), |layer, head| {
        metric.score(result.maps[layer].slice(head), &context)
    })
}

fn draw(props: &StepProps, result: &ModelResult, is_sinks: bool, params: &Params) -> StepFigure {
    let labels = result.labels();
    let scores = score_heads(result, if is_sinks { HeadMetric::Sink } else { HeadMetric::Induction });
    let head_count = scores.rows * scores.columns;
    let heads_over_half = scores.cells().flatten().filter(|&score| score > 0.5).count();
    let selected = SelectedHead::read(&scores, params);
    let SelectedHead { layer, head } = selected;
    let score = scores.get(layer, head);
    let query = params.index("query", labels.len(), labels.len() - 1).value;

    let width = if props.is_narrow() { props.width } else { tile_width(props.width, 2) };
    let title = if is_sinks { t!("scores-sink") } else { t!("scores-induction") };
    let map = head_map(&result.maps[layer], head, |query, key| key <= query);
    let mut parts = vec![row([
        tile("scores", title, head_score_grid(scores, selected, width, params)),
        tile("matrix", t!("head-name", layer = layer, head = head), word_matrix(map, &labels, width, query, params)),
    ])];
    // There is no induction score unless some token is repeated.
    if score.is_none() && !is_sinks {
        parts.push(caption(t!("rank-needs-repeat").into()));
    }
    StepFigure::new(parts)
        .value("count", heads_over_half)
        .value("heads", head_count)
        .value("layer", layer)
        .value("head", head)
        .value("score", weight(score.unwrap_or(0.0)))
}

#[component]
pub fn HeadScores(props: &StepProps) -> Html {
    let params = props.params();
    let is_sinks = Step::of(props) == Step::Sinks;
    let example = if is_sinks { t!("example-sink") } else { t!("example-induction") };
    let input = TextInput::read(&params, example, &[]);
    let mut query = all_maps(&input.text);
    if !is_sinks {
        query.model = BUILTIN.into();
    }
    let model = use_model_queries(props, &params, vec![query]);
    let figure = model.first().map(|result| draw(props, result, is_sinks, &params));
    model.render(props, &params, input.controls, figure)
}
