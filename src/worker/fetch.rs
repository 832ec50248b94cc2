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

const STALL_MILLISECONDS: u32 = 15_000;

#[derive(Clone)]
pub enum Request {
    Head,
    Whole,
    Part(Range<u64>),
}

pub struct Response {
    inner: web_sys::Response,
    transfer: AbortOnDrop,
    pub host: String,
}

pub async fn fetch(url: &str, request: Request) -> Result<Response> {
    let host = Url::new(url).map_or(url.to_owned(), |url| url.host());
    let unreachable = |_| error!(Network, "error-network", host = &host);
    let transfer = AbortOnDrop::default();
    let options = RequestInit::new();
    let headers = Headers::new().map_err(unreachable)?;
    match &request {
        Request::Head => options.set_method("HEAD"),
        Request::Whole => {}
        // One simple range and no other header, so that no CORS preflight is needed.
        Request::Part(range) => {
            headers.set("Range", &format!("bytes={}-{}", range.start, range.end - 1)).map_err(unreachable)?;
        }
    }
    // The HTTP cache would hold the weights twice, and would queue ranges of one file behind each other.
    options.set_cache(if matches!(request, Request::Whole) { RequestCache::NoCache } else { RequestCache::NoStore });
    options.set_headers(&headers);
    options.set_signal(Some(&transfer.signal()));
    let pending = js_sys::global().unchecked_into::<WorkerGlobalScope>().fetch_with_str_and_init(url, &options);
    let inner = unless_stalled(pending).await.ok_or_else(|| stalled(&host))?.map_err(unreachable)?.unchecked_into();
    Ok(Response { inner, transfer, host })
}

impl Response {
    pub fn status(&self) -> u16 {
        self.inner.status()
    }

    /// `None` also for a header that CORS hides.
    pub fn header(&self, name: &str) -> Option<String> {
        self.inner.headers().get(name).ok().flatten()
    }

    pub fn is_web_page(&self) -> bool {
        self.header("content-type").is_some_and(|kind| kind.starts_with("text/html"))
    }

    /// For a status that the caller has no better words for.
    pub fn refusal(&self, file: &str) -> Error {
        match self.status() {
            403 => error!(Network, "error-hub-forbidden", host = &self.host, file = file),
            429 => error!(Network, "error-hub-busy", host = &self.host),
            status => error!(Network, "error-hub-status", host = &self.host, file = file, status = status.to_string()),
        }
    }

    pub fn into_chunks(self, file: &str) -> LocalBoxStream<'static, Result<Vec<u8>>> {
        let Some(body) = self.inner.body() else { return futures::stream::empty().boxed_local() };
        let chunks = chunks_of(&body, error!(Network, "error-transfer-cut", file = file), stalled(&self.host));
        let transfer = self.transfer;
        chunks.inspect(move |_| _ = &transfer).boxed_local()
    }

    pub async fn into_bytes(self, file: &str) -> Result<Vec<u8>> {
        self.into_chunks(file).try_concat().await
    }
}

pub fn chunks_of(stream: &ReadableStream, broken: Error, stalled: Error) -> LocalBoxStream<'static, Result<Vec<u8>>> {
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let chunks = futures::stream::try_unfold((reader, broken, stalled), |(reader, broken, stalled)| async {
        let read = unless_stalled(reader.read()).await.ok_or_else(|| stalled.clone())?.map_err(|_| broken.clone())?;
        let chunk = read.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into::<Uint8Array>();
        Ok(chunk.ok().map(|chunk| (take_bytes(&chunk), (reader, broken, stalled))))
    });
    chunks.boxed_local()
}

async fn unless_stalled(promise: Promise) -> Option<Result<JsValue, JsValue>> {
    match select(pin!(promise.into_future()), TimeoutFuture::new(STALL_MILLISECONDS)).await {
        Either::Left((settled, _)) => Some(settled),
        Either::Right(_) => None,
    }
}

fn stalled(host: &str) -> Error {
    error!(Network, "error-stalled", host = host)
}
