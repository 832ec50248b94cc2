//! Every edge and node as a few long paths, which moving the camera or the selection does not rebuild.

use std::fmt::Write;
use std::rc::Rc;

use yew::prelude::*;

use super::geometry::{Transform, lerp};
use super::props::{NodeFill, NodeStyle};
use crate::data::graph::{Edges, Point};

/// Coordinates are whole numbers, which are quick to format, so there are several units to a pixel.
pub const UNITS_PER_PIXEL: f32 = 16.0;
/// The number of line weights that the stylesheet has. Level 0 is not drawn.
const WEIGHT_LEVELS: usize = 6;
/// A browser draws many short paths faster than one long one that crosses itself.
const SEGMENTS_PER_PATH: usize = 64;

/// The two ends of a line. A dot is a line of no length.
type Segment = [Point; 2];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub positions: Rc<Vec<Point>>,
    pub transform: Transform,
    pub edges: Rc<Edges>,
    pub weights: Option<Rc<Vec<f32>>>,
    /// The nodes' styles, if the nodes are to be drawn here as dots.
    pub dot_styles: Option<Rc<Vec<NodeStyle>>>,
}

fn path_data(transform: Transform, segments: &[Segment]) -> String {
    let to_units = |position: Point| transform.pixel(position).map(|pixels| (pixels * UNITS_PER_PIXEL) as i32);
    let mut data = String::new();
    for &[from, to] in segments {
        let [x, y] = to_units(from);
        let [to_x, to_y] = to_units(to);
        _ = write!(data, "M{x} {y}l{} {}", to_x - x, to_y - y);
    }
    data
}

fn path_group(class: String, transform: Transform, segments: &[Segment]) -> Html {
    let paths = segments.chunks(SEGMENTS_PER_PATH).map(|chunk| html! { <path d={path_data(transform, chunk)} /> });
    html! { <g {class}>{ for paths }</g> }
}

#[component]
pub fn NetworkBackground(Props { positions, transform, edges, weights, dot_styles }: &Props) -> Html {
    let mut links = Vec::new();
    let mut positive_halves = vec![Vec::new(); WEIGHT_LEVELS + 1];
    let mut negative_halves = positive_halves.clone();
    for edge in 0..edges.len() {
        let source = edges.source(edge);
        let target = edges.target(edge);
        if source == target {
            continue;
        }
        // Two opposite edges share one line.
        if source < target || edges.find(target, source).is_none() {
            links.push([positions[source], positions[target]]);
        }
        // The half of a link that is nearer to a node shows the weight of the message to that node.
        if let Some(weights) = weights {
            let level = (weights[edge].abs().min(1.0).powf(0.75) * WEIGHT_LEVELS as f32).round() as usize;
            // Even the weakest negative weight is drawn, since a bare link would pass for a weak positive one.
            let halves =
                if weights[edge] < 0.0 { &mut negative_halves[level.max(1)] } else { &mut positive_halves[level] };
            halves.push([lerp(positions[source], positions[target], 0.5), positions[target]]);
        }
    }

    // The last group holds the nodes that have no class.
    let mut dots_by_class = vec![Vec::new(); NodeFill::CLASSES + 1];
    if let Some(styles) = dot_styles {
        for (style, &position) in styles.iter().zip(positions.iter()) {
            let group = match style.fill {
                NodeFill::Class(class) => class % NodeFill::CLASSES,
                _ => NodeFill::CLASSES,
            };
            dots_by_class[group].push([position; 2]);
        }
    }

    let mut halves = Vec::new();
    for level in 1..=WEIGHT_LEVELS {
        halves.push(path_group(format!("halves level-{level}"), *transform, &positive_halves[level]));
        halves.push(path_group(format!("halves negative level-{level}"), *transform, &negative_halves[level]));
    }
    let dots = |class: usize| path_group(format!("dots class-{class}"), *transform, &dots_by_class[class]);
    html! {
        <>
            { path_group("wires".into(), *transform, &links) }
            { for halves }
            { for (0..dots_by_class.len()).map(dots) }
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_are_written_as_relative_moves_in_sixteenths_of_a_pixel() {
        let segments = [[[1.0, 2.0], [0.5, 3.0]], [[2.0, 2.0]; 2]];
        assert_eq!(path_data(Transform::IDENTITY, &segments), "M16 32l-8 16M32 32l0 0");
    }
}
