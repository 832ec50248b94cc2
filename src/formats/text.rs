//! Decodes a text file, and recognises which format it is in.

use std::borrow::Cow;

use super::{Content, FileReader, MAX_GRAPH_TEXT_BYTES, MAX_TEXT_BYTES, gml, matrix_market};
use crate::base::decode::parse_text;
use crate::base::error::Result;
use crate::{ensure, t};

/// Bytes 0x80 to 0x9F of Windows-1252. The rest are Unicode's.
const WINDOWS_LETTERS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

impl FileReader<'_> {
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

    pub(super) fn read_text(&mut self, bytes: &[u8]) -> Result<Content> {
        self.check_limit(bytes.len(), MAX_TEXT_BYTES)?;
        let whole = self.decoded(bytes)?;
        // Old Windows programs end a file with Ctrl-Z.
        let whole = whole.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
        let start = whole.trim_start();
        ensure!(!start.is_empty(), Input, "error-file-empty", file = self.file);
        let begins = |text: &str| start.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
        self.refuse_printed_array(start)?;
        let opens_list = start.strip_prefix('[').is_some_and(|rest| {
            rest.trim_start().starts_with(|letter: char| "[]{-".contains(letter) || letter.is_ascii_digit())
        });
        if start.starts_with('{') || opens_list {
            return self.read_json(whole);
        }
        if matrix_market::has_banner(start) {
            return self.read_matrix_market(whole);
        }
        let first_words: Vec<_> = gml::words(start).take(12).collect();
        let is_gml = first_words.windows(2).any(|pair| pair[0].eq_ignore_ascii_case("graph") && pair[1] == "[");
        if is_gml || ["<?xml", "<graphml", "<gexf", "<!--"].into_iter().any(begins) {
            self.check_limit(whole.len(), MAX_GRAPH_TEXT_BYTES)?;
            let graph = if start.starts_with('<') { self.read_xml(start) } else { self.read_gml(start) };
            return graph.map(Content::Graph);
        }
        self.refuse_foreign_format(start)?;
        self.read_table(whole)
    }
}
