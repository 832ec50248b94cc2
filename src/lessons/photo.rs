//! The photo that a step's model looks at.

use yew::prelude::*;

use crate::browser::{Same, Status};
use crate::desk::bar::Pick;
use crate::desk::{use_photo_taker, use_previews};
use crate::experiments::photos::Photo;
use crate::explorer::photo_input::Samples;
use crate::lessons::heard::Heard;
use crate::reading::Takes;
use crate::state::{Named, change, reset};
use crate::t;
use crate::views::knobs::Knobs;
use crate::views::picture::Backdrop;

/// The setting `image`, with its picker. The reader can also drop or paste a photo.
#[hook]
pub fn use_photo_choice(knobs: &Knobs, first: &str) -> (String, Html) {
    let name = knobs.parsed("image", || first.to_owned()).value;
    let choose = use_callback(knobs.on_patch.clone(), |name: String, on_patch| {
        on_patch.emit([change("image", name)].into_iter().chain(["query", "key", "boxes"].map(reset)).collect());
    });
    use_photo_taker(Some(choose.clone()));
    let picker = html! {
        <div class="sources">
            <Samples image={name.clone()} on_sample={choose.reform(str::to_owned)} />
            <Pick label={t!("photo-pick")} takes={Takes::Image} />
            <p class="note">{ Photo::named(&name).map(Photo::credit) }</p>
        </div>
    };
    (name, picker)
}

/// The photo that an answer is about.
#[hook]
pub fn use_backdrop(heard: Option<&Same<Heard>>, attempt: u32) -> (Option<Backdrop>, Status) {
    match use_previews(heard.and_then(|heard| heard.probe.image.as_deref()), attempt) {
        Some(Ok((_, [photo, thumbnail]))) => {
            (heard.and_then(|heard| heard.outline.grid).map(|grid| Backdrop { grid, photo, thumbnail }), Status::Ready)
        }
        Some(Err(error)) => (None, Status::Failed(error)),
        None => (None, if heard.is_some() { Status::Loading } else { Status::Ready }),
    }
}
