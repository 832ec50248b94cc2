//! Reads a checkpoint's small files whole and its weights in spans: from the cache, or else in few requests.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::Range;

use futures::{StreamExt, TryStreamExt, stream};
use serde::de::DeserializeOwned;

use super::body_cursor::BodyCursor;
use super::files::{CheckpointCache, CheckpointFiles, RevisionStatus};
pub use super::span::Span;
use crate::base::decode::parse_json;
use crate::base::error::{Code, Result};
use crate::base::sort::StableSort;
use crate::base::strings::megabytes;
use crate::{ensure, error};

/// The limit on a config, a vocabulary or a safetensors header. For comparison, XLM-R's tokenizer is 9 MB.
pub const MAX_SMALL_FILE_BYTES: u64 = 64_000_000;
/// Reading through a gap this small is cheaper than another request.
const MAX_GAP_BYTES: u64 = 32 << 10;
/// A larger download sends only two requests at a time, so that the weights that are needed first arrive first.
const LARGE_DOWNLOAD_BYTES: u64 = 16 << 20;
/// Reading pieces in order of priority, rather than in the order of the file, may cost this many more requests.
const MAX_EXTRA_REQUESTS: usize = 30;

/// A span to be read, such as a tensor or one row of an embedding table, and what to do with its bytes.
pub trait SpanConsumer {
    fn span(&self) -> &Span;

    /// Spans with a smaller number are read first, as long as that costs few extra requests.
    fn priority(&self) -> usize {
        0
    }

    fn on_progress(&self, _received_bytes: u64) {}

    /// Receives the whole span. If it refuses bytes that came from the cache, they are fetched again.
    fn on_arrival(&self, bytes: &[u8]) -> Result<()>;
}

/// Part of a file.
pub(super) struct FilePart {
    pub bytes: Vec<u8>,
    /// The size of the whole file, if the source tells it.
    pub file_size: Option<u64>,
}

/// A checkpoint's files, behind an optional cache.
pub struct CheckpointReader {
    files: Box<dyn CheckpointFiles>,
    cache: Option<Box<dyn CheckpointCache>>,
    /// The keys that the cache is known to hold, so that they can be checked without waiting for it.
    cached_keys: RefCell<HashSet<String>>,
    /// Whether the server ignores ranges. Every response then starts at the top of the file, so one request is best.
    ranges_are_ignored: Cell<bool>,
}

impl CheckpointReader {
    pub async fn new(files: Box<dyn CheckpointFiles>, cache: Option<Box<dyn CheckpointCache>>) -> Self {
        let reader = Self { files, cache, cached_keys: RefCell::default(), ranges_are_ignored: Cell::new(false) };
        reader.refresh_cached_keys().await;
        reader
    }

    async fn refresh_cached_keys(&self) {
        if let Some(cache) = &self.cache {
            self.cached_keys.replace(cache.keys().await.into_iter().collect());
        }
    }

    /// Whether another upload has replaced the revision that was opened.
    pub fn revision_has_changed(&self) -> bool {
        self.files.revision_status() == RevisionStatus::Changed
    }

    /// The commit that the files come from, if it is known.
    pub fn revision(&self) -> Option<String> {
        self.files.revision()
    }

    /// Reads and parses a whole file, or returns `None` if there is no such file.
    pub async fn read_small_file<T>(&self, name: &str, parse: impl Fn(&[u8]) -> Result<T>) -> Result<Option<T>> {
        let too_large = || error!(Limit, "error-file-too-large", file = name, most = megabytes(MAX_SMALL_FILE_BYTES));
        let fetch = async {
            let Some(body) = self.files.open(name, None).await? else { return Ok(None) };
            if body.file_size.is_some_and(|size| size > MAX_SMALL_FILE_BYTES) {
                return Err(too_large());
            }
            let bytes = BodyCursor::new(body).read(0..MAX_SMALL_FILE_BYTES + 1, |_| ()).await?;
            if bytes.len() as u64 > MAX_SMALL_FILE_BYTES { Err(too_large()) } else { Ok(Some(bytes)) }
        };
        self.fetch_cached(name, fetch, parse).await
    }

    pub async fn read_optional_json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.read_optional_file(name, |bytes| parse_json(name, bytes)).await
    }

    /// Reads a file that a checkpoint may lack. It also counts as missing if a static host answers with a web page in
    /// its place, or if the model is opened offline and was stored without it.
    pub async fn read_optional_file<T>(&self, name: &str, parse: impl Fn(&[u8]) -> Result<T>) -> Result<Option<T>> {
        match self.read_small_file(name, parse).await {
            Err(error) if error == error!(Network, "error-web-page", file = name) => Ok(None),
            Err(error) if error.code == Code::Network && self.files.revision_status() == RevisionStatus::Offline => {
                Ok(None)
            }
            result => result,
        }
    }

    /// Parses what the cache holds under `key`, or else what `fetch` returns. Only bytes that parse are cached, and
    /// cached bytes that do not parse are fetched again. That a file is absent is cached too, for use offline.
    pub(super) async fn fetch_cached<T>(
        &self,
        key: &str,
        fetch: impl Future<Output = Result<Option<Vec<u8>>>>,
        parse: impl Fn(&[u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        if let Some(bytes) = self.cache_get(key).await
            && let Ok(parsed) = parse(&bytes)
        {
            return Ok(Some(parsed));
        }
        let absent_key = format!("{key}#absent");
        let was_absent = self.cached_keys.borrow().contains(&absent_key);
        if was_absent && self.files.revision_status() == RevisionStatus::Offline {
            return Ok(None);
        }
        match fetch.await {
            Ok(Some(bytes)) => {
                let parsed = parse(&bytes)?;
                self.cache_put(key, &bytes).await;
                Ok(Some(parsed))
            }
            Ok(None) => {
                self.cache_put(&absent_key, &[]).await;
                Ok(None)
            }
            Err(_) if was_absent => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Reads as much of `range` as the file has, without the cache. Returns `None` if there is no such file.
    pub(super) async fn read_range(&self, name: &str, range: Range<u64>) -> Result<Option<FilePart>> {
        let Some(body) = self.files.open(name, Some(range.clone())).await? else { return Ok(None) };
        let file_size = body.file_size;
        let bytes = BodyCursor::new(body).read(range, |_| ()).await?;
        Ok(Some(FilePart { bytes, file_size }))
    }

    pub fn is_cached(&self, span: &Span) -> bool {
        self.cached_keys.borrow().contains(&span.cache_key())
    }

    pub fn needs_download(&self, span: &Span) -> bool {
        self.files.is_remote() && !self.is_cached(span)
    }

    /// Hands each piece its bytes as soon as they are all here. The spans must not overlap.
    pub async fn read_spans<P: SpanConsumer>(&self, pieces: &[P]) -> Result<()> {
        if pieces.iter().any(|piece| !self.is_cached(piece.span())) {
            // Another tab may have cached them since the keys were last listed.
            self.refresh_cached_keys().await;
        }
        let mut by_priority: Vec<&P> = pieces.iter().collect();
        by_priority.stable_sort_by_key(|piece| piece.priority());
        let mut missing = Vec::new();
        for piece in by_priority {
            let span = piece.span();
            let came_from_cache = match self.cache_get(&span.cache_key()).await {
                Some(bytes) => bytes.len() as u64 == span.byte_count() && piece.on_arrival(&bytes).is_ok(),
                None => false,
            };
            if !came_from_cache {
                missing.push(piece);
            }
        }
        let missing_bytes: u64 = missing.iter().map(|piece| piece.span().byte_count()).sum();
        let concurrent_requests = if missing_bytes > LARGE_DOWNLOAD_BYTES { 2 } else { 6 };
        let requests = stream::iter(self.group_into_requests(missing)).map(|request| self.fetch(request));
        requests.buffer_unordered(concurrent_requests).try_collect().await
    }

    /// How many requests `read_spans` would send over the network.
    pub fn count_requests<P: SpanConsumer>(&self, pieces: &[P]) -> usize {
        self.group_into_requests(pieces.iter().filter(|piece| self.needs_download(piece.span())).collect()).len()
    }

    /// Groups pieces that lie close together into one request each. The requests go in order of priority, unless the
    /// priorities are so scattered that the order of the file needs far fewer.
    fn group_into_requests<'a, P: SpanConsumer>(&self, mut pieces: Vec<&'a P>) -> Vec<Vec<&'a P>> {
        let ranges_are_ignored = self.ranges_are_ignored.get();
        let can_share_request = |earlier: &&P, later: &&P| {
            let earlier = earlier.span();
            let later = later.span();
            let Some(gap) = later.start.checked_sub(earlier.end) else { return false };
            earlier.file == later.file && (gap <= MAX_GAP_BYTES || ranges_are_ignored)
        };
        pieces.stable_sort_by(|a, b| a.span().cmp(b.span()));
        let in_file_order: Vec<_> = pieces.chunk_by(can_share_request).map(<[_]>::to_vec).collect();
        pieces.stable_sort_by_key(|piece| piece.priority());
        let in_priority_order: Vec<_> = pieces.chunk_by(can_share_request).map(<[_]>::to_vec).collect();
        if ranges_are_ignored || in_priority_order.len() > in_file_order.len() + MAX_EXTRA_REQUESTS {
            in_file_order
        } else {
            in_priority_order
        }
    }

    /// Reads pieces of one file, which are in its order, with a single request.
    async fn fetch<P: SpanConsumer>(&self, pieces: Vec<&P>) -> Result<()> {
        let first = pieces[0].span();
        let last = pieces[pieces.len() - 1].span();
        let file = &*first.file;
        let body = self.files.open(file, Some(first.start..last.end)).await?;
        let body = body.ok_or_else(|| error!(Input, "error-missing-file", file = file))?;
        if body.start < first.start {
            self.ranges_are_ignored.set(true);
        }
        let mut cursor = BodyCursor::new(body);
        for piece in pieces {
            let span = piece.span();
            let bytes = cursor.read(span.start..span.end, |received| piece.on_progress(received)).await?;
            let is_complete = bytes.len() as u64 == span.byte_count();
            if self.files.is_remote() {
                ensure!(is_complete, Network, "error-transfer-cut", file = file);
            }
            ensure!(is_complete, Input, "error-cut-off", file = file);
            // The bytes are cached first, because a caller may drop this future as soon as its last piece arrives.
            self.cache_put(&span.cache_key(), &bytes).await;
            piece.on_arrival(&bytes)?;
        }
        Ok(())
    }

    async fn cache_get(&self, key: &str) -> Option<Vec<u8>> {
        if !self.cached_keys.borrow().contains(key) {
            return None;
        }
        self.cache.as_ref()?.get(key).await
    }

    /// Stores nothing once the revision has changed, since the bytes might belong to the new one.
    async fn cache_put(&self, key: &str, bytes: &[u8]) {
        if let Some(cache) = &self.cache
            && !self.revision_has_changed()
            && cache.put(key, bytes).await
        {
            self.cached_keys.borrow_mut().insert(key.to_owned());
        }
    }
}
