//! What a checkpoint needs from its surroundings.

use std::collections::HashMap;
use std::ops::Range;

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::LocalBoxStream;

use crate::base::error::Result;

/// Part or all of a file, as it arrives. Dropping it stops the transfer.
pub struct Body {
    /// Where the first chunk lies in the file: 0 from a server that ignores ranges.
    pub start: u64,
    pub file_size: Option<u64>,
    pub chunks: LocalBoxStream<'static, Result<Vec<u8>>>,
}

#[async_trait(?Send)]
pub trait Files {
    /// `None` if there is no such file. A range is cut short at the end of the file.
    async fn open(&self, name: &str, range: Option<Range<u64>>) -> Result<Option<Body>>;

    /// Whether reading costs the reader a download.
    fn is_remote(&self) -> bool;

    /// On a hub: the commit, if the hub names one.
    fn revision(&self) -> Option<String> {
        None
    }

    fn standing(&self) -> RevisionStatus {
        RevisionStatus::Current
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RevisionStatus {
    Current,
    /// The hub did not answer, so these are the files last seen.
    Offline,
    /// Another upload has replaced them. They must be opened again.
    Changed,
}

/// Holds pieces of one revision of one checkpoint. It may lose or refuse anything.
#[async_trait(?Send)]
pub trait Cache {
    async fn keys(&self) -> Vec<String>;

    async fn get(&self, key: &str) -> Option<Vec<u8>>;

    /// Whether it was stored.
    async fn put(&self, key: &str, bytes: &[u8]) -> bool;
}

#[derive(Clone, Default)]
pub struct MemoryFiles(pub HashMap<String, Vec<u8>>);

#[async_trait(?Send)]
impl Files for MemoryFiles {
    async fn open(&self, name: &str, range: Option<Range<u64>>) -> Result<Option<Body>> {
        Ok(self.0.get(name).map(|file| {
            let size = file.len() as u64;
            let range = range.map_or(0..size, |range| range.start.min(size)..range.end.min(size));
            let bytes = file[range.start as usize..range.end as usize].to_vec();
            Body { start: range.start, file_size: Some(size), chunks: futures::stream::iter([Ok(bytes)]).boxed_local() }
        }))
    }

    fn is_remote(&self) -> bool {
        false
    }
}
