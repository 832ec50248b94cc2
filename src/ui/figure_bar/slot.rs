//! The element in a dialog that a figure fills through `use_dialog_slot`.

use yew::prelude::*;

use crate::state::Link;
use crate::ui::hooks::{BarDialog, DialogSlot};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub dialog: BarDialog,
    pub link: Link,
    /// Receives the slot, and `None` once its dialog has closed.
    pub on_slot: Callback<Option<DialogSlot>>,
}

#[component]
pub fn Slot(Props { dialog, link, on_slot }: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with((*dialog, link.clone()), {
        let node = node.clone();
        let on_slot = on_slot.clone();
        move |(dialog, link)| {
            on_slot.emit(node.cast().map(|element| DialogSlot { dialog: *dialog, element, link: link.clone() }));
        }
    });
    use_effect_with(on_slot.clone(), |on_slot| {
        let on_slot = on_slot.clone();
        move || on_slot.emit(None)
    });
    html! { <div ref={node} class="sections" /> }
}
