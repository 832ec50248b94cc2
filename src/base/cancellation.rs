//! Ties the browser's work to a future, so that dropping the future stops it.

use web_sys::{AbortController, AbortSignal};

/// Aborts whatever was given its signal, such as a `fetch`, when it is dropped.
pub struct AbortOnDrop(AbortController);

impl Default for AbortOnDrop {
    fn default() -> Self {
        Self(AbortController::new().expect("browsers have AbortController"))
    }
}

impl AbortOnDrop {
    pub fn signal(&self) -> AbortSignal {
        self.0.signal()
    }
}

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}
