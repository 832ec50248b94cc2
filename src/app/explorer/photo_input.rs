//! Where the reader chooses an image: a sample, a file, or the camera.

use yew::prelude::*;

use super::camera::Camera;
use crate::data::patch_grid::ImageSize;
use crate::data::photos::{PICTURE_SIDE, SamplePhoto};
use crate::data::reading::AcceptedFiles;
use crate::state::{ExplorerAction, FILE_PREFIX, Named, change, reset};
use crate::t;
use crate::ui::attention_panel::toolbar::setting_callback;
use crate::ui::open_files::OpenFiles;
use crate::ui::open_files::bar::FilePicker;
use crate::ui::views::cells::Cells;
use crate::ui::views::controls::select;

/// The side of a sample's thumbnail, in CSS pixels.
const THUMBNAIL_SIDE: f32 = 36.0;

/// The action that shows another image. It clears the pin, which was on a patch of the old one.
pub fn choose_image(image: &str) -> ExplorerAction {
    ExplorerAction::Set(vec![change("image", image), reset("query"), reset("key")])
}

#[derive(PartialEq, Properties)]
pub struct SamplePhotosProps {
    pub image: String,
    pub on_sample: Callback<&'static str>,
}

/// A row of thumbnails, one for each sample photo.
#[component]
pub fn SamplePhotos(SamplePhotosProps { image, on_sample }: &SamplePhotosProps) -> Html {
    let thumbnail = |photo: SamplePhoto| {
        let is_chosen = SamplePhoto::from_name(image) == Some(photo);
        let picture = Cells::picture(photo.picture().tensor(), THUMBNAIL_SIDE / PICTURE_SIDE as f32);
        html! {
            <button class="thumbnail" aria-pressed={is_chosen.to_string()} aria-label={photo.credit()}
                title={photo.credit()} onclick={on_sample.reform(move |_| photo.name())}>
                { Html::from(picture) }
            </button>
        }
    };
    SamplePhoto::ALL.into_iter().map(thumbnail).collect()
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub image: String,
    /// The chosen size of the image, if the model takes more than one size.
    pub size: Option<ImageSize>,
    pub dispatch: Callback<ExplorerAction>,
}

#[component]
pub fn PhotoInput(Props { image, size, dispatch }: &Props) -> Html {
    let open_file = use_context::<OpenFiles>().map(|open_files| open_files.open).unwrap_or_default();
    let on_file = open_file.reform(|file| (file, AcceptedFiles::Image));
    let sample = SamplePhoto::from_name(image);
    let sizes = vec![(ImageSize::Full, t!("size-full")), (ImageSize::Small, t!("size-small"))];
    let note = match (sample, image.strip_prefix(FILE_PREFIX)) {
        (Some(photo), _) => t!("photo-sample-note", credit = photo.credit()),
        (_, Some(name)) => t!("photo-file-note", name = name),
        (None, None) => image.clone(),
    };
    html! {
        <div class="sources photo-input" part="control image" role="group" aria-label={t!("picture")}>
            <SamplePhotos image={image.clone()} on_sample={dispatch.reform(choose_image)} />
            <FilePicker label={t!("photo-pick")} accepts={AcceptedFiles::Image} />
            <Camera {on_file} />
            if let Some(size) = size {
                { select(t!("size"), *size, sizes, setting_callback(dispatch, "image-size").reform(ImageSize::name)) }
            }
            <p class="note" title={note.clone()}>{ note }</p>
        </div>
    }
}
