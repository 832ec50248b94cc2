//! Queues quick key presses and clicks, so that each acts on the figure as the one before left it.

use std::collections::VecDeque;

use yew::prelude::*;

/// Wraps `handler` so that it gets one input for each render.
///
/// After a slow frame, Yew lets events in before it draws again, and a handler from the old frame would repeat its
/// step. So each input waits for the frame of the one before, and goes to that frame's handler.
#[hook]
pub fn use_queued_callback<T: 'static>(handler: Callback<T>) -> Callback<T> {
    let latest_handler = use_mut_ref(Callback::noop);
    // This is `None` while no input awaits its frame, and an input is then handled at once.
    let queue = use_mut_ref(|| None::<VecDeque<T>>);
    let redraw = use_force_update();
    latest_handler.replace(handler);
    let handle = move |input: T| {
        let handler = latest_handler.borrow().clone();
        handler.emit(input);
        redraw.force_update();
    };
    let pending = queue.clone();
    let handle_next = handle.clone();
    use_effect(move || {
        let next = pending.borrow_mut().as_mut().and_then(VecDeque::pop_front);
        match next {
            Some(input) => handle_next(input),
            None => _ = pending.take(),
        }
    });
    use_callback((), move |input, ()| {
        if let Some(queue) = &mut *queue.borrow_mut() {
            return queue.push_back(input);
        }
        queue.replace(Some(VecDeque::new()));
        handle(input);
    })
}
