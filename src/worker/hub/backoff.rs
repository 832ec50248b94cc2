//! Waiting before a request is sent again.

use gloo_timers::future::TimeoutFuture;

use crate::base::error::{Error, Result};
use crate::worker::fetch::{Request, Response, fetch};
use crate::worker::pause::now;
use crate::{ensure, error};

pub const USUAL_RETRIES: u32 = 4;
const FIRST_WAIT_MILLISECONDS: f64 = 500.0;
/// With nothing received for this long, the reader is told.
const MOST_MILLISECONDS: f64 = 40_000.0;

pub struct Backoff {
    retries: u32,
    failures: u32,
    since: f64,
    /// A 403 is then an answer, and no failure.
    pub forbidden_means_absent: bool,
}

impl Backoff {
    pub fn new(retries: u32) -> Self {
        Self { retries, failures: 0, since: now(), forbidden_means_absent: false }
    }

    /// Waits as long as the server asked, or twice as long as the last time. Gives the error back once patience is spent.
    pub async fn after(&mut self, error: Error, asked_seconds: Option<f64>) -> Result<()> {
        let usual = FIRST_WAIT_MILLISECONDS * f64::from(1 << self.failures);
        // Spread out, so that a whole class does not come back at once.
        let wait = asked_seconds.map_or(usual, |seconds| 1000.0 * seconds) * (1.0 + js_sys::Math::random() / 2.0);
        if self.failures >= self.retries || now() + wait - self.since > MOST_MILLISECONDS {
            return Err(error);
        }
        self.failures += 1;
        TimeoutFuture::new(wait as u32).await;
        Ok(())
    }

    /// The first response that is not a passing failure.
    pub async fn fetch(&mut self, url: &str, request: Request, file: &str) -> Result<Response> {
        loop {
            match fetch(url, request.clone()).await {
                Ok(busy) if self.may_pass(&busy) => {
                    let asked = busy.header("retry-after").and_then(|seconds| seconds.parse::<u32>().ok());
                    self.after(busy.refusal(file), asked.map(f64::from)).await?;
                }
                Ok(response) => {
                    // A network that wants a sign-in answers everything with its own page.
                    ensure!(
                        !response.is_web_page() || response.status() >= 300,
                        Network,
                        "error-web-page",
                        file = file
                    );
                    return Ok(response);
                }
                // A hub that cannot be reached at all is seldom worth a long wait.
                Err(error) if matches!(request, Request::Head) && self.failures > 0 => return Err(error),
                Err(error) => self.after(error, None).await?,
            }
        }
    }

    /// The hub gives its own refusals an error code, so a 403 without one comes from the CDN in front of it.
    fn may_pass(&self, response: &Response) -> bool {
        match response.status() {
            403 => response.header("x-error-code").is_none() && !self.forbidden_means_absent,
            status => matches!(status, 408 | 429 | 500 | 502..=504),
        }
    }
}

pub fn cut(file: &str) -> Error {
    error!(Network, "error-transfer-cut", file = file)
}
