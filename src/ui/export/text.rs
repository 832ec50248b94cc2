//! Copies HTML text into SVG. SVG does not wrap text, so each line is written where the browser has set it.

use web_sys::{DomRect, Node};

use super::style::ComputedStyle;
use super::text_line::{Span, TextLine};
use super::tracer::Tracer;
use crate::ui::hooks::window;

/// How far the baseline lies below the middle of a line, as a share of the font size.
pub const BASELINE_OFFSET: f64 = 0.36;

/// The part of a text node on one line: its range of bytes, without the spaces at either end, and its top on screen.
struct TextRun {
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

        // A letter begins a new run if it lies more than half its height below the current one.
        let mut runs: Vec<TextRun> = Vec::new();
        for (start, letter) in text.char_indices().filter(|(_, letter)| !letter.is_whitespace()) {
            let end = start + letter.len_utf8();
            let rect = measure(start, end)?;
            match runs.last_mut() {
                Some(run) if rect.top() - run.top <= rect.height() / 2.0 => run.end = end,
                _ => runs.push(TextRun { start, end, top: rect.top() }),
            }
        }
        self.note_space(text.starts_with(char::is_whitespace));
        for TextRun { start, end, .. } in runs {
            self.write_span(&text[start..end], &measure(start, end)?, style)?;
        }
        self.note_space(text.ends_with(char::is_whitespace));
        Some(())
    }

    fn note_space(&mut self, is_space: bool) {
        if let Some(line) = &mut self.line {
            line.ends_in_space |= is_space;
        }
    }

    /// Adds the text in the rectangle `on_screen` to the current line, or begins a new line with it.
    pub fn write_span(&mut self, text: &str, on_screen: &DomRect, style: &ComputedStyle) -> Option<()> {
        let rect = self.place(on_screen);
        let fill = self.colours.paint_attributes("fill", &style.get("color"), 1.0)?;
        let baseline = rect.y + rect.height / 2.0 + BASELINE_OFFSET * f64::from(style.number("font-size")?);
        if self.line.as_ref().is_some_and(|line| (baseline - line.baseline).abs() > 0.8 * rect.height) {
            self.end_line();
        }
        // A token from a right-to-left script must not reorder the words around it.
        let is_isolated = style.get("unicode-bidi") == "isolate" && style.get("display") == "inline";
        let bidi = if is_isolated { " unicode-bidi=\"isolate\"" } else { "" };
        let attributes = format!("{}{fill}{bidi}", style.font_attributes());
        let span = Span { text, attributes, left: rect.x, right: rect.x + rect.width, baseline };
        self.line.get_or_insert_with(|| TextLine::at(&span, style.get("text-align"))).push(&span);
        Some(())
    }

    /// Writes the current line, if there is one.
    pub fn end_line(&mut self) {
        if let Some(line) = self.line.take() {
            self.markup.push_str(&line.markup());
        }
    }
}
