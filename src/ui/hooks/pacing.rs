//! Leaving the page time to answer and to paint.

use gloo_timers::future::TimeoutFuture;
use js_sys::Promise;

use super::window;

/// Ends once what has been rendered so far is on screen.
pub async fn painted() {
    _ = Promise::new(&mut |resolve, _| _ = window().request_animation_frame(&resolve)).await;
    TimeoutFuture::new(0).await;
}

/// Long work on the page awaits this often, so that no task keeps the page from answering.
pub struct YieldTimer(f64);

impl Default for YieldTimer {
    fn default() -> Self {
        Self(js_sys::Date::now())
    }
}

impl YieldTimer {
    /// For work that may start many times in one frame: each then begins in a task of its own.
    pub fn overdue() -> Self {
        Self(0.0)
    }

    pub async fn take(&mut self) {
        const MILLISECONDS_A_TURN: f64 = 25.0;
        if js_sys::Date::now() - self.0 > MILLISECONDS_A_TURN {
            TimeoutFuture::new(0).await;
            *self = Self::default();
        }
    }
}
