//! Nodes, and the messages that arrive at the chosen one, in pixels.

use yew::prelude::*;

use super::geometry::{between, distance};
use super::{NodeFill, NodeStyle};
use crate::data::graph::Point;
use crate::ui::views::figure::{px, width_of};
use crate::ui::views::text;

/// A node as it is drawn.
#[derive(Clone, Copy)]
pub struct Body {
    pub centre: Point,
    /// Half its width and height.
    pub reach: Point,
}

impl Body {
    pub fn new(centre: Point, radius: f32, look: &NodeStyle) -> Self {
        let half_word = if look.tone == NodeFill::Word { width_of(&look.label) / 2.0 + 6.0 } else { 0.0 };
        Self { centre, reach: [radius.max(half_word), radius] }
    }

    /// Where a line towards `other` leaves it, plus a gap.
    fn edge_towards(self, other: Point, gap: f32) -> Point {
        let length = distance(self.centre, other).max(0.01);
        let [across, down] = [0, 1].map(|axis| (other[axis] - self.centre[axis]).abs() / length);
        let inside = (self.reach[1] + (self.reach[0] - self.reach[1]) * across).min(self.reach[1] / down);
        between(self.centre, other, (inside + gap) / length)
    }

    /// How far outside it a point is.
    pub fn gap_to(self, point: Point) -> f32 {
        let straight = self.reach[0] - self.reach[1];
        ((point[0] - self.centre[0]).abs() - straight).max(0.0).hypot(point[1] - self.centre[1]) - self.reach[1]
    }
}

pub fn css_colour(colour: [f32; 3]) -> String {
    let [red, green, blue] = colour.map(|level| (255.0 * level).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// If `is_named`, a label that is too long for it stands above it.
pub fn node(
    Body { centre: [x, y], reach: [across, down] }: Body,
    look: &NodeStyle,
    role: Option<&'static str>,
    is_named: bool,
) -> Html {
    let (tone, fill) = match look.tone {
        NodeFill::Plain | NodeFill::Word => ("plain".to_owned(), None),
        NodeFill::Lit => ("lit".to_owned(), None),
        NodeFill::Class(class) => (format!("class-{}", class % NodeFill::CLASSES), None),
        NodeFill::Colour(colour @ [red, green, blue]) => {
            let is_dark = 0.3 * red.min(1.0) + 0.6 * green.min(1.0) + 0.1 * blue.min(1.0) < 0.5;
            ((if is_dark { "on-dark" } else { "on-light" }).to_owned(), Some(css_colour(colour)))
        }
    };
    let shape = |class: &'static str, grown: f32, fill: Option<String>| {
        let across = across + grown;
        let down = down + grown;
        let rx = if look.is_square { 2.0 + grown } else { down };
        html! { <rect {class} x={px(-across)} y={px(-down)} width={px(2.0 * across)} height={px(2.0 * down)} rx={px(rx)} {fill} /> }
    };
    let fits = look.tone == NodeFill::Word || (down >= 9.0 && width_of(&look.label) <= 2.6 * across);
    html! {
        <g class={classes!("body", tone, role)} transform={format!("translate({} {})", px(x), px(y))} data-name={&look.label}>
            if role.is_some() { { shape("ring", 3.0, None) } }
            if look.is_flagged { { shape("flag", 2.5, None) } }
            { shape("disc", 0.0, fill) }
            if let NodeFill::Class(class @ 1..) = look.tone { <path class="pips" d={pips(class % NodeFill::CLASSES, down)} /> }
            if fits {
                <text class={classes!((look.tone == NodeFill::Word).then_some("label"))} font-size={px(down.min(13.0) + 1.0)}>{ &look.label }</text>
            } else if is_named || role == Some("query") || role == Some("pointed") {
                <text class="haloed" y={px(-down - 12.0)}>{ &look.label }</text>
            }
        </g>
    }
}

/// Dots along the top of a node's rim, so that its class does not rest on colour alone.
fn pips(count: usize, radius: f32) -> String {
    let pip = |index: usize| {
        let (sin, cos) = ((index as f32 - (count as f32 - 1.0) / 2.0) * (6.0 / radius).min(0.85)).sin_cos();
        format!("M{} {}h0", px(radius * sin), px(-radius * cos))
    };
    (0..count).map(pip).collect()
}

fn thickness(weight: f32) -> f32 {
    1.2 + 5.0 * weight.min(1.0)
}

/// With where its weight can be written.
pub fn arrow(from: Body, to: Body, weight: f32) -> (Html, Point) {
    let start = from.edge_towards(to.centre, 1.0);
    let tip = to.edge_towards(from.centre, 4.0);
    let width = thickness(weight);
    let head = 5.0 + 1.3 * width;
    let degrees = (tip[1] - start[1]).atan2(tip[0] - start[0]).to_degrees();
    let drawn = html! {
        <g transform={format!("translate({} {}) rotate({degrees:.1})", px(tip[0]), px(tip[1]))}>
            <path class="line" d={format!("M{} 0H{}", px(-distance(start, tip)), px(1.0 - head))} stroke-width={px(width)} />
            <polygon points={format!("0,0 {0},{1} {0},-{1}", px(-head), px(head / 2.0))} />
        </g>
    };
    (drawn, between(start, tip, 0.4))
}

/// On the side away from `crowd`, with where its weight can be written.
pub fn self_loop(body: Body, crowd: Point, weight: f32) -> (Html, Point) {
    let away =
        if distance(crowd, body.centre) < 1.0 { [crowd[0], crowd[1] - 9.0] } else { between(crowd, body.centre, 2.0) };
    let [x, y] = body.edge_towards(away, 0.35 * body.reach[1]);
    let drawn = html! { <circle class="line" cx={px(x)} cy={px(y)} r={px(0.6 * body.reach[1] + 1.0)} stroke-width={px(0.6 * thickness(weight))} /> };
    (drawn, body.edge_towards(away, body.reach[1] + 14.0))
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
