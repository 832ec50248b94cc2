//! A traced figure as one SVG file, with its fonts and a footnote.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use wasm_bindgen::JsCast;
use web_sys::{Blob, Element, HtmlElement};

use super::FONTS;
use super::colours::{Colours, hex};
use super::svg::{Style, Tracer};
use crate::base::error::Result;
use crate::base::markup::escaped;
use crate::ui::hooks::read_asset;
use crate::{error, t};

const MARGIN: f64 = 14.0;
const FOOTNOTE_LINE: f64 = 15.0;

pub struct Drawing {
    pub blob: Blob,
    pub size: [f64; 2],
}

/// At most `letters` to a line, but a word is never split.
fn wrapped(text: &str, letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_inclusive(' ') {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() <= letters) {
            Some(line) => line.push_str(word),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

/// All but the start of the root element and the fonts, and the size.
fn trace(part: &Element, about: &str) -> Option<(String, [f64; 2])> {
    const FOOTNOTE_LETTER: f64 = 6.6;
    let origin = part.get_bounding_client_rect();
    let style = Style::of(part)?;
    let scale =
        Some(origin.width() / f64::from(part.dyn_ref::<HtmlElement>()?.offset_width())).filter(|scale| *scale > 0.0)?;
    let bounds = [f64::MAX, f64::MAX, f64::MIN, f64::MIN];
    let mut tracer = Tracer { markup: String::new(), colours: Colours::new()?, origin, scale, drop: 0.0, bounds };
    tracer.element(part)?;

    let [left, top, right, bottom] = Some(tracer.bounds).filter(|[left, _, right, _]| left < right)?;
    let [paper, line, muted] =
        ["--surface", "--line", "--muted"].map(|name| hex(tracer.colours.read(&style.get(name)).unwrap_or([255; 4])));
    let width = (right - left).max(300.0);
    let footnote = wrapped(&t!("export-footnote", about = about), (width / FOOTNOTE_LETTER) as usize);
    let size = [width, bottom - top + 6.0 + FOOTNOTE_LINE * footnote.len() as f64]
        .map(|length| (length + 2.0 * MARGIN).ceil());
    let footnote = (1..).zip(&footnote).map(|(line, words)| {
        format!(
            "<text class=\"sans\" x=\"{left:.1}\" y=\"{:.1}\" font-size=\"11\" fill=\"{muted}\">{}</text>\n",
            bottom + 6.0 + FOOTNOTE_LINE * f64::from(line),
            escaped(words)
        )
    });
    let body = format!(
        "<pattern id=\"hatch\" width=\"5\" height=\"5\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\"><rect width=\"1\" height=\"5\" fill=\"{line}\"/></pattern>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"{paper}\"/>\n<g transform=\"translate({:.0} {:.0})\">\n{}{}</g>\n</svg>\n",
        MARGIN - left,
        MARGIN - top,
        tracer.markup,
        footnote.collect::<String>()
    );
    Some((body, size))
}

impl Drawing {
    pub async fn of(part: &Element, about: &str) -> Result<Self> {
        let mut fonts = String::new();
        // Without them the file still opens, in the reader's own fonts.
        for (family, path) in FONTS {
            if let Ok(font) = read_asset(path).await {
                _ = writeln!(
                    fonts,
                    "@font-face{{font-family:'{family}';font-weight:100 900;src:url(data:font/woff2;base64,{})}}",
                    STANDARD.encode(font)
                );
            }
        }
        let (body, size @ [width, height]) = trace(part, about).ok_or_else(|| error!(Input, "error-export-undrawn"))?;
        let start = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" xml:space=\"preserve\">\n\
             <title>{}</title>\n<style>\n{fonts}.sans{{font-family:'Atlas Sans',Inter,sans-serif}}\n\
             .mono{{font-family:'Atlas Mono','JetBrains Mono',monospace;font-variant-ligatures:none}}\n</style>\n",
            escaped(about)
        );
        Ok(Self { blob: super::blob([start.as_bytes(), body.as_bytes()], "image/svg+xml"), size })
    }
}
