//! Copies a view's SVG, writing out what the stylesheet gave it.

use std::fmt::Write;

use wasm_bindgen::JsCast;
use web_sys::{Element, SvgGraphicsElement};

use super::svg::{LEFT_OUT, Style, Tracer, children};
use crate::base::markup::{attributes, escaped};

const GEOMETRY: [&str; 13] =
    ["x", "y", "dx", "dy", "width", "height", "rx", "cx", "cy", "r", "d", "points", "transform"];
/// With the value that needs no writing.
const STYLES: [(&str, &str); 5] = [
    ("opacity", "1"),
    ("stroke-dasharray", "none"),
    ("stroke-linecap", "butt"),
    ("stroke-linejoin", "miter"),
    ("paint-order", "normal"),
];

impl Tracer {
    pub fn shapes_in(&mut self, parent: &Element) {
        for child in children(parent) {
            match child.dyn_ref::<Element>() {
                Some(shape) => _ = self.shape(shape),
                None => self.markup.push_str(&escaped(&child.text_content().unwrap_or_default())),
            }
        }
    }

    fn shape(&mut self, shape: &Element) -> Option<()> {
        let tag = shape.local_name();
        let style = Style::of(shape)?;
        if shape.matches(LEFT_OUT).ok()? || tag == "title" || (tag == "g" && shape.child_element_count() == 0) {
            return None;
        }
        let geometry = GEOMETRY.iter().filter_map(|&name| Some((name, shape.get_attribute(name)?)));
        let styles = STYLES
            .iter()
            .map(|&(name, plain)| (name, plain, style.get(name)))
            .filter(|(_, plain, value)| value != plain);
        let written: Vec<_> = geometry.chain(styles.map(|(name, _, value)| (name, value))).collect();
        _ = write!(self.markup, "<{tag}{}", attributes(written.iter().map(|(name, value)| (*name, &**value))));
        if tag != "g" {
            let mut paint = |name: &str| {
                self.colours.paint(name, &style.get(name), style.number(&format!("{name}-opacity")).unwrap_or(1.0))
            };
            let fill = paint("fill").unwrap_or(" fill=\"none\"".into());
            let stroke = paint("stroke").map(|stroke| stroke + &stroke_width(shape, &style));
            _ = write!(self.markup, "{fill}{}", stroke.unwrap_or_default());
        }
        if tag == "text" || tag == "tspan" {
            let [anchor, baseline] = ["text-anchor", "dominant-baseline"].map(|name| style.get(name));
            _ = write!(self.markup, "{} text-anchor=\"{anchor}\" dominant-baseline=\"{baseline}\"", style.font());
        }
        self.markup.push('>');
        self.shapes_in(shape);
        write!(self.markup, "</{tag}>").ok()
    }
}

/// Not every program has strokes that ignore scaling, so where it can, this undoes the scaling instead.
fn stroke_width(shape: &Element, style: &Style) -> String {
    let width = style.number("stroke-width").unwrap_or(1.0);
    let scaling = shape
        .dyn_ref::<SvgGraphicsElement>()
        .and_then(SvgGraphicsElement::get_ctm)
        .filter(|_| style.get("vector-effect") != "none");
    match scaling {
        None => format!(" stroke-width=\"{width}\""),
        Some(by) if by.a() == by.d() && style.get("stroke-dasharray") == "none" => {
            format!(" stroke-width=\"{}\"", width / by.a())
        }
        Some(_) => format!(" stroke-width=\"{width}\" vector-effect=\"non-scaling-stroke\""),
    }
}
