//! Walks a figure's DOM and writes it as SVG, each element where the browser has laid it out.
//!
//! This file has the walk and the boxes. `shapes.rs` copies inline SVG, `text.rs` text, and `canvas.rs` canvases.

use std::fmt::Write;

use wasm_bindgen::JsCast;
use web_sys::{DomRect, Element, HtmlCanvasElement, HtmlElement, HtmlInputElement, Node};

use super::colours::{ColourResolver, hex};
use super::options::PictureRequest;
use super::style::ComputedStyle;
use super::text_line::TextLine;
use crate::ui::hooks::select_all;

/// A CSS selector for what no export includes: controls, and marks that only follow the pointer.
pub const NOT_EXPORTED: &str = ".controls, .player, .editor, .switches, .toolbar, .segmented, textarea, \
    .live-figure > :not(.stage), .zoom, .banners, .unseen, .reach, .area, .hover, .reading, .advice, .message, \
    .photo-input, .provenance :is(button, progress)";
/// The selectors to add for a figure without its caption, and without its selection. `export.css` closes the gaps.
const CAPTIONS: &str = ", .caption, .beside + .note";
const SELECTIONS: &str = ", .cursor, .halo:has(+ .cursor), .picture .marks > :is(.halo, .patch), .head-tile .patch";

/// A rectangle in CSS pixels, measured from the figure's top left corner.
#[derive(Clone, Copy)]
pub(super) struct SvgRect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl SvgRect {
    /// The SVG attributes that place an element here, each after a space.
    pub fn attributes(self) -> String {
        let Self { x, y, width, height } = self;
        format!(" x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\"")
    }
}

/// The edges of the smallest box around everything that has been drawn.
pub(super) struct Bounds {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Bounds {
    const EMPTY: Self = Self { left: f64::MAX, top: f64::MAX, right: f64::MIN, bottom: f64::MIN };

    fn include(&mut self, rect: SvgRect) {
        self.left = self.left.min(rect.x);
        self.top = self.top.min(rect.y);
        self.right = self.right.max(rect.x + rect.width);
        self.bottom = self.bottom.max(rect.y + rect.height);
    }

    pub fn has_width(&self) -> bool {
        self.left < self.right
    }
}

/// The state of one walk over a figure.
pub(super) struct Tracer {
    /// The SVG that has been written so far.
    pub markup: String,
    pub colours: ColourResolver,
    pub bounds: Bounds,
    /// A CSS selector for what is left out.
    pub omitted: String,
    pub line: Option<TextLine>,
    /// Whether inline elements join their line of text, without their boxes, which would not fit another font.
    /// Only a PNG of the screen has no need of that.
    joins_lines: bool,
    /// Where the figure is on screen.
    origin: DomRect,
    /// The figure's size on screen over its size in layout. A slide may be scaled by a CSS transform.
    scale: f64,
    /// How far down to move what comes next. A view that scrolls is exported whole, which pushes later content down.
    scroll_shift: f64,
}

pub(super) fn child_nodes(node: &Node) -> impl Iterator<Item = Node> + use<> {
    std::iter::successors(node.first_child(), Node::next_sibling)
}

/// The colours in a computed `linear-gradient(…)`, each of which is a function such as `rgb(…)`.
fn gradient_colours(gradient: &str) -> impl Iterator<Item = &str> {
    // Each piece ends with one colour, which begins after the last space before its opening bracket.
    gradient.split_inclusive(')').filter_map(|piece| {
        let bracket = piece.rfind('(')?;
        let separator = piece[..bracket].rfind(' ')?;
        Some(&piece[separator + 1..])
    })
}

impl Tracer {
    /// A tracer for `figure`, or `None` if that is not on screen.
    pub fn new(figure: &Element, &PictureRequest { is_png, options, .. }: &PictureRequest) -> Option<Self> {
        let origin = figure.get_bounding_client_rect();
        let scale = origin.width() / f64::from(figure.dyn_ref::<HtmlElement>()?.offset_width());
        if scale.is_nan() || scale <= 0.0 {
            return None;
        }
        let captions = if options.has_caption { "" } else { CAPTIONS };
        let selections = if options.has_selection { "" } else { SELECTIONS };
        Some(Self {
            markup: String::new(),
            colours: ColourResolver::new()?,
            bounds: Bounds::EMPTY,
            omitted: format!("{NOT_EXPORTED}{captions}{selections}"),
            line: None,
            joins_lines: !is_png || options.paper.is_some(),
            origin,
            scale,
            scroll_shift: 0.0,
        })
    }

    /// Converts a rectangle on screen to the file's coordinates, and grows the bounds to include it.
    pub fn place(&mut self, on_screen: &DomRect) -> SvgRect {
        let rect = SvgRect {
            x: (on_screen.left() - self.origin.left()) / self.scale,
            y: (on_screen.top() - self.origin.top()) / self.scale + self.scroll_shift,
            width: on_screen.width() / self.scale,
            height: on_screen.height() / self.scale,
        };
        self.bounds.include(rect);
        rect
    }

    /// Writes an HTML element and all that is inside it. It returns `None` if the element is left out.
    pub fn trace_element(&mut self, element: &Element) -> Option<()> {
        let style = ComputedStyle::of(element)?;
        let on_screen = element.get_bounding_client_rect();
        if element.matches(&self.omitted).ok()? || style.get("display") == "none" {
            return None;
        }
        let is_in_line =
            self.joins_lines && style.get("display") == "inline" && !element.matches("svg, canvas").ok()?;
        if !is_in_line {
            self.end_line();
        }
        if element.local_name() == "svg" {
            let rect = self.place(&on_screen);
            let overflow = if style.get("overflow") == "visible" { "visible" } else { "hidden" };
            if overflow == "visible" {
                // A label that stands out, such as a plot's last tick, must be inside the file.
                for label in select_all(element, "text:not(:empty)") {
                    self.place(&label.get_bounding_client_rect());
                }
            }
            _ = write!(self.markup, "<svg{} overflow=\"{overflow}\">", rect.attributes());
            self.write_box(&style, SvgRect { x: 0.0, y: 0.0, ..rect });
            self.trace_shapes_in(element);
            self.markup.push_str("</svg>\n");
            return Some(());
        }
        let has_visible_box = style.get("background-image") != "none"
            || style.get("border-left-style") != "none"
            || self.colours.resolve(&style.get("background-color")).is_some();
        if has_visible_box && !is_in_line && !element.class_list().contains("panel") {
            let rect = self.place(&on_screen);
            self.write_box(&style, rect);
        }
        if let Some(canvas) = element.dyn_ref::<HtmlCanvasElement>() {
            let rect = self.place(&on_screen);
            return self.trace_canvas(canvas, rect);
        }
        if let Some(input) = element.dyn_ref::<HtmlInputElement>() {
            self.write_span(&input.value(), &on_screen, &style);
        }

        let scrolls = style.get("overflow-y") == "auto";
        let hidden_above = if scrolls { element.scroll_top() } else { 0 };
        let hidden_in_all = if scrolls { element.scroll_height() - element.client_height() } else { 0 };
        self.scroll_shift += f64::from(hidden_above);
        for child in child_nodes(element) {
            _ = match child.dyn_ref() {
                Some(child) => self.trace_element(child),
                None => self.trace_text(&child, &style),
            };
        }
        if !is_in_line {
            self.end_line();
        }
        self.scroll_shift += f64::from(hidden_in_all - hidden_above);
        Some(())
    }

    /// Writes an element's background and border as one rectangle, if it has either.
    fn write_box(&mut self, style: &ComputedStyle, rect: SvgRect) {
        // The stylesheet has only two kinds of background image: hatching, and colour ramps.
        let fill = match style.get("background-image") {
            image if image.starts_with("repeating") => Some(" fill=\"url(#hatch)\"".to_owned()),
            image if image.starts_with("linear") => Some(self.define_gradient(&image)),
            _ => self.colours.paint_attributes("fill", &style.get("background-color"), 1.0),
        };
        let border = style.get("border-left-style");
        let stroke = if border == "none" {
            None
        } else {
            self.colours.paint_attributes("stroke", &style.get("border-left-color"), 1.0)
        };
        if fill.is_none() && stroke.is_none() {
            return;
        }
        let fill = fill.unwrap_or(" fill=\"none\"".into());
        let stroke = stroke.unwrap_or_default();
        let dashes = if border == "dashed" { " stroke-dasharray=\"3 2\"" } else { "" };
        let radius = style.number("border-top-left-radius").map_or(rect.height / 2.0, f64::from);
        _ = writeln!(self.markup, "<rect{} rx=\"{radius}\"{fill}{stroke}{dashes}/>", rect.attributes());
    }

    /// Writes a CSS gradient as a `<linearGradient>` with evenly spaced stops, and returns the `fill` that uses it.
    fn define_gradient(&mut self, gradient: &str) -> String {
        // The markup only grows, so its length is a unique id.
        let id = self.markup.len();
        let colours: Vec<_> = gradient_colours(gradient).filter_map(|colour| self.colours.resolve(colour)).collect();
        let intervals = colours.len().max(2) - 1;
        _ = write!(self.markup, "<linearGradient id=\"ramp{id}\">");
        for (index, &colour) in colours.iter().enumerate() {
            let offset = index as f32 / intervals as f32;
            _ = write!(self.markup, "<stop offset=\"{offset}\" stop-color=\"{}\"/>", hex(colour));
        }
        self.markup.push_str("</linearGradient>");
        format!(" fill=\"url(#ramp{id})\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gradient_gives_its_colours_without_its_direction() {
        let colours: Vec<_> = gradient_colours("linear-gradient(to right, rgb(1, 2, 3), rgba(4, 5, 6, 0.5))").collect();
        assert_eq!(colours, ["rgb(1, 2, 3)", "rgba(4, 5, 6, 0.5)"]);
    }

    #[test]
    fn bounds_grow_around_every_rectangle() {
        let mut bounds = Bounds::EMPTY;
        assert!(!bounds.has_width());
        bounds.include(SvgRect { x: -5.0, y: 10.0, width: 10.0, height: 30.0 });
        bounds.include(SvgRect { x: 0.0, y: 2.0, width: 20.0, height: 3.0 });
        assert!(bounds.has_width());
        assert_eq!([bounds.left, bounds.top, bounds.right, bounds.bottom], [-5.0, 2.0, 20.0, 40.0]);
    }
}
