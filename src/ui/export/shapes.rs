//! Copies a view's inline SVG, writing out as attributes the styles that the stylesheet gave it.

use std::fmt::Write;

use wasm_bindgen::JsCast;
use web_sys::{Element, SvgGraphicsElement};

use super::style::ComputedStyle;
use super::text::BASELINE_OFFSET;
use super::tracer::{Tracer, child_nodes};
use crate::base::markup::{attributes, escape};

/// The attributes that are copied as they are.
const GEOMETRY_ATTRIBUTES: [&str; 12] = ["x", "y", "dx", "dy", "width", "height", "rx", "cx", "cy", "r", "d", "points"];
/// The style properties that are copied, each with its default value, which need not be written.
const STYLE_DEFAULTS: [(&str, &str); 5] = [
    ("opacity", "1"),
    ("stroke-dasharray", "none"),
    ("stroke-linecap", "butt"),
    ("stroke-linejoin", "miter"),
    ("paint-order", "normal"),
];

impl Tracer {
    /// Copies the children of an SVG element.
    pub fn trace_shapes_in(&mut self, parent: &Element) {
        for child in child_nodes(parent) {
            match child.dyn_ref::<Element>() {
                Some(shape) => _ = self.trace_shape(shape),
                None => self.markup.push_str(&escape(&child.text_content().unwrap_or_default())),
            }
        }
    }

    fn trace_shape(&mut self, shape: &Element) -> Option<()> {
        let tag = shape.local_name();
        let style = ComputedStyle::of(shape)?;
        let is_empty_group = tag == "g" && shape.child_element_count() == 0;
        if shape.matches(&self.omitted).ok()? || tag == "title" || is_empty_group {
            return None;
        }
        _ = write!(self.markup, "<{tag}{}", copied_attributes(shape, &style));
        if tag != "g" {
            let mut paint = |property: &str| {
                let opacity = style.number(&format!("{property}-opacity")).unwrap_or(1.0);
                self.colours.paint_attributes(property, &style.get(property), opacity)
            };
            let fill = paint("fill").unwrap_or(" fill=\"none\"".into());
            let stroke = paint("stroke").map(|stroke| stroke + &stroke_width_attributes(shape, &style));
            _ = write!(self.markup, "{fill}{}", stroke.unwrap_or_default());
        }
        if tag == "text" || tag == "tspan" {
            let font = style.font_attributes();
            let anchor = style.get("text-anchor");
            _ = write!(self.markup, "{font} text-anchor=\"{anchor}\"");
        }
        self.markup.push('>');
        self.trace_shapes_in(shape);
        write!(self.markup, "</{tag}>").ok()
    }
}

/// A shape's geometry, and those of its styles that differ from their defaults.
fn copied_attributes(shape: &Element, style: &ComputedStyle) -> String {
    let mut copied = Vec::new();
    for name in GEOMETRY_ATTRIBUTES {
        if let Some(value) = shape.get_attribute(name) {
            copied.push((name, value));
        }
    }
    let mut transform = shape.get_attribute("transform").unwrap_or_default();
    // Many programs ignore `dominant-baseline`, so a centred text is moved to where its baseline is.
    if shape.local_name() == "text" && style.get("dominant-baseline") == "central" {
        let font_size = f64::from(style.number("font-size").unwrap_or_default());
        _ = write!(transform, " translate(0 {:.2})", BASELINE_OFFSET * font_size);
    }
    if !transform.is_empty() {
        copied.push(("transform", transform));
    }
    for (name, default) in STYLE_DEFAULTS {
        let value = style.get(name);
        if value != default {
            copied.push((name, value));
        }
    }
    attributes(copied.iter().map(|(name, value)| (*name, value.as_str())))
}

/// The attributes for the width of a shape's stroke.
///
/// Not every program supports `non-scaling-stroke`, so where it can, this divides the width by the scale instead.
fn stroke_width_attributes(shape: &Element, style: &ComputedStyle) -> String {
    let width = style.number("stroke-width").unwrap_or(1.0);
    let ignores_scale = style.get("vector-effect") != "none";
    match shape.dyn_ref::<SvgGraphicsElement>().and_then(SvgGraphicsElement::get_ctm) {
        Some(transform) if ignores_scale => {
            let scale_x = transform.a();
            let scale_y = transform.d();
            if scale_x == scale_y && style.get("stroke-dasharray") == "none" {
                format!(" stroke-width=\"{}\"", width / scale_x)
            } else {
                format!(" stroke-width=\"{width}\" vector-effect=\"non-scaling-stroke\"")
            }
        }
        _ => format!(" stroke-width=\"{width}\""),
    }
}
