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
        // A rectangle is written in pixels, since its cells may be far from square. Other shapes get a thinner stroke.
        let scale = ignored_scale(shape, &style);
        let rect_scale = scale.filter(|_| tag == "rect");
        let stroke_scale = scale.filter(|_| tag != "rect").map_or(1.0, |[across, down]| (across * down).sqrt());
        _ = write!(self.markup, "<{tag}{}", copied_attributes(shape, &style, rect_scale, stroke_scale));
        if tag != "g" {
            let mut paint = |property: &str| {
                let opacity = style.number(&format!("{property}-opacity")).unwrap_or(1.0);
                self.colours.paint_attributes(property, &style.get(property), opacity)
            };
            let fill = paint("fill").unwrap_or(" fill=\"none\"".into());
            let width = style.number("stroke-width").unwrap_or(1.0) / stroke_scale;
            let stroke = paint("stroke").map(|stroke| format!("{stroke} stroke-width=\"{width}\""));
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
///
/// The geometry is multiplied by any `rect_scale`, which a transform then undoes. Dashes are divided by `stroke_scale`.
fn copied_attributes(
    shape: &Element,
    style: &ComputedStyle,
    rect_scale: Option<[f32; 2]>,
    stroke_scale: f32,
) -> String {
    let mut copied = Vec::new();
    for name in GEOMETRY_ATTRIBUTES {
        if let Some(value) = shape.get_attribute(name) {
            let factor = rect_scale.map(|[across, down]| if matches!(name, "y" | "height") { down } else { across });
            copied.push((name, factor.map_or(value.clone(), |factor| scaled_lengths(&value, factor))));
        }
    }
    let mut transform = shape.get_attribute("transform").unwrap_or_default();
    if let Some([across, down]) = rect_scale {
        _ = write!(transform, " scale({} {})", across.recip(), down.recip());
    }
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
            let is_dashes = name == "stroke-dasharray";
            copied.push((name, if is_dashes { scaled_lengths(&value, stroke_scale.recip()) } else { value }));
        }
    }
    attributes(copied.iter().map(|(name, value)| (*name, value.as_str())))
}

/// How much a shape is scaled across and down, if its stroke ignores that. Many programs do not support
/// `non-scaling-stroke`, so the export undoes the scale itself.
fn ignored_scale(shape: &Element, style: &ComputedStyle) -> Option<[f32; 2]> {
    let transform =
        shape.dyn_ref::<SvgGraphicsElement>().filter(|_| style.get("vector-effect") != "none")?.get_ctm()?;
    Some([transform.a().abs(), transform.d().abs()])
}

/// Multiplies each length in a list such as `3px, 2px`.
fn scaled_lengths(list: &str, factor: f32) -> String {
    let scaled =
        |length: &str| (length.trim_matches([' ', 'p', 'x']).parse::<f32>().unwrap_or(0.0) * factor).to_string();
    list.split(',').map(scaled).collect::<Vec<_>>().join(" ")
}
