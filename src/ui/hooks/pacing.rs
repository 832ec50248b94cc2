//! Pauses in long work, so that the page can paint and answer input.

use gloo_timers::future::TimeoutFuture;
use js_sys::Promise;

use super::window;

/// Waits until what has been rendered so far is on screen.
pub async fn next_paint() {
    _ = Promise::new(&mut |resolve, _| _ = window().request_animation_frame(&resolve)).await;
    TimeoutFuture::new(0).await;
}

/// Splits long work on the page into short tasks. The work awaits `yield_if_due` often, and is paused only when that is
/// due.
pub struct YieldTimer {
    /// When the current task began, in milliseconds since 1970.
    task_start: f64,
}

impl Default for YieldTimer {
    fn default() -> Self {
        Self { task_start: js_sys::Date::now() }
    }
}

impl YieldTimer {
    /// A timer that yields at its first `yield_if_due`. Work that starts many times in one frame then gets a task
    /// each time.
    pub fn overdue() -> Self {
        Self { task_start: 0.0 }
    }

    /// Yields to the event loop if the current task has run for long enough.
    pub async fn yield_if_due(&mut self) {
        const MAX_TASK_MS: f64 = 25.0;
        if js_sys::Date::now() - self.task_start > MAX_TASK_MS {
            TimeoutFuture::new(0).await;
            *self = Self::default();
        }
    }
}
