//! Text files: their encoding, and which format they are in.

use std::borrow::Cow;

use super::comments::{self, Sorted};
use super::table::{Row, rows, separator};
use super::{Content, MAX_GRAPH_TEXT_BYTES, MAX_TEXT_BYTES, Reader, edge_list, gml};
use crate::decode::parse_text;
use crate::error::Result;
use crate::reading::Form;
use crate::{ensure, t};

const MAX_ROWS: usize = 500_000;
/// Bytes 0x80 to 0x9F of Windows-1252. The rest are Unicode's.
const WINDOWS_LETTERS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

impl Reader<'_> {
    fn decoded<'a>(&mut self, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
        let is_binary = |text: &str| text.chars().take(4096).any(|letter| letter < '\t');
        let text = parse_text(self.file, bytes).unwrap_or_else(|_| {
            self.note(t!("note-windows"));
            let letters: Vec<char> = WINDOWS_LETTERS.chars().collect();
            bytes
                .iter()
                .map(|&byte| *letters.get(usize::from(byte).wrapping_sub(0x80)).unwrap_or(&byte.into()))
                .collect()
        });
        ensure!(!is_binary(&text), Unsupported, "error-unknown-format", file = self.file);
        Ok(text)
    }

    pub(super) fn text(&mut self, bytes: &[u8]) -> Result<Content> {
        self.limit(bytes.len(), MAX_TEXT_BYTES)?;
        let whole = self.decoded(bytes)?;
        // Old Windows programs end a file with Ctrl-Z.
        let whole = whole.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
        let start = whole.trim_start();
        ensure!(!start.is_empty(), Input, "error-file-empty", file = self.file);
        let begins = |text: &str| start.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
        let opens_list = start.strip_prefix('[').is_some_and(|rest| {
            rest.trim_start().starts_with(|letter: char| "[]{-".contains(letter) || letter.is_ascii_digit())
        });
        if start.starts_with('{') || opens_list {
            return self.json(whole);
        }
        let first_words: Vec<_> = gml::words(start).take(12).collect();
        let is_gml = first_words.windows(2).any(|pair| pair[0].eq_ignore_ascii_case("graph") && pair[1] == "[");
        if is_gml || ["<?xml", "<graphml", "<gexf", "<!--"].into_iter().any(begins) {
            self.limit(whole.len(), MAX_GRAPH_TEXT_BYTES)?;
            return if start.starts_with('<') { self.xml(start) } else { self.gml(start) }.map(Content::Graph);
        }
        self.table(whole)
    }

    fn table(&mut self, text: &str) -> Result<Content> {
        // Excel may name the separator on a line of its own.
        let named = text.strip_prefix("sep=").and_then(|rest| rest.bytes().next()).filter(u8::is_ascii);
        let rows: Vec<Row> = rows(text, named.unwrap_or_else(|| separator(text)))
            .skip(usize::from(named.is_some()))
            .take(MAX_ROWS + 1)
            .collect();
        ensure!(rows.len() <= MAX_ROWS, Limit, "error-too-many-rows", file = self.file, most = MAX_ROWS);
        ensure!(!rows.is_empty(), Input, "error-file-empty", file = self.file);
        let Sorted { data, comments, doubtful } = comments::sort(&rows);
        self.note_titles(&doubtful);
        let form = match edge_list::likelihood(&data) {
            edge_list::Likelihood::Certain => Form::Graph,
            edge_list::Likelihood::Likely => self.settle(Form::Graph),
            edge_list::Likelihood::Possible => self.settle(Form::Map),
            edge_list::Likelihood::Unlikely => Form::Map,
        };
        if form == Form::Graph {
            return self.edge_list(&data, &comments).map(Content::Graph);
        }
        let matrix = self.matrix(&data)?;
        self.bundle(matrix)
    }
}
