//! The photo that a step's model looks at.

use yew::prelude::*;

use super::model_result::ModelResult;
use crate::app::explorer::photo_input::Samples;
use crate::data::photos::SamplePhoto;
use crate::data::reading::AcceptedFiles;
use crate::state::{Named, change, reset};
use crate::t;
use crate::ui::hooks::{PtrEq, Status};
use crate::ui::open_files::bar::Pick;
use crate::ui::open_files::{use_photo_taker, use_previews};
use crate::ui::views::params::Params;
use crate::ui::views::picture::Backdrop;

/// The setting `image`, with its picker. The reader can also drop or paste a photo.
#[hook]
pub fn use_photo_choice(params: &Params, first: &str) -> (String, Html) {
    let name = params.parsed("image", || first.to_owned()).value;
    let choose = use_callback(params.on_patch.clone(), |name: String, on_patch| {
        on_patch.emit([change("image", name)].into_iter().chain(["query", "key", "boxes"].map(reset)).collect());
    });
    use_photo_taker(Some(choose.clone()));
    let picker = html! {
        <div class="sources">
            <Samples image={name.clone()} on_sample={choose.reform(str::to_owned)} />
            <Pick label={t!("photo-pick")} takes={AcceptedFiles::Image} />
            <p class="note">{ SamplePhoto::named(&name).map(SamplePhoto::credit) }</p>
        </div>
    };
    (name, picker)
}

/// The photo that an answer is about.
#[hook]
pub fn use_backdrop(heard: Option<&PtrEq<ModelResult>>, attempt: u32) -> (Option<Backdrop>, Status) {
    match use_previews(heard.and_then(|heard| heard.probe.image.as_deref()), attempt) {
        Some(Ok((_, [photo, thumbnail]))) => {
            (heard.and_then(|heard| heard.outline.grid).map(|grid| Backdrop { grid, photo, thumbnail }), Status::Ready)
        }
        Some(Err(error)) => (None, Status::Failed(error)),
        None => (None, if heard.is_some() { Status::Loading } else { Status::Ready }),
    }
}
