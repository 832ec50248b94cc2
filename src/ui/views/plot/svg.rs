//! Lets plotters draw into Yew's SVG, so that text stays text and colours stay with the stylesheet.

use std::convert::Infallible;

use plotters::style::RGBColor;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};
use yew::prelude::*;

/// Plotters places things on whole units, so there are several to a pixel.
pub const UNITS_PER_PIXEL: u32 = 8;

const CLASSES: [&str; 7] = ["series-0", "series-1", "series-2", "series-3", "grid", "axis", "rule"];

/// Encodes one of `CLASSES` as a colour, since plotters passes nothing else about a style to its backend.
pub fn class_colour(class: &str) -> RGBColor {
    RGBColor(CLASSES.iter().position(|known| *known == class).unwrap_or(0) as u8, 0, 0)
}

/// Decodes the result of `class_colour`.
fn class_of(colour: BackendColor) -> &'static str {
    CLASSES[usize::from(colour.rgb.0) % CLASSES.len()]
}

fn pixels(units: i32) -> String {
    (units as f32 / UNITS_PER_PIXEL as f32).to_string()
}

/// A plotters backend that collects SVG elements.
pub struct SvgBackend<'a> {
    /// The width and height, in plotters' units.
    pub size: (u32, u32),
    pub nodes: &'a mut Vec<Html>,
}

type DrawResult<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

impl DrawingBackend for SvgBackend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> DrawResult {
        Ok(())
    }

    fn present(&mut self) -> DrawResult {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, colour: BackendColor) -> DrawResult {
        self.draw_circle(point, 1, &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> DrawResult {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> DrawResult {
        let points: String = path.into_iter().map(|(x, y)| format!("{},{} ", pixels(x), pixels(y))).collect();
        self.nodes.push(html! { <polyline class={class_of(style.color())} {points} /> });
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, (x, y): BackendCoord, radius: u32, style: &S, _: bool) -> DrawResult {
        let class = class_of(style.color());
        self.nodes.push(html! { <circle {class} cx={pixels(x)} cy={pixels(y)} r={pixels(radius as i32)} /> });
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> DrawResult {
        let anchor = match style.anchor().h_pos {
            HPos::Left => "start",
            HPos::Center => "middle",
            HPos::Right => "end",
        };
        let dy = match style.anchor().v_pos {
            VPos::Top => "0.6em",
            VPos::Center => "0",
            VPos::Bottom => "-0.6em",
        };
        self.nodes.push(html! { <text x={pixels(x)} y={pixels(y)} {dy} text-anchor={anchor}>{ text }</text> });
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, _: &S) -> DrawResult<(u32, u32)> {
        Ok((7 * UNITS_PER_PIXEL * text.chars().count() as u32, 12 * UNITS_PER_PIXEL))
    }
}
