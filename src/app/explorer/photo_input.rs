//! Where the reader chooses an image: a sample, a file, or the camera.

use yew::prelude::*;

use super::camera::Camera;
use crate::data::patch_grid::ImageSize;
use crate::data::photos::{SIDE, SamplePhoto};
use crate::data::reading::AcceptedFiles;
use crate::state::{ExplorerAction, FILE_PREFIX, Named, change, reset};
use crate::t;
use crate::ui::attention_panel::toolbar::setter;
use crate::ui::open_files::OpenFiles;
use crate::ui::open_files::bar::Pick;
use crate::ui::views::cells::Cells;
use crate::ui::views::controls::select;

pub fn choose(image: &str) -> ExplorerAction {
    ExplorerAction::Set(vec![change("image", image), reset("query"), reset("key")])
}

#[derive(PartialEq, Properties)]
pub struct SamplesProps {
    pub image: String,
    pub on_sample: Callback<&'static str>,
}

#[component]
pub fn Samples(SamplesProps { image, on_sample }: &SamplesProps) -> Html {
    let thumbnail = |photo: SamplePhoto| {
        html! {
            <button class="thumbnail" aria-pressed={(SamplePhoto::named(image) == Some(photo)).to_string()} aria-label={photo.credit()} title={photo.credit()}
                onclick={on_sample.reform(move |_| photo.name())}>
                { Html::from(Cells::picture(photo.picture().tensor(), 36.0 / SIDE as f32)) }
            </button>
        }
    };
    SamplePhoto::ALL.into_iter().map(thumbnail).collect()
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub image: String,
    /// If the model has a smaller one.
    pub size: Option<ImageSize>,
    pub dispatch: Callback<ExplorerAction>,
}

#[component]
pub fn PhotoInput(Props { image, size, dispatch }: &Props) -> Html {
    let on_file = use_context::<OpenFiles>()
        .map(|open_files| open_files.open)
        .unwrap_or_default()
        .reform(|file| (file, AcceptedFiles::Image));
    let sample = SamplePhoto::named(image);
    let sizes = vec![(ImageSize::Full, t!("size-full")), (ImageSize::Small, t!("size-small"))];
    let about = match (sample, image.strip_prefix(FILE_PREFIX)) {
        (Some(photo), _) => t!("photo-sample-note", credit = photo.credit()),
        (_, Some(name)) => t!("photo-file-note", name = name),
        (None, None) => image.clone(),
    };
    html! {
        <div class="sources photo-input" role="group" aria-label={t!("picture")}>
            <Samples image={image.clone()} on_sample={dispatch.reform(choose)} />
            <Pick label={t!("photo-pick")} takes={AcceptedFiles::Image} />
            <Camera {on_file} />
            if let Some(size) = size { { select(t!("size"), *size, sizes, setter(dispatch, "image-size").reform(ImageSize::name)) } }
            <p class="note" title={about.clone()}>{ about }</p>
        </div>
    }
}
