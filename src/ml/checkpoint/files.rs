//! The traits through which a checkpoint's files are opened and cached, so that `ml` knows nothing of the browser.

use std::collections::HashMap;
use std::ops::Range;

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::LocalBoxStream;

use crate::base::error::Result;

/// Part or all of a file, as it arrives. Dropping it stops the transfer.
pub struct FileStream {
    /// The offset in the file of the first chunk. It is 0 if the server ignored the range that was asked for.
    pub start: u64,
    /// The size of the whole file, if the source tells it.
    pub file_size: Option<u64>,
    pub chunks: LocalBoxStream<'static, Result<Vec<u8>>>,
}

/// The source of a checkpoint's files: a hub, a folder that the user dropped, or memory.
#[async_trait(?Send)]
pub trait CheckpointFiles {
    /// Opens a file or a range of it, or returns `None` if there is no such file. A range is cut short at the
    /// end of the file.
    async fn open(&self, name: &str, range: Option<Range<u64>>) -> Result<Option<FileStream>>;

    /// Whether reading these files costs the user a download.
    fn is_remote(&self) -> bool;

    /// The commit that the files come from, if they are on a hub that names one.
    fn revision(&self) -> Option<String> {
        None
    }

    /// Whether the hub still serves that commit.
    fn revision_status(&self) -> RevisionStatus {
        RevisionStatus::Current
    }
}

/// How the revision that was opened compares with what the hub now has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RevisionStatus {
    Current,
    /// The hub did not answer, so these are the files that it last served.
    Offline,
    /// Another upload has replaced the files, so the checkpoint must be opened again.
    Changed,
}

/// Stores files and byte ranges of one revision of one checkpoint. It may lose or refuse any entry.
#[async_trait(?Send)]
pub trait CheckpointCache {
    async fn keys(&self) -> Vec<String>;

    async fn get(&self, key: &str) -> Option<Vec<u8>>;

    /// Returns whether the entry was stored.
    async fn put(&self, key: &str, bytes: &[u8]) -> bool;
}

/// Files that are in memory, by name.
#[derive(Clone, Default)]
pub struct MemoryFiles(pub HashMap<String, Vec<u8>>);

#[async_trait(?Send)]
impl CheckpointFiles for MemoryFiles {
    async fn open(&self, name: &str, range: Option<Range<u64>>) -> Result<Option<FileStream>> {
        let Some(file) = self.0.get(name) else { return Ok(None) };
        let size = file.len() as u64;
        let range = range.map_or(0..size, |range| range.start.min(size)..range.end.min(size));
        let bytes = file[range.start as usize..range.end as usize].to_vec();
        let chunks = futures::stream::iter([Ok(bytes)]).boxed_local();
        Ok(Some(FileStream { start: range.start, file_size: Some(size), chunks }))
    }

    fn is_remote(&self) -> bool {
        false
    }
}
