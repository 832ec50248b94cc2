//! Fetches traces, from the recording's files or from a run in the worker, and remembers the latest few.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use crate::base::error::Result;
use crate::data::trace::{Trace, TraceRequest};
use crate::experiments::model_recording::{RecordedContinuation, RecordedFile};
use crate::experiments::{decode, encode};
use crate::protocol::{Bytes, Job, JobId, Reply};
use crate::ui::hooks::{read_recording, run_job_once, use_loaded};

/// Enough for every layer of a small model.
const CACHED_TRACES: usize = 40;

/// Where a scene's traces come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Run(JobId),
    /// The recording, with the id of any token that has been fed back.
    Recording(Option<u32>),
}

/// Where one trace comes from.
#[derive(Clone, PartialEq)]
pub enum TraceSource {
    File(RecordedFile, Option<u32>),
    Run(JobId, TraceRequest),
}

impl TraceSource {
    pub fn new(origin: Origin, request: TraceRequest) -> Self {
        let fed_back = match origin {
            Origin::Run(run) => return Self::Run(run, request),
            Origin::Recording(fed_back) => fed_back,
        };
        match request {
            TraceRequest::Outline { .. } => Self::File(RecordedFile::Outline, fed_back),
            TraceRequest::Stack { .. } => Self::File(RecordedFile::Stack, fed_back),
            TraceRequest::Block { layer, .. } => Self::File(RecordedFile::Block { layer }, fed_back),
            TraceRequest::Weights { layer, projection, .. } => {
                Self::File(RecordedFile::Weights { layer, projection }, None)
            }
            TraceRequest::Output { .. } => Self::File(RecordedFile::Output, fed_back),
        }
    }

    async fn fetch(&self) -> Result<Trace> {
        match self {
            Self::File(file, None) => read_recording(&file.path()).await,
            Self::File(file, Some(id)) => {
                let continuation: RecordedContinuation = read_recording(&RecordedContinuation::path(*id)).await?;
                Ok(continuation.extend(*file, read_recording(&file.path()).await?))
            }
            Self::Run(run, request) => {
                let job = Job::Trace { run: *run, request: Bytes(encode(request)[..].into()) };
                let Reply::Encoded { result, .. } = run_job_once(job).await? else {
                    unreachable!("the worker speaks the protocol")
                };
                Ok(decode(&result.0.to_vec()))
            }
        }
    }
}

/// The traces of one text. A run's answers change as tokens are fed back, so each such text needs a new cache.
#[derive(Clone, Default)]
pub struct TraceCache(Rc<RefCell<Vec<(TraceSource, Trace)>>>);

impl PartialEq for TraceCache {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl TraceCache {
    /// The trace that was used least recently is the first to go.
    fn get(&self, source: &TraceSource) -> Option<Trace> {
        let mut entries = self.0.borrow_mut();
        let index = entries.iter().position(|(known, _)| known == source)?;
        entries[index..].rotate_left(1);
        entries.last().map(|(_, trace)| trace.clone())
    }

    fn insert(&self, source: TraceSource, trace: Trace) {
        let mut entries = self.0.borrow_mut();
        if entries.len() == CACHED_TRACES {
            entries.remove(0);
        }
        entries.push((source, trace));
    }
}

/// The trace from `source`, or `Ok(None)` while it is on the way.
#[hook]
pub fn use_trace(cache: &TraceCache, source: Option<TraceSource>) -> Result<Option<Trace>> {
    let cached = source.as_ref().and_then(|source| cache.get(source));
    let missing = source.filter(|_| cached.is_none()).map(|source| (cache.clone(), source));
    let fetched = use_loaded(missing, async |(cache, source): (TraceCache, TraceSource)| {
        let trace = source.fetch().await?;
        cache.insert(source, trace.clone());
        Ok(trace)
    });
    cached.map(Ok).or(fetched).transpose()
}
