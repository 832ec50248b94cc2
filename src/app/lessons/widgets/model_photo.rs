//! The full-size photo that a step gives to a trained vision model.

use yew::prelude::*;

use crate::app::explorer::photo_input::SamplePhotos;
use crate::app::lessons::framework::ModelResult;
use crate::data::photos::SamplePhoto;
use crate::data::reading::AcceptedFiles;
use crate::state::{Named, change, reset};
use crate::t;
use crate::ui::hooks::{PtrEq, Status};
use crate::ui::open_files::bar::FilePicker;
use crate::ui::open_files::{use_image_handler, use_previews};
use crate::ui::views::params::Params;
use crate::ui::views::picture::PatchedPhoto;

/// The setting that names the photo, with its picker.
pub struct PhotoChoice {
    /// The name of a sample, or of the reader's file.
    pub name: String,
    pub picker: Html,
}

/// Reads the setting `image`. The reader can change it with the picker, or by dropping or pasting a photo.
#[hook]
pub fn use_photo_choice(params: &Params, default: &str) -> PhotoChoice {
    use_photo_setting(params, "image", default)
}

/// The same, for a setting of another name. Its control is still called `image`.
#[hook]
pub fn use_photo_setting(params: &Params, setting: &'static str, default: &str) -> PhotoChoice {
    let name = params.parsed(setting, || default.to_owned()).value;
    let on_choose = use_callback(params.on_patch.clone(), move |name: String, on_patch| {
        on_patch.emit(vec![change(setting, name), reset("query"), reset("key"), reset("boxes")]);
    });
    use_image_handler(Some(on_choose.clone()));
    let picker = html! {
        <div class="sources" part="control image" role="group" aria-label={t!("picture")}>
            <SamplePhotos image={name.clone()} on_sample={on_choose.reform(str::to_owned)} />
            <FilePicker label={t!("photo-pick")} accepts={AcceptedFiles::Image} />
            <p class="note">{ SamplePhoto::from_name(&name).map(SamplePhoto::credit) }</p>
        </div>
    };
    PhotoChoice { name, picker }
}

/// Loads the photo that a result is about, to be drawn behind its attention weights.
#[hook]
pub fn use_patched_photo(result: Option<&PtrEq<ModelResult>>, attempt: u32) -> (Option<PatchedPhoto>, Status) {
    let previews = use_previews(result.and_then(|result| result.query.image.as_deref()), attempt);
    match previews {
        Some(Ok((_, [photo, thumbnail]))) => {
            let grid = result.and_then(|result| result.run_tokens.grid);
            (grid.map(|grid| PatchedPhoto { grid, photo, thumbnail }), Status::Ready)
        }
        Some(Err(error)) => (None, Status::Failed(error)),
        None if result.is_some() => (None, Status::Loading),
        None => (None, Status::Ready),
    }
}
