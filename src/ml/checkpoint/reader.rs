//! Reads small files and spans of large ones: from the cache if it can, and otherwise in few requests.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use futures::{StreamExt, TryStreamExt, stream};
use serde::de::DeserializeOwned;

use super::files::{Body, Cache, Files, RevisionStatus};
use crate::base::decode::parse_json;
use crate::base::error::{Code, Result};
use crate::base::sort::StableSort;
use crate::base::strings::megabytes;
use crate::{ensure, error};

/// For configurations, vocabularies and headers. XLM-R's tokenizer is 9 MB.
pub const MAX_SMALL_FILE_BYTES: u64 = 64_000_000;
/// Reading through a gap this small is cheaper than another request.
const MAX_GAP_BYTES: u64 = 32 << 10;
/// Past this, requests go two at a time, so that the first of them finish first.
const BULK_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: Rc<str>,
    pub start: u64,
    pub end: u64,
}

impl Span {
    pub fn bytes(&self) -> u64 {
        self.end - self.start
    }

    fn key(&self) -> String {
        format!("{}#{}-{}", self.file, self.start, self.end)
    }

    /// The size of what a cache holds under `key`, if that is a span's.
    pub fn bytes_under(key: &str) -> Option<u64> {
        let (start, end) = key.rsplit_once('#')?.1.split_once('-')?;
        end.parse::<u64>().ok()?.checked_sub(start.parse().ok()?)
    }
}

/// A span and what to do with its bytes.
pub trait Piece {
    fn span(&self) -> &Span;

    /// Lower ranks are read first, where that costs few extra requests.
    fn rank(&self) -> usize {
        0
    }

    fn on_progress(&self, _received_bytes: u64) {}

    fn on_arrival(&self, bytes: &[u8]) -> Result<()>;
}

pub struct CheckpointReader {
    files: Box<dyn Files>,
    cache: Option<Box<dyn Cache>>,
    cached_keys: RefCell<HashSet<String>>,
    /// Then each request starts from the top of the file, so there should be only one.
    ranges_are_ignored: Cell<bool>,
}

impl CheckpointReader {
    pub async fn new(files: Box<dyn Files>, cache: Option<Box<dyn Cache>>) -> Self {
        let reader = Self { files, cache, cached_keys: RefCell::default(), ranges_are_ignored: Cell::new(false) };
        reader.look_in_cache().await;
        reader
    }

    async fn look_in_cache(&self) {
        if let Some(cache) = &self.cache {
            self.cached_keys.replace(cache.keys().await.into_iter().collect());
        }
    }

    pub fn has_changed(&self) -> bool {
        self.files.standing() == RevisionStatus::Changed
    }

    pub fn revision(&self) -> Option<String> {
        self.files.revision()
    }

    /// `None` if there is no such file.
    pub async fn small_file<T>(&self, name: &str, parse: impl Fn(&[u8]) -> Result<T>) -> Result<Option<T>> {
        let too_large = || error!(Limit, "error-file-too-large", file = name, most = megabytes(MAX_SMALL_FILE_BYTES));
        let fetch = async {
            let Some(body) = self.files.open(name, None).await? else { return Ok(None) };
            if body.file_size.is_some_and(|size| size > MAX_SMALL_FILE_BYTES) {
                return Err(too_large());
            }
            let bytes = Cursor::new(body).take(0..MAX_SMALL_FILE_BYTES + 1, |_| ()).await?;
            if bytes.len() as u64 > MAX_SMALL_FILE_BYTES { Err(too_large()) } else { Ok(Some(bytes)) }
        };
        self.remembered(name, fetch, parse).await
    }

    /// A JSON file that a checkpoint may lack. It also counts as missing where a static host answers with its own
    /// page, and where a stored model is opened offline and was stored without it.
    pub async fn optional_json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        match self.small_file(name, |bytes| parse_json(name, bytes)).await {
            Err(error) if error == error!(Network, "error-web-page", file = name) => Ok(None),
            Err(error) if error.code == Code::Network && self.files.standing() == RevisionStatus::Offline => Ok(None),
            read => read,
        }
    }

    /// Caches only what parses, and fetches again what no longer does. Absence is cached too, for use offline.
    pub(super) async fn remembered<T>(
        &self,
        key: &str,
        fetch: impl Future<Output = Result<Option<Vec<u8>>>>,
        parse: impl Fn(&[u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        if let Some(Ok(parsed)) = self.recall(key).await.map(|bytes| parse(&bytes)) {
            return Ok(Some(parsed));
        }
        let absent_key = format!("{key}#absent");
        let was_absent = self.cached_keys.borrow().contains(&absent_key);
        if was_absent && self.files.standing() == RevisionStatus::Offline {
            return Ok(None);
        }
        match fetch.await {
            Ok(Some(bytes)) => {
                let parsed = parse(&bytes)?;
                self.keep(key, &bytes).await;
                Ok(Some(parsed))
            }
            Ok(None) => {
                self.keep(&absent_key, &[]).await;
                Ok(None)
            }
            Err(_) if was_absent => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Up to `range`, uncached, with the size of the file if the server tells it.
    pub(super) async fn peek(&self, name: &str, range: Range<u64>) -> Result<Option<(Vec<u8>, Option<u64>)>> {
        let Some(body) = self.files.open(name, Some(range.clone())).await? else { return Ok(None) };
        let file_size = body.file_size;
        Ok(Some((Cursor::new(body).take(range, |_| ()).await?, file_size)))
    }

    pub fn is_cached(&self, span: &Span) -> bool {
        self.cached_keys.borrow().contains(&span.key())
    }

    pub fn needs_download(&self, span: &Span) -> bool {
        self.files.is_remote() && !self.is_cached(span)
    }

    /// Hands each piece its bytes as soon as they are all here. The spans must not overlap.
    pub async fn read<P: Piece>(&self, pieces: &[P]) -> Result<()> {
        if pieces.iter().any(|piece| !self.is_cached(piece.span())) {
            // Another tab may have brought them.
            self.look_in_cache().await;
        }
        let mut by_rank: Vec<&P> = pieces.iter().collect();
        by_rank.stable_sort_by_key(|piece| piece.rank());
        let mut missing = Vec::new();
        for piece in by_rank {
            let cached = self.recall(&piece.span().key()).await;
            if !cached
                .is_some_and(|bytes| bytes.len() as u64 == piece.span().bytes() && piece.on_arrival(&bytes).is_ok())
            {
                missing.push(piece);
            }
        }
        let at_once = if missing.iter().map(|piece| piece.span().bytes()).sum::<u64>() > BULK_BYTES { 2 } else { 6 };
        let requests = stream::iter(self.plan(missing)).map(|request| self.fetch(request));
        requests.buffer_unordered(at_once).try_collect().await
    }

    /// How many requests `read` would send over the network.
    pub fn count_downloads<P: Piece>(&self, pieces: &[P]) -> usize {
        self.plan(pieces.iter().filter(|piece| self.needs_download(piece.span())).collect()).len()
    }

    /// Groups pieces into requests: rank by rank, unless ranks are so scattered that file order needs far fewer.
    fn plan<'a, P: Piece>(&self, mut pieces: Vec<&'a P>) -> Vec<Vec<&'a P>> {
        const EXTRA_REQUESTS: usize = 30;
        let ignored = self.ranges_are_ignored.get();
        let near = |a: &&P, b: &&P| {
            let a = a.span();
            let b = b.span();
            a.file == b.file && b.start.checked_sub(a.end).is_some_and(|gap| gap <= MAX_GAP_BYTES || ignored)
        };
        pieces.stable_sort_by(|a, b| a.span().cmp(b.span()));
        let in_file_order: Vec<_> = pieces.chunk_by(near).map(<[_]>::to_vec).collect();
        pieces.stable_sort_by_key(|piece| piece.rank());
        let in_rank_order: Vec<_> = pieces.chunk_by(near).map(<[_]>::to_vec).collect();
        if ignored || in_rank_order.len() > in_file_order.len() + EXTRA_REQUESTS {
            in_file_order
        } else {
            in_rank_order
        }
    }

    async fn fetch<P: Piece>(&self, pieces: Vec<&P>) -> Result<()> {
        let first = pieces[0].span();
        let last = pieces[pieces.len() - 1].span();
        let file = &*first.file;
        let body = self.files.open(file, Some(first.start..last.end)).await?;
        let body = body.ok_or_else(|| error!(Input, "error-missing-file", file = file))?;
        if body.start < first.start {
            self.ranges_are_ignored.set(true);
        }
        let mut cursor = Cursor::new(body);
        for piece in pieces {
            let span = piece.span();
            let bytes = cursor.take(span.start..span.end, |received| piece.on_progress(received)).await?;
            if self.files.is_remote() {
                ensure!(bytes.len() as u64 == span.bytes(), Network, "error-transfer-cut", file = file);
            }
            ensure!(bytes.len() as u64 == span.bytes(), Input, "error-cut-off", file = file);
            // Stored first: once its last piece arrives, a caller may drop this future.
            self.keep(&span.key(), &bytes).await;
            piece.on_arrival(&bytes)?;
        }
        Ok(())
    }

    async fn recall(&self, key: &str) -> Option<Vec<u8>> {
        let cache = self.cache.as_ref().filter(|_| self.cached_keys.borrow().contains(key))?;
        cache.get(key).await
    }

    async fn keep(&self, key: &str, bytes: &[u8]) {
        if let Some(cache) = &self.cache
            && !self.has_changed()
            && cache.put(key, bytes).await
        {
            self.cached_keys.borrow_mut().insert(key.to_owned());
        }
    }
}

/// Takes ranges out of a body, front to back.
struct Cursor {
    body: Body,
    /// The latest chunk, which lies at `body.start` in the file.
    chunk: Vec<u8>,
}

impl Cursor {
    fn new(body: Body) -> Self {
        Self { body, chunk: Vec::new() }
    }

    /// Gives less than `range` if the body does not hold it all.
    async fn take(&mut self, range: Range<u64>, on_progress: impl Fn(u64)) -> Result<Vec<u8>> {
        let expected = range.end.min(self.body.file_size.unwrap_or(0)).saturating_sub(range.start);
        let mut bytes = Vec::with_capacity(expected as usize);
        if self.body.start > range.start {
            return Ok(bytes);
        }
        loop {
            let chunk_end = self.body.start + self.chunk.len() as u64;
            let [from, to] =
                [range.start, range.end].map(|at| (at.clamp(self.body.start, chunk_end) - self.body.start) as usize);
            bytes.extend_from_slice(&self.chunk[from..to]);
            on_progress(bytes.len() as u64);
            if chunk_end >= range.end {
                return Ok(bytes);
            }
            let Some(chunk) = self.body.chunks.try_next().await? else { return Ok(bytes) };
            (self.body.start, self.chunk) = (chunk_end, chunk);
        }
    }
}
