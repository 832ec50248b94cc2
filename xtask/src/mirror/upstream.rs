//! The two requests that the mirror makes of the hub: for a file's version and size, and for a range of its bytes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::ops::Range;

use axum::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, BodyReader};

use super::failure::Failure;
use super::names::{FileName, is_commit};
use super::requests::{IDLE_TIMEOUT, first_response};

/// One version of a file.
#[derive(Clone)]
pub struct RemoteFile {
    pub name: FileName,
    /// The commit. A plain file server has none, so its version is a hash of the file's size, ETag and date.
    pub version: String,
    pub size: u64,
}

/// A client of the hub.
#[derive(Clone)]
pub struct Upstream {
    hub: String,
    agent: Agent,
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// A short name for a text that is not safe in a path.
fn digest(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

impl Upstream {
    pub fn new(hub: &str) -> Self {
        // Trusting the system's certificates lets this work behind a school's proxy.
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .timeout_resolve(Some(IDLE_TIMEOUT))
            .timeout_connect(Some(IDLE_TIMEOUT))
            .timeout_per_write(Some(IDLE_TIMEOUT))
            .timeout_per_read(Some(IDLE_TIMEOUT));
        Self { hub: hub.to_owned(), agent: config.build().new_agent() }
    }

    /// Asks for a file's version and size.
    pub fn describe(&self, name: &FileName) -> Result<RemoteFile, Failure> {
        let head = |redirects| {
            let agent = self.agent.clone();
            let url = format!("{}/{}", self.hub, name.url_path());
            first_response(move || agent.head(&url).config().max_redirects(redirects).build().call())
        };
        // The hub names the commit on its redirect, and the host that it redirects to gives the size.
        let first = head(0)?;
        let commit = header(&first, "x-repo-commit").filter(|commit| is_commit(commit)).map(str::to_owned);
        let last = if first.status().is_redirection() { head(5)? } else { first };
        let size = header(&last, "content-length").and_then(|size| size.parse().ok());
        let size = size.ok_or_else(|| Failure::bad_gateway("the hub did not state its size"))?;
        let etag = header(&last, "etag");
        let modified = header(&last, "last-modified");
        let fingerprint = format!("{} {size} {etag:?} {modified:?}", name.revision);
        let name = FileName { revision: commit.clone().unwrap_or_else(|| name.revision.clone()), ..name.clone() };
        Ok(RemoteFile { name, version: commit.unwrap_or_else(|| digest(&fingerprint)), size })
    }

    /// Asks for a range of a file, and returns a reader that is at the range's start.
    pub fn get(&self, file: &RemoteFile, range: Range<u64>) -> Result<BodyReader<'static>, Failure> {
        let span = format!("{}-{}", range.start, range.end - 1);
        let agent = self.agent.clone();
        let url = format!("{}/{}", self.hub, file.name.url_path());
        let wanted = format!("bytes={span}");
        let response = first_response(move || agent.get(&url).header("Range", &wanted).call())?;
        let is_partial = response.status() == StatusCode::PARTIAL_CONTENT;
        let has_stated_size = if is_partial {
            header(&response, "content-range") == Some(&format!("bytes {span}/{}", file.size))
        } else {
            header(&response, "content-length").is_none_or(|length| length == file.size.to_string())
        };
        if !has_stated_size {
            return Err(Failure::bad_gateway(format!("{} is not the size that the hub stated", file.name.file)));
        }
        let mut reader = response.into_body().into_reader();
        // A server that ignores ranges sends the whole file.
        let unwanted = if is_partial { 0 } else { range.start };
        io::copy(&mut reader.by_ref().take(unwanted), &mut io::sink()).map_err(Failure::bad_gateway)?;
        Ok(reader)
    }
}
