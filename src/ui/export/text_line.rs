//! One line of text as a single `<text>`.
//!
//! Most programs ignore the embedded fonts, and theirs have other widths. Within one `<text>`, words follow one another
//! in any font, however many elements they came from.

use std::fmt::Write;

use crate::base::markup::escape;

/// A wider gap between two spans is written as a space. The padding of one token is narrower.
const MAX_GAP_WITHOUT_SPACE: f64 = 6.0;
/// A span whose baseline differs by more than this is a subscript or a superscript.
const MAX_BASELINE_ERROR: f64 = 1.5;

/// Some words in one style, and where the browser has set them.
pub struct Span<'a> {
    pub text: &'a str,
    /// The SVG attributes of the style, each after a space.
    pub attributes: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
}

pub struct TextLine {
    pub baseline: f64,
    /// Whether there is white space after the latest span.
    pub ends_in_space: bool,
    spans: String,
    left: f64,
    right: f64,
    latest_baseline: f64,
    /// The `text-align` of the line's block.
    alignment: String,
}

impl TextLine {
    /// An empty line that begins where `span` does.
    pub fn at(&Span { left, baseline, .. }: &Span, alignment: String) -> Self {
        let spans = String::new();
        Self { baseline, ends_in_space: false, spans, left, right: left, latest_baseline: baseline, alignment }
    }

    pub fn push(&mut self, span: &Span) {
        // The space stands outside the spans, or beside a token it would be as wide as a monospace letter.
        if self.ends_in_space || span.left - self.right > MAX_GAP_WITHOUT_SPACE {
            self.spans.push(' ');
        }
        _ = write!(self.spans, "<tspan{}", span.attributes);
        let drop = span.baseline - self.latest_baseline;
        if drop.abs() > MAX_BASELINE_ERROR {
            _ = write!(self.spans, " dy=\"{drop:.2}\"");
            self.latest_baseline = span.baseline;
        }
        _ = write!(self.spans, ">{}</tspan>", escape(span.text));
        self.right = self.right.max(span.right);
        self.ends_in_space = false;
    }

    /// The line's element. It is anchored as it is aligned, so that it stays aligned in another font.
    pub fn markup(&self) -> String {
        let Self { spans, left, right, baseline, .. } = self;
        let (anchor, x) = match self.alignment.as_str() {
            "center" => ("middle", left + (right - left) / 2.0),
            "end" | "right" => ("end", *right),
            _ => ("start", *left),
        };
        format!(
            "<text class=\"sans\" font-size=\"13\" x=\"{x:.2}\" y=\"{baseline:.2}\" text-anchor=\"{anchor}\">\
             {spans}</text>\n"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::{Span, TextLine};

    fn span(text: &str, left: f64, baseline: f64) -> Span<'_> {
        Span { text, attributes: String::new(), left, right: left + 10.0, baseline }
    }

    #[test]
    fn spans_keep_their_spaces_and_subscripts_and_stay_text() {
        let mut line = TextLine::at(&span("", 0.0, 20.0), "center".into());
        line.push(&span("<s>", 0.0, 20.0));
        line.push(&span(",", 15.0, 20.5));
        line.ends_in_space = true;
        line.push(&span("W", 28.0, 20.0));
        line.push(&span("Q", 38.0, 24.0));
        line.push(&span("far", 60.0, 20.0));
        let expected = concat!(
            r#"<text class="sans" font-size="13" x="35.00" y="20.00" text-anchor="middle">"#,
            r#"<tspan>&lt;s&gt;</tspan><tspan>,</tspan> <tspan>W</tspan><tspan dy="4.00">Q</tspan> "#,
            r#"<tspan dy="-4.00">far</tspan></text>"#,
        );
        assert_eq!(line.markup().trim_end(), expected);
    }
}
