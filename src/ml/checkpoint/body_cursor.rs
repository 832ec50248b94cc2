//! Cuts byte ranges out of a file as its chunks arrive.

use std::ops::Range;

use futures::TryStreamExt;

use super::files::FileStream;
use crate::base::error::Result;

/// Reads ranges of a `FileStream`, which must be asked for in the order of the file.
pub struct BodyCursor {
    body: FileStream,
    /// The latest chunk. `body.start` is kept at its offset in the file.
    chunk: Vec<u8>,
}

impl BodyCursor {
    pub fn new(body: FileStream) -> Self {
        Self { body, chunk: Vec::new() }
    }

    /// Reads `range` of the file, or less if the body does not hold it all. `on_progress` is told the bytes so far.
    pub async fn read(&mut self, range: Range<u64>, on_progress: impl Fn(u64)) -> Result<Vec<u8>> {
        let expected_length = range.end.min(self.body.file_size.unwrap_or(0)).saturating_sub(range.start);
        let mut bytes = Vec::with_capacity(expected_length as usize);
        if self.body.start > range.start {
            return Ok(bytes);
        }
        loop {
            let chunk_start = self.body.start;
            let chunk_end = chunk_start + self.chunk.len() as u64;
            let index_in_chunk = |offset: u64| (offset.clamp(chunk_start, chunk_end) - chunk_start) as usize;
            bytes.extend_from_slice(&self.chunk[index_in_chunk(range.start)..index_in_chunk(range.end)]);
            on_progress(bytes.len() as u64);
            if chunk_end >= range.end {
                return Ok(bytes);
            }
            let Some(next_chunk) = self.body.chunks.try_next().await? else { return Ok(bytes) };
            self.body.start = chunk_end;
            self.chunk = next_chunk;
        }
    }
}
