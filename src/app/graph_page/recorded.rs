//! A graph as it was given, with the weights that came with it, if any. Nothing is trained.

use std::rc::Rc;

use yew::prelude::*;

use super::trained_graph::GRAPH_MARGIN;
use crate::base::sort::StableSort;
use crate::data::graph::{Edges, GivenGraph, Point};
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq, use_size};
use crate::ui::views::controls::bar_with_text;
use crate::ui::views::network::legend::{class_key, weight_key};
use crate::ui::views::network::{Network, NetworkGesture, NodeFill, NodeStyle, Transform};
use crate::ui::views::params::RangeParam;
use crate::ui::views::text::{number, token, with_thousands};
use crate::ui::views::tiles::controls;

/// How many of a node's incoming edges are listed.
const MAX_LISTED_EDGES: usize = 24;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub given: PtrEq<GivenGraph>,
    pub is_directed: bool,
    pub name: String,
    /// The position of each node.
    pub positions: Rc<Vec<Point>>,
    /// The controls that choose another graph.
    pub picker: Html,
    pub layer: RangeParam<usize>,
    /// The index of the head within its layer.
    pub head: RangeParam<usize>,
    pub node: RangeParam<usize>,
}

/// One head's weight on each edge.
struct EdgeWeights {
    values: Rc<Vec<f32>>,
    /// The values scaled to lie between −1 and 1, for the lines' widths.
    normalised: Rc<Vec<f32>>,
    /// What the values were divided by, if some lie outside 0 to 1.
    divisor: Option<f32>,
}

impl EdgeWeights {
    fn new(values: Vec<f32>) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()));
        let divisor = values.iter().any(|weight| !(0.0..=1.0).contains(weight)).then_some(largest);
        let normalised = values.iter().map(|weight| weight / divisor.unwrap_or(1.0)).collect();
        Self { values: Rc::new(values), normalised: Rc::new(normalised), divisor }
    }
}

/// What is drawn for one head.
struct HeadDrawing {
    edges: Rc<Edges>,
    weights: Option<EdgeWeights>,
    styles: Rc<Vec<NodeStyle>>,
    class_count: usize,
}

impl HeadDrawing {
    /// `column` is the head's index among the heads of all the layers.
    fn new(given: &GivenGraph, column: usize, is_directed: bool) -> Self {
        let class = |index: usize| usize::try_from(given.labels.as_ref()?[index]).ok();
        let style = |(index, name): (usize, &String)| NodeStyle {
            label: name.clone().into(),
            fill: class(index).map_or(NodeFill::Plain, NodeFill::Class),
            ..NodeStyle::default()
        };
        let (edges, weights) = given.weighted_edges(column, is_directed).unzip();
        Self {
            edges: Rc::new(edges.unwrap_or_else(|| given.edges_as_drawn(is_directed))),
            weights: weights.map(EdgeWeights::new),
            styles: Rc::new(given.nodes.iter().enumerate().map(style).collect()),
            class_count: (0..given.nodes.len()).filter_map(class).max().map_or(0, |last| last + 1),
        }
    }

    /// The legend of the marks that this drawing has, if it has more than plain nodes and links.
    fn keys(&self) -> Html {
        let mut keys = Vec::new();
        if let Some(EdgeWeights { values, .. }) = &self.weights {
            keys.push(weight_key(false, t!("key-half")));
            if values.iter().any(|&weight| weight < 0.0) {
                keys.push(weight_key(true, t!("key-negative")));
            }
        }
        if self.class_count > 0 {
            keys.push(class_key(self.class_count, t!("key-given-class")));
        }
        html! {
            if !keys.is_empty() {
                <ul class="keys" part="legend">{ for keys }</ul>
            }
        }
    }
}

/// The chosen node's incoming edges, strongest first, and a note of their total.
struct IncomingEdges {
    list: Html,
    note: Html,
}

impl IncomingEdges {
    fn new(given: &GivenGraph, HeadDrawing { edges, weights, .. }: &HeadDrawing, node: &RangeParam<usize>) -> Self {
        let mut incoming: Vec<usize> = edges.incoming(node.value).collect();
        if let Some(EdgeWeights { values, .. }) = weights {
            incoming.stable_sort_by(|&a, &b| values[b].abs().total_cmp(&values[a].abs()));
        }
        let rows = incoming.iter().take(MAX_LISTED_EDGES).map(|&edge| {
            let source = edges.source(edge);
            let label = token("key", &given.nodes[source]);
            let content = match weights {
                Some(weights) => {
                    bar_with_text(label, weights.normalised[edge].abs(), number(weights.values[edge].into()))
                }
                None => label,
            };
            let is_negative = weights.as_ref().is_some_and(|weights| weights.values[edge] < 0.0);
            html! {
                <li class={classes!(is_negative.then_some("negative"))}>
                    <button class="bar-row" onclick={node.set.reform(move |_| source)}>{ content }</button>
                </li>
            }
        });
        let summary = match weights {
            _ if incoming.is_empty() => t!("given-none"),
            Some(EdgeWeights { values, .. }) => {
                let sum = incoming.iter().map(|&edge| f64::from(values[edge])).sum();
                t!("given-sum", sum = number(sum))
            }
            None => t!("given-count", count = incoming.len()),
        };
        let note = html! {
            <p class="note">
                if incoming.len() > MAX_LISTED_EDGES {
                    { t!("ledger-more", count = incoming.len() - MAX_LISTED_EDGES) }
                    { ". " }
                }
                { summary }
            </p>
        };
        Self { list: html! { <ol>{ for rows }</ol> }, note }
    }
}

#[component]
pub fn RecordedGraph(Props { given, is_directed, name, positions, picker, layer, head, node }: &Props) -> Html {
    let area = use_node_ref();
    let size = use_size(&area);
    let earlier_heads: usize = given.heads_in_layers()[..layer.value].iter().sum();
    let drawing =
        use_memo((given.clone(), earlier_heads + head.value, *is_directed), |(given, column, is_directed)| {
            HeadDrawing::new(given, *column, *is_directed)
        });
    let HeadDrawing { edges, weights, styles, .. } = &*drawing;
    let incoming = IncomingEdges::new(given, &drawing, node);

    let has_layers = *layer.range.end() > 0;
    let has_heads = *head.range.end() > 0;
    let mut about = vec![name.clone()];
    if has_layers {
        about.push(t!("about-layer", layer = layer.value));
    }
    if weights.is_some() {
        about.push(t!("about-head", head = head.value));
    }
    about.push(t!("about-node", name = &given.nodes[node.value]));

    let legend = match weights {
        Some(EdgeWeights { divisor: Some(largest), .. }) => {
            t!("given-weights-scaled", largest = number((*largest).into()))
        }
        Some(_) => t!("given-weights-note"),
        None => t!("given-no-weights"),
    };
    let normalised = weights.as_ref().map(|weights| weights.normalised.clone());
    let printed_weights = weights.as_ref().map(|weights| weights.values.clone());
    let on_gesture = node.set.emit_some(NetworkGesture::node);
    let graph_size =
        t!("graph-size", nodes = with_thousands(given.nodes.len()), edges = with_thousands(given.edges.len()));
    let is_laid_out = size.width > 0.0 && positions.len() == styles.len();
    html! {
        <>
            <section class="panel canvas recorded" part="figure" data-about={about.join(", ")}>
                { controls([picker.clone()]) }
                <div ref={area} class="drawing">
                    if is_laid_out {
                        <Network {positions} {styles} {edges} shows_all_weights={normalised.is_some()}
                            weights={normalised} {printed_weights} {size} selected={node.value}
                            transform={Transform::fitting_beside_zoom_buttons(positions, size, GRAPH_MARGIN)}
                            is_movable=true has_fixed_nodes=true {on_gesture} />
                    }
                </div>
                { drawing.keys() }
                <p class="note">
                    <b>{ graph_size }</b>
                    { ". " }
                    { legend }
                </p>
            </section>
            <section class="panel opened optional">
                if has_layers || has_heads {
                    <div class="controls">
                        if has_layers {
                            { layer.buttons(t!("layer")) }
                        }
                        if has_heads {
                            { head.slider(t!("head"), 1) }
                        }
                    </div>
                }
                <div class="node-details" part="panel node">
                    <p class="standing">
                        <strong>{ t!("node") }{ " " }{ token("query", &given.nodes[node.value]) }</strong>
                    </p>
                    { incoming.list }
                    { incoming.note }
                </div>
            </section>
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_from_zero_to_one_are_drawn_as_they_are() {
        let weights = EdgeWeights::new(vec![0.0, 0.25, 0.5]);
        assert_eq!(weights.divisor, None);
        assert_eq!(*weights.normalised, [0.0, 0.25, 0.5]);
    }

    #[test]
    fn other_weights_are_divided_by_their_largest_magnitude_and_keep_their_signs() {
        let weights = EdgeWeights::new(vec![1.0, -4.0, 2.0]);
        assert_eq!(weights.divisor, Some(4.0));
        assert_eq!(*weights.normalised, [0.25, -1.0, 0.5]);
    }
}
