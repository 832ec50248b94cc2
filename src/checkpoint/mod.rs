//! Reads a Hugging Face checkpoint a piece at a time, from wherever its files are.

mod copies;
mod files;
mod float;
mod index;
mod reader;
mod scope;
mod store;
mod table;

pub use self::copies::Copies;
pub use self::files::{Body, Cache, Files, MemoryFiles, Standing};
pub use self::float::Float;
pub use self::index::{Index, read_whole_header};
pub use self::reader::{MAX_SMALL_FILE_BYTES, Reader, Span};
pub use self::scope::{Registry, Scope};
pub use self::store::{Need, Parameter, Store};
pub use self::table::{Lookup, Table};
