//! Draws the picture's marks, in either direction of flow. All marks of one ink make one SVG path, so that a stage is a
//! dozen nodes however many lanes it has, and can be drawn again within a frame.

use std::fmt::Write;
use std::ops::Range;

use yew::prelude::*;

use super::layout::Layout;
use crate::ui::views::maths::sin_cos;

/// `[along, across]`
pub type Point = [f32; 2];

/// A vector's chart has a bar for each of its first dimensions, at this distance from the next.
const BAR_PITCH: f32 = 3.5;
const SYMBOL_RADIUS: f32 = 6.0;

/// What a mark stands for. Later inks cover earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    Lane,
    Card,
    Residual,
    /// The residual stream as it was before attention.
    Bypass,
    OtherHeads,
    Line(Role),
    Ribbon,
    Linear,
    Capsule(Role),
    Bars(Role),
    Junction,
    Weight,
    Symbol,
    Norm,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Plain,
    Value,
    Key,
    Query,
}

impl Role {
    pub fn class(self) -> &'static str {
        ["plain", "value", "key", "query"][self as usize]
    }
}

impl Ink {
    fn classes(self) -> Classes {
        match self {
            Self::Lane => classes!("ink-lane"),
            Self::Card => classes!("ink-card"),
            Self::Residual => classes!("ink-residual"),
            Self::Bypass => classes!("ink-bypass"),
            Self::OtherHeads => classes!("ink-other-heads"),
            Self::Line(role) => classes!("ink-line", role.class()),
            Self::Ribbon => classes!("ink-ribbon"),
            Self::Linear => classes!("ink-linear"),
            Self::Capsule(role) => classes!("ink-capsule", role.class()),
            Self::Bars(role) => classes!("ink-bars", role.class()),
            Self::Junction => classes!("ink-junction"),
            Self::Weight => classes!("ink-weight"),
            Self::Symbol => classes!("ink-symbol"),
            Self::Norm => classes!("ink-norm"),
        }
    }
}

pub struct Pen {
    pub layout: Layout,
    /// The length of the stage's drawing, which runs from 0 to here.
    pub length: f32,
    /// Whether this draws the lit token's path, which gets labels too.
    pub is_lit: bool,
    paths: Vec<(Ink, String)>,
    labels: Vec<Html>,
}

impl Pen {
    pub fn new(layout: Layout, length: f32, is_lit: bool) -> Self {
        Self { layout, length, is_lit, paths: Vec::new(), labels: Vec::new() }
    }

    /// Where a line that comes from the stage before begins.
    pub fn start(&self) -> f32 {
        -self.layout.lead()
    }

    fn on_screen(&self, [along, across]: Point) -> [f32; 2] {
        if self.layout.is_vertical { [across, along + self.layout.lead()] } else { [along, across] }
    }

    /// Adds one path command, such as `L`, with its points.
    fn command(&mut self, ink: Ink, command: &str, points: &[Point]) {
        let index = self.paths.binary_search_by(|(known, _)| known.cmp(&ink)).unwrap_or_else(|index| {
            self.paths.insert(index, (ink, String::new()));
            index
        });
        self.paths[index].1.push_str(command);
        for &point in points {
            let [x, y] = self.on_screen(point);
            _ = write!(self.paths[index].1, " {x:.1} {y:.1}");
        }
    }

    fn curve(&mut self, ink: Ink, from: Point, to: Point) {
        let middle = f32::midpoint(from[0], to[0]);
        self.command(ink, "C", &[[middle, from[1]], [middle, to[1]], to]);
    }

    /// A line through these points, which bends smoothly from one track to another.
    pub fn flow(&mut self, ink: Ink, points: &[Point]) {
        self.command(ink, "M", &points[..1]);
        for pair in points.windows(2) {
            self.curve(ink, pair[0], pair[1]);
        }
    }

    pub fn polygon(&mut self, ink: Ink, corners: &[Point]) {
        self.command(ink, "M", corners);
        self.command(ink, "Z", &[]);
    }

    /// A band of constant thickness.
    pub fn ribbon(&mut self, ink: Ink, from: Point, to: Point, thickness: f32) {
        self.funnel(ink, from, thickness, to, thickness);
    }

    pub fn funnel(&mut self, ink: Ink, from: Point, from_thickness: f32, to: Point, to_thickness: f32) {
        let edges = |[along, across]: Point, thickness: f32| [-0.5, 0.5].map(|side| [along, across + side * thickness]);
        let [from_first, from_second] = edges(from, from_thickness);
        let [to_first, to_second] = edges(to, to_thickness);
        self.flow(ink, &[from_first, to_first]);
        self.command(ink, "L", &[to_second]);
        self.curve(ink, to_second, from_second);
        self.command(ink, "Z", &[]);
    }

    pub fn rectangle(&mut self, ink: Ink, along: Range<f32>, across: Range<f32>, radius: f32) {
        let Range { start: back, end: front } = along;
        let Range { start: near, end: far } = across;
        self.command(ink, "M", &[[back + radius, near], [front - radius, near]]);
        self.command(ink, "Q", &[[front, near], [front, near + radius]]);
        self.command(ink, "L", &[[front, far - radius]]);
        self.command(ink, "Q", &[[front, far], [front - radius, far]]);
        self.command(ink, "L", &[[back + radius, far]]);
        self.command(ink, "Q", &[[back, far], [back, far - radius]]);
        self.command(ink, "L", &[[back, near + radius]]);
        self.command(ink, "Q", &[[back, near], [back + radius, near]]);
        self.command(ink, "Z", &[]);
    }

    pub fn circle(&mut self, ink: Ink, [along, across]: Point, radius: f32) {
        let arc = format!("A{radius:.1} {radius:.1} 0 1 0");
        self.command(ink, "M", &[[along - radius, across]]);
        self.command(ink, &arc, &[[along + radius, across]]);
        self.command(ink, &arc, &[[along - radius, across]]);
    }

    /// A small bar chart of a vector's first dimensions, scaled to the largest of them. With no values, it is empty.
    pub fn vector(&mut self, role: Role, along: Range<f32>, across: f32, thickness: f32, values: Option<&[f32]>) {
        let half = thickness / 2.0;
        self.rectangle(Ink::Capsule(role), along.clone(), across - half..across + half, 3.0);
        let Some(values) = values else { return };
        let room = along.end - along.start - 4.0;
        let shown = &values[..values.len().min((room / BAR_PITCH) as usize)];
        let largest = shown.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        // A positive number points up, or in a picture that flows downwards, to the right.
        let reach = if self.layout.is_vertical { half - 1.0 } else { 1.0 - half };
        for (index, value) in shown.iter().enumerate() {
            let at = along.start + 2.0 + room * (index as f32 + 0.5) / shown.len() as f32;
            self.command(Ink::Bars(role), "M", &[[at, across], [at, across + reach * value / largest]]);
        }
    }

    /// ⊕
    pub fn add(&mut self, [along, across]: Point) {
        let arm = SYMBOL_RADIUS - 2.5;
        self.circle(Ink::Symbol, [along, across], SYMBOL_RADIUS);
        self.command(Ink::Symbol, "M", &[[along - arm, across], [along + arm, across]]);
        self.command(Ink::Symbol, "M", &[[along, across - arm], [along, across + arm]]);
    }

    /// ⊙
    pub fn multiply(&mut self, centre: Point) {
        self.circle(Ink::Symbol, centre, SYMBOL_RADIUS - 1.0);
        self.circle(Ink::Symbol, centre, 0.8);
    }

    /// A dial whose hand is turned by RoPE's angle.
    pub fn rotation(&mut self, [along, across]: Point, radius: f32, radians: f32) {
        let (sin, cos) = sin_cos(radians);
        self.circle(Ink::Symbol, [along, across], radius);
        self.command(Ink::Symbol, "M", &[[along, across], [along + radius * cos, across - radius * sin]]);
    }

    /// A LayerNorm or an RMSNorm, as a bar across the line.
    pub fn norm(&mut self, [along, across]: Point) {
        self.rectangle(Ink::Norm, along - 2.0..along + 2.0, across - 7.0..across + 7.0, 2.0);
    }

    /// Text that is centred on a point, unless its class anchors it otherwise.
    pub fn label(&mut self, class: impl Into<Classes>, at: Point, text: String) {
        self.turned_label(class, at, 0, text);
    }

    pub fn turned_label(&mut self, class: impl Into<Classes>, at: Point, degrees: i32, text: String) {
        let [x, y] = self.on_screen(at);
        let transform = format!("translate({x:.1} {y:.1}) rotate({degrees})");
        self.labels.push(html! { <text class={class.into()} {transform}>{ text }</text> });
    }

    pub fn finish(self) -> Html {
        let paths = self.paths.into_iter().map(|(ink, d)| html! { <path class={ink.classes()} {d} /> });
        html! {
            <>
                <g class="inks">{ for paths }</g>
                <g class="labels">{ for self.labels }</g>
            </>
        }
    }
}
