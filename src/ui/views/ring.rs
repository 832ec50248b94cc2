//! Tokens on a ring, in reading order. Arrows run from key to query, the way that information flows.

use std::f32::consts::{FRAC_PI_2, TAU};

use yew::prelude::*;

use super::figure::{
    FONT_SIZE, LETTER_WIDTH, Label, MapFigure, NUMBERED_LINKS, PointerHandlers, ViewProps, px, role_classes,
};
use super::maths::{atan2, sin_cos};
use super::text;
use crate::data::analysis::focus::{AttentionLink, Direction, Selection, links};
use crate::ui::hooks::{PtrEq, Size};

/// The gap between a node and its label, which leaves room for the node's self-loop.
const LOOP_GAP: f32 = 27.0;
const LEVEL_LABEL_GAP: f32 = LOOP_GAP + 2.0;
const WEIGHT_WIDTH: f32 = 5.0 * LETTER_WIDTH;
/// Past this many tokens, the other tokens' links would be a tangle.
const MAX_NODES_WITH_CONTEXT: usize = 48;

type Point = [f32; 2];

fn offset_at_angle(from: Point, angle: f32, distance: f32) -> Point {
    let (sin, cos) = sin_cos(angle);
    [from[0] + distance * cos, from[1] + distance * sin]
}

fn angle_towards(from: Point, to: Point) -> f32 {
    atan2(to[1] - from[1], to[0] - from[0])
}

fn coordinates(point: Point) -> String {
    point.map(px).join(" ")
}

/// The circle on which the tokens lie, clockwise from the top.
#[derive(Clone, Copy, PartialEq)]
struct Ring {
    centre: Point,
    radius: f32,
    nodes: usize,
    /// Whether labels point outwards like spokes, because level ones would collide.
    has_radial_labels: bool,
    /// Whether labels have room for a weight.
    shows_weights: bool,
}

impl Ring {
    fn new(figure: &MapFigure, size: Size) -> Self {
        let nodes = figure.keys.len();
        let shows_weights = size.width > 480.0;
        let weight_width = if shows_weights { WEIGHT_WIDTH } else { 0.0 };
        let side_margin = LEVEL_LABEL_GAP + figure.max_key_width() + weight_width;
        let radius_for =
            |top_margin: f32| (size.width / 2.0 - side_margin).min(size.height / 2.0 - top_margin).max(40.0);
        let level_radius = radius_for(LOOP_GAP + 18.0);
        let has_radial_labels = level_radius * TAU / (nodes as f32) < 52.0;
        Self {
            centre: [size.width / 2.0, size.height / 2.0],
            radius: if has_radial_labels { radius_for(LOOP_GAP + figure.max_key_width()) } else { level_radius },
            nodes,
            has_radial_labels,
            shows_weights: shows_weights && !has_radial_labels,
        }
    }

    fn angle(&self, node: usize) -> f32 {
        TAU * node as f32 / self.nodes as f32 - FRAC_PI_2
    }

    /// The point that lies `outwards` pixels outside the ring, at this node's angle.
    fn at(&self, node: usize, outwards: f32) -> Point {
        offset_at_angle(self.centre, self.angle(node), self.radius + outwards)
    }

    /// The distance along the ring from one node to the next.
    fn spacing(&self) -> f32 {
        TAU * self.radius / self.nodes as f32
    }

    fn node_radius(&self) -> f32 {
        (self.spacing() / 3.0).clamp(1.0, 6.0)
    }

    /// The curve from a key to a query, with its arrowhead.
    fn arrow(&self, key: usize, query: usize, width: f32) -> Html {
        let from = self.at(key, 0.0);
        let to = self.at(query, 0.0);
        let head_length = 6.0 + 1.4 * width;
        let is_loop = key == query;
        // The curve's last control point, from which it arrives at the query.
        let control = if is_loop {
            offset_at_angle(to, self.angle(key) + 0.75, 44.0)
        } else {
            // The curve bends towards the centre, and to one side so that two opposite arrows stay apart.
            let middle = [0, 1].map(|axis| 0.65 * (from[axis] + to[axis]) / 2.0 + 0.35 * self.centre[axis]);
            let length = (to[0] - from[0]).hypot(to[1] - from[1]);
            offset_at_angle(middle, angle_towards(from, to) + FRAC_PI_2, 0.06 * length)
        };
        let backwards = angle_towards(to, control);
        let tip = offset_at_angle(to, backwards, self.node_radius() + 1.5);
        let start = coordinates(from);
        let end = coordinates(offset_at_angle(tip, backwards, 0.8 * head_length));
        let d = if is_loop {
            let first_control = offset_at_angle(from, self.angle(key) - 0.75, 44.0);
            format!("M{start}C{} {} {end}", coordinates(first_control), coordinates(control))
        } else {
            format!("M{start}Q{} {end}", coordinates(control))
        };
        let barb = |angle: f32| offset_at_angle(tip, angle, head_length);
        let corners = [tip, barb(backwards - 0.45), barb(backwards + 0.45)];
        html! {
            <>
                <path class="line" d={d.clone()} stroke-width={px(width)} />
                <polygon points={corners.map(coordinates).join(" ")} />
                <path class="reach" {d} />
            </>
        }
    }

    /// The SVG `transform` and `text-anchor` of a node's label.
    fn label_place(&self, node: usize) -> (String, &'static str) {
        let (sin, cos) = sin_cos(self.angle(node));
        if self.has_radial_labels {
            // On the left half, labels are turned over so that they do not read upside down.
            let is_left = cos < -1e-3;
            let anchor = if is_left { "end" } else { "start" };
            let degrees = self.angle(node).to_degrees() + if is_left { 180.0 } else { 0.0 };
            return (format!("translate({}) rotate({degrees:.1})", coordinates(self.at(node, LOOP_GAP))), anchor);
        }
        let anchor = if cos.abs() < 0.1 {
            "middle"
        } else if cos < 0.0 {
            "end"
        } else {
            "start"
        };
        (format!("translate({})", coordinates(self.at(node, LEVEL_LABEL_GAP + 7.0 * sin.abs()))), anchor)
    }

    /// The nodes that get a label. Where not all labels fit, those of the `preferred` nodes come first.
    fn labelled_nodes(&self, preferred: impl Iterator<Item = usize>) -> Vec<usize> {
        let label_spacing = self.spacing() * (1.0 + LOOP_GAP / self.radius);
        let step = (FONT_SIZE / label_spacing).ceil() as usize;
        let are_apart = |a: usize, b: usize| a.abs_diff(b).min(self.nodes - a.abs_diff(b)) >= step;
        let mut labelled = Vec::new();
        for node in preferred.chain((0..self.nodes).step_by(step)) {
            if labelled.iter().all(|&other| are_apart(node, other)) {
                labelled.push(node);
            }
        }
        labelled
    }

    fn label(&self, node: usize, label: &Label, role: Option<&'static str>, link: Option<&AttentionLink>) -> Html {
        let (transform, anchor) = self.label_place(node);
        let printed_link = if self.shows_weights { link } else { None };
        html! {
            <text class={label.classes(role)} {transform} text-anchor={anchor} font-size={px(FONT_SIZE)}>
                { &label.short }
                if let Some(link) = printed_link {
                    <tspan class="note" dx="5">{ text::weight(link.weight) }</tspan>
                }
            </text>
        }
    }

    fn node_shapes(&self, node: usize, is_subject: bool, label: Option<Html>) -> Html {
        let [x, y] = self.at(node, 0.0).map(px);
        let radius = self.node_radius().max(if is_subject { 4.0 } else { 0.0 });
        html! {
            <>
                <circle class="area" cx={x.clone()} cy={y.clone()} r={px((self.spacing() / 2.0).min(20.0))} />
                <circle cx={x} cy={y} r={px(radius)} />
                if let Some(label) = label {
                    { label }
                }
            </>
        }
    }
}

#[derive(PartialEq, Properties)]
struct RingContextProps {
    figure: PtrEq<MapFigure>,
    ring: Ring,
}

/// Each token's strongest link, drawn faintly. It is a component so that hovering does not redraw it.
#[component]
fn RingContext(RingContextProps { figure, ring }: &RingContextProps) -> Html {
    let queries = if ring.nodes <= MAX_NODES_WITH_CONTEXT { ring.nodes } else { 0 };
    let arrows = (0..queries).filter_map(|query| {
        let strongest = *links(&figure.map, Direction::LooksAt, query).first()?;
        Some(ring.arrow(strongest.partner, query, 0.6 + 1.2 * strongest.weight))
    });
    html! { <g class="context">{ for arrows }</g> }
}

/// The graph view of a map, whose queries and keys must be the same tokens.
#[component]
pub fn RingGraph(ViewProps { figure, focus, size, on_gesture, .. }: &ViewProps) -> Html {
    let ring = *use_memo((figure.clone(), *size), |(figure, size)| Ring::new(figure, *size));
    let links = focus.strongest_links();
    let (subject_role, partner_role) = role_classes(focus.direction);
    let arrows = links.iter().rev().map(|&AttentionLink { partner, weight }| {
        let (query, key) = focus.direction.order(focus.subject, partner);
        let arrow = ring.arrow(key, query, 1.0 + weight * if key == query { 2.5 } else { 7.0 });
        let opacity = px(0.5 + 0.5 * figure.scale.position(weight));
        let class = classes!("link", (partner == focus.partner).then_some("chosen"));
        let handlers = PointerHandlers::new(on_gesture, Selection::cell(query, key));
        handlers.around(class, html! { <g {opacity}>{ arrow }</g> })
    });

    let strongest = links.iter().take(NUMBERED_LINKS).map(|link| link.partner);
    let labelled = ring.labelled_nodes([focus.subject, focus.partner].into_iter().chain(strongest));
    let nodes = figure.keys.iter().enumerate().map(|(node, label)| {
        let link = links.iter().find(|link| link.partner == node);
        let is_subject = node == focus.subject;
        let role = if is_subject { Some(subject_role) } else { link.map(|_| partner_role) };
        let label = labelled.contains(&node).then(|| ring.label(node, label, role, link));
        let handlers = PointerHandlers::new(on_gesture, Selection::subject(focus.direction, node));
        handlers.around(classes!("node", role), ring.node_shapes(node, is_subject, label))
    });
    html! {
        <svg class="graph" aria-hidden="true" width={px(size.width)} height={px(size.height)}>
            <RingContext figure={figure.clone()} {ring} />
            <g>{ for arrows }</g>
            <g>{ for nodes }</g>
        </svg>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ring(nodes: usize) -> Ring {
        Ring { centre: [200.0, 200.0], radius: 100.0, nodes, has_radial_labels: false, shows_weights: false }
    }

    #[test]
    fn nodes_run_clockwise_from_the_top_with_labels_facing_outwards() {
        let ring = ring(4);
        let points = [0, 1, 2, 3].map(|node| coordinates(ring.at(node, 0.0)));
        assert_eq!(points, ["200.0 100.0", "300.0 200.0", "200.0 300.0", "100.0 200.0"]);
        assert_eq!(ring.label_place(1), ("translate(329.0 200.0)".to_owned(), "start"));
        assert_eq!(ring.label_place(3), ("translate(71.0 200.0)".to_owned(), "end"));
    }

    #[test]
    fn a_preferred_label_displaces_its_neighbours_even_across_the_top() {
        // Labels are 8 pixels apart, so every second one fits.
        let labelled = ring(100).labelled_nodes([99].into_iter());
        assert_eq!(labelled[..3], [99, 2, 4]);
        assert_eq!(labelled.last(), Some(&96));
    }
}
