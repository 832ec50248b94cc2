//! The `class-token` and `queries` steps: where ViT and DETR look.

use yew::prelude::*;

use crate::app::explorer::run_view::object_queries;
use crate::app::lessons::answers::use_answers;
use crate::app::lessons::head_view::HeadView;
use crate::app::lessons::parts::guesses;
use crate::app::lessons::photo::{use_backdrop, use_photo_choice};
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::analysis::focus::Selection;
use crate::data::analysis::grouping::HeadChoice;
use crate::experiments::recorded::{DETR_PHOTOS, OBJECTS_LAYER, VIT_PHOTOS, class_token, objects};
use crate::state::View;
use crate::t;
use crate::ui::hooks::PtrEq;
use crate::ui::views::stage::place;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, row, tile};

#[component]
pub fn ClassToken(props: &StepProps) -> Html {
    let params = props.params();
    let (image, picker) = use_photo_choice(&params, VIT_PHOTOS[0]);
    let layer = params.index("layer", 12, 2);
    let answers = use_answers(props, &params, vec![class_token(&image)]);
    let (backdrop, status) = use_backdrop(answers.first(), props.worker.attempt);
    let shown = answers.first().zip(backdrop).map(|(heard, backdrop)| {
        let view = HeadView::of_class_token(heard, layer.value, HeadChoice::Mean, layer.value, backdrop, &params);
        let best = &heard.guesses[0];
        let own =
            (0..view.weights.rows()).map(|head| view.weights.slice(head)[0]).sum::<f32>() / view.weights.rows() as f32;
        Shown::new([tile("photo", "", view), row([tile("classes", t!("predictions-image"), guesses(&best[..3]))])])
            .value("tokens", heard.tokens[0].len())
            .value("layer", layer.value)
            .value("own", weight(own))
            .value("class", html! { <span class="wrapping">{ token("plain", &best[0].0) }</span> })
    });
    answers.and(status).show(props, &params, controls([picker, layer.slider(t!("layer"), 1)]), shown)
}

#[component]
pub fn Queries(props: &StepProps) -> Html {
    let params = props.params();
    let (image, picker) = use_photo_choice(&params, DETR_PHOTOS[0]);
    let threshold = params.number("threshold", 0..=100, 70_u8);
    let answers = use_answers(props, &params, vec![objects(&image)]);
    let (backdrop, status) = use_backdrop(answers.first(), props.worker.attempt);
    let all = answers.first().and_then(|heard| heard.objects.as_ref()).map_or(&[][..], |(all, _)| all);
    let queries = use_memo(answers.first().cloned(), |_| PtrEq::new(object_queries(all.len(), all)));
    let query = params.index(
        "query",
        all.len(),
        all.iter().max_by(|a, b| a.score.total_cmp(&b.score)).map_or(0, |surest| surest.query),
    );
    let shown = answers.first().zip(backdrop).map(|(heard, backdrop)| {
        let is_sure = |score: f32| 100.0 * score > threshold.value.into();
        let found = all.iter().filter(|object| is_sure(object.score) || object.query == query.value).cloned().collect();
        let view =
            HeadView::new(heard, &heard.maps[0], HeadChoice::One(0), place(OBJECTS_LAYER, HeadChoice::Mean), &params);
        let tokens = [(*queries).clone(), heard.tokens[0].clone()];
        let pinned = Selection { query: Some(query.value), ..view.pinned };
        Shown::new([tile(
            "photo",
            "",
            HeadView { tokens, pinned, found, view: View::Image, backdrop: Some(backdrop), ..view },
        )])
        .value("queries", all.len())
        .value("found", all.iter().filter(|object| is_sure(object.score)).count())
        .value("query", query.value)
        .value("label", token("plain", &all[query.value].label))
        .value("score", weight(all[query.value].score))
    });
    let inputs = controls([picker, query.slider(t!("object-slider"), 1), threshold.slider(t!("threshold"), 1)]);
    answers.and(status).show(props, &params, inputs, shown)
}
