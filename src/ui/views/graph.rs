//! Tokens on a ring, in reading order. Arrows run from key to query, the way that information flows.

use std::f32::consts::{FRAC_PI_2, TAU};

use yew::prelude::*;

use super::figure::{FONT_SIZE, LETTER_WIDTH, MapFigure, NUMBERED_LINKS, PointerHandlers, ViewProps, px, roles};
use super::text;
use crate::data::analysis::focus::{AttentionLink, Direction, Selection, links};
use crate::ui::hooks::{PtrEq, Size};

/// Between a node and its label, for the node's self-loop.
const LOOP_ROOM: f32 = 27.0;
const WEIGHT_ROOM: f32 = 5.0 * LETTER_WIDTH;
/// Past this many tokens, the other tokens' links would be a tangle.
const MOST_NODES_WITH_CONTEXT: usize = 48;

type Point = [f32; 2];

fn step(from: Point, angle: f32, distance: f32) -> Point {
    [from[0] + distance * angle.cos(), from[1] + distance * angle.sin()]
}

fn heading(from: Point, to: Point) -> f32 {
    (to[1] - from[1]).atan2(to[0] - from[0])
}

fn coordinates(point: Point) -> String {
    point.map(px).join(" ")
}

#[derive(Clone, Copy, PartialEq)]
struct Ring {
    centre: Point,
    radius: f32,
    nodes: usize,
    /// Labels point outwards, like spokes, when level ones would collide.
    spokes: bool,
    /// Whether labels have room for a weight.
    notes: bool,
}

impl Ring {
    fn new(figure: &MapFigure, size: Size) -> Self {
        let nodes = figure.keys.len();
        let notes = size.width > 480.0;
        let words = LOOP_ROOM + figure.widest_label() + if notes { WEIGHT_ROOM } else { 0.0 };
        let radius = |above: f32| (size.width / 2.0 - words).min(size.height / 2.0 - above).max(40.0);
        let spokes = radius(LOOP_ROOM + 18.0) * TAU / (nodes as f32) < 52.0;
        let radius = radius(if spokes { LOOP_ROOM + figure.widest_label() } else { LOOP_ROOM + 18.0 });
        Self { centre: [size.width / 2.0, size.height / 2.0], radius, nodes, spokes, notes: notes && !spokes }
    }

    fn angle(&self, node: usize) -> f32 {
        TAU * node as f32 / self.nodes as f32 - FRAC_PI_2
    }

    fn at(&self, node: usize, outwards: f32) -> Point {
        step(self.centre, self.angle(node), self.radius + outwards)
    }

    fn spacing(&self) -> f32 {
        TAU * self.radius / self.nodes as f32
    }

    fn node_radius(&self) -> f32 {
        (self.spacing() / 3.0).clamp(1.0, 6.0)
    }

    /// A curve and its arrowhead.
    fn arrow(&self, key: usize, query: usize, width: f32) -> Html {
        let from = self.at(key, 0.0);
        let to = self.at(query, 0.0);
        let head = 6.0 + 1.4 * width;
        let (leaving, arriving) = if key == query {
            (step(from, self.angle(key) - 0.75, 44.0), step(to, self.angle(key) + 0.75, 44.0))
        } else {
            // Bent towards the centre, and to one side so that two opposite arrows stay apart.
            let middle = [0, 1].map(|axis| 0.65 * (from[axis] + to[axis]) / 2.0 + 0.35 * self.centre[axis]);
            let bend = step(middle, heading(from, to) + FRAC_PI_2, 0.06 * (to[0] - from[0]).hypot(to[1] - from[1]));
            (bend, bend)
        };
        let back = heading(to, arriving);
        let tip = step(to, back, self.node_radius() + 1.5);
        let neck = step(tip, back, 0.8 * head);
        let start = coordinates(from);
        let d = match key == query {
            true => format!("M{start}C{} {} {}", coordinates(leaving), coordinates(arriving), coordinates(neck)),
            false => format!("M{start}Q{} {}", coordinates(leaving), coordinates(neck)),
        };
        let corners = [tip, step(tip, back - 0.45, head), step(tip, back + 0.45, head)];
        html! {
            <>
                <path class="line" d={d.clone()} stroke-width={px(width)} />
                <polygon points={corners.map(coordinates).join(" ")} />
                <path class="reach" {d} />
            </>
        }
    }

    /// A transform and a text anchor.
    fn label_place(&self, node: usize) -> (String, &'static str) {
        let (sin, cos) = self.angle(node).sin_cos();
        if self.spokes {
            let (turn, anchor) = if cos < -1e-3 { (180.0, "end") } else { (0.0, "start") };
            let degrees = self.angle(node).to_degrees() + turn;
            return (format!("translate({}) rotate({degrees:.1})", coordinates(self.at(node, LOOP_ROOM))), anchor);
        }
        let anchor = if cos.abs() < 0.1 {
            "middle"
        } else if cos < 0.0 {
            "end"
        } else {
            "start"
        };
        (format!("translate({})", coordinates(self.at(node, LOOP_ROOM + 2.0 + 7.0 * sin.abs()))), anchor)
    }
}

#[derive(PartialEq, Properties)]
struct ContextProps {
    figure: PtrEq<MapFigure>,
    ring: Ring,
}

/// Each token's strongest link, which shows the shape of the whole head.
#[component]
fn Context(ContextProps { figure, ring }: &ContextProps) -> Html {
    let queries = (0..ring.nodes).filter(|_| ring.nodes <= MOST_NODES_WITH_CONTEXT);
    let strongest = queries.filter_map(|query| Some((query, *links(&figure.map, Direction::LooksAt, query).first()?)));
    html! { <g class="context">{ for strongest.map(|(query, link)| ring.arrow(link.partner, query, 0.6 + 1.2 * link.weight)) }</g> }
}

#[component]
pub fn Graph(ViewProps { figure, focus, size, on_gesture, .. }: &ViewProps) -> Html {
    let ring = *use_memo((figure.clone(), *size), |(figure, size)| Ring::new(figure, *size));
    let links = focus.strongest_links();
    let (subject_role, partner_role) = roles(focus.direction);
    let arrows = links.iter().rev().map(|&AttentionLink { partner, weight }| {
        let (query, key) = focus.direction.order(focus.subject, partner);
        let arrow = ring.arrow(key, query, 1.0 + weight * if key == query { 2.5 } else { 7.0 });
        PointerHandlers::new(on_gesture, Selection::cell(query, key)).around(
            classes!("link", (partner == focus.partner).then_some("chosen")),
            html! { <g opacity={px(0.5 + 0.5 * figure.scale.position(weight))}>{ arrow }</g> },
        )
    });

    // Where labels are too many, the subject's and its strongest partners' come first.
    let label_step = (FONT_SIZE / (ring.spacing() * (1.0 + LOOP_ROOM / ring.radius))).ceil() as usize;
    let apart = |a: usize, b: usize| a.abs_diff(b).min(ring.nodes - a.abs_diff(b)) >= label_step;
    let strongest = links.iter().take(NUMBERED_LINKS).map(|link| link.partner);
    let mut labelled: Vec<usize> = Vec::new();
    for node in [focus.subject, focus.partner].into_iter().chain(strongest).chain((0..ring.nodes).step_by(label_step)) {
        if labelled.iter().all(|&other| apart(node, other)) {
            labelled.push(node);
        }
    }

    let nodes = figure.keys.iter().enumerate().map(|(node, label)| {
        let link = links.iter().find(|link| link.partner == node);
        let role = if node == focus.subject { Some(subject_role) } else { link.map(|_| partner_role) };
        let [x, y] = ring.at(node, 0.0).map(px);
        let (transform, anchor) = ring.label_place(node);
        PointerHandlers::new(on_gesture, Selection::subject(focus.direction, node)).around(classes!("node", role), html! {
            <>
                <circle class="area" cx={x.clone()} cy={y.clone()} r={px((ring.spacing() / 2.0).min(20.0))} />
                <circle cx={x} cy={y} r={px(ring.node_radius().max(if node == focus.subject { 4.0 } else { 0.0 }))} />
                if labelled.contains(&node) {
                    <text class={classes!("label", role, label.is_marker.then_some("marker"))} {transform} text-anchor={anchor} font-size={px(FONT_SIZE)}>
                        { &label.short }
                        if let Some(link) = link.filter(|_| ring.notes) {
                            <tspan class="note" dx="5">{ text::weight(link.weight) }</tspan>
                        }
                    </text>
                }
            </>
        })
    });
    html! {
        <svg class="graph" aria-hidden="true" width={px(size.width)} height={px(size.height)}>
            <Context figure={figure.clone()} {ring} />
            <g>{ for arrows }</g>
            <g>{ for nodes }</g>
        </svg>
    }
}
