//! Gets an answer from a hub that now and then leaves a request unanswered.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use axum::http::Response;
use ureq::Body;

use super::failure::Failure;

/// A connection that is silent for this long is dropped.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(12);
/// A page gives up on the mirror after 15 s of silence, so the mirror answers before that.
const DEADLINE: Duration = Duration::from_secs(14);
/// After this long with no answer, the same request is sent again beside the first, and the quicker one is used.
const RESEND_AFTER: Duration = Duration::from_secs(3);
pub const MAX_TRIES: usize = 3;

/// Calls `send` up to `MAX_TRIES` times, and returns the first response to come.
/// A status of 400 or more is a failure that is passed on, and is not tried again.
pub fn first_response(
    send: impl Fn() -> Result<Response<Body>, ureq::Error> + Send + Sync + 'static,
) -> Result<Response<Body>, Failure> {
    let send = Arc::new(send);
    let (sender, receiver) = mpsc::channel();
    let deadline = Instant::now() + DEADLINE;
    let mut sent = 0;
    let mut failed = 0;
    loop {
        if sent < MAX_TRIES {
            let send = send.clone();
            let sender = sender.clone();
            // A response that comes too late is dropped unread, which closes its connection.
            std::thread::spawn(move || _ = sender.send(send()));
            sent += 1;
        }
        let time_left = deadline.saturating_duration_since(Instant::now());
        match receiver.recv_timeout(if sent < MAX_TRIES { RESEND_AFTER.min(time_left) } else { time_left }) {
            Ok(Ok(response)) if response.status().as_u16() >= 400 => return Err(Failure::from_hub_response(&response)),
            Ok(Ok(response)) => return Ok(response),
            Ok(Err(cause)) => {
                failed += 1;
                if failed == MAX_TRIES {
                    return Err(Failure::bad_gateway(cause));
                }
            }
            Err(RecvTimeoutError::Timeout) if sent < MAX_TRIES => {}
            Err(_) => return Err(Failure::timeout()),
        }
    }
}
