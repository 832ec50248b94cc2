//! The `sinks` and `induction` steps: a score for every head, and the chosen head's map.

use yew::prelude::*;

use crate::app::lessons::answers::use_answers;
use crate::app::lessons::parts::{chosen_head, head_map, head_scores, text_with_examples, word_matrix};
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::analysis::focus::Selection;
use crate::data::analysis::head_metrics::{HeadMetric, HeadMetricContext};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::model_query::ModelQuery;
use crate::experiments::recorded::all_maps;
use crate::state::BUILTIN;
use crate::t;
use crate::ui::views::text::weight;
use crate::ui::views::tiles::{caption, row, share, tile};

#[component]
pub fn Scores(props: &StepProps) -> Html {
    let params = props.params();
    let is_sinks = props.id() == "sinks";
    let (text, text_box) =
        text_with_examples(&params, "text", if is_sinks { t!("example-sink") } else { t!("example-induction") }, &[]);
    let (measure, probe) = if is_sinks {
        (HeadMetric::Sink, all_maps(&text))
    } else {
        (HeadMetric::Induction, ModelQuery { model: BUILTIN.into(), ..all_maps(&text) })
    };
    let answers = use_answers(props, &params, vec![probe]);
    let shown = answers.first().map(|heard| {
        let words = heard.labels();
        let keys = heard.tokens[0].iter().map(|token| token.id).collect();
        let axes = HeadMetricContext { keys, is_square: true, grid: None, link: Selection::default() };
        let scores = MaskedMatrix::from_fn(heard.maps.len(), heard.maps[0].rows(), |layer, head| {
            measure.score(heard.maps[layer].slice(head), &axes)
        });
        let chosen @ [layer, head] = chosen_head(&scores, &params);
        let query = params.index("query", words.len(), words.len() - 1).value;
        let (score, over_half) =
            (scores.get(layer, head), scores.cells().flatten().filter(|&score| score > 0.5).count());
        let width = if props.is_narrow() { props.width } else { share(props.width, 2) };
        let heads = scores.rows * scores.columns;
        let title = if is_sinks { t!("scores-sink") } else { t!("scores-induction") };
        let map =
            word_matrix(head_map(&heard.maps[layer], head, |query, key| key <= query), &words, width, query, &params);
        let tiles = row([
            tile("scores", title, head_scores(scores, chosen, width, &params)),
            tile("matrix", t!("head-name", layer = layer, head = head), map),
        ]);
        Shown::new(
            [tiles].into_iter().chain((score.is_none() && !is_sinks).then(|| caption(t!("rank-needs-repeat").into()))),
        )
        .value("count", over_half)
        .value("heads", heads)
        .value("layer", layer)
        .value("head", head)
        .value("score", weight(score.unwrap_or(0.0)))
    });
    answers.show(props, &params, text_box, shown)
}
