//! The `class-token` and `queries` steps: where ViT and DETR look.

use yew::prelude::*;

use crate::analysis::focus::Selection;
use crate::analysis::grouping::HeadChoice;
use crate::browser::Same;
use crate::experiments::recorded::{DETR_PHOTOS, OBJECTS_LAYER, VIT_PHOTOS, class_token, objects};
use crate::explorer::run_view::object_queries;
use crate::lessons::answers::use_answers;
use crate::lessons::head_view::HeadView;
use crate::lessons::parts::guesses;
use crate::lessons::photo::{use_backdrop, use_photo_choice};
use crate::lessons::step::{Shown, StepProps};
use crate::state::View;
use crate::t;
use crate::views::stage::place;
use crate::views::text::{token, weight};
use crate::views::tiles::{controls, row, tile};

#[component]
pub fn ClassToken(props: &StepProps) -> Html {
    let knobs = props.knobs();
    let ((image, picker), layer) = (use_photo_choice(&knobs, VIT_PHOTOS[0]), knobs.index("layer", 12, 2));
    let answers = use_answers(props, &knobs, vec![class_token(&image)]);
    let (backdrop, status) = use_backdrop(answers.first(), props.bench.attempt);
    let shown = answers.first().zip(backdrop).map(|(heard, backdrop)| {
        let (view, best) = (
            HeadView::of_class_token(heard, layer.value, HeadChoice::Mean, layer.value, backdrop, &knobs),
            &heard.guesses[0],
        );
        let own =
            (0..view.weights.rows()).map(|head| view.weights.slice(head)[0]).sum::<f32>() / view.weights.rows() as f32;
        Shown::new([tile("photo", "", view), row([tile("classes", t!("predictions-image"), guesses(&best[..3]))])])
            .value("tokens", heard.tokens[0].len())
            .value("layer", layer.value)
            .value("own", weight(own))
            .value("class", html! { <span class="wrapping">{ token("plain", &best[0].0) }</span> })
    });
    answers.and(status).show(props, &knobs, controls([picker, layer.slider(t!("layer"), 1)]), shown)
}

#[component]
pub fn Queries(props: &StepProps) -> Html {
    let knobs = props.knobs();
    let ((image, picker), threshold) =
        (use_photo_choice(&knobs, DETR_PHOTOS[0]), knobs.number("threshold", 0..=100, 70_u8));
    let answers = use_answers(props, &knobs, vec![objects(&image)]);
    let (backdrop, status) = use_backdrop(answers.first(), props.bench.attempt);
    let all = answers.first().and_then(|heard| heard.objects.as_ref()).map_or(&[][..], |(all, _)| all);
    let queries = use_memo(answers.first().cloned(), |_| Same::new(object_queries(all.len(), all)));
    let query = knobs.index(
        "query",
        all.len(),
        all.iter().max_by(|a, b| a.score.total_cmp(&b.score)).map_or(0, |surest| surest.query),
    );
    let shown = answers.first().zip(backdrop).map(|(heard, backdrop)| {
        let is_sure = |score: f32| 100.0 * score > threshold.value.into();
        let found = all.iter().filter(|object| is_sure(object.score) || object.query == query.value).cloned().collect();
        let view =
            HeadView::new(heard, &heard.maps[0], HeadChoice::One(0), place(OBJECTS_LAYER, HeadChoice::Mean), &knobs);
        let (tokens, pinned) =
            ([(*queries).clone(), heard.tokens[0].clone()], Selection { query: Some(query.value), ..view.pinned });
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
    answers.and(status).show(props, &knobs, inputs, shown)
}
