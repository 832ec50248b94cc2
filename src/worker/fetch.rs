//! HTTP requests that stop when dropped, and that give up on a connection gone silent.

use std::ops::Range;
use std::pin::pin;

use futures::future::{Either, select};
use futures::stream::LocalBoxStream;
use futures::{StreamExt, TryStreamExt};
use gloo_timers::future::TimeoutFuture;
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Headers, ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, RequestInit, Url,
    WorkerGlobalScope,
};

use super::buffers::take_bytes;
use crate::base::cancellation::AbortOnDrop;
use crate::base::error::{Error, Result};
use crate::error;

/// A connection that sends nothing for this long has stalled.
const STALL_MILLISECONDS: u32 = 15_000;

/// How much of a file to ask for.
#[derive(Clone)]
pub enum Request {
    Head,
    Whole,
    ByteRange(Range<u64>),
}

/// A response whose headers have arrived. Dropping it aborts the transfer of its body.
pub struct Response {
    inner: web_sys::Response,
    abort_guard: AbortOnDrop,
    pub host: String,
}

/// Sends one request, without retries. Any HTTP status counts as a response, and not as an error.
pub async fn fetch(url: &str, request: Request) -> Result<Response> {
    let host = Url::new(url).map_or(url.to_owned(), |url| url.host());
    let network_error = |_| error!(Network, "error-network", host = &host);
    let abort_guard = AbortOnDrop::default();
    let options = RequestInit::new();
    let headers = Headers::new().map_err(network_error)?;
    match &request {
        Request::Head => options.set_method("HEAD"),
        Request::Whole => {}
        // One simple range and no other header, so that no CORS preflight is needed.
        Request::ByteRange(range) => {
            headers.set("Range", &format!("bytes={}-{}", range.start, range.end - 1)).map_err(network_error)?;
        }
    }
    // The HTTP cache would hold the weights twice, and would queue ranges of one file behind each other.
    options.set_cache(if matches!(request, Request::Whole) { RequestCache::NoCache } else { RequestCache::NoStore });
    options.set_headers(&headers);
    options.set_signal(Some(&abort_guard.signal()));
    let worker: WorkerGlobalScope = js_sys::global().unchecked_into();
    let pending = worker.fetch_with_str_and_init(url, &options);
    let settled = unless_stalled(pending).await.ok_or_else(|| stall_error(&host))?;
    let inner = settled.map_err(network_error)?.unchecked_into();
    Ok(Response { inner, abort_guard, host })
}

impl Response {
    pub fn status(&self) -> u16 {
        self.inner.status()
    }

    /// The value of a header, or `None` if it is absent or CORS hides it.
    pub fn header(&self, name: &str) -> Option<String> {
        self.inner.headers().get(name).ok().flatten()
    }

    pub fn is_web_page(&self) -> bool {
        self.header("content-type").is_some_and(|kind| kind.starts_with("text/html"))
    }

    /// The general error for this status, for a caller that has no more specific one.
    pub fn status_error(&self, file: &str) -> Error {
        match self.status() {
            403 => error!(Network, "error-hub-forbidden", host = &self.host, file = file),
            429 => error!(Network, "error-hub-busy", host = &self.host),
            status => error!(Network, "error-hub-status", host = &self.host, file = file, status = status.to_string()),
        }
    }

    pub fn into_chunks(self, file: &str) -> LocalBoxStream<'static, Result<Vec<u8>>> {
        let Some(body) = self.inner.body() else { return futures::stream::empty().boxed_local() };
        let chunks = read_chunks(&body, error!(Network, "error-transfer-cut", file = file), stall_error(&self.host));
        // The stream takes over the guard, so that the transfer lasts exactly as long as the stream.
        let abort_guard = self.abort_guard;
        chunks.inspect(move |_| _ = &abort_guard).boxed_local()
    }

    pub async fn into_bytes(self, file: &str) -> Result<Vec<u8>> {
        self.into_chunks(file).try_concat().await
    }
}

/// The chunks of a JavaScript stream. It fails with `broken` if the stream does, and with `stalled` if it goes silent.
pub fn read_chunks(stream: &ReadableStream, broken: Error, stalled: Error) -> LocalBoxStream<'static, Result<Vec<u8>>> {
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let chunks = futures::stream::try_unfold((reader, broken, stalled), |(reader, broken, stalled)| async {
        let settled = unless_stalled(reader.read()).await.ok_or_else(|| stalled.clone())?;
        let read: ReadableStreamReadResult = settled.map_err(|_| broken.clone())?.unchecked_into();
        // At the end of the stream, the value is undefined.
        let Ok(chunk) = read.get_value().dyn_into::<Uint8Array>() else { return Ok(None) };
        Ok(Some((take_bytes(&chunk), (reader, broken, stalled))))
    });
    chunks.boxed_local()
}

/// The outcome of `promise`, or `None` if it does not settle within `STALL_MILLISECONDS`.
async fn unless_stalled(promise: Promise) -> Option<Result<JsValue, JsValue>> {
    match select(pin!(promise.into_future()), TimeoutFuture::new(STALL_MILLISECONDS)).await {
        Either::Left((settled, _)) => Some(settled),
        Either::Right(_) => None,
    }
}

fn stall_error(host: &str) -> Error {
    error!(Network, "error-stalled", host = host)
}
