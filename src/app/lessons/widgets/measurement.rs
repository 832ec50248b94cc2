//! The note beside a figure whose times are measured on the reader's device.

use yew::prelude::*;

use crate::t;
use crate::ui::hooks::Status;

/// Says that the measurement is under way, or that it is done.
pub fn measurement_note(status: &Status) -> Html {
    let text = if *status == Status::Loading { t!("measuring") } else { t!("measured-note") };
    html! { <p class="note" role="status">{ text }</p> }
}
