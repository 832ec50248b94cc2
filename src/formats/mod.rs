//! Reads users' attention maps and graphs, and writes a run. A file is known by its content, whatever its name.
//!
//! Wherever a file could be read in two ways, a reader calls `choose`, which records the guess in the `Reading` and
//! lets `ReadOptions` overrule it. Whatever a reader leaves out, it names in a note.

mod arrays;
mod choices;
mod edge_arrays;
mod edge_records;
mod foreign;
mod gml;
mod json;
mod links;
mod maps;
mod matrix_market;
mod node_link;
mod numbers;
mod numpy;
mod pyg;
mod safetensors;
mod stack;
mod tables;
mod text;
mod tokens;
mod xml;

use self::arrays::Bundle;
pub use self::safetensors::save_run;
use crate::base::decode::reject_stand_ins;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::strings::{excerpt, megabytes};
use crate::data::analysis::given::GivenMaps;
use crate::data::graph::GivenGraph;
use crate::data::reading::{DataKind, MAX_FILE_BYTES, ReadOptions, Reading};
use crate::{ensure, error};

const MAX_TEXT_BYTES: usize = 250_000_000;
/// Far more than a graph within the limits takes.
const MAX_GRAPH_TEXT_BYTES: usize = 50_000_000;
/// Of XML and GML. JSON's parser has the same limit.
const MAX_DEPTH: usize = 128;

pub enum Content {
    Maps(GivenMaps),
    Graph(GivenGraph),
}

/// A refused file has a reading too, as far as it got, since a guess may be what caused the refusal.
pub struct Outcome {
    pub content: Result<Content>,
    pub reading: Reading,
}

/// A file on its way through the readers.
#[derive(Clone)]
struct Reader<'a> {
    file: &'a str,
    options: &'a ReadOptions,
    reading: Reading,
}

impl Reader<'_> {
    fn damaged(&self, cause: impl ToString) -> crate::base::error::Error {
        error!(Input, "error-bad-file", file = self.file, cause = excerpt(&cause.to_string()))
    }

    fn limit(&self, size: usize, most: usize) -> Result<()> {
        ensure!(size <= most, Limit, "error-file-too-large", file = self.file, most = megabytes(most as u64));
        Ok(())
    }

    fn content(&mut self, bytes: Vec<u8>) -> Result<Content> {
        ensure!(!bytes.is_empty(), Input, "error-file-empty", file = self.file);
        reject_stand_ins(self.file, &bytes)?;
        let bundle = match bytes[..] {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => self.npy(&bytes)?,
            [b'P', b'K', 3 | 5, 4 | 6, ..] => self.npz(&bytes)?,
            // A header's length may begin with any byte, such as a pickle's.
            [_, _, _, _, 0, 0, 0, 0, b'{', ..] => self.safetensors(&bytes)?,
            [0x80, 2..=5, ..] => return Err(error!(Unsupported, "error-pickle", file = self.file)),
            [_, _, _, _, 0, 0, 0, 0, ..] => self.safetensors(&bytes)?,
            _ => return self.text(&bytes),
        };
        drop(bytes);
        self.bundle(bundle)
    }

    fn bundle(&mut self, bundle: Bundle) -> Result<Content> {
        let content = match self.graph_in(&bundle)? {
            Some(graph) => Content::Graph(graph),
            None => Content::Maps(self.maps_in(&bundle)?),
        };
        self.note_unused_arrays(&bundle);
        Ok(content)
    }

    fn whole_file(&mut self, bytes: Vec<u8>) -> Result<Content> {
        let bytes = if bytes.starts_with(&[0x1F, 0x8B]) { self.gunzip(&bytes)? } else { bytes };
        let content = self.content(bytes)?;
        let (form, refusal) = match &content {
            Content::Maps(_) => (DataKind::Map, error!(Input, "error-not-a-graph", file = self.file)),
            Content::Graph(_) => (DataKind::Graph, error!(Input, "error-not-a-map", file = self.file)),
        };
        if self.options.form.is_some_and(|asked| asked != form) {
            self.reading.other = Some(form);
            return Err(refusal);
        }
        if let Content::Graph(graph) = &content {
            graph.check()?;
        }
        self.note_unused_switches();
        Ok(content)
    }
}

pub fn check_size(file: &str, bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_FILE_BYTES, Limit, "error-file-too-large", file = file, most = megabytes(MAX_FILE_BYTES));
    Ok(())
}

pub fn attempt(file: &str, bytes: Vec<u8>, options: &ReadOptions) -> Outcome {
    let mut reader = Reader { file: &excerpt(file), options, reading: Reading::default() };
    let content = reader.whole_file(bytes);
    reader.reading.choices.stable_sort_by_key(|choice| choice.name);
    Outcome { content, reading: reader.reading }
}

pub fn read(file: &str, bytes: Vec<u8>, options: &ReadOptions) -> Result<(Content, Reading)> {
    let Outcome { content, reading } = attempt(file, bytes, options);
    Ok((content?, reading))
}
