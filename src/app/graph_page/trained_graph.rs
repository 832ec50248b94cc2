//! A graph with the result of training a network on it, and the drawing of the two together.

use std::rc::Rc;

use yew::prelude::*;

use crate::data::graph::{Edges, GraphEdits, Node, Point, Split};
use crate::experiments::gat::GraphTraining;
use crate::t;
use crate::ui::hooks::{ExperimentResult, Size};
use crate::ui::views::network::legend::{class_key, node_key, weight_key};
use crate::ui::views::network::{Network, NetworkGesture, NodeFill, NodeStyle, Transform};
use crate::ui::views::text::with_thousands;

/// The room around a drawn graph, in CSS pixels.
pub const GRAPH_MARGIN: f32 = 28.0;

/// A result of training, with the edges and the layout of the graph that it was trained on.
#[derive(Clone)]
pub struct TrainedGraph {
    /// The result, with the graph and the settings that gave it.
    pub result: Rc<ExperimentResult<GraphTraining>>,
    pub edges: Rc<Edges>,
    /// The position of each node.
    pub positions: Rc<Vec<Point>>,
    /// The positions before the reader moved any node. The drawing is fitted to these, so that a drag does not zoom it.
    unmoved_positions: Rc<Vec<Point>>,
}

impl TrainedGraph {
    /// For a graph that the reader has not edited.
    pub fn new(result: Rc<ExperimentResult<GraphTraining>>, positions: Vec<Point>) -> Self {
        let edges = Rc::new(result.setup.graph.edges());
        let positions = Rc::new(positions);
        Self { result, edges, unmoved_positions: Rc::clone(&positions), positions }
    }

    /// For an edited graph. `edges` are those after the edits, and `layout` has the positions from before them.
    pub fn with_edits(
        result: Rc<ExperimentResult<GraphTraining>>,
        edges: Rc<Edges>,
        layout: &[Point],
        edits: &GraphEdits,
    ) -> Self {
        let positions = edits.apply_to_positions(layout).into();
        let unmoved_positions = edits.without_moves().apply_to_positions(layout).into();
        Self { result, edges, positions, unmoved_positions }
    }

    /// Draws each node in the colour and shape of its predicted class, and each edge by its attention weight.
    pub fn drawing(
        &self,
        size: Size,
        selected: usize,
        is_movable: bool,
        on_gesture: &Callback<NetworkGesture>,
    ) -> Html {
        let graph = &self.result.setup.graph;
        let has_classes = graph.class_count() > 0;
        let style = |(node, &predicted): (&Node, &usize)| NodeStyle {
            label: node.name.clone().into(),
            fill: if has_classes { NodeFill::Class(predicted) } else { NodeFill::Plain },
            is_outlined: node.split == Some(Split::Train),
            is_hollow: node.class.is_some_and(|class| class != predicted),
        };
        let styles: Vec<NodeStyle> = graph.nodes.iter().zip(&self.result.predicted_classes).map(style).collect();
        let fit = if is_movable { Transform::fitting_beside_zoom_buttons } else { Transform::fitting };
        let transform = fit(&self.unmoved_positions, size, GRAPH_MARGIN);
        html! {
            <Network positions={&self.positions} styles={Rc::new(styles)} edges={&self.edges}
                weights={&self.result.weights} shows_all_weights=true {transform} {size} {selected} {is_movable}
                {on_gesture} />
        }
    }

    /// The legend of `drawing`.
    pub fn legend(&self) -> Html {
        let graph = &self.result.setup.graph;
        let graph_size =
            t!("graph-size", nodes = with_thousands(graph.nodes.len()), edges = with_thousands(graph.links.len()));
        let sample = NodeStyle { fill: NodeFill::Class(0), ..NodeStyle::default() };
        html! {
            <ul class="keys" part="legend">
                <li><b>{ graph_size }</b></li>
                { weight_key(false, t!("key-half")) }
                if graph.class_count() > 0 {
                    { class_key(graph.class_count(), t!("key-class")) }
                    { node_key(&NodeStyle { is_outlined: true, ..sample.clone() }, t!("key-taught")) }
                    { node_key(&NodeStyle { is_hollow: true, ..sample }, t!("key-wrong")) }
                    <li class="of-dots">{ t!("key-zoom") }</li>
                }
            </ul>
        }
    }
}
