//! The error that the mirror answers with, in place of a file.

use std::fmt::Display;

use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};

/// The hub's own refusals have this header. A 403 without it comes from the hub's CDN, and may be transient.
const ERROR_CODE: &str = "x-error-code";
/// From these headers, a page learns whether to try again, and when.
const FORWARDED_HEADERS: [&str; 2] = ["retry-after", ERROR_CODE];

/// An HTTP error response. It can be cloned, so that every client that waited for one request gets it.
#[derive(Clone, Debug)]
pub struct Failure {
    pub status: StatusCode,
    pub reason: String,
    headers: Box<HeaderMap>,
}

impl Failure {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into(), headers: Box::default() }
    }

    /// A 502, for a fault of the network or the disk. Its cause is also logged.
    pub fn bad_gateway(cause: impl Display) -> Self {
        eprintln!("mirror: {cause}");
        Self::new(StatusCode::BAD_GATEWAY, format!("The mirror could not get this file: {cause}"))
    }

    pub fn timeout() -> Self {
        Self { status: StatusCode::GATEWAY_TIMEOUT, ..Self::bad_gateway("the hub did not answer") }
    }

    pub fn from_hub_status(status: StatusCode) -> Self {
        Self::new(status, format!("The hub answered {status}."))
    }

    /// Passes on the hub's refusal, with the headers that say whether to try again.
    pub fn from_hub_response(response: &Response<ureq::Body>) -> Self {
        let mut failure = Self::from_hub_status(response.status());
        for name in FORWARDED_HEADERS {
            if let Some(value) = response.headers().get(name) {
                failure.headers.insert(name, value.clone());
            }
        }
        failure
    }

    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        match self.status {
            StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => true,
            StatusCode::FORBIDDEN => !self.headers.contains_key(ERROR_CODE),
            status => status.is_server_error(),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, *self.headers, self.reason).into_response()
    }
}
