//! Assembles a traced figure into one SVG file, with its fonts, a background and a footnote.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use unicode_width::UnicodeWidthStr;
use web_sys::{Blob, Element};

use super::colours::hex;
use super::options::{PaperSize, PictureRequest};
use super::style::ComputedStyle;
use super::tracer::{Bounds, Tracer};
use super::{FONTS, blob};
use crate::base::markup::escape;
use crate::t;
use crate::ui::hooks::read_asset;

// These lengths are in CSS pixels.
const MARGIN: f64 = 14.0;
/// A paper has margins of its own, so this only keeps strokes from being cut.
const PAPER_MARGIN: f64 = 2.0;
const MIN_CONTENT_WIDTH: f64 = 300.0;
const FOOTNOTE_GAP: f64 = 6.0;
const FOOTNOTE_LINE_HEIGHT: f64 = 15.0;
const FOOTNOTE_LETTER_WIDTH: f64 = 6.6;
const DESCENDER_DEPTH: f64 = 4.0;

/// A finished SVG file, and its size in CSS pixels.
pub struct SvgFile {
    pub blob: Blob,
    pub width: f64,
    pub height: f64,
}

/// The part of an SVG file that follows its styles, and the size of the whole drawing.
pub struct SvgBody {
    markup: String,
    width: f64,
    height: f64,
}

/// The width to lay a figure out in, between the margins of its file.
pub fn content_width(paper: PaperSize) -> f64 {
    paper.layout_width.floor() - 2.0 * PAPER_MARGIN
}

/// Breaks `text` into lines of at most `max_letters`, where a Chinese character counts as two. It breaks after a space,
/// or inside a word that is longer than a line.
fn wrap_lines(text: &str, max_letters: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut line_start = 0;
    let mut word_start = 0;
    for (index, letter) in text.char_indices() {
        let end = index + letter.len_utf8();
        if letter == ' ' {
            word_start = end;
        } else if text[line_start..end].width() > max_letters {
            let line_end = if word_start > line_start { word_start } else { index };
            lines.push(&text[line_start..line_end]);
            line_start = line_end;
        }
    }
    lines.push(&text[line_start..]);
    lines
}

/// The part of the plane that a file shows, without its margins and its footnote.
fn content_bounds(figure: &Element, drawn: &Bounds, paper: Option<PaperSize>) -> Bounds {
    let Some(paper) = paper else {
        return Bounds { right: drawn.right.max(drawn.left + MIN_CONTENT_WIDTH), ..*drawn };
    };
    // A narrower figure is centred. One that cannot be made narrow enough is scaled down, and never cut.
    let width = paper.layout_width - 2.0 * PAPER_MARGIN;
    let left = (f64::from(figure.client_width()) - width) / 2.0;
    Bounds {
        left: left.min(drawn.left + PAPER_MARGIN),
        top: drawn.top.max(0.0),
        right: (left + width).max(drawn.right - PAPER_MARGIN),
        bottom: drawn.bottom.min(figure.client_height().into()),
    }
}

impl SvgBody {
    /// Traces `figure`, with a footnote that quotes its record. It returns `None` if nothing is drawn.
    pub fn trace(figure: &Element, request: &PictureRequest) -> Option<Self> {
        let PictureRequest { about, options, .. } = *request;
        let style = ComputedStyle::of(figure)?;
        let mut tracer = Tracer::new(figure, request)?;
        // Parts that stick to a phone's screen go back to their places in the figure, and no frame is drawn meanwhile.
        _ = figure.set_attribute("data-traced", "");
        let traced = tracer.trace_element(figure);
        _ = figure.remove_attribute("data-traced");
        traced?;
        if !tracer.bounds.has_width() {
            return None;
        }
        let Bounds { left, top, right, mut bottom } = content_bounds(figure, &tracer.bounds, options.paper);

        let mut theme_colour = |variable: &str| hex(tracer.colours.resolve(&style.get(variable)).unwrap_or([255; 4]));
        let background_colour = theme_colour("--surface");
        let hatch_colour = theme_colour("--line");
        let footnote_colour = theme_colour("--muted");

        let mut shapes = tracer.markup;
        if options.has_credit {
            bottom += FOOTNOTE_GAP;
            let letters_per_line = ((right - left) / FOOTNOTE_LETTER_WIDTH) as usize;
            for line in wrap_lines(&t!("export-footnote", about = about), letters_per_line) {
                bottom += FOOTNOTE_LINE_HEIGHT;
                _ = writeln!(
                    shapes,
                    "<text class=\"sans\" x=\"{left:.1}\" y=\"{bottom:.1}\" font-size=\"11\" \
                     fill=\"{footnote_colour}\">{}</text>",
                    escape(line)
                );
            }
        }

        let margin = if options.paper.is_some() { PAPER_MARGIN } else { MARGIN };
        let shift_x = margin - left;
        let shift_y = margin - top;
        let markup = format!(
            "<pattern id=\"hatch\" width=\"5\" height=\"5\" patternUnits=\"userSpaceOnUse\" \
             patternTransform=\"rotate(45)\">\
             <rect width=\"1\" height=\"5\" fill=\"{hatch_colour}\"/>\
             </pattern>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"{background_colour}\"/>\n\
             <g transform=\"translate({shift_x:.0} {shift_y:.0})\">\n\
             {shapes}</g>\n\
             </svg>\n"
        );
        let width = right - left + 2.0 * margin;
        let height = bottom - top + margin + margin.max(DESCENDER_DEPTH);
        Some(Self { markup, width: if options.paper.is_some() { width } else { width.ceil() }, height: height.ceil() })
    }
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
    /// Completes a file, whose title is `about`.
    pub async fn new(SvgBody { markup, width, height }: SvgBody, about: &str, paper: Option<PaperSize>) -> Self {
        let font_faces = font_faces().await;
        let (outer_width, unit) = paper.map_or((width, ""), |paper| (paper.width, paper.unit));
        let outer_height = (1e4 * outer_width * height / width).round() / 1e4;
        // Where the embedded font is ignored, Helvetica and its likes are a little narrower, so the text still fits.
        let start = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{outer_width}{unit}\" height=\"{outer_height}{unit}\" \
             viewBox=\"0 0 {width} {height}\" xml:space=\"preserve\">\n\
             <title>{}</title>\n\
             <style>\n\
             {font_faces}.sans{{font-family:'Atlas Sans',Inter,Helvetica,Arial,'Liberation Sans',sans-serif}}\n\
             .mono{{font-family:'Atlas Mono','JetBrains Mono',monospace;font-variant-ligatures:none}}\n\
             .tabular{{font-variant-numeric:tabular-nums}}\n\
             </style>\n",
            escape(about)
        );
        Self { blob: blob([start.as_bytes(), markup.as_bytes()], "image/svg+xml"), width, height }
    }
}

#[cfg(test)]
mod tests {
    use super::wrap_lines;

    #[test]
    fn lines_break_between_words_and_inside_a_word_only_if_it_is_too_long() {
        assert_eq!(wrap_lines("one two three four", 10), ["one two ", "three four"]);
        assert_eq!(wrap_lines("a transformer b", 6), ["a ", "transf", "ormer ", "b"]);
    }

    #[test]
    fn a_chinese_character_is_two_letters_wide() {
        assert_eq!(wrap_lines("注意力机制", 6), ["注意力", "机制"]);
    }
}
