//! Keeps quick presses from acting on a figure that the press before has not yet changed.

use std::collections::VecDeque;

use yew::prelude::*;

/// After a slow frame, Yew lets events in before it draws again, and a handler from the old frame would repeat its
/// step. So each input waits for the frame of the one before, and goes to that frame's handler.
#[hook]
pub fn use_in_turn<T: 'static>(handler: Callback<T>) -> Callback<T> {
    // The queue is `None` while no input awaits its frame.
    let latest = use_mut_ref(Callback::noop);
    let queue = use_mut_ref(|| None::<VecDeque<T>>);
    let redraw = use_force_update();
    latest.replace(handler);
    let handle = move |input: T| {
        let handler = latest.borrow().clone();
        handler.emit(input);
        redraw.force_update();
    };
    let waiting = queue.clone();
    let handle_next = handle.clone();
    use_effect(move || {
        let next = waiting.borrow_mut().as_mut().and_then(VecDeque::pop_front);
        match next {
            Some(input) => handle_next(input),
            None => _ = waiting.take(),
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
