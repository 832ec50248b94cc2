//! Reads a Hugging Face checkpoint from wherever its files are, fetching each tensor only when it is needed.

mod body_cursor;
pub mod config;
mod copies;
mod files;
mod float;
mod format;
pub mod generation_config;
mod index;
mod reader;
mod scope;
mod span;
mod store;
mod table;

pub use self::copies::Copies;
pub use self::files::{CheckpointCache, CheckpointFiles, FileStream, MemoryFiles, RevisionStatus};
pub use self::float::FloatDtype;
pub use self::format::Parts;
pub use self::index::{TensorIndex, read_whole_header};
pub use self::reader::{CheckpointReader, MAX_SMALL_FILE_BYTES};
pub use self::scope::{Registry, Scope};
pub use self::span::Span;
pub use self::store::{LoadStage, Parameter, ParameterStore};
pub use self::table::{EmbeddingTable, Lookup};
