//! Decodes a text file, and recognises which format it is in.

use std::borrow::Cow;

use super::{Content, FileReader, MAX_GRAPH_TEXT_BYTES, MAX_TEXT_BYTES, gml, matrix_market};
use crate::base::decode::parse_text;
use crate::base::error::Result;
use crate::ensure;

/// This many first bytes show whether a file is binary.
const SAMPLED_BYTES: usize = 4096;

impl FileReader<'_> {
    /// A file's text. A binary file is refused as an unknown format, and not as text in the wrong encoding.
    fn decode_text(&self, bytes: &[u8]) -> Result<String> {
        let text = parse_text(self.file, bytes);
        let is_binary = match &text {
            Ok(text) => text.chars().take(SAMPLED_BYTES).any(|letter| letter < '\t'),
            // NUL does not count here, since UTF-16 without a byte order mark is full of it.
            Err(_) => bytes.iter().take(SAMPLED_BYTES).any(|byte| (1..b'\t').contains(byte)),
        };
        ensure!(!is_binary, Unsupported, "error-unknown-format", file = self.file);
        text.map(Cow::into_owned)
    }

    pub(super) fn read_text(&mut self, bytes: Vec<u8>) -> Result<Content> {
        self.check_limit(bytes.len(), MAX_TEXT_BYTES)?;
        let whole = self.decode_text(&bytes)?;
        drop(bytes);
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
