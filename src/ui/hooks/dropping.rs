//! Files that the reader drops, pastes or picks.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, Element, File, HtmlInputElement};
use yew::prelude::*;

/// From an `<input type="file">`, which is emptied so that picking the same file again is also a change.
pub fn picked_file(event: Event) -> Option<File> {
    let input: HtmlInputElement = event.target_unchecked_into();
    input.files()?.get(0).inspect(|_| input.set_value(""))
}

fn holds(transfer: &DataTransfer, kind: &str) -> bool {
    transfer.types().includes(&kind.into(), 0)
}

fn is_in_text_box(event: &Event) -> bool {
    event.target_dyn_into::<Element>().is_some_and(|target| target.matches(":read-write") == Ok(true))
}

fn carried(event: &Event) -> Option<DataTransfer> {
    let transfer = match event.dyn_ref::<ClipboardEvent>() {
        // Office programs copy a picture along with their text.
        Some(paste) => paste.clipboard_data().filter(|copied| !(holds(copied, "text/plain") && is_in_text_box(event))),
        None => event.dyn_ref::<DragEvent>()?.data_transfer(),
    };
    transfer.filter(|transfer| holds(transfer, "Files"))
}

/// Listens on the whole site, or inside an element, on that element alone. Gives whether a file is held over it.
#[hook]
pub fn use_dropped_file(inside: &NodeRef, on_file: Callback<File>) -> bool {
    let latest = use_mut_ref(|| None);
    let is_held = use_state_eq(|| false);
    latest.replace(Some(on_file));
    let hold = is_held.setter();
    use_effect_with(inside.clone(), move |inside| {
        let root = inside.cast::<Element>().expect("the drop target is always rendered").get_root_node();
        let listeners = ["dragover", "dragleave", "drop", "paste"].map(|kind| {
            let latest = latest.clone();
            let hold = hold.clone();
            EventListener::new_with_options(&root, kind, EventListenerOptions::enable_prevent_default(), move |event| {
                let Some((transfer, on_file)) = carried(event).zip(latest.borrow().clone()) else { return };
                event.prevent_default();
                hold.set(kind == "dragover");
                transfer.files().and_then(|files| files.get(0)).into_iter().for_each(|file| on_file.emit(file));
            })
        });
        move || drop(listeners)
    });
    *is_held
}
