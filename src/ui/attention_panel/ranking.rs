//! Every head in order of one score.

use std::rc::Rc;

use yew::prelude::*;

use super::AttentionPanel;
use super::toolbar::setter;
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::Selection;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::analysis::head_metrics::{HeadMetric, HeadMetricContext};
use crate::data::table::{ExportTable, TableCell};
use crate::ui::export::use_table;
use crate::ui::hooks::{PtrEq, YieldTimer, use_latest, use_loaded};
use crate::ui::views::controls::{bar_of, checkbox};
use crate::ui::views::head_grid::{HeadMapSource, Thumbnail, head_name};
use crate::ui::views::text::{number, token};
use crate::{rich, t};

/// The rest are a click away, and in the export.
const LISTED: usize = 12;

pub fn name(measure: HeadMetric) -> String {
    match measure {
        HeadMetric::Previous => t!("rank-previous"),
        HeadMetric::Next => t!("rank-next"),
        HeadMetric::Duplicate => t!("rank-duplicate"),
        HeadMetric::Induction => t!("rank-induction"),
        HeadMetric::Sink => t!("rank-sink"),
        HeadMetric::Entropy => t!("rank-entropy"),
        HeadMetric::Distance => t!("rank-distance"),
        HeadMetric::Link => t!("rank-link"),
    }
}

fn definition(measure: HeadMetric, panel: &AttentionPanel, link: Selection) -> Html {
    let named = |side: usize, index: Option<usize>| {
        token(["query", "key"][side], &panel.maps.tokens[side][index.unwrap_or(0)].label)
    };
    match measure {
        HeadMetric::Previous => t!("rank-previous-is").into(),
        HeadMetric::Next => t!("rank-next-is").into(),
        HeadMetric::Duplicate => t!("rank-duplicate-is").into(),
        HeadMetric::Induction => t!("rank-induction-is").into(),
        HeadMetric::Sink => t!("rank-sink-is").into(),
        HeadMetric::Entropy => t!("rank-entropy-is").into(),
        HeadMetric::Distance => t!("rank-distance-is").into(),
        HeadMetric::Link if link.query.and(link.key).is_none() => t!("rank-link-needs").into(),
        HeadMetric::Link => rich!("rank-link-is", query = named(0, link.query), key = named(1, link.key)),
    }
}

struct Scored {
    /// How many had arrived.
    layers: usize,
    /// Each a layer, a head and its score.
    scores: Vec<(usize, usize, f32)>,
}

async fn score((measure, layers, axes): (HeadMetric, Vec<PtrEq<Tensor>>, HeadMetricContext)) -> Rc<Scored> {
    let mut scores = Vec::new();
    let mut yield_timer = YieldTimer::default();
    for (layer, weights) in layers.iter().enumerate() {
        for head in 0..weights.rows() {
            scores.extend(measure.score(weights.slice(head), &axes).map(|score| (layer, head, score)));
            yield_timer.take().await;
        }
    }
    Rc::new(Scored { layers: layers.len(), scores })
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub panel: AttentionPanel,
    pub measure: HeadMetric,
    pub reading: HeadMapSource,
    /// The heads that are switched off.
    pub silenced: Vec<(usize, usize)>,
}

#[component]
pub fn Ranking(Props { panel, measure, reading, silenced }: &Props) -> Html {
    let AttentionPanel { maps, state, .. } = panel;
    let list = use_node_ref();
    let listed = use_state(|| LISTED);
    let link = if *measure == HeadMetric::Link { panel.grouping.in_tokens(panel.pinned) } else { Selection::default() };
    let keys = maps.tokens[1].iter().map(|token| token.id).collect();
    let axes = HeadMetricContext {
        keys,
        is_square: maps.is_square(),
        grid: maps.backdrop.as_ref().map(|backdrop| backdrop.grid),
        link,
    };
    let scores = use_loaded(Some((*measure, maps.layers.clone(), axes)), score);
    let (scored, is_stale) = use_latest(scores);
    let ranked = scored.as_ref().map(|scored| scored.layers).filter(|&ranked| ranked < maps.counts[0]);
    let partial = ranked.map(|ranked| t!("rank-partial", ranked = ranked, layers = maps.counts[0]));
    let source = t!("about-ranking-of", source = &maps.source, measure = name(*measure));
    let source =
        partial.as_ref().map_or(source.clone(), |partial| t!("rank-partial-of", source = source, partial = partial));
    let mut scores = scored.map(|scored| scored.scores.clone()).unwrap_or_default();
    scores.stable_sort_by(|a, b| if state.lowest_first { a.2.total_cmp(&b.2) } else { b.2.total_cmp(&a.2) });
    let all = scores.clone();
    use_table(&list, move || {
        ExportTable::of_records(
            &t!("columns-ranking"),
            all.iter().map(|&(layer, head, score)| [layer as f32, head as f32, score].map(TableCell::Number).into()),
        )
    });

    let top = scores.iter().fold(
        if matches!(measure, HeadMetric::Entropy | HeadMetric::Distance) { f32::MIN_POSITIVE } else { 1.0 },
        |top, score| top.max(score.2),
    );
    let rows = scores.iter().take(*listed).map(|&(layer, head, score)| {
        let choice = (layer, HeadChoice::One(head));
        let weights = maps.layers.get(layer).filter(|weights| head < weights.rows());
        let is_off = silenced.contains(&(layer, head));
        html! {
            <li key={format!("{layer}.{head}")}>
                <button class={classes!("bar-row", (panel.chosen() == choice).then_some("chosen"))} title={is_off.then(|| head_name(layer, head, true))} onclick={panel.on_head().reform(move |_| choice)}>
                    <span class={classes!("small-map", is_off.then_some("off"))}>if let Some(weights) = weights { <Thumbnail weights={weights.clone()} {head} mask={maps.masks[layer]} reading={reading.clone()} scale={state.scale} pixels=32 /> }</span>
                    { bar_of(html! { <span>{ head_name(layer, head, false) }</span> }, score / top, number(score.into())) }
                </button>
            </li>
        }
    });
    let shown = *listed;
    let needs_repeat =
        scores.is_empty() && !is_stale && matches!(measure, HeadMetric::Duplicate | HeadMetric::Induction);
    html! {
        <div class="tile ranking" data-part="ranking" data-source={source}>
            <h4 class="unseen">{ t!("rank") }</h4>
            <p class="note">{ definition(*measure, panel, link) }if needs_repeat { { " " }{ t!("rank-needs-repeat") } }</p>
            if let Some(partial) = partial { <p class="partial">{ partial }</p> }
            <ol ref={list} class={classes!(is_stale.then_some("stale"))}>{ for rows }</ol>
            <div class="controls">
                { checkbox(t!("rank-lowest"), String::new(), state.lowest_first, setter(&panel.dispatch, "lowest-first")) }
                if scores.len() > shown { <button onclick={move |_| listed.set(4 * shown)}>{ t!("rank-more") }</button> }
            </div>
        </div>
    }
}
