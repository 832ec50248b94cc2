//! Decodes a text file, and recognises which format it is in.

use encoding::all::WINDOWS_1252;
use encoding::{DecoderTrap, Encoding};

use super::{Content, FileReader, MAX_GRAPH_TEXT_BYTES, MAX_TEXT_BYTES, gml, matrix_market};
use crate::base::decode::parse_text;
use crate::base::error::Result;
use crate::{ensure, t};

/// This many first characters show whether a file is binary.
const SAMPLED_CHARACTERS: usize = 4096;

impl FileReader<'_> {
    fn decode_text(&mut self, bytes: &[u8]) -> Result<String> {
        // Excel's plain "CSV" is Windows-1252, and version 1 opens such tables, so they must go on opening.
        let text = parse_text(self.file, bytes).or_else(|not_unicode| {
            self.note(t!("note-windows"));
            WINDOWS_1252.decode(bytes, DecoderTrap::Strict).map_err(|_| not_unicode)
        })?;
        let is_binary = text.chars().take(SAMPLED_CHARACTERS).any(|letter| letter < '\t');
        ensure!(!is_binary, Unsupported, "error-unknown-format", file = self.file);
        Ok(text)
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
