//! The SVG of a graph's nodes, arrows and messages. All coordinates are in pixels.

use yew::prelude::*;

use super::geometry::{NodeShape, distance, lerp};
use super::props::{NodeFill, NodeStyle};
use crate::data::graph::Point;
use crate::ui::views::figure::{px, text_width};
use crate::ui::views::text;

/// The drawing of an edge, and where its weight can be printed.
pub struct EdgeMark {
    pub shapes: Html,
    pub label_position: Point,
}

/// Writes red, green and blue, each from 0 to 1, as `#rrggbb`.
pub fn css_colour(colour: [f32; 3]) -> String {
    let [red, green, blue] = colour.map(|level| (255.0 * level).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn fill_class(fill: NodeFill) -> String {
    match fill {
        NodeFill::Plain | NodeFill::Word => "plain".to_owned(),
        NodeFill::Highlighted => "lit".to_owned(),
        NodeFill::Class(class) => format!("class-{}", class % NodeFill::CLASSES),
        NodeFill::Colour([red, green, blue]) => {
            let brightness = 0.3 * red.min(1.0) + 0.6 * green.min(1.0) + 0.1 * blue.min(1.0);
            (if brightness < 0.5 { "on-dark" } else { "on-light" }).to_owned()
        }
    }
}

/// A node's outline around the origin, grown by `padding`.
fn outline(class: &'static str, shape: NodeShape, is_square: bool, padding: f32, fill: Option<String>) -> Html {
    let [half_width, half_height] = shape.half_size.map(|half| half + padding);
    let corner_radius = if is_square { 2.0 + padding } else { half_height };
    html! {
        <rect {class} x={px(-half_width)} y={px(-half_height)} width={px(2.0 * half_width)}
            height={px(2.0 * half_height)} rx={px(corner_radius)} {fill} />
    }
}

/// A node with its label. A label that does not fit inside stands above it, if `is_named` or if the node is in focus.
pub fn node(shape: NodeShape, style: &NodeStyle, role: Option<&'static str>, is_named: bool) -> Html {
    let NodeShape { centre: [x, y], half_size: [half_width, radius] } = shape;
    let fill = if let NodeFill::Colour(colour) = style.fill { Some(css_colour(colour)) } else { None };
    let is_word = style.fill == NodeFill::Word;
    let label_fits = is_word || (radius >= 9.0 && text_width(&style.label) <= 2.6 * half_width);
    let transform = format!("translate({} {})", px(x), px(y));
    html! {
        <g class={classes!("body", fill_class(style.fill), role)} {transform} data-name={&style.label}>
            if role.is_some() {
                { outline("ring", shape, style.is_square, 3.0, None) }
            }
            if style.is_flagged {
                { outline("flag", shape, style.is_square, 2.5, None) }
            }
            { outline("disc", shape, style.is_square, 0.0, fill) }
            if let NodeFill::Class(class @ 1..) = style.fill {
                <path class="pips" d={class_dots(class % NodeFill::CLASSES, radius)} />
            }
            if label_fits {
                <text class={classes!(is_word.then_some("label"))} font-size={px(radius.min(13.0) + 1.0)}>
                    { &style.label }
                </text>
            } else if is_named || role == Some("query") || role == Some("pointed") {
                <text class="haloed" y={px(-radius - 12.0)}>{ &style.label }</text>
            }
        </g>
    }
}

/// The SVG path of `count` dots along the top of a node's rim, so that its class does not rest on colour alone.
fn class_dots(count: usize, radius: f32) -> String {
    let angle_step = (6.0 / radius).min(0.85);
    let dot = |index: usize| {
        let (sin, cos) = ((index as f32 - (count as f32 - 1.0) / 2.0) * angle_step).sin_cos();
        format!("M{} {}h0", px(radius * sin), px(-radius * cos))
    };
    (0..count).map(dot).collect()
}

fn thickness(weight: f32) -> f32 {
    1.2 + 5.0 * weight.min(1.0)
}

/// A straight arrow from one node's rim to another's.
pub fn arrow(from: NodeShape, to: NodeShape, weight: f32) -> EdgeMark {
    let start = from.rim_towards(to.centre, 1.0);
    let tip = to.rim_towards(from.centre, 4.0);
    let width = thickness(weight);
    let head_length = 5.0 + 1.3 * width;
    // The arrow is drawn along the x axis with its tip at the origin, and then moved into place.
    let degrees = (tip[1] - start[1]).atan2(tip[0] - start[0]).to_degrees();
    let transform = format!("translate({} {}) rotate({degrees:.1})", px(tip[0]), px(tip[1]));
    let shaft = format!("M{} 0H{}", px(-distance(start, tip)), px(1.0 - head_length));
    let head = format!("0,0 {0},{1} {0},-{1}", px(-head_length), px(head_length / 2.0));
    let shapes = html! {
        <g {transform}>
            <path class="line" d={shaft} stroke-width={px(width)} />
            <polygon points={head} />
        </g>
    };
    EdgeMark { shapes, label_position: lerp(start, tip, 0.4) }
}

/// A node's edge to itself, on the side away from the point `avoid`. If that is the node's centre, it goes on top.
pub fn self_loop(node: NodeShape, avoid: Point, weight: f32) -> EdgeMark {
    let [_, radius] = node.half_size;
    let is_centre = distance(avoid, node.centre) < 1.0;
    let away = if is_centre { [avoid[0], avoid[1] - 9.0] } else { lerp(avoid, node.centre, 2.0) };
    let [x, y] = node.rim_towards(away, 0.35 * radius);
    let width = 0.6 * thickness(weight);
    let shapes = html! {
        <circle class="line" cx={px(x)} cy={px(y)} r={px(0.6 * radius + 1.0)} stroke-width={px(width)} />
    };
    EdgeMark { shapes, label_position: node.rim_towards(away, radius + 14.0) }
}

pub fn weight_label([x, y]: Point, weight: f32) -> Html {
    html! { <text class="haloed" x={px(x)} y={px(y)}>{ text::weight(weight) }</text> }
}

/// A dot that runs along an edge, again and again.
pub fn message(from: Point, to: Point, colour: [f32; 3]) -> Html {
    let path = format!("M{} {}L{} {}", px(from[0]), px(from[1]), px(to[0]), px(to[1]));
    html! {
        <circle key={path.clone()} class="message" r="8" fill={css_colour(colour)}>
            <@{"animateMotion"} dur="0.9s" repeatCount="indefinite" {path} />
        </circle>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_rounded_and_clamped_to_hex() {
        assert_eq!(css_colour([-1.0, 0.5, 2.0]), "#0080ff");
    }

    #[test]
    fn a_fill_chooses_a_class_that_the_stylesheet_has() {
        assert_eq!(fill_class(NodeFill::Class(9)), "class-1");
        assert_eq!(fill_class(NodeFill::Colour([0.0, 0.0, 1.0])), "on-dark");
        assert_eq!(fill_class(NodeFill::Colour([0.0, 1.0, 0.0])), "on-light");
    }
}
