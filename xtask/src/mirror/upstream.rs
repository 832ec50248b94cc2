//! Requests to the hub.

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::Range;

use axum::http::{HeaderMap, Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, BodyReader};

use super::digest;
use super::names::{FileName, is_commit};
use super::requests::{SILENCE, first_response};

/// The hub's own refusals have this header. A 403 without it comes from the hub's CDN, and may pass.
const ERROR_CODE: &str = "x-error-code";
/// From these, a page learns whether to try again, and when.
const PASSED_ON: [&str; 2] = ["retry-after", ERROR_CODE];

/// What the mirror answers in place of a file.
#[derive(Clone, Debug)]
pub struct Failure {
    pub status: StatusCode,
    pub reason: String,
    pub headers: Box<HeaderMap>,
}

impl Failure {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into(), headers: Box::default() }
    }

    pub fn gateway(cause: impl Display) -> Self {
        eprintln!("mirror: {cause}");
        Self::new(StatusCode::BAD_GATEWAY, format!("The mirror could not get this file: {cause}"))
    }

    pub fn silent() -> Self {
        Self { status: StatusCode::GATEWAY_TIMEOUT, ..Self::gateway("the hub did not answer") }
    }

    pub fn from_hub(status: StatusCode) -> Self {
        Self::new(status, format!("The hub answered {status}."))
    }

    pub fn refused(response: &Response<Body>) -> Self {
        let mut failure = Self::from_hub(response.status());
        for name in PASSED_ON {
            if let Some(value) = response.headers().get(name) {
                failure.headers.insert(name, value.clone());
            }
        }
        failure
    }

    /// Whether the same request may succeed later.
    pub fn is_passing(&self) -> bool {
        match self.status {
            StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => true,
            StatusCode::FORBIDDEN => !self.headers.contains_key(ERROR_CODE),
            status => status.is_server_error(),
        }
    }
}

/// One version of a file.
#[derive(Clone)]
pub struct RemoteFile {
    pub name: FileName,
    /// The commit, or from a plain file server, a digest of what tells one upload from the next.
    pub version: String,
    pub size: u64,
}

#[derive(Clone)]
pub struct Upstream {
    hub: String,
    agent: Agent,
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

impl Upstream {
    pub fn new(hub: &str) -> Self {
        // The system's certificates, so that it works behind a school's proxy.
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .timeout_resolve(Some(SILENCE))
            .timeout_connect(Some(SILENCE))
            .timeout_per_write(Some(SILENCE))
            .timeout_per_read(Some(SILENCE));
        Self { hub: hub.to_owned(), agent: config.build().new_agent() }
    }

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
        let size = size.ok_or_else(|| Failure::gateway("the hub did not state its size"))?;
        let marks =
            format!("{} {size} {:?} {:?}", name.revision, header(&last, "etag"), header(&last, "last-modified"));
        let name = FileName { revision: commit.clone().unwrap_or_else(|| name.revision.clone()), ..name.clone() };
        Ok(RemoteFile { name, version: commit.unwrap_or_else(|| digest(&marks)), size })
    }

    /// A reader that is at the start of the range.
    pub fn get(&self, file: &RemoteFile, range: Range<u64>) -> Result<BodyReader<'static>, Failure> {
        let span = format!("{}-{}", range.start, range.end - 1);
        let agent = self.agent.clone();
        let url = format!("{}/{}", self.hub, file.name.url_path());
        let wanted = format!("bytes={span}");
        let response = first_response(move || agent.get(&url).header("Range", &wanted).call())?;
        let is_part = response.status() == StatusCode::PARTIAL_CONTENT;
        let as_described = match is_part {
            true => header(&response, "content-range") == Some(&format!("bytes {span}/{}", file.size)),
            false => header(&response, "content-length").is_none_or(|length| length == file.size.to_string()),
        };
        if !as_described {
            return Err(Failure::gateway(format!("{} is not the size that the hub stated", file.name.file)));
        }
        let mut reader = response.into_body().into_reader();
        let unwanted = if is_part { 0 } else { range.start };
        io::copy(&mut reader.by_ref().take(unwanted), &mut io::sink()).map_err(Failure::gateway)?;
        Ok(reader)
    }
}
