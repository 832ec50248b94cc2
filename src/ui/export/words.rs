//! Copies HTML text into SVG, a line at a time, where the browser has set it.

use std::fmt::Write;

use web_sys::{DomRect, Node};

use super::svg::{Style, Tracer};
use crate::base::markup::escaped;
use crate::ui::hooks::window;

impl Tracer {
    pub fn words(&mut self, node: &Node, style: &Style) -> Option<()> {
        let text = node.text_content().filter(|_| node.node_type() == Node::TEXT_NODE)?;
        let range = window().document()?.create_range().ok()?;
        let measure = |from: usize, to: usize| {
            let offset = |byte: usize| text[..byte].encode_utf16().count() as u32;
            range
                .set_start(node, offset(from))
                .and(range.set_end(node, offset(to)))
                .ok()
                .map(|()| range.get_bounding_client_rect())
        };
        // Each line is the bytes that it spans, without the spaces at its ends, and its top.
        let mut lines: Vec<(usize, usize, f64)> = Vec::new();
        for (at, letter) in text.char_indices().filter(|(_, letter)| !letter.is_whitespace()) {
            let end = at + letter.len_utf8();
            let frame = measure(at, at + letter.len_utf8())?;
            match lines.last_mut().filter(|(.., top)| frame.top() - top <= frame.height() / 2.0) {
                Some(line) => line.1 = end,
                None => lines.push((at, end, frame.top())),
            }
        }
        lines.into_iter().try_for_each(|(from, to, _)| self.line(&text[from..to], &measure(from, to)?, style))
    }

    /// Centred in its frame.
    pub fn line(&mut self, text: &str, on_screen: &DomRect, style: &Style) -> Option<()> {
        let [x, y, width, height] = self.frame(on_screen);
        let fill = self.colours.paint("fill", &style.get("color"), 1.0)?;
        let baseline = y + height / 2.0 + 0.36 * f64::from(style.number("font-size")?);
        let figures = if style.get("font-variant-numeric") == "normal" {
            ""
        } else {
            " style=\"font-variant-numeric:tabular-nums\""
        };
        let place = format!(" x=\"{:.2}\" y=\"{baseline:.2}\" text-anchor=\"middle\"", x + width / 2.0);
        writeln!(self.markup, "<text{place}{}{figures}{fill}>{}</text>", style.font(), escaped(text)).ok()
    }
}
