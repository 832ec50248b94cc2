//! A graph as it was given, with the weights that came with it, if any. Nothing is trained.

use std::rc::Rc;

use yew::prelude::*;

use crate::base::sort::StableSort;
use crate::data::graph::{Edges, GivenGraph, Point};
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq, use_size};
use crate::ui::views::controls::bar_of;
use crate::ui::views::network::{Frame, Network, NetworkGesture, NodeFill, NodeStyle};
use crate::ui::views::params::RangeParam;
use crate::ui::views::text::{number, token, whole};
use crate::ui::views::tiles::controls;

const LISTED: usize = 24;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub given: PtrEq<GivenGraph>,
    pub is_directed: bool,
    pub name: String,
    pub places: Rc<Vec<Point>>,
    pub picker: Html,
    pub layer: RangeParam<usize>,
    /// Within the layer.
    pub head: RangeParam<usize>,
    pub node: RangeParam<usize>,
}

/// One head's weight on each edge.
struct Weights {
    values: Rc<Vec<f32>>,
    /// From 0 to 1, for the lines' widths.
    shares: Rc<Vec<f32>>,
    /// What the values were divided by, if some lie outside 0 to 1.
    divisor: Option<f32>,
}

impl Weights {
    fn new(values: Vec<f32>) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()));
        let divisor = values.iter().any(|weight| !(0.0..=1.0).contains(weight)).then_some(largest);
        let shares = values.iter().map(|weight| weight.abs() / divisor.unwrap_or(1.0)).collect();
        Self { values: Rc::new(values), shares: Rc::new(shares), divisor }
    }
}

struct Drawing {
    edges: Rc<Edges>,
    weights: Option<Weights>,
    looks: Rc<Vec<NodeStyle>>,
}

impl Drawing {
    /// `column` is the head's, among those of all the layers.
    fn new(given: &GivenGraph, column: usize, is_directed: bool) -> Self {
        let class = |index: usize| usize::try_from(given.labels.as_ref()?[index]).ok();
        let look = |(index, name): (usize, &String)| NodeStyle {
            label: name.clone().into(),
            tone: class(index).map_or(NodeFill::Plain, NodeFill::Class),
            ..NodeStyle::default()
        };
        let (edges, weights) = given.weighted(column, is_directed).unzip();
        Self {
            edges: Rc::new(edges.unwrap_or_else(|| given.edges_as_drawn(is_directed))),
            weights: weights.map(Weights::new),
            looks: Rc::new(given.nodes.iter().enumerate().map(look).collect()),
        }
    }
}

#[component]
pub fn Recorded(Props { given, is_directed, name, places, picker, layer, head, node }: &Props) -> Html {
    let area = use_node_ref();
    let size = use_size(&area);
    let column = given.heads_in_layers()[..layer.value].iter().sum::<usize>() + head.value;
    let drawing = use_memo((given.clone(), column, *is_directed), |(given, column, is_directed)| {
        Drawing::new(given, *column, *is_directed)
    });
    let Drawing { edges, weights, looks } = &*drawing;

    let mut arriving: Vec<usize> = edges.arriving(node.value).collect();
    if let Some(Weights { values, .. }) = weights {
        arriving.stable_sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    }
    let rows = arriving.iter().take(LISTED).map(|&edge| {
        let source = edges.source(edge);
        let label = token("key", &given.nodes[source]);
        let row = match weights {
            Some(Weights { values, shares, .. }) => bar_of(label, shares[edge], number(values[edge].into())),
            None => label,
        };
        html! { <li><button class="bar-row" onclick={node.set.reform(move |_| source)}>{ row }</button></li> }
    });
    let summary = match weights {
        _ if arriving.is_empty() => t!("given-none"),
        Some(Weights { values, .. }) => {
            t!("given-sum", sum = number(arriving.iter().map(|&edge| f64::from(values[edge])).sum()))
        }
        None => t!("given-count", count = arriving.len()),
    };
    let legend = match weights {
        Some(Weights { divisor: Some(largest), .. }) => t!("given-weights-scaled", largest = number((*largest).into())),
        Some(_) => t!("given-weights-note"),
        None => t!("given-no-weights"),
    };
    let has_layers = *layer.range.end() > 0;
    let has_heads = *head.range.end() > 0;
    let about = [
        Some(name.clone()),
        has_layers.then(|| t!("about-layer", layer = layer.value)),
        weights.is_some().then(|| t!("about-head", head = head.value)),
        Some(t!("about-node", name = &given.nodes[node.value])),
    ];
    let about = about.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let shares = weights.as_ref().map(|weights| weights.shares.clone());
    let recorded = weights.as_ref().map(|weights| weights.values.clone());
    let on_gesture = node.set.emit_some(NetworkGesture::node);
    html! {
        <>
            <section class="panel canvas recorded" data-about={about}>
                { controls([picker.clone()]) }
                <div ref={area} class="drawing">
                    if size.width > 0.0 && places.len() == looks.len() {
                        <Network {places} {looks} {edges} weighs_all={shares.is_some()} weights={shares} {recorded}
                            frame={Frame::around(places, size, 28.0)} {size} selected={node.value} is_movable=true
                            is_fixed=true {on_gesture} />
                    }
                </div>
                <p class="note">
                    <b>{ t!("graph-size", nodes = whole(given.nodes.len()), edges = whole(given.edges.len())) }</b>
                    { ". " }{ legend }
                </p>
            </section>
            <section class="panel opened">
                if has_layers || has_heads {
                    <div class="controls">
                        if has_layers { { layer.buttons(t!("layer")) } }
                        if has_heads { { head.slider(t!("head"), 1) } }
                    </div>
                }
                <p class="standing">
                    <strong>{ t!("node") }{ " " }{ token("query", &given.nodes[node.value]) }</strong>
                </p>
                <ol>{ for rows }</ol>
                <p class="note">
                    if arriving.len() > LISTED { { t!("ledger-more", count = arriving.len() - LISTED) }{ ". " } }
                    { summary }
                </p>
            </section>
        </>
    }
}
