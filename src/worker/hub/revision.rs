//! The files of one revision. Every response is checked against the others, so that two uploads are never mixed.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt, stream};

use super::backoff::{Backoff, USUAL_RETRIES, cut};
use super::{HubModel, is_commit};
use crate::base::error::Result;
use crate::error;
use crate::ml::checkpoint::{Body, Cache, Files, MAX_SMALL_FILE_BYTES, RevisionStatus};
use crate::worker::cache::ModelCache;
use crate::worker::fetch::{Request, Response};

/// What tells one upload of a file from the next: its tag, date and size. Each is empty if unknown.
pub type Marks = [String; 3];

pub fn marks_of(response: &Response, size: Option<u64>) -> Marks {
    let [tag, date] = ["etag", "last-modified"].map(|name| response.header(name).unwrap_or_default());
    // Servers alter the tag of a compressed copy.
    let tag = tag.trim_start_matches("W/").trim_matches('"').trim_end_matches("-gzip").trim_end_matches("-br");
    [tag.to_owned(), date, size.map_or(String::new(), |size| size.to_string())]
}

pub struct Revision {
    pub model: HubModel,
    pub shelf: Option<ModelCache>,
    /// By file.
    pub marks: RefCell<HashMap<String, Marks>>,
    pub standing: Cell<RevisionStatus>,
    pub is_file_server: bool,
}

impl Revision {
    fn backoff(&self) -> Backoff {
        Backoff::new(if self.standing.get() == RevisionStatus::Offline { 0 } else { USUAL_RETRIES })
    }

    async fn is_own(&self, file: &str, response: &Response, size: Option<u64>) -> bool {
        let mut marks = marks_of(response, size);
        let agree = |known: &[String], found: &Marks| {
            known.iter().zip(found).all(|(a, b)| a == b || a.is_empty() || b.is_empty())
        };
        if is_commit(&self.model.revision) {
            if response
                .header("x-repo-commit")
                .is_some_and(|commit| is_commit(&commit) && commit != self.model.revision)
            {
                return false;
            }
            // A commit's file may come from several hosts, each with a tag and date of its own.
            marks[..2].fill(String::new());
        } else if let Some(shelf) = self.shelf.as_ref().filter(|_| size.is_some()) {
            // Pieces of it may be left from another day.
            let key = format!("{file}#marks");
            match shelf.get(&key).await.and_then(|kept| postcard::from_bytes::<Marks>(&kept).ok()) {
                Some(kept) if !agree(&kept, &marks) => return false,
                Some(_) => {}
                None => _ = shelf.put(&key, &crate::experiments::encode(&marks)).await,
            }
        }
        let known = self.marks.borrow_mut().insert(file.to_owned(), marks.clone());
        known.is_none_or(|known| agree(&known, &marks))
    }

    async fn request(&self, file: &str, range: Option<Range<u64>>, backoff: &mut Backoff) -> Result<Option<Body>> {
        let asked_start = range.as_ref().map(|range| range.start);
        let response = backoff.fetch(&self.model.url(file), range.map_or(Request::Whole, Request::Part), file).await?;
        // "bytes 0-99/1234"
        let content_range = response.header("content-range").unwrap_or_default();
        let whole_size = content_range.rsplit('/').next().and_then(|size| size.parse().ok());
        let given_start = content_range.split([' ', '-']).nth(1).and_then(|start| start.parse().ok());
        let (start, file_size) = match response.status() {
            200 => (0, response.header("content-length").and_then(|length| length.parse().ok())),
            206 | 416 => (given_start.or(asked_start).unwrap_or(0), whole_size),
            404 => return Ok(None),
            403 if backoff.forbidden_means_absent => return Ok(None),
            _ => return Err(self.model.refusal(&response, file)),
        };
        // Only a request for a range is sure to be answered uncompressed, and so with the file's own size.
        if self.standing.get() == RevisionStatus::Changed
            || !self.is_own(file, &response, asked_start.and(file_size)).await
        {
            self.standing.set(RevisionStatus::Changed);
            if let Some(shelf) = self.shelf.as_ref().filter(|_| !is_commit(&self.model.revision)) {
                shelf.clear().await;
            }
            return Err(error!(Network, "error-model-changed", id = &self.model.id));
        }
        let chunks = if response.status() == 416 { stream::empty().boxed_local() } else { response.into_chunks(file) };
        Ok(Some(Body { start, file_size, chunks }))
    }
}

/// A body that is taken up again where it was cut off or stalled.
struct Transfer {
    revision: Rc<Revision>,
    file: String,
    /// Its `start` is where its next chunk lies.
    body: Body,
    /// What has not been passed on yet.
    wanted: Range<u64>,
    /// The body must reach this far.
    least_end: u64,
    backoff: Backoff,
    has_advanced: bool,
}

impl Transfer {
    async fn next(&mut self) -> Result<Option<Vec<u8>>> {
        loop {
            let error = match self.body.chunks.try_next().await {
                Ok(Some(mut chunk)) => {
                    let known = (self.wanted.start - self.body.start.min(self.wanted.start)).min(chunk.len() as u64);
                    self.body.start += chunk.len() as u64;
                    if self.body.start <= self.wanted.start {
                        continue;
                    }
                    (self.wanted.start, self.has_advanced) = (self.body.start, true);
                    chunk.drain(..known as usize);
                    return Ok(Some(chunk));
                }
                Ok(None) if self.wanted.start >= self.least_end => return Ok(None),
                Ok(None) => cut(&self.file),
                Err(error) => error,
            };
            if std::mem::take(&mut self.has_advanced) {
                self.backoff = self.revision.backoff();
            } else {
                self.backoff.after(error, None).await?;
            }
            let rest = self.revision.request(&self.file, Some(self.wanted.clone()), &mut self.backoff).await?;
            self.body = rest.filter(|rest| rest.start <= self.wanted.start).ok_or_else(|| cut(&self.file))?;
        }
    }
}

#[async_trait(?Send)]
impl Files for Rc<Revision> {
    async fn open(&self, name: &str, range: Option<Range<u64>>) -> Result<Option<Body>> {
        let mut backoff = self.backoff();
        // A bucket such as S3 answers 403 for a file that it lacks, and most small files are optional.
        backoff.forbidden_means_absent = self.is_file_server && range.is_none() && name != "config.json";
        let Some(body) = self.request(name, range.clone(), &mut backoff).await? else { return Ok(None) };
        let Body { start, file_size, .. } = body;
        let least_end = range.as_ref().zip(file_size).map_or(0, |(range, size)| range.end.min(size));
        let file = name.to_owned();
        let wanted = start..range.map_or(MAX_SMALL_FILE_BYTES + 1, |range| range.end);
        let transfer = Transfer { revision: self.clone(), file, body, wanted, least_end, backoff, has_advanced: false };
        let chunks = stream::try_unfold(transfer, async |mut transfer| {
            Ok(transfer.next().await?.map(|chunk| (chunk, transfer)))
        });
        Ok(Some(Body { start, file_size, chunks: chunks.boxed_local() }))
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn revision(&self) -> Option<String> {
        Some(self.model.revision.clone())
    }

    fn standing(&self) -> RevisionStatus {
        self.standing.get()
    }
}
