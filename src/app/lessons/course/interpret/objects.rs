//! The `objects` step: DINOv2's class token picks out objects, though the model never saw a label.

use yew::prelude::*;

use crate::app::lessons::framework::{StepFigure, StepProps, use_model_queries};
use crate::app::lessons::widgets::{HeadView, use_patched_photo, use_photo_choice};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::analysis::patches::{Overlay, strongest_patches};
use crate::experiments::recorded::{DINO_LAYER, DINO_PHOTOS, dino_class_token};
use crate::t;
use crate::ui::views::tiles::{controls, tile};

const DINO_HEADS: usize = 6;

#[component]
pub fn Objects(props: &StepProps) -> Html {
    let params = props.params();
    let photo = use_photo_choice(&params, DINO_PHOTOS[0]);
    // The strongest patches are kept, until they hold this percentage of the weight.
    let kept_percent = params.number("keep", 10..=100, 60_u8);
    let model = use_model_queries(props, &params, vec![dino_class_token(&photo.name)]);
    let head = params.index("head", DINO_HEADS, 2);
    let (patched_photo, photo_status) = use_patched_photo(model.first(), props.worker.attempt);
    let figure = model.first().zip(patched_photo).map(|(result, patched_photo)| {
        let weights = &result.maps[0];
        let is_kept = strongest_patches(&weights.slice(head.value)[patched_photo.grid.leading..], kept_percent.value);
        let choice = HeadChoice::One(head.value);
        let mut view = HeadView::of_class_token(result, weights, choice, DINO_LAYER, patched_photo, &params);
        view.overlay = Overlay { keep: Some(kept_percent.value), ..Overlay::default() };
        StepFigure::new([tile("photo", "", view)])
            .value("kept", is_kept.iter().filter(|&&is_kept| is_kept).count())
            .value("patches", is_kept.len())
            .value("share", format!("{}%", kept_percent.value))
    });
    let inputs = controls([photo.picker, head.buttons(t!("head")), kept_percent.slider(t!("keep"), 5)]);
    model.and_status(photo_status).render(props, &params, inputs, figure)
}
