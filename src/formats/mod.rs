//! Reads users' attention maps and graphs, and writes a run. A file is known by its content, whatever its name.

mod arrays;
mod comments;
mod edge_list;
mod gml;
mod json;
mod links;
mod maps;
mod matrix;
mod numpy;
mod pyg;
mod safetensors;
mod table;
mod text;
mod xml;

use self::arrays::Bundle;
pub use self::safetensors::save_run;
use crate::analysis::given::Maps;
use crate::decode::reject_stand_ins;
use crate::error::Result;
use crate::graph::GivenGraph;
use crate::reading::{Form, MAX_FILE_BYTES, ReadOptions, Reading};
use crate::strings::{excerpt, megabytes};
use crate::{ensure, error};

const MAX_TEXT_BYTES: usize = 250_000_000;
/// Far more than a graph within the limits takes.
const MAX_GRAPH_TEXT_BYTES: usize = 50_000_000;
/// Of XML and GML. JSON's parser has the same limit.
const MAX_DEPTH: usize = 128;

pub enum Content {
    Maps(Maps),
    Graph(GivenGraph),
}

/// A file on its way through the readers.
struct Reader<'a> {
    file: &'a str,
    options: &'a ReadOptions,
    reading: Reading,
}

impl Reader<'_> {
    fn damaged(&self, cause: impl ToString) -> error::Error {
        error!(Input, "error-bad-file", file = self.file, cause = excerpt(&cause.to_string()))
    }

    fn limit(&self, size: usize, most: usize) -> Result<()> {
        ensure!(size <= most, Limit, "error-file-too-large", file = self.file, most = megabytes(most as u64));
        Ok(())
    }

    fn note(&mut self, note: String) {
        self.reading.notes.push(note);
    }

    /// The form to read it in, where it could be either.
    fn settle(&mut self, likelier: Form) -> Form {
        let form = self.options.form.unwrap_or(likelier);
        self.reading.other = Some(if form == Form::Map { Form::Graph } else { Form::Map });
        form
    }

    fn content(&mut self, bytes: Vec<u8>) -> Result<Content> {
        ensure!(!bytes.is_empty(), Input, "error-file-empty", file = self.file);
        reject_stand_ins(self.file, &bytes)?;
        let bundle = match bytes[..] {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Bundle::of(self.npy("", &bytes)?),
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
        match self.graph_in(&bundle)? {
            Some(graph) => Ok(Content::Graph(graph)),
            None => self.maps_in(bundle).map(Content::Maps),
        }
    }
}

pub fn check_size(file: &str, bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_FILE_BYTES, Limit, "error-file-too-large", file = file, most = megabytes(MAX_FILE_BYTES));
    Ok(())
}

pub fn read(file: &str, bytes: Vec<u8>, options: &ReadOptions) -> Result<(Content, Reading)> {
    let file = &excerpt(file);
    let mut reader = Reader { file, options, reading: Reading::default() };
    let bytes = if bytes.starts_with(&[0x1F, 0x8B]) { reader.gunzip(&bytes)? } else { bytes };
    let content = reader.content(bytes)?;
    match (&content, options.form) {
        (Content::Maps(_), Some(Form::Graph)) => return Err(error!(Input, "error-not-a-graph", file = file)),
        (Content::Graph(_), Some(Form::Map)) => return Err(error!(Input, "error-not-a-map", file = file)),
        (Content::Graph(graph), _) => graph.check()?,
        (Content::Maps(_), _) => {}
    }
    Ok((content, reader.reading))
}
