//! Retries a failed request, with exponential backoff.

use gloo_timers::future::TimeoutFuture;

use crate::base::error::{Error, Result};
use crate::ensure;
use crate::worker::fetch::{Request, Response, fetch};
use crate::worker::pause::now;

pub const DEFAULT_RETRIES: u32 = 4;
const FIRST_WAIT_MILLISECONDS: f64 = 500.0;
/// Retrying stops once nothing has been received for this long, and the reader is told.
const MAX_TOTAL_MILLISECONDS: f64 = 40_000.0;

/// Counts one request's failures, and waits longer after each.
pub struct Backoff {
    max_retries: u32,
    failures: u32,
    /// In milliseconds.
    start_time: f64,
    /// Whether a 403 means that the file does not exist, and so is not retried.
    pub forbidden_means_absent: bool,
}

impl Backoff {
    pub fn new(max_retries: u32) -> Self {
        Self { max_retries, failures: 0, start_time: now(), forbidden_means_absent: false }
    }

    /// Waits as long as the server's `Retry-After` asked, or else twice as long as the last time. Gives `error` back
    /// once the retries or the time are used up.
    pub async fn wait_after(&mut self, error: Error, retry_after_seconds: Option<f64>) -> Result<()> {
        let exponential_wait = FIRST_WAIT_MILLISECONDS * f64::from(1 << self.failures);
        // Jitter keeps a whole class of students from retrying at once.
        let jitter = 1.0 + js_sys::Math::random() / 2.0;
        let wait = retry_after_seconds.map_or(exponential_wait, |seconds| 1000.0 * seconds) * jitter;
        if self.failures >= self.max_retries || now() + wait - self.start_time > MAX_TOTAL_MILLISECONDS {
            return Err(error);
        }
        self.failures += 1;
        TimeoutFuture::new(wait as u32).await;
        Ok(())
    }

    /// Sends the request until it gets a response that is not a transient failure. `file` names it in errors.
    pub async fn fetch(&mut self, url: &str, request: Request, file: &str) -> Result<Response> {
        loop {
            match fetch(url, request.clone()).await {
                Ok(response) if self.is_transient_failure(&response) => {
                    let retry_after = response.header("retry-after").and_then(|seconds| seconds.parse::<u32>().ok());
                    self.wait_after(response.status_error(file), retry_after.map(f64::from)).await?;
                }
                Ok(response) => {
                    // A network that wants a sign-in answers everything with its own page.
                    let is_captive_portal = response.is_web_page() && response.status() < 300;
                    ensure!(!is_captive_portal, Network, "error-web-page", file = file);
                    return Ok(response);
                }
                // A hub that cannot be reached at all is seldom worth a long wait.
                Err(error) if matches!(request, Request::Head) && self.failures > 0 => return Err(error),
                Err(error) => self.wait_after(error, None).await?,
            }
        }
    }

    fn is_transient_failure(&self, response: &Response) -> bool {
        match response.status() {
            // The hub gives its own refusals an error code, so a 403 without one comes from the CDN in front of it.
            403 => response.header("x-error-code").is_none() && !self.forbidden_means_absent,
            status => matches!(status, 408 | 429 | 500 | 502..=504),
        }
    }
}
