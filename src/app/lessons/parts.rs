//! Small pieces that several chapters' figures share.

use yew::prelude::*;

use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::recorded::examples;
use crate::state::{change, reset};
use crate::t;
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::controls::{bar, bar_of};
use crate::ui::views::params::{Param, Params};
use crate::ui::views::text::token;
use crate::ui::views::tiles::controls;

pub fn percent(share: f32) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub fn counted(count: usize) -> Vec<String> {
    (0..count).map(|index| index.to_string()).collect()
}

/// Labels with their probabilities.
pub fn guesses(guesses: &[(String, f32)]) -> Html {
    html! { <ol class="bars">{ for guesses.iter().map(|(label, share)| html! { <li class="bar-row">{ bar(token("plain", label), *share) }</li> }) }</ol> }
}

/// A weight in a table's cell.
pub fn weighed(weight: f32) -> Html {
    html! { <div class="weighed">{ bar_of(Html::default(), weight, format!("{weight:.2}")) }</div> }
}

/// A button for each word.
pub fn chips(words: &[String], chosen: usize, on_choose: &Callback<usize>) -> Html {
    let chip = |(index, word): (usize, &String)| {
        html! {
            <button class={classes!("chip", (index == chosen).then_some("query"), (index > chosen).then_some("later"))} aria-pressed={(index == chosen).to_string()} onclick={on_choose.reform(move |_| index)}>
                { word }
            </button>
        }
    };
    html! { <div class="chips" role="group" aria-label={t!("tokens")}>{ for words.iter().enumerate().map(chip) }</div> }
}

/// A text box for a setting, with a button for each listed example. `names` are theirs, if there are several.
pub fn text_with_examples(params: &Params, setting: &'static str, listed: String, names: &[String]) -> (String, Html) {
    text_from_example(params, setting, examples(listed), 0, names)
}

/// The same, starting from the example of this index.
pub fn text_from_example(
    params: &Params,
    setting: &'static str,
    listed: Vec<String>,
    first: usize,
    names: &[String],
) -> (String, Html) {
    let set = params.on_patch.reform(move |text: String| vec![change(setting, text), reset("query"), reset("key")]);
    let text = Param { value: params.parsed(setting, || listed[first].clone()).value, set };
    let buttons = listed.into_iter().zip(names).map(|(example, name)| {
        html! { <button aria-pressed={(example == text.value).to_string()} onclick={text.set.reform(move |_| example.clone())}>{ name }</button> }
    });
    let buttons = html! { if !names.is_empty() { <div class="segmented" role="group" aria-label={t!("examples")}>{ for buttons }</div> } };
    (text.value.clone(), controls([text.text_box(t!("text-label")), buttons]))
}

/// One head of `[heads * n, n]` or `[heads, n, n]`, less what `allows` does not.
pub fn head_map(weights: &Tensor, head: usize, allows: impl Fn(usize, usize) -> bool) -> MaskedMatrix {
    let n = weights.columns();
    MaskedMatrix::from_fn(n, n, |query, key| allows(query, key).then(|| weights.data()[(head * n + query) * n + key]))
}

/// The side of a cell, for a square matrix with these labels in this width.
pub fn cell_for(labels: &[String], width: f32) -> f32 {
    ((width - Cells::label_room(labels)) / labels.len() as f32).min(34.0).floor()
}

/// Weights between words, whose chosen row is the setting `query`.
pub fn word_matrix(map: MaskedMatrix, words: &[String], width: f32, query: usize, params: &Params) -> Cells {
    let on_point = params.on_patch.reform(|PointedCell { cell: [query, _], .. }| vec![change("query", query)]);
    Cells::weights_up_to(map, 1.0, cell_for(words, width))
        .rows(words)
        .columns(words)
        .row(query)
        .with_values()
        .on_point(t!("hint-word"), on_point)
}

/// A score for each layer and head. Pointing at one sets `layer` and `head`.
pub fn head_scores(scores: MaskedMatrix, chosen: [usize; 2], width: f32, params: &Params) -> Cells {
    let [layers, heads] = [scores.rows, scores.columns].map(counted);
    let cell = ((width - Cells::label_room(&layers)) / heads.len() as f32).min(44.0).floor();
    let on_point = params
        .on_patch
        .reform(|PointedCell { cell: [layer, head], .. }| vec![change("layer", layer), change("head", head)]);
    Cells::weights(scores, cell)
        .rows(&layers)
        .columns(&heads)
        .cursor("query", chosen)
        .with_values()
        .with_legend()
        .on_point(t!("hint-head"), on_point)
}

/// The layer and the head with the largest score.
pub fn best_head(scores: &MaskedMatrix) -> [usize; 2] {
    let best = scores
        .cells()
        .enumerate()
        .filter_map(|(index, score)| Some((index, score?)))
        .max_by(|a, b| a.1.total_cmp(&b.1));
    best.map_or([0; 2], |(index, _)| [index / scores.columns, index % scores.columns])
}

/// The settings `layer` and `head`, or until they are set, the best.
pub fn chosen_head(scores: &MaskedMatrix, params: &Params) -> [usize; 2] {
    let best = best_head(scores);
    [params.index("layer", scores.rows, best[0]).value, params.index("head", scores.columns, best[1]).value]
}
