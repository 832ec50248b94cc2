//! Where the reader chooses an image: a sample, a file, or the camera.

use yew::prelude::*;

use super::camera::Camera;
use crate::desk::Desk;
use crate::desk::bar::Pick;
use crate::experiments::photos::{Photo, SIDE};
use crate::facts::ImageSize;
use crate::reading::Takes;
use crate::scene::toolbar::setter;
use crate::state::{Action, FILE_PREFIX, Named, change, reset};
use crate::t;
use crate::views::cells::Cells;
use crate::views::controls::select;

pub fn choose(image: &str) -> Action {
    Action::Set(vec![change("image", image), reset("query"), reset("key")])
}

#[derive(PartialEq, Properties)]
pub struct SamplesProps {
    pub image: String,
    pub on_sample: Callback<&'static str>,
}

#[component]
pub fn Samples(SamplesProps { image, on_sample }: &SamplesProps) -> Html {
    let thumbnail = |photo: Photo| {
        html! {
            <button class="thumbnail" aria-pressed={(Photo::named(image) == Some(photo)).to_string()} aria-label={photo.credit()} title={photo.credit()}
                onclick={on_sample.reform(move |_| photo.name())}>
                { Html::from(Cells::picture(photo.picture().tensor(), 36.0 / SIDE as f32)) }
            </button>
        }
    };
    Photo::ALL.into_iter().map(thumbnail).collect()
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub image: String,
    /// If the model has a smaller one.
    pub size: Option<ImageSize>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn PhotoInput(Props { image, size, dispatch }: &Props) -> Html {
    let on_file = use_context::<Desk>().map(|desk| desk.open).unwrap_or_default().reform(|file| (file, Takes::Image));
    let (sample, sizes) =
        (Photo::named(image), vec![(ImageSize::Full, t!("size-full")), (ImageSize::Small, t!("size-small"))]);
    let about = match (sample, image.strip_prefix(FILE_PREFIX)) {
        (Some(photo), _) => t!("photo-sample-note", credit = photo.credit()),
        (_, Some(name)) => t!("photo-file-note", name = name),
        (None, None) => image.clone(),
    };
    html! {
        <div class="sources photo-input" role="group" aria-label={t!("picture")}>
            <Samples image={image.clone()} on_sample={dispatch.reform(choose)} />
            <Pick label={t!("photo-pick")} takes={Takes::Image} />
            <Camera {on_file} />
            if let Some(size) = size { { select(t!("size"), *size, sizes, setter(dispatch, "image-size").reform(ImageSize::name)) } }
            <p class="note" title={about.clone()}>{ about }</p>
        </div>
    }
}
