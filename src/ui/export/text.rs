//! Copies HTML text into SVG. SVG does not wrap text, so each line is written where the browser has set it.

use std::fmt::Write;

use web_sys::{DomRect, Node};

use super::style::ComputedStyle;
use super::tracer::Tracer;
use crate::base::markup::escape;
use crate::ui::hooks::window;

/// How far the baseline lies below the middle of a line, as a share of the font size.
const BASELINE_OFFSET: f64 = 0.36;

/// One line of a text node: its range of bytes, without the spaces at either end, and its top on screen.
struct TextLine {
    start: usize,
    end: usize,
    top: f64,
}

impl Tracer {
    /// Writes a text node. Any other kind of node is left out.
    pub fn trace_text(&mut self, node: &Node, style: &ComputedStyle) -> Option<()> {
        if node.node_type() != Node::TEXT_NODE {
            return None;
        }
        let text = node.text_content()?;
        let range = window().document()?.create_range().ok()?;
        let measure = |start: usize, end: usize| {
            let utf16_offset = |byte: usize| text[..byte].encode_utf16().count() as u32;
            range.set_start(node, utf16_offset(start)).ok()?;
            range.set_end(node, utf16_offset(end)).ok()?;
            Some(range.get_bounding_client_rect())
        };

        // A letter begins a new line if it lies more than half its height below the current line.
        let mut lines: Vec<TextLine> = Vec::new();
        for (start, letter) in text.char_indices().filter(|(_, letter)| !letter.is_whitespace()) {
            let end = start + letter.len_utf8();
            let rect = measure(start, end)?;
            match lines.last_mut() {
                Some(line) if rect.top() - line.top <= rect.height() / 2.0 => line.end = end,
                _ => lines.push(TextLine { start, end, top: rect.top() }),
            }
        }
        for TextLine { start, end, .. } in lines {
            self.write_text_line(&text[start..end], &measure(start, end)?, style)?;
        }
        Some(())
    }

    /// Writes one line of text, centred in the rectangle `on_screen`.
    pub fn write_text_line(&mut self, text: &str, on_screen: &DomRect, style: &ComputedStyle) -> Option<()> {
        let rect = self.place(on_screen);
        let fill = self.colours.paint_attributes("fill", &style.get("color"), 1.0)?;
        let centre = rect.x + rect.width / 2.0;
        let baseline = rect.y + rect.height / 2.0 + BASELINE_OFFSET * f64::from(style.number("font-size")?);
        let position = format!(" x=\"{centre:.2}\" y=\"{baseline:.2}\" text-anchor=\"middle\"");
        let font = style.font_attributes();
        let has_plain_digits = style.get("font-variant-numeric") == "normal";
        let digits = if has_plain_digits { "" } else { " style=\"font-variant-numeric:tabular-nums\"" };
        writeln!(self.markup, "<text{position}{font}{digits}{fill}>{}</text>", escape(text)).ok()
    }
}
