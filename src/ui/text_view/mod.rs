//! The text view: a long input as running prose, shaded by what a chosen span of it attends to.
//!
//! It needs only attention weights, so the explorer, opened files, notebooks and the analysis page all draw it. Its
//! settings are `query`, `span`, `pool` and `sink`.

mod ranking;
mod running_text;

use std::ops::Range;
use std::rc::Rc;

use yew::prelude::*;

use self::ranking::ReadingHeads;
pub use self::running_text::RunningText;
use super::export::use_export_table;
use super::hooks::PtrEq;
use super::views::controls::{checkbox, named};
use super::views::figure::shortened;
use super::views::legend::{colour_bar, ticks};
use super::views::params::{Params, field};
use super::views::text::{token, weight};
use super::views::tiles::{caption, controls};
use super::views::worker_status::notices;
use crate::base::strings::excerpt;
use crate::base::tensor::Tensor;
use crate::data::analysis::pooling::{HeadPool, PooledWeights, rank_heads, rest_of_text, strongest_key};
use crate::data::analysis::prose::Prose;
use crate::data::analysis::scale::{ColourScale, ScaleKind};
use crate::data::table::{ExportTable, TableCell};
use crate::state::{Settings, SettingsPatch, change, reset};
use crate::{rich, t};

/// The caption quotes this many tokens on either side of the strongest source.
const CONTEXT_TOKENS: usize = 5;

/// A text, and what some of its tokens attend to.
#[derive(Clone, PartialEq)]
pub struct TextWeights {
    /// The same text as `keys`, except in cross-attention.
    pub queries: PtrEq<Prose>,
    pub keys: PtrEq<Prose>,
    pub query: Range<usize>,
    /// `[layers, heads, keys]`: each head's mean weights from the tokens of `query`.
    pub weights: PtrEq<Tensor>,
    /// Keys that are set aside whatever the setting `sink` says, sorted.
    pub hidden: Vec<usize>,
}

/// Those weights as the settings ask for them.
pub struct Shading {
    pool: HeadPool,
    pooled: PooledWeights,
    is_set_aside: Vec<bool>,
}

impl Shading {
    /// Reads `pool` and `sink`.
    pub fn new(text: &TextWeights, params: &Params) -> Self {
        let counts = [text.weights.shape()[0], text.weights.shape()[1]];
        let pool =
            params.optional("pool", |list| HeadPool::parse(list, counts)).unwrap_or_else(|| HeadPool::all(counts));
        let shows_sink = params.switch("sink", false).value;
        let is_set_aside = text.keys.tokens.iter().enumerate().map(|(key, token)| {
            let is_sink = token.is_special || (key == 0 && text.queries == text.keys);
            (is_sink && !shows_sink) || text.hidden.binary_search(&key).is_ok()
        });
        Self { pooled: pool.mean(&text.weights), pool, is_set_aside: is_set_aside.collect() }
    }

    /// The weight on these keys, without those that are set aside.
    pub fn weight_on(&self, keys: Range<usize>) -> f32 {
        keys.filter(|&key| !self.is_set_aside[key]).map(|key| self.pooled.weights[key]).sum()
    }
}

/// The tokens that the settings choose as the query, given its first, in a text of this many.
pub fn chosen_span(params: &Params, first: usize, tokens: usize) -> Range<usize> {
    let span = params.number("span", 1..=usize::MAX, 1).value;
    first..first.saturating_add(span).min(tokens)
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: TextWeights,
    pub settings: Rc<Settings>,
    pub on_patch: Callback<SettingsPatch>,
    /// Keys to strike through.
    #[prop_or_default]
    pub removed: Range<usize>,
    /// What goes above the ranking of the heads.
    #[prop_or_default]
    pub children: Html,
}

/// Names the strongest source, and quotes it in its context, since it may be far from the query and off the screen.
fn source_caption(text: &TextWeights, shading: &Shading, source: Option<usize>, neighbours: usize) -> Html {
    let query = token("query", &shortened(text.queries.text(text.query.clone()).trim(), 40));
    let heads = t!("text-heads", count = shading.pooled.heads);
    let weights = &shading.pooled.weights;
    let sentence = source.map_or_else(
        || rich!("text-caption-none", query = query.clone()),
        |key| {
            let keys = &text.keys;
            let before = keys.text(key.saturating_sub(CONTEXT_TOKENS)..key);
            let space = if keys.tokens[key].has_space_before { " " } else { "" };
            let after = keys.text(key + 1..keys.tokens.len().min(key + 1 + CONTEXT_TOKENS));
            let source =
                html! { <>{ before.trim_start() }{ space }{ token("key", &keys.tokens[key].label) }{ after }</> };
            let share = html! { <b class="share">{ weight(weights[key]) }</b> };
            rich!("text-caption", heads = heads, query = query.clone(), share = share, source = source)
        },
    );
    let set_aside: f32 =
        weights.iter().zip(&shading.is_set_aside).filter(|(_, is_aside)| **is_aside).map(|(weight, _)| weight).sum();
    let remark = if set_aside > 0.0 { t!("text-set-aside", share = weight(set_aside)) } else { String::new() };
    let scope = if neighbours > 0 { t!("text-neighbours", tokens = neighbours) } else { String::new() };
    caption(html! { <>{ sentence }{ " " }<small>{ scope }{ " " }{ remark }</small></> })
}

fn weights_table(keys: &Prose, weights: &[f32]) -> ExportTable {
    let record =
        |(key, &weight): (usize, &f32)| vec![TableCell::from(&*keys.tokens[key].label), TableCell::Number(weight)];
    ExportTable::from_records(
        vec![t!("text-column-token"), t!("text-column-weight")],
        weights.iter().enumerate().map(record),
    )
}

#[component]
pub fn TextView(Props { text, settings, on_patch, removed, children }: &Props) -> Html {
    let view = use_node_ref();
    let extends = use_state(|| false);
    let params = Params::new(settings, on_patch);
    let shading = Shading::new(text, &params);
    let problems = params.notices();
    let weights = &shading.pooled.weights;
    let is_one_text = text.queries == text.keys;
    let rest = rest_of_text(&text.weights, &shading.is_set_aside, is_one_text.then_some(&text.query));
    let source = strongest_key(weights, &rest.keys);
    use_export_table(&view, {
        let keys = text.keys.clone();
        let weights = weights.clone();
        move || weights_table(&keys, &weights)
    });

    // The scale ends at the strongest source, so that the query's neighbours do not make all else look blank.
    let high = source.map_or(1.0, |key| weights[key]);
    let scale = ColourScale { kind: ScaleKind::Clipped, low: 0.0, high };
    let shade = |(weight, &is_aside): (&f32, &bool)| (!is_aside).then_some(*weight);
    let shades: Rc<[_]> = weights.iter().zip(&shading.is_set_aside).map(shade).collect();
    let on_select = on_patch.reform(|span: Range<usize>| {
        let length = if span.len() > 1 { change("span", span.len()) } else { reset("span") };
        vec![change("query", span.start), length, reset("key")]
    });
    let set_extends = extends.setter();
    let pool = params.parsed("pool", String::new);
    let pool_box = field(t!("text-pool"), pool.text_box_with_hint(t!("text-pool"), t!("text-pool-example")));
    let sink = params.switch("sink", false);
    let sink_box =
        checkbox(t!("text-sink"), t!("text-sink-hint"), !sink.value, sink.set.reform(|is_aside: bool| !is_aside));
    let extend_box =
        checkbox(t!("text-extend"), t!("text-extend-hint"), *extends, (move |is_on| set_extends.set(is_on)).into());
    let legend = if shading.pool.is_all() {
        t!("text-legend-all")
    } else {
        t!("text-legend", list = excerpt(pool.value.trim()))
    };
    html! {
        <div class="text-view">
            <figure ref={view}>
                { controls([named("pool", pool_box), named("sink", sink_box), named("span", extend_box)]) }
                <div class="banners">{ notices(&problems) }</div>
                if !is_one_text {
                    <RunningText prose={&text.queries} query={text.query.clone()} extends={*extends}
                        on_select={&on_select} />
                }
                <RunningText prose={&text.keys} {shades} {high} removed={removed.clone()} extends={*extends}
                    query={if is_one_text { text.query.clone() } else { 0..0 }} {on_select} />
                <figcaption aria-live="polite">
                    { source_caption(text, &shading, source, rest.neighbours) }
                    { colour_bar(legend.into(), scale, ticks(scale)) }
                </figcaption>
            </figure>
            <div class="text-side">
                { children.clone() }
                <ReadingHeads readings={rank_heads(&text.weights, &rest.keys)} keys={&text.keys}
                    pool={shading.pool.clone()} on_pool={pool.set} />
            </div>
        </div>
    }
}
