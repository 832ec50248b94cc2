//! The `answer` step: which parts of a photo each word of SmolVLM's answer attends to.

use std::ops::Range;
use std::rc::Rc;

use yew::prelude::*;

use crate::app::lessons::framework::{ModelResult, StepFigure, StepProps, use_model_queries};
use crate::app::lessons::widgets::{percent, use_patched_photo, use_photo_choice};
use crate::data::analysis::pooling::mean_of_rows;
use crate::data::analysis::prose::Prose;
use crate::data::token::{Token, TokenKind, image_token_range};
use crate::experiments::recorded::{ANSWER_LAYER, ANSWER_PHOTOS, answer};
use crate::t;
use crate::ui::hooks::PtrEq;
use crate::ui::text_view::RunningText;
use crate::ui::views::params::{Params, RangeParam};
use crate::ui::views::picture::{LitPhoto, PatchedPhoto, shares_by_layer, shares_plot};
use crate::ui::views::plot::Plot;
use crate::ui::views::text::token;
use crate::ui::views::tiles::{controls, row, tile};

const LANGUAGE_MODEL_LAYERS: usize = 30;
/// What the stylesheet gives the photo, with the gap beside it.
const PHOTO_WIDTH: f32 = 330.0;

/// The result has a map for each token of the answer, `[layers, 1, keys]`.
fn draw(
    result: &ModelResult,
    photo: PatchedPhoto,
    layer: &RangeParam<usize>,
    params: &Params,
    width: f32,
) -> Option<StepFigure> {
    let tokens = &result.run_tokens.tokens;
    let answer = &tokens[tokens.len() - result.maps.len()..];
    let is_word = |token: &Token| token.label.chars().any(char::is_alphanumeric);
    let word = params.index("word", answer.len(), answer.iter().rposition(is_word).unwrap_or(0));
    let weights = result.maps.get(word.value)?;
    let image = image_token_range(tokens)?;
    let on_photo =
        mean_of_rows(weights.data(), weights.columns(), layer.value..layer.value + 1)[image.clone()].to_vec();
    let sources: Vec<TokenKind> = tokens.iter().map(|token| token.kind).collect();
    let share = |source| percent(shares_by_layer(weights, &sources, source)[layer.value]);

    let prose = PtrEq::new(Prose::new(answer, None));
    let on_select = word.set.reform(|span: Range<usize>| span.start);
    let text = html! { <RunningText {prose} query={word.value..word.value + 1} extends=false {on_select} /> };
    let patches = photo.grid.token_count();
    let photo = PatchedPhoto { grid: result.run_tokens.image_token_grid()?, ..photo };
    let plot_width = if width > 2.0 * PHOTO_WIDTH { width - PHOTO_WIDTH } else { width };
    let plot = Plot { vertical_line: Some(layer.value as f64), ..shares_plot(weights, &sources, plot_width) };
    let figure = StepFigure::new([
        row([tile("answer", t!("answer-to", question = &result.query.text), text)]),
        row([
            tile("photo", t!("answer-looks"), html! { <LitPhoto {photo} weights={Rc::new(on_photo)} /> }),
            tile("shares", t!("answer-shares"), plot),
        ]),
    ]);
    Some(
        figure
            .value("patches", patches)
            .value("tokens", image.len())
            .value("word", token("query", &answer[word.value].label))
            .value("layer", layer.value)
            .value("photo", share(TokenKind::Image))
            .value("template", share(TokenKind::Special)),
    )
}

#[component]
pub fn Answer(props: &StepProps) -> Html {
    let params = props.params();
    let photo = use_photo_choice(&params, ANSWER_PHOTOS[0]);
    let layer = params.index("layer", LANGUAGE_MODEL_LAYERS, ANSWER_LAYER);
    let model = use_model_queries(props, &params, vec![answer(&photo.name)]);
    let (patched_photo, photo_status) = use_patched_photo(model.first(), props.worker.attempt);
    let figure =
        model.first().zip(patched_photo).and_then(|(result, photo)| draw(result, photo, &layer, &params, props.width));
    let inputs = controls([photo.picker, layer.slider(t!("layer"), 1)]);
    model.and_status(photo_status).render(props, &params, inputs, figure)
}
