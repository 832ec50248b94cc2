//! The `class-token` and `queries` steps: which parts of a photo ViT and DETR attend to.

use yew::prelude::*;

use crate::app::explorer::run_view::object_queries;
use crate::app::lessons::framework::{ModelResult, StepFigure, StepProps, use_model_queries};
use crate::app::lessons::widgets::{HeadView, probability_bars, use_patched_photo, use_photo_choice};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::prediction::Detection;
use crate::experiments::recorded::{DETR_PHOTOS, OBJECTS_LAYER, VIT_PHOTOS, class_token, objects};
use crate::state::View;
use crate::t;
use crate::ui::hooks::PtrEq;
use crate::ui::views::map_view::head_description;
use crate::ui::views::params::Params;
use crate::ui::views::picture::PatchedPhoto;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, row, tile};

const VIT_LAYERS: usize = 12;

fn draw_class_token(result: &ModelResult, layer: usize, patched_photo: PatchedPhoto, params: &Params) -> StepFigure {
    let weights = &result.maps[layer];
    let view = HeadView::of_class_token(result, weights, HeadChoice::Mean, layer, patched_photo, params);
    let heads = weights.rows();
    let weight_on_itself = (0..heads).map(|head| weights.slice(head)[0]).sum::<f32>() / heads as f32;
    let predictions = &result.predictions[0];
    let (best_class, _) = &predictions[0];
    StepFigure::new([
        tile("photo", "", view),
        row([tile("classes", t!("predictions-image"), probability_bars(&predictions[..3]))]),
    ])
    .value("tokens", result.tokens.len())
    .value("layer", layer)
    .value("own", weight(weight_on_itself))
    .value("class", html! { <span class="wrapping">{ token("plain", best_class) }</span> })
}

#[component]
pub fn ClassToken(props: &StepProps) -> Html {
    let params = props.params();
    let photo = use_photo_choice(&params, VIT_PHOTOS[0]);
    let layer = params.index("layer", VIT_LAYERS, 2);
    let model = use_model_queries(props, &params, vec![class_token(&photo.name)]);
    let (patched_photo, photo_status) = use_patched_photo(model.first(), props.worker.attempt);
    let figure = model
        .first()
        .zip(patched_photo)
        .map(|(result, patched_photo)| draw_class_token(result, layer.value, patched_photo, &params));
    let inputs = controls([photo.picker, layer.slider(t!("layer"), 1)]);
    model.and_status(photo_status).render(props, &params, inputs, figure)
}

#[component]
pub fn ObjectQueries(props: &StepProps) -> Html {
    let params = props.params();
    let photo = use_photo_choice(&params, DETR_PHOTOS[0]);
    let threshold_percent = params.number("threshold", 0..=100, 70_u8);
    let model = use_model_queries(props, &params, vec![objects(&photo.name)]);
    let (patched_photo, photo_status) = use_patched_photo(model.first(), props.worker.attempt);

    // There is a detection for every object query, however low its score.
    let detections: &[Detection] = match model.first().and_then(|result| result.objects.as_ref()) {
        Some(objects) => &objects.detections,
        None => &[],
    };
    let query_tokens = use_memo(model.first().cloned(), |_| PtrEq::new(object_queries(detections.len(), detections)));
    let most_confident = detections.iter().max_by(|a, b| a.score.total_cmp(&b.score));
    let query = params.index("query", detections.len(), most_confident.map_or(0, |detection| detection.query));
    let is_confident = |detection: &Detection| 100.0 * detection.score > threshold_percent.value.into();

    let figure = model.first().zip(patched_photo).map(|(result, patched_photo)| {
        // The weights were averaged over the heads in the worker, so the one head that is left is their mean.
        let location = head_description(OBJECTS_LAYER, HeadChoice::Mean);
        let mut view = HeadView::new(result, &result.maps[0], HeadChoice::One(0), location, &params);
        let drawn = detections.iter().filter(|detection| is_confident(detection) || detection.query == query.value);
        view.detections = drawn.cloned().collect();
        view.query_tokens = (*query_tokens).clone();
        view.pinned.query = Some(query.value);
        view.view = View::Image;
        view.patched_photo = Some(patched_photo);
        StepFigure::new([tile("photo", "", view)])
            .value("queries", detections.len())
            .value("found", detections.iter().filter(|detection| is_confident(detection)).count())
            .value("query", query.value)
            .value("label", token("plain", &detections[query.value].label))
            .value("score", weight(detections[query.value].score))
    });
    let inputs =
        controls([photo.picker, query.slider(t!("object-slider"), 1), threshold_percent.slider(t!("threshold"), 1)]);
    model.and_status(photo_status).render(props, &params, inputs, figure)
}
