//! The files of one revision. Every response is checked against the others, so that two uploads are never mixed.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt, stream};

use super::backoff::{Backoff, DEFAULT_RETRIES};
use super::fingerprint::Fingerprint;
use super::{CONFIG_FILE, HubModel, is_commit};
use crate::base::error::{Error, Result};
use crate::error;
use crate::ml::checkpoint::{CheckpointCache, CheckpointFiles, FileStream, MAX_SMALL_FILE_BYTES, RevisionStatus};
use crate::worker::cache::ModelCache;
use crate::worker::fetch::{Request, Response};

/// Fetches the files of one revision of a model from its hub.
pub struct RevisionFiles {
    pub model: HubModel,
    pub cache: Option<ModelCache>,
    /// The fingerprint that each file last came with, by the file's name.
    pub fingerprints: RefCell<HashMap<String, Fingerprint>>,
    pub status: Cell<RevisionStatus>,
    /// Whether the host is a plain file server and not a hub.
    pub is_file_server: bool,
}

impl RevisionFiles {
    /// A hub that was out of reach when the model opened gets no retries.
    fn new_backoff(&self) -> Backoff {
        Backoff::new(if self.status.get() == RevisionStatus::Offline { 0 } else { DEFAULT_RETRIES })
    }

    /// Whether a response comes from the same upload as the earlier ones for this file, and as its cached pieces.
    async fn is_same_upload(&self, file: &str, response: &Response, size: Option<u64>) -> bool {
        let mut fingerprint = Fingerprint::of_response(response, size);
        if is_commit(&self.model.revision) {
            let reported_commit = response.header("x-repo-commit");
            if reported_commit.is_some_and(|commit| is_commit(&commit) && commit != self.model.revision) {
                return false;
            }
            // A commit's file may come from several hosts, each with an ETag and a date of its own.
            fingerprint.etag.clear();
            fingerprint.last_modified.clear();
        } else if let Some(cache) = &self.cache
            && size.is_some()
        {
            // The cache may hold pieces of the file from an earlier visit, so its fingerprint is stored beside them.
            let key = format!("{file}#marks");
            match cache.get(&key).await.and_then(|bytes| Fingerprint::from_bytes(&bytes)) {
                Some(stored) if !stored.agrees_with(&fingerprint) => return false,
                Some(_) => {}
                None => _ = cache.put(&key, &fingerprint.to_bytes()).await,
            }
        }
        let previous = self.fingerprints.borrow_mut().insert(file.to_owned(), fingerprint.clone());
        previous.is_none_or(|previous| previous.agrees_with(&fingerprint))
    }

    /// Requests a file or a range of it. `None` means that there is no such file.
    async fn request(
        &self,
        file: &str,
        range: Option<Range<u64>>,
        backoff: &mut Backoff,
    ) -> Result<Option<FileStream>> {
        let requested_start = range.as_ref().map(|range| range.start);
        let request = range.map_or(Request::Whole, Request::ByteRange);
        let response = backoff.fetch(&self.model.url(file), request, file).await?;

        // The header looks like "bytes 0-99/1234".
        let content_range = response.header("content-range").unwrap_or_default();
        let reported_size = content_range.rsplit('/').next().and_then(|size| size.parse().ok());
        let reported_start = content_range.split([' ', '-']).nth(1).and_then(|start| start.parse().ok());
        let (start, file_size) = match response.status() {
            200 => (0, response.header("content-length").and_then(|length| length.parse().ok())),
            // 416 answers a range that begins past the end of the file.
            206 | 416 => (reported_start.or(requested_start).unwrap_or(0), reported_size),
            404 => return Ok(None),
            403 if backoff.forbidden_means_absent => return Ok(None),
            _ => return Err(self.model.status_error(&response, file)),
        };

        // Only a request for a range is sure to be answered uncompressed, and so with the file's own size.
        let uncompressed_size = if requested_start.is_some() { file_size } else { None };
        let has_changed = self.status.get() == RevisionStatus::Changed
            || !self.is_same_upload(file, &response, uncompressed_size).await;
        if has_changed {
            self.status.set(RevisionStatus::Changed);
            // A commit's pieces stay valid, but any other version's may now be a mixture of two uploads.
            if let Some(cache) = &self.cache
                && !is_commit(&self.model.revision)
            {
                cache.clear().await;
            }
            return Err(error!(Network, "error-model-changed", id = &self.model.id));
        }
        let chunks = if response.status() == 416 { stream::empty().boxed_local() } else { response.into_chunks(file) };
        Ok(Some(FileStream { start, file_size, chunks }))
    }
}

fn cut_off_error(file: &str) -> Error {
    error!(Network, "error-transfer-cut", file = file)
}

/// The transfer of one body, which resumes with a new request wherever it is cut off or stalls.
struct ResumableTransfer {
    files: Rc<RevisionFiles>,
    file: String,
    /// The current response. Its `start` is moved along, to the offset of its next chunk.
    body: FileStream,
    /// The offsets of the bytes that have not been passed on yet.
    remaining: Range<u64>,
    /// A body that ends before this offset was cut off.
    min_end: u64,
    backoff: Backoff,
    /// Whether new bytes have arrived since the last request.
    has_advanced: bool,
}

impl ResumableTransfer {
    async fn next_chunk(&mut self) -> Result<Option<Vec<u8>>> {
        loop {
            let error = match self.body.chunks.try_next().await {
                Ok(Some(mut chunk)) => {
                    // A server that ignores ranges resumes with bytes that have already been passed on.
                    let repeated_bytes = self.remaining.start.saturating_sub(self.body.start).min(chunk.len() as u64);
                    self.body.start += chunk.len() as u64;
                    if self.body.start <= self.remaining.start {
                        continue;
                    }
                    self.remaining.start = self.body.start;
                    self.has_advanced = true;
                    chunk.drain(..repeated_bytes as usize);
                    return Ok(Some(chunk));
                }
                Ok(None) if self.remaining.start >= self.min_end => return Ok(None),
                Ok(None) => cut_off_error(&self.file),
                Err(error) => error,
            };
            // A transfer that makes progress resumes at once, and has all its retries again.
            if std::mem::take(&mut self.has_advanced) {
                self.backoff = self.files.new_backoff();
            } else {
                self.backoff.wait_after(error, None).await?;
            }
            let rest = self.files.request(&self.file, Some(self.remaining.clone()), &mut self.backoff).await?;
            let rest_without_gap = rest.filter(|rest| rest.start <= self.remaining.start);
            self.body = rest_without_gap.ok_or_else(|| cut_off_error(&self.file))?;
        }
    }
}

#[async_trait(?Send)]
impl CheckpointFiles for Rc<RevisionFiles> {
    async fn open(&self, name: &str, range: Option<Range<u64>>) -> Result<Option<FileStream>> {
        let mut backoff = self.new_backoff();
        // A bucket such as S3 answers 403 for a file that it lacks, and most small files are optional.
        backoff.forbidden_means_absent = self.is_file_server && range.is_none() && name != CONFIG_FILE;
        let Some(body) = self.request(name, range.clone(), &mut backoff).await? else { return Ok(None) };
        let FileStream { start, file_size, .. } = body;
        let min_end = range.as_ref().zip(file_size).map_or(0, |(range, size)| range.end.min(size));
        // Only small files are read whole. One byte more than their limit shows that a file is too large.
        let end = range.map_or(MAX_SMALL_FILE_BYTES + 1, |range| range.end);
        let transfer = ResumableTransfer {
            files: self.clone(),
            file: name.to_owned(),
            body,
            remaining: start..end,
            min_end,
            backoff,
            has_advanced: false,
        };
        let chunks = stream::try_unfold(transfer, async |mut transfer| {
            let chunk = transfer.next_chunk().await?;
            Ok(chunk.map(|chunk| (chunk, transfer)))
        });
        Ok(Some(FileStream { start, file_size, chunks: chunks.boxed_local() }))
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn revision(&self) -> Option<String> {
        Some(self.model.revision.clone())
    }

    fn revision_status(&self) -> RevisionStatus {
        self.status.get()
    }
}
