//! The SVG of a graph's nodes, arrows, labels and messages. All coordinates are in pixels.

use yew::prelude::*;

use super::geometry::{NodeShape, Rect, distance};
use super::props::{NodeFill, NodeStyle};
use super::symbols::polygon_points;
use crate::data::graph::Point;
use crate::ui::views::figure::{LETTER_WIDTH, px, text_width};

/// How far the ring of a highlighted node reaches beyond the node, with its stroke.
pub const RING_REACH: f32 = 4.5;
/// A label that would have to be smaller than this to fit inside its node stands beside it.
const MIN_INNER_FONT_SIZE: f32 = 10.0;
/// The width of a digit inside a node, as a share of the font size.
const DIGIT_WIDTH: f32 = 0.65;
/// The room on each side of a label inside its node.
const INNER_PADDING: f32 = 2.0;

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
fn outline(class: &'static str, shape: NodeShape, fill: NodeFill, padding: f32, colour: Option<String>) -> Html {
    let [half_width, radius] = shape.half_size.map(|half| half + padding);
    match polygon_points(fill, radius) {
        Some(points) => html! { <polygon {class} {points} /> },
        None => html! {
            <rect {class} x={px(-half_width)} y={px(-radius)} width={px(2.0 * half_width)} height={px(2.0 * radius)}
                rx={px(radius)} fill={colour} />
        },
    }
}

/// Half the width of a label inside a node, in font sizes. One letter counts as two, since it needs height too.
fn inner_half_width(label: &str) -> f32 {
    (text_width(label) / LETTER_WIDTH).max(2.0) * DIGIT_WIDTH / 2.0
}

/// The radius of the smallest node that can hold this label.
pub fn radius_to_hold(label: &str) -> f32 {
    inner_half_width(label) * MIN_INNER_FONT_SIZE + INNER_PADDING
}

/// The font size of a node's label, if the label fits inside the node.
pub fn inner_font_size(style: &NodeStyle, radius: f32) -> Option<f32> {
    let largest = radius.min(13.0) + 1.0;
    if style.fill == NodeFill::Word {
        return Some(largest);
    }
    let fitting = (radius - INNER_PADDING) / inner_half_width(&style.label);
    (radius >= radius_to_hold(&style.label)).then_some(fitting.min(largest))
}

fn style_classes(style: &NodeStyle) -> Classes {
    let outlined = style.is_outlined.then_some("outlined");
    classes!("symbol", fill_class(style.fill), outlined, style.is_hollow.then_some("hollow"))
}

fn translation([x, y]: Point) -> String {
    format!("translate({} {})", px(x), px(y))
}

/// A node, with its label if that fits inside. A node with a `role` has a ring.
pub fn node(index: usize, shape: NodeShape, style: &NodeStyle, role: Option<&'static str>) -> Html {
    let colour = if let NodeFill::Colour(colour) = style.fill { Some(css_colour(colour)) } else { None };
    let class = classes!("body", style_classes(style), role);
    html! {
        <g key={index} {class} transform={translation(shape.centre)} data-name={&style.label}>
            if role.is_some() {
                { outline("ring", shape, style.fill, RING_REACH - 1.0, None) }
            }
            { outline("disc", shape, style.fill, 0.0, colour) }
            if let Some(font_size) = inner_font_size(style, shape.half_size[1]) {
                <text class={classes!((style.fill == NodeFill::Word).then_some("label"))} font-size={px(font_size)}>
                    { &style.label }
                </text>
            }
        </g>
    }
}

/// A node's symbol alone, for a legend.
pub fn node_sample(shape: NodeShape, style: &NodeStyle) -> Html {
    html! {
        <g class={style_classes(style)} transform={translation(shape.centre)}>
            { outline("disc", shape, style.fill, 0.0, None) }
        </g>
    }
}

fn thickness(weight: f32) -> f32 {
    1.2 + 5.0 * weight.abs().min(1.0)
}

/// A straight arrow from one node's rim to another's.
pub fn arrow(from: NodeShape, to: NodeShape, weight: f32) -> Html {
    let start = from.rim_towards(to.centre, 1.0);
    let tip = to.rim_towards(from.centre, RING_REACH);
    let width = thickness(weight);
    let head_length = 5.0 + 1.3 * width;
    // The arrow is drawn along the x axis with its tip at the origin, and then moved into place.
    let degrees = (tip[1] - start[1]).atan2(tip[0] - start[0]).to_degrees();
    let transform = format!("{} rotate({degrees:.1})", translation(tip));
    let shaft = format!("M{} 0H{}", px(-distance(start, tip)), px(1.0 - head_length));
    let head = format!("0,0 {0},{1} {0},-{1}", px(-head_length), px(head_length / 2.0));
    html! {
        <g {transform}>
            // A negative arrow is dashed, and the link beneath it would fill the gaps.
            if weight < 0.0 {
                <path class="casing" d={shaft.clone()} stroke-width={px(width + 1.0)} />
            }
            <path class="line" d={shaft} stroke-width={px(width)} />
            <polygon points={head} />
        </g>
    }
}

/// A node's edge to itself, as the circle that fills `square`.
pub fn self_loop(square: Rect, weight: f32) -> Html {
    let Rect { centre: [x, y], half_size: [radius, _] } = square;
    html! { <circle class="line" cx={px(x)} cy={px(y)} r={px(radius)} stroke-width={px(0.6 * thickness(weight))} /> }
}

/// A name or a weight, centred on a point.
pub fn label(class: &'static str, [x, y]: Point, text: AttrValue) -> Html {
    html! { <text {class} x={px(x)} y={px(y)}>{ text }</text> }
}

/// A patch that hides an arrow behind its weight, where the line would pass for a minus sign.
pub fn backing(Rect { centre: [x, y], half_size: [half_width, _] }: Rect) -> Html {
    html! { <rect x={px(x - half_width)} y={px(y - 6.0)} width={px(2.0 * half_width)} height="12" rx="4" /> }
}

/// A line from a node's centre to the nearest point of its name.
pub fn leader_line(from: Point, name: Rect) -> Html {
    let [x, y] = [0, 1].map(|axis| {
        let reach = name.half_size[axis] - 2.0;
        from[axis].max(name.centre[axis] - reach).min(name.centre[axis] + reach)
    });
    html! { <path d={format!("M{} {}L{} {}", px(from[0]), px(from[1]), px(x), px(y))} /> }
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
    fn a_label_goes_inside_a_node_only_at_a_size_that_can_be_read() {
        let font_size = |label: &'static str, radius: f32| {
            inner_font_size(&NodeStyle { label: label.into(), ..NodeStyle::default() }, radius)
        };
        assert_eq!(font_size("33", 12.0), Some(13.0));
        assert_eq!(font_size("33", 8.0), None);
        assert_eq!(font_size("Valjean", 12.0), None);
    }

    #[test]
    fn a_fill_chooses_a_class_that_the_stylesheet_has() {
        assert_eq!(fill_class(NodeFill::Class(9)), "class-1");
        assert_eq!(fill_class(NodeFill::Colour([0.0, 0.0, 1.0])), "on-dark");
        assert_eq!(fill_class(NodeFill::Colour([0.0, 1.0, 0.0])), "on-light");
    }
}
