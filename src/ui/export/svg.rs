//! Assembles a traced figure into one SVG file, with its fonts, a background and a footnote.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use web_sys::{Blob, Element};

use super::colours::hex;
use super::style::ComputedStyle;
use super::tracer::{Bounds, Tracer};
use super::{FONTS, blob};
use crate::base::error::Result;
use crate::base::markup::escape;
use crate::ui::hooks::read_asset;
use crate::{error, t};

// These lengths are in CSS pixels.
const MARGIN: f64 = 14.0;
const MIN_CONTENT_WIDTH: f64 = 300.0;
const FOOTNOTE_GAP: f64 = 6.0;
const FOOTNOTE_LINE_HEIGHT: f64 = 15.0;
const FOOTNOTE_LETTER_WIDTH: f64 = 6.6;

/// A finished SVG file, and its size in CSS pixels.
pub struct SvgFile {
    pub blob: Blob,
    pub width: f64,
    pub height: f64,
}

/// The part of an SVG file that follows its styles, and the size of the whole drawing.
struct SvgBody {
    markup: String,
    width: f64,
    height: f64,
}

/// Breaks `text` into lines of at most `max_letters`. A longer word gets a line to itself, and is never split.
fn wrap_lines(text: &str, max_letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_inclusive(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() <= max_letters => line.push_str(word),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// Traces `figure`, and puts a footnote beneath that quotes `about`. It returns `None` if nothing is drawn.
fn trace_body(figure: &Element, about: &str) -> Option<SvgBody> {
    let style = ComputedStyle::of(figure)?;
    let mut tracer = Tracer::new(figure)?;
    tracer.trace_element(figure)?;
    if !tracer.bounds.has_width() {
        return None;
    }
    let Bounds { left, top, right, bottom } = tracer.bounds;

    let mut theme_colour = |variable: &str| hex(tracer.colours.resolve(&style.get(variable)).unwrap_or([255; 4]));
    let background_colour = theme_colour("--surface");
    let hatch_colour = theme_colour("--line");
    let footnote_colour = theme_colour("--muted");

    let content_width = (right - left).max(MIN_CONTENT_WIDTH);
    let letters_per_line = (content_width / FOOTNOTE_LETTER_WIDTH) as usize;
    let footnote_lines = wrap_lines(&t!("export-footnote", about = about), letters_per_line);
    let content_height = bottom - top + FOOTNOTE_GAP + FOOTNOTE_LINE_HEIGHT * footnote_lines.len() as f64;
    let mut footnote = String::new();
    for (line_number, line) in (1..).zip(&footnote_lines) {
        let y = bottom + FOOTNOTE_GAP + FOOTNOTE_LINE_HEIGHT * f64::from(line_number);
        _ = writeln!(
            footnote,
            "<text class=\"sans\" x=\"{left:.1}\" y=\"{y:.1}\" font-size=\"11\" fill=\"{footnote_colour}\">{}</text>",
            escape(line)
        );
    }

    let shift_x = MARGIN - left;
    let shift_y = MARGIN - top;
    let shapes = &tracer.markup;
    let markup = format!(
        "<pattern id=\"hatch\" width=\"5\" height=\"5\" patternUnits=\"userSpaceOnUse\" \
         patternTransform=\"rotate(45)\">\
         <rect width=\"1\" height=\"5\" fill=\"{hatch_colour}\"/>\
         </pattern>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"{background_colour}\"/>\n\
         <g transform=\"translate({shift_x:.0} {shift_y:.0})\">\n\
         {shapes}{footnote}</g>\n\
         </svg>\n"
    );
    let width = (content_width + 2.0 * MARGIN).ceil();
    let height = (content_height + 2.0 * MARGIN).ceil();
    Some(SvgBody { markup, width, height })
}

/// The CSS rules that embed the fonts. A font that cannot be fetched is left out, since the file opens without it.
async fn font_faces() -> String {
    let mut rules = String::new();
    for (family, path) in FONTS {
        if let Ok(font) = read_asset(path).await {
            _ = writeln!(
                rules,
                "@font-face{{font-family:'{family}';font-weight:100 900;src:url(data:font/woff2;base64,{})}}",
                STANDARD.encode(font)
            );
        }
    }
    rules
}

impl SvgFile {
    /// Draws `figure` as it is on screen. `about` says where its numbers came from.
    pub async fn of(figure: &Element, about: &str) -> Result<Self> {
        let font_faces = font_faces().await;
        let body = trace_body(figure, about).ok_or_else(|| error!(Input, "error-export-undrawn"))?;
        let SvgBody { markup, width, height } = body;
        let start = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" xml:space=\"preserve\">\n\
             <title>{}</title>\n\
             <style>\n\
             {font_faces}.sans{{font-family:'Atlas Sans',Inter,sans-serif}}\n\
             .mono{{font-family:'Atlas Mono','JetBrains Mono',monospace;font-variant-ligatures:none}}\n\
             </style>\n",
            escape(about)
        );
        Ok(Self { blob: blob([start.as_bytes(), markup.as_bytes()], "image/svg+xml"), width, height })
    }
}

#[cfg(test)]
mod tests {
    use super::wrap_lines;

    #[test]
    fn lines_break_between_words() {
        assert_eq!(wrap_lines("one two three four", 10), ["one two ", "three four"]);
        assert_eq!(wrap_lines("a transformer b", 4), ["a ", "transformer ", "b"]);
    }

    #[test]
    fn a_line_is_measured_in_letters_and_not_in_bytes() {
        assert_eq!(wrap_lines("注意 力", 4), ["注意 力"]);
    }
}
