//! Traces a figure on the page into SVG: its shapes as shapes, its words as text, and its cells as rectangles.

use std::fmt::Write;

use wasm_bindgen::JsCast;
use web_sys::{CssStyleDeclaration, DomRect, Element, HtmlCanvasElement, HtmlInputElement, Node};

use super::colours::{Colours, hex};
use crate::ui::hooks::window;

/// Controls, and what only follows the pointer.
pub const LEFT_OUT: &str = ".controls, .player, .editor, .switches, .toolbar, .segmented, .live-figure > :not(.stage), .zoom, .banners, .unseen, .reach, .area, .hover, .reading, .advice, .message";
pub(super) struct Style(CssStyleDeclaration);

impl Style {
    pub fn of(element: &Element) -> Option<Self> {
        window().get_computed_style(element).ok()?.map(Self)
    }

    pub fn get(&self, property: &str) -> String {
        self.0.get_property_value(property).unwrap_or_default()
    }

    pub fn number(&self, property: &str) -> Option<f32> {
        self.get(property).trim_start_matches("calc(").trim_end_matches([')', 'p', 'x']).parse().ok()
    }

    pub fn font(&self) -> String {
        let family = if self.get("font-family").contains("Atlas Mono") { "mono" } else { "sans" };
        format!(
            " class=\"{family}\" font-size=\"{}\" font-weight=\"{}\"",
            self.number("font-size").unwrap_or(13.0),
            self.get("font-weight")
        )
    }
}

/// Left, top, width and height, in the figure's own pixels.
pub(super) type Frame = [f64; 4];

pub(super) struct Tracer {
    pub markup: String,
    pub colours: Colours,
    pub origin: DomRect,
    /// A slide may be drawn larger or smaller than it is laid out.
    pub scale: f64,
    /// How far down things move, since a view that scrolls is saved whole.
    pub drop: f64,
    /// Left, top, right and bottom of what has been drawn.
    pub bounds: [f64; 4],
}

pub(super) fn children(node: &Node) -> impl Iterator<Item = Node> + use<> {
    std::iter::successors(node.first_child(), Node::next_sibling)
}

pub(super) fn placed([x, y, width, height]: Frame) -> String {
    format!(" x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\"")
}

impl Tracer {
    pub fn frame(&mut self, on_screen: &DomRect) -> Frame {
        let lengths = [
            on_screen.left() - self.origin.left(),
            on_screen.top() - self.origin.top(),
            on_screen.width(),
            on_screen.height(),
        ];
        let [x, y, width, height] = lengths.map(|length| length / self.scale);
        let [left, top, right, bottom] = self.bounds;
        let y = y + self.drop;
        self.bounds = [left.min(x), top.min(y), right.max(x + width), bottom.max(y + height)];
        [x, y, width, height]
    }

    pub fn element(&mut self, element: &Element) -> Option<()> {
        let style = Style::of(element)?;
        let on_screen = element.get_bounding_client_rect();
        if element.matches(LEFT_OUT).ok()? || style.get("display") == "none" {
            return None;
        }
        if element.local_name() == "svg" {
            let [x, y, width, height] = self.frame(&on_screen);
            let overflow = if style.get("overflow") == "visible" { "visible" } else { "hidden" };
            _ = write!(self.markup, "<svg{} overflow=\"{overflow}\">", placed([x, y, width, height]));
            self.background(&style, [0.0, 0.0, width, height]);
            self.shapes_in(element);
            self.markup.push_str("</svg>\n");
            return Some(());
        }
        let is_painted = style.get("background-image") != "none"
            || style.get("border-left-style") != "none"
            || self.colours.read(&style.get("background-color")).is_some();
        if is_painted && !element.class_list().contains("panel") {
            let frame = self.frame(&on_screen);
            self.background(&style, frame);
        }
        if let Some(canvas) = element.dyn_ref::<HtmlCanvasElement>() {
            let frame = self.frame(&on_screen);
            return self.cells(canvas, frame);
        }
        if let Some(input) = element.dyn_ref::<HtmlInputElement>() {
            return self.line(&input.value(), &on_screen, &style);
        }
        let scrolls = style.get("overflow-y") == "auto";
        let (above, hidden) =
            if scrolls { (element.scroll_top(), element.scroll_height() - element.client_height()) } else { (0, 0) };
        self.drop += f64::from(above);
        for child in children(element) {
            _ = match child.dyn_ref() {
                Some(child) => self.element(child),
                None => self.words(&child, &style),
            };
        }
        self.drop += f64::from(hidden - above);
        Some(())
    }

    /// The stylesheet's only pictures are its hatching and its colour ramps.
    fn background(&mut self, style: &Style, frame: Frame) {
        let fill = match style.get("background-image") {
            image if image.starts_with("repeating") => Some(" fill=\"url(#hatch)\"".to_owned()),
            image if image.starts_with("linear") => {
                let (id, stops): (_, Vec<_>) = (
                    self.markup.len(),
                    image
                        .split_inclusive(')')
                        .filter_map(|stop| self.colours.read(&stop[stop[..stop.rfind('(')?].rfind(", ")? + 2..]))
                        .collect(),
                );
                let stops = stops.iter().enumerate().map(|(index, &stop)| {
                    format!(
                        "<stop offset=\"{}\" stop-color=\"{}\"/>",
                        index as f32 / (stops.len().max(2) - 1) as f32,
                        hex(stop)
                    )
                });
                _ = write!(
                    self.markup,
                    "<linearGradient id=\"ramp{id}\">{}</linearGradient>",
                    stops.collect::<String>()
                );
                Some(format!(" fill=\"url(#ramp{id})\""))
            }
            _ => self.colours.paint("fill", &style.get("background-color"), 1.0),
        };
        let border = style.get("border-left-style");
        let dashes = " stroke-dasharray=\"3 2\"";
        let stroke = self.colours.paint("stroke", &style.get("border-left-color"), 1.0).filter(|_| border != "none");
        if fill.is_some() || stroke.is_some() {
            let fill = fill.unwrap_or(" fill=\"none\"".into());
            let stroke = stroke.unwrap_or_default();
            let radius = style.number("border-top-left-radius").map_or(frame[3] / 2.0, f64::from);
            _ = writeln!(
                self.markup,
                "<rect{} rx=\"{radius}\"{fill}{stroke}{}/>",
                placed(frame),
                if border == "dashed" { dashes } else { "" }
            );
        }
    }
}
