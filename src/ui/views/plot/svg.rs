//! Lets plotters draw into Yew's SVG, so that text stays text and colours stay with the stylesheet.

use std::convert::Infallible;

use plotters::style::RGBColor;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};
use yew::prelude::*;

/// Plotters places things on whole units, so there are several to a pixel.
pub const UNITS: u32 = 8;

const CLASSES: [&str; 7] = ["series-0", "series-1", "series-2", "series-3", "grid", "axis", "rule"];

/// A colour that only names one of `CLASSES`.
pub fn styled(class: &str) -> RGBColor {
    RGBColor(CLASSES.iter().position(|known| *known == class).unwrap_or(0) as u8, 0, 0)
}

fn class(colour: BackendColor) -> &'static str {
    CLASSES[usize::from(colour.rgb.0) % CLASSES.len()]
}

fn pixels(units: i32) -> String {
    (units as f32 / UNITS as f32).to_string()
}

pub struct Nodes<'a> {
    pub size: (u32, u32),
    pub drawn: &'a mut Vec<Html>,
}

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

impl DrawingBackend for Nodes<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_circle(point, 1, &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        let points: String = path.into_iter().map(|(x, y)| format!("{},{} ", pixels(x), pixels(y))).collect();
        self.drawn.push(html! { <polyline class={class(style.color())} {points} /> });
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, (x, y): BackendCoord, radius: u32, style: &S, _: bool) -> Drawn {
        self.drawn.push(
            html! { <circle class={class(style.color())} cx={pixels(x)} cy={pixels(y)} r={pixels(radius as i32)} /> },
        );
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Drawn {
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
        self.drawn.push(html! { <text x={pixels(x)} y={pixels(y)} {dy} text-anchor={anchor}>{ text }</text> });
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, _: &S) -> Drawn<(u32, u32)> {
        Ok((7 * UNITS * text.chars().count() as u32, 12 * UNITS))
    }
}
