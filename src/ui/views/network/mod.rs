//! A graph as nodes and links. Arrows show the messages that arrive at one node.

mod backdrop;
pub mod editor;
mod geometry;
mod input;
mod marks;

use std::rc::Rc;

use yew::prelude::*;

use self::backdrop::{Backdrop, UNITS};
pub use self::geometry::Frame;
use self::geometry::distance;
use self::input::{Hand, Handle, Handling, Input, ZOOM_STEP};
use self::marks::Body;
pub use self::marks::css_colour;
use super::controls::use_keys;
use super::figure::px;
use super::pointer::use_zoom_wheel;
use crate::base::sort::StableSort;
use crate::data::graph::{Edges, Point};
use crate::data::table::{ExportTable, TableCell};
use crate::t;
use crate::ui::export::use_table;
use crate::ui::hooks::Size;

/// With more in sight, nodes are dots.
const MOST_BODIES: usize = 250;
/// With more, the backdrop waits for the end of a drag.
const MOST_LIVE_EDGES: usize = 2_000;
const MOST_NAMED: usize = 20;
const MOST_ARROWS: usize = 60;
const MOST_WEIGHT_LABELS: usize = 6;
/// Half the width of a weight's label.
const LABEL_REACH: f32 = 16.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum NodeFill {
    #[default]
    Plain,
    Lit,
    /// As wide as its label.
    Word,
    Class(usize),
    /// Red, green and blue, from 0 to 1.
    Colour([f32; 3]),
}

impl NodeFill {
    /// As many as the stylesheet has colours for.
    pub const CLASSES: usize = 8;
}

#[derive(Clone, Default, PartialEq)]
pub struct NodeStyle {
    pub label: AttrValue,
    pub tone: NodeFill,
    pub is_square: bool,
    /// Has a dashed ring.
    pub is_flagged: bool,
}

#[derive(Clone, Copy)]
pub enum NetworkGesture {
    Node(usize),
    Ground(Point),
    Move(usize, Point),
    Remove(usize),
}

impl NetworkGesture {
    pub fn node(self) -> Option<usize> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub places: Rc<Vec<Point>>,
    pub looks: Rc<Vec<NodeStyle>>,
    pub edges: Rc<Edges>,
    /// One for each edge.
    #[prop_or_default]
    pub weights: Option<Rc<Vec<f32>>>,
    /// The values to print, where `weights` are scaled for drawing.
    #[prop_or_default]
    pub recorded: Option<Rc<Vec<f32>>>,
    /// Every link shows its weights, and not only those of the chosen node.
    #[prop_or_default]
    pub weighs_all: bool,
    pub frame: Frame,
    pub size: Size,
    pub selected: Option<usize>,
    /// A source to pick out among the chosen node's, with the colour of a message that runs from it.
    #[prop_or_default]
    pub sender: Option<(usize, Option<[f32; 3]>)>,
    #[prop_or(12.0)]
    pub largest_radius: f32,
    /// Nodes can be dragged, and the drawing panned and zoomed.
    #[prop_or_default]
    pub is_movable: bool,
    /// Of a movable drawing: the nodes stay where they are.
    #[prop_or_default]
    pub is_fixed: bool,
    pub on_gesture: Callback<NetworkGesture>,
}

impl Props {
    fn body(&self, node: usize, frame: Frame, radius: f32) -> Body {
        Body::new(frame.pixel(self.places[node]), radius, &self.looks[node])
    }

    fn shows(&self, [x, y]: Point) -> bool {
        (0.0..self.size.width).contains(&x) && (0.0..self.size.height).contains(&y)
    }

    fn weight(&self, edge: usize) -> f32 {
        self.weights.as_ref().map_or(0.1, |weights| weights[edge])
    }

    fn value(&self, edge: usize) -> Option<f32> {
        self.recorded.as_ref().or(self.weights.as_ref()).map(|values| values[edge])
    }

    /// The edges into a node.
    fn strongest_first(&self, node: usize) -> Vec<usize> {
        let mut edges: Vec<usize> = self.edges.arriving(node).collect();
        edges.stable_sort_by(|&a, &b| self.weight(b).total_cmp(&self.weight(a)));
        edges
    }

    /// What the drawing shows of a node, for a screen reader.
    fn in_words(&self, node: usize) -> String {
        let NodeStyle { label, tone, .. } = &self.looks[node];
        let name = match *tone {
            NodeFill::Class(class) => t!("node-of-class", name = label.as_str(), class = class),
            _ => t!("node-named", name = label.as_str()),
        };
        let senders = self.strongest_first(node).into_iter().take(MOST_WEIGHT_LABELS).map(|edge| {
            let source = self.looks[self.edges.source(edge)].label.as_str();
            match self.value(edge) {
                Some(weight) => t!("node-weight-from", weight = format!("{weight:.2}"), name = source),
                None => t!("node-link-from", name = source),
            }
        });
        [name].into_iter().chain(senders).collect::<Vec<_>>().join(" ")
    }

    fn is_editable(&self) -> bool {
        self.is_movable && !self.is_fixed
    }

    fn table(&self) -> ExportTable {
        let record = |(edge, ends): (usize, &[u32; 2])| {
            let weight = self.value(edge).map_or(TableCell::Blank, TableCell::Number);
            let [source, target] = ends.map(|end| TableCell::from(&*self.looks[end as usize].label));
            vec![source, target, weight]
        };
        ExportTable::of_records(&t!("columns-edges"), self.edges.ends().iter().enumerate().map(record))
    }

    fn edge_mark(&self, edge: usize, body: impl Fn(usize) -> Body) -> (Html, Point) {
        let source = self.edges.source(edge);
        let target = self.edges.target(edge);
        if source != target {
            return marks::arrow(body(source), body(target), self.weight(edge));
        }
        let senders = self.edges.arriving(target).take(MOST_ARROWS).map(|edge| body(self.edges.source(edge)).centre);
        let crowd = [0, 1].map(|axis| senders.clone().map(|at| at[axis]).sum::<f32>() / senders.len() as f32);
        marks::self_loop(body(target), crowd, self.weight(edge))
    }

    /// The arrows into a node, and the weights of the strongest that have room.
    fn arrivals(&self, node: usize, body: impl Fn(usize) -> Body + Copy) -> (Html, Html) {
        let mut arrows = Vec::new();
        let mut labels = Vec::<(Point, f32)>::new();
        for edge in self.strongest_first(node).into_iter().take(MOST_ARROWS) {
            let (mark, place) = self.edge_mark(edge, body);
            let source = self.edges.source(edge);
            let is_faint = self.sender.is_some_and(|(sender, _)| sender != source);
            let is_slight = self.weight(edge) < 0.005;
            let has_room = [-LABEL_REACH, LABEL_REACH].iter().all(|by| self.shows([place[0] + by, place[1]]))
                && self
                    .edges
                    .arriving(node)
                    .take(MOST_ARROWS)
                    .all(|edge| body(self.edges.source(edge)).gap_to(place) > 9.0)
                && labels.iter().all(|&(other, _)| distance(other, place) > 2.0 * LABEL_REACH);
            if has_room && !is_faint && !is_slight && labels.len() < MOST_WEIGHT_LABELS {
                labels.extend(self.value(edge).map(|value| (place, value)));
            }
            arrows
                .push(html! { <g class={classes!("arrow", (is_faint || is_slight).then_some("faint"))}>{ mark }</g> });
        }
        (
            arrows.into_iter().rev().collect(),
            labels.into_iter().map(|(place, weight)| marks::weight_label(place, weight)).collect(),
        )
    }
}

#[component]
pub fn Network(props: &Props) -> Html {
    let surface = use_node_ref();
    let hand = use_mut_ref(Hand::default);
    let handling = use_reducer_eq(|| Handling { camera: Frame::IDENTITY, pointed: None, dragged: None });
    let dispatcher = handling.dispatcher();
    let offered = props.clone();
    use_table(&surface, move || offered.table());
    use_zoom_wheel(&surface, props.is_movable, move |factor, pivot| {
        dispatcher.dispatch(Handle::Move([0.0; 2], factor, pivot));
    });

    let Props { edges, looks, size, .. } = props;
    let Handling { camera, pointed, dragged } = *handling;
    let mut shown = props.clone();
    let frame = props.frame.through(camera);
    let count = props.places.len();
    let pointed = pointed.filter(|&node| node < count);
    let dragged = dragged.filter(|&(node, _)| node < count);
    if let Some((node, place)) = dragged {
        Rc::make_mut(&mut shown.places)[node] = place;
    }
    let in_sight: Vec<usize> = (0..count).filter(|&node| props.shows(frame.pixel(shown.places[node]))).collect();
    let has_bodies = in_sight.len() <= MOST_BODIES;
    let spacing = camera.scale[0] * (size.width * size.height / count as f32).sqrt();
    let radius = if looks[0].tone == NodeFill::Word {
        props.largest_radius
    } else {
        (0.135 * spacing).min(props.largest_radius).max(3.0)
    };
    let body = |node: usize| shown.body(node, frame, radius);

    let subject = dragged.map(|(node, _)| node).or(pointed).or(props.selected);
    let (arrows, weights) = subject.map(|node| shown.arrivals(node, body)).unwrap_or_default();
    let loops = in_sight.iter().filter(|&&node| radius >= 9.0 && has_bodies && Some(node) != subject);
    let loops = loops.filter_map(|&node| Some(shown.edge_mark(edges.find(node, node)?, body).0));
    let role = |node: usize| match (Some(node) == props.selected, Some(node) == subject) {
        (true, _) => Some("query"),
        (_, true) => Some("pointed"),
        _ => props.sender.filter(|&(sender, _)| sender == node).map(|_| "key"),
    };
    let others = in_sight.iter().copied().filter(|&node| has_bodies && role(node).is_none());
    let bodies = others.chain(in_sight.iter().copied().filter(|&node| role(node).is_some()));
    let message = props
        .sender
        .zip(props.selected)
        .and_then(|((sender, colour), node)| Some(marks::message(body(sender).centre, body(node).centre, colour?)));

    let input =
        Rc::new(Input { props: props.clone(), surface: surface.clone(), handling: handling.clone(), hand, radius });
    fn handler<E>(input: &Rc<Input>, handle: fn(&Input, E)) -> impl Fn(E) + use<E> {
        let input = input.clone();
        move |event| handle(&input, event)
    }
    let (more_keys, hint): (&[&str], _) = match (props.is_movable, props.is_fixed) {
        (false, _) => (&[], t!("keys-network")),
        (true, true) => (&["+", "=", "-"], t!("keys-network-fixed")),
        (true, false) => (&["Delete", "Backspace", "+", "=", "-"], t!("keys-network-movable")),
    };
    let onkeydown = use_keys(more_keys, handler(&input, Input::key).into());
    html! {
        <div class={classes!("network", props.is_movable.then_some("movable"), (!has_bodies).then_some("crowded"))}>
            <div ref={surface} class={classes!(pointed.map(|_| "over-node"))} tabindex="0" role="application" aria-label={hint} {onkeydown}
                onpointerdown={handler(&input, Input::press)} onpointermove={handler(&input, Input::drag)}
                onpointerup={handler(&input, Input::release)} onpointercancel={handler(&input, Input::release)}
                onpointerleave={handler(&input, |input, _| input.handling.dispatch(Handle::Point(None)))}
                onblur={handler(&input, |input, _| input.handling.dispatch(Handle::Point(None)))}>
                <svg class="backdrop" aria-hidden="true" width={px(size.width)} height={px(size.height)}>
                    <g transform={format!("translate({} {}) scale({})", camera.offset[0], camera.offset[1], camera.scale[0] / UNITS)}>
                        <Backdrop places={if edges.len() <= MOST_LIVE_EDGES { &shown.places } else { &props.places }} frame={props.frame} {edges}
                            weights={props.weights.clone().filter(|_| props.weighs_all)} looks={(!has_bodies).then(|| looks.clone())} />
                    </g>
                </svg>
                <svg class="foreground" aria-hidden="true" width={px(size.width)} height={px(size.height)}>
                    <g class="loops">{ for loops }</g>
                    <g>{ arrows }</g>
                    <g>{ message }</g>
                    <g>{ for bodies.map(|node| marks::node(body(node), &looks[node], role(node), in_sight.len() <= MOST_NAMED)) }</g>
                    <g>{ weights }</g>
                </svg>
            </div>
            <span class="unseen" aria-live="polite">{ pointed.map(|node| props.in_words(node)) }</span>
            if props.is_movable {
                <div class="zoom">
                    <button aria-label={t!("zoom-in")} title={t!("zoom-in-hint")} onclick={handler(&input, |input, _| input.zoom(ZOOM_STEP))}>{ "+" }</button>
                    <button aria-label={t!("zoom-out")} onclick={handler(&input, |input, _| input.zoom(ZOOM_STEP.recip()))}>{ "−" }</button>
                    if camera != Frame::IDENTITY {
                        <button class="show-all" onclick={handler(&input, |input, _| input.handling.dispatch(Handle::ShowAll))}>{ t!("show-all") }</button>
                    }
                </div>
            }
        </div>
    }
}
