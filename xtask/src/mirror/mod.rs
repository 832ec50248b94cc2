//! A same-origin copy of one hub. Model files are kept on disk, so a class downloads each once.

mod blocks;
mod failure;
mod names;
mod pack;
mod requests;
mod transfer;
mod upstream;
mod versions;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use clap::Args;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use self::blocks::Blocks;
use self::failure::Failure;
use self::names::FileName;
use self::upstream::Upstream;
use self::versions::Versions;
use crate::shell::root;

#[derive(Args)]
pub struct HubOptions {
    /// The one hub that models come from
    #[arg(long, env = "HF_ENDPOINT", default_value = "https://huggingface.co")]
    pub hub: String,
    /// Where models are kept [default: .cache/models]
    #[arg(long, env = "ATLAS_MODEL_CACHE")]
    pub cache: Option<PathBuf>,
}

/// A hub, with the cache on disk that stands in front of it.
pub struct Mirror {
    upstream: Upstream,
    versions: Versions,
    blocks: Blocks,
}

impl Mirror {
    pub fn new(options: &HubOptions) -> anyhow::Result<Self> {
        let hub = options.hub.trim().trim_end_matches('/');
        let is_web = hub.parse::<Uri>().is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        ensure!(is_web, "the hub `{hub}` must start with http:// or https://; check --hub or HF_ENDPOINT");
        let cache = options.cache.clone().unwrap_or_else(|| root().join(".cache/models"));
        let folder = cache.join(hub.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "_"));
        Ok(Self {
            upstream: Upstream::new(hub),
            versions: Versions::new(folder.join("versions")),
            blocks: Blocks::new(folder.join("blocks")),
        })
    }
}

/// Answers a request for `/hub/<model>/resolve/<revision>/<file>`, or for a range of that file.
pub async fn respond(
    State(mirror): State<Arc<Mirror>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let name = uri.path().strip_prefix("/hub/").and_then(FileName::parse);
    let name = name.ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, "The mirror serves only model files."))?;
    let file = {
        let mirror = mirror.clone();
        tokio::task::spawn_blocking(move || mirror.versions.resolve(&mirror.upstream, name))
            .await
            .map_err(Failure::bad_gateway)??
    };

    // The type is never one that a browser would run, since the hub's files are served from the site's origin.
    let mut response = Response::builder()
        .header(header::CONTENT_TYPE, "application/octet-stream")
        .header(header::ACCEPT_RANGES, "bytes")
        .header(header::ETAG, format!("\"{}\"", file.version));
    if names::is_commit(&file.version) {
        response = response.header("x-repo-commit", &file.version);
    }
    let range = match requested_range(&headers, file.size) {
        None => 0..file.size,
        Some(range) if range.is_empty() => {
            let unsatisfiable = [(header::CONTENT_RANGE, format!("bytes */{}", file.size))];
            return Ok((StatusCode::RANGE_NOT_SATISFIABLE, unsatisfiable).into_response());
        }
        Some(range) => {
            let content_range = format!("bytes {}-{}/{}", range.start, range.end - 1, file.size);
            response = response.status(StatusCode::PARTIAL_CONTENT).header(header::CONTENT_RANGE, content_range);
            range
        }
    };
    let response = response.header(header::CONTENT_LENGTH, range.end - range.start);
    if method == Method::HEAD {
        return response.body(Body::empty()).map_err(Failure::bad_gateway);
    }

    let (sender, mut receiver) = tokio::sync::mpsc::channel(4);
    tokio::task::spawn_blocking(move || {
        for chunk in mirror.blocks.read(&mirror.upstream, &file, range) {
            let failed = chunk.is_err();
            if sender.blocking_send(chunk).is_err() || failed {
                break;
            }
        }
    });
    // A failure before the first byte can still have its own status.
    let first = receiver.recv().await.transpose()?;
    let chunks = tokio_stream::iter(first.map(Ok)).chain(ReceiverStream::new(receiver));
    let body = Body::from_stream(chunks.map(|chunk| chunk.map_err(|failure| failure.reason)));
    response.body(body).map_err(Failure::bad_gateway)
}

/// Parses the `Range` header. `None` means the whole file, which is also the answer to several ranges or a malformed
/// one. A range that lies outside the file is empty.
fn requested_range(headers: &HeaderMap, size: u64) -> Option<Range<u64>> {
    let (first, last) = headers.get(header::RANGE)?.to_str().ok()?.strip_prefix("bytes=")?.split_once('-')?;
    match (first, last) {
        ("", suffix) => Some(size.saturating_sub(suffix.parse().ok()?)..size),
        (first, "") => Some(first.parse().ok()?..size),
        (first, last) => Some(first.parse().ok()?..size.min(last.parse::<u64>().ok()?.saturating_add(1))),
    }
}
