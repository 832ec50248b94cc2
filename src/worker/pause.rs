//! Lets the worker's other messages and jobs have a turn.

use std::cell::Cell;

use async_trait::async_trait;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::MessageChannel;

use crate::ml::backend::Pause;

#[wasm_bindgen]
extern "C" {
    /// The time in milliseconds, from `performance.now()`.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

/// A pause costs a trip through the event loop, which would slow a short run. So it is skipped until the worker has
/// been busy for this long.
const MIN_MILLISECONDS_BETWEEN_PAUSES: f64 = 10.0;

thread_local! {
    static LAST_EVENT_TIME: Cell<f64> = const { Cell::new(0.0) };
    static PAUSES_TAKEN: Cell<u64> = const { Cell::new(0) };
}

/// It grows whenever any job does long work.
pub fn pauses_taken() -> u64 {
    PAUSES_TAKEN.get()
}

/// Notes that the event loop has just had a turn.
pub fn note_event() {
    LAST_EVENT_TIME.set(now());
}

/// Pauses a job by yielding to the worker's event loop.
pub struct TaskPause;

#[async_trait(?Send)]
impl Pause for TaskPause {
    /// A message to oneself queues behind the others, without the 4 ms that browsers add to nested timers.
    async fn pause(&self) {
        if now() - LAST_EVENT_TIME.get() < MIN_MILLISECONDS_BETWEEN_PAUSES {
            return;
        }
        PAUSES_TAKEN.set(PAUSES_TAKEN.get() + 1);
        let Ok(channel) = MessageChannel::new() else { return };
        let delivered = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
        if channel.port2().post_message(&JsValue::NULL).is_ok() {
            let _never_rejected = delivered.await;
        }
        channel.port1().close();
        note_event();
    }
}
