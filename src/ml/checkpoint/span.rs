//! A range of bytes in one of a checkpoint's files, and its key in the cache.

use std::rc::Rc;

/// The bytes from `start` up to `end` of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: Rc<str>,
    pub start: u64,
    pub end: u64,
}

impl Span {
    /// The span's length in bytes.
    pub fn byte_count(&self) -> u64 {
        self.end - self.start
    }

    /// A key such as `model.safetensors#1024-4096`.
    pub(super) fn cache_key(&self) -> String {
        format!("{}#{}-{}", self.file, self.start, self.end)
    }

    /// The length of the span whose cache key this is, or `None` if it is the key of something else.
    pub fn byte_count_of_cache_key(cache_key: &str) -> Option<u64> {
        let (_, range) = cache_key.rsplit_once('#')?;
        let (start, end) = range.split_once('-')?;
        end.parse::<u64>().ok()?.checked_sub(start.parse().ok()?)
    }
}
