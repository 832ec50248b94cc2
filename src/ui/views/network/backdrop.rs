//! Every edge and node as a few long paths, which moving the camera or the selection does not rebuild.

use std::fmt::Write;
use std::rc::Rc;

use yew::prelude::*;

use super::geometry::{Frame, between};
use super::{NodeFill, NodeStyle};
use crate::data::graph::{Edges, Point};

/// Coordinates are whole numbers, which are quick to write, with this many to a pixel.
pub const UNITS: f32 = 16.0;
/// As many as the stylesheet has.
const WEIGHT_LEVELS: usize = 6;
/// A browser draws many short paths faster than one long one that crosses itself.
const SEGMENTS_A_PATH: usize = 64;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub places: Rc<Vec<Point>>,
    pub frame: Frame,
    pub edges: Rc<Edges>,
    pub weights: Option<Rc<Vec<f32>>>,
    /// If the nodes are drawn here too.
    pub looks: Option<Rc<Vec<NodeStyle>>>,
}

#[component]
pub fn Backdrop(Props { places, frame, edges, weights, looks }: &Props) -> Html {
    let paths = |class: String, segments: &[[Point; 2]]| {
        let path = |segments: &[[Point; 2]]| {
            let mut d = String::new();
            for [[x, y], [to_x, to_y]] in
                segments.iter().map(|ends| ends.map(|end| frame.pixel(end).map(|at| (at * UNITS) as i32)))
            {
                _ = write!(d, "M{x} {y}l{} {}", to_x - x, to_y - y);
            }
            html! { <path {d} /> }
        };
        html! { <g {class}>{ for segments.chunks(SEGMENTS_A_PATH).map(path) }</g> }
    };
    let mut links = Vec::new();
    let mut levels = vec![Vec::new(); WEIGHT_LEVELS + 1];
    let mut dots = vec![Vec::new(); NodeFill::CLASSES + 1];
    for edge in (0..edges.len()).filter(|&edge| edges.source(edge) != edges.target(edge)) {
        let source = edges.source(edge);
        let target = edges.target(edge);
        if source < target || edges.find(target, source).is_none() {
            links.push([places[source], places[target]]);
        }
        // The half of a link that is nearer to a node shows the weight of the message to that node.
        if let Some(weights) = weights {
            let level = (weights[edge].min(1.0).powf(0.75) * WEIGHT_LEVELS as f32).round() as usize;
            levels[level].push([between(places[source], places[target], 0.5), places[target]]);
        }
    }
    for (look, &place) in looks.iter().flat_map(|looks| looks.iter()).zip(places.iter()) {
        dots[if let NodeFill::Class(class) = look.tone { class % NodeFill::CLASSES } else { NodeFill::CLASSES }]
            .push([place; 2]);
    }
    html! {
        <>
            { paths("wires".into(), &links) }
            { for levels.iter().enumerate().skip(1).map(|(level, halves)| paths(format!("halves level-{level}"), halves)) }
            { for dots.iter().enumerate().map(|(class, dots)| paths(format!("dots class-{class}"), dots)) }
        </>
    }
}
