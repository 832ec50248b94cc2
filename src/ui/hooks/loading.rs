//! Hooks for values that arrive asynchronously.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::task::{Poll, ready};

use yew::prelude::*;

/// The most recent `value` that was `Some`, and whether it is stale, which it is while `value` is `None`.
///
/// A figure draws the stale value until the next one arrives, so that it does not blink.
#[hook]
pub fn use_latest<T: Clone + 'static>(value: Option<T>) -> (Option<T>, bool) {
    let latest = use_mut_ref(|| None);
    let is_stale = value.is_none();
    if !is_stale {
        *latest.borrow_mut() = value;
    }
    (latest.borrow().clone(), is_stale)
}

/// The result of `load(source)`, or `None` until it has finished. A new `source` cancels the load of the old one.
#[hook]
pub fn use_loaded<S, T, Load>(source: Option<S>, load: Load) -> Option<T>
where
    S: Clone + PartialEq + 'static,
    T: Clone + 'static,
    Load: AsyncFnOnce(S) -> T + 'static,
{
    let redraw = use_force_update();
    // The memo owns the future, and the task that polls it has only a weak reference. Replacing the memo therefore
    // drops the future, which cancels it.
    let memo = use_memo(source, move |source| {
        let future = Rc::new(RefCell::new(Box::pin(load(source.clone()?))));
        let result = Rc::new(OnceCell::new());
        let weak_future = Rc::downgrade(&future);
        let result_slot = result.clone();
        yew::platform::spawn_local(std::future::poll_fn(move |context| {
            let Some(future) = weak_future.upgrade() else { return Poll::Ready(()) };
            _ = result_slot.set(ready!(future.borrow_mut().as_mut().poll(context)));
            redraw.force_update();
            Poll::Ready(())
        }));
        Some((result, future))
    });
    let (result, _future) = memo.as_ref().as_ref()?;
    result.get().cloned()
}
