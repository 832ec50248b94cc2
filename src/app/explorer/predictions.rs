//! What the model's head predicts.

use yew::prelude::*;

use super::run_view::RunView;
use crate::data::model_info::{AttentionKind, Task};
use crate::data::prediction::Prediction;
use crate::data::token::TokenKind;
use crate::protocol::{Job, Reply};
use crate::ui::attention_panel::AttentionPanel;
use crate::ui::attention_panel::toolbar::dial;
use crate::ui::hooks::{use_job, use_latest};
use crate::ui::views::controls::bar;
use crate::ui::views::text;
use crate::{rich, t};

pub const LISTED_PREDICTIONS: usize = 5;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunView,
    pub is_settled: bool,
    pub is_downloaded: bool,
    pub has_heads_off: bool,
    /// The chosen query. It picks among several masks, and is the token that a tagger labels.
    pub token: usize,
}

/// A title and the position that it is about, or why there is nothing to predict.
pub fn question(run: &RunView, is_downloaded: bool, token: &usize) -> Result<(Html, Option<usize>), String> {
    let tokens = run.last_tokens();
    let is_mask = |index: &usize| tokens.get(*index).is_some_and(|token| token.kind == TokenKind::Mask);
    let mask = Some(*token).filter(is_mask).or((0..tokens.len()).find(is_mask));
    let named = |index: usize| text::token("plain", &tokens[index].label);
    match run.info.task {
        None => Err(t!("predictions-no-head")),
        Some(_) if !is_downloaded => Err(t!("predictions-need-download")),
        Some(Task::MaskedLm) => mask
            .map(|at| (rich!("predictions-mask", token = named(at)), Some(at)))
            .ok_or_else(|| t!("predictions-need-mask", mask = run.info.mask_token.clone().unwrap_or_default())),
        Some(Task::CausalLm) => {
            Ok((rich!("predictions-next", token = named(tokens.len() - 1)), Some(tokens.len() - 1)))
        }
        Some(Task::ImageClass | Task::Objects) => Ok((t!("predictions-image").into(), None)),
        Some(Task::TextClass) => Ok((t!("predictions-class").into(), None)),
        Some(Task::TokenClass) => Ok((rich!("predictions-tag", token = named(*token)), Some(*token))),
    }
}

#[component]
pub fn Predictions(Props { run, is_settled, is_downloaded, has_heads_off, token }: &Props) -> Html {
    let question = question(run, *is_downloaded, token);
    // Asked last, so that the maps come first.
    let is_complete = *is_settled && run.is_complete();
    let position = question.as_ref().ok().filter(|_| is_complete).map(|(_, position)| *position);
    let job = position.map(|position| Job::Top {
        run: run.id,
        count: LISTED_PREDICTIONS,
        position,
        compares: Some(*has_heads_off),
    });
    let top = use_job(job, run.revision, |top: &mut Option<Vec<Prediction>>, reply| {
        if let Reply::Top(predictions) = reply {
            *top = Some(predictions);
        }
    });
    let (predictions, is_stale) = use_latest(top.value);

    let rows = predictions.iter().flatten().map(|guess| {
        let label = text::token("plain", &guess.label);
        match guess.before {
            None => html! { <li class="bar-row" title={guess.label.clone()}>{ bar(label, guess.probability) }</li> },
            Some(before) => html! {
                <li class="bar-row changed" title={guess.label.clone()}>
                    { bar(html! { <>{ label }<span class="before">{ text::weight(before) }{ " →" }</span></> }, guess.probability) }
                </li>
            },
        }
    });
    html! {
        <section class="panel predictions">
            { match top.error.map_or(question, |error| Err(error.to_string())) {
                Ok((title, _)) => html! { <><h2>{ title }if *has_heads_off { <small>{ t!("predictions-changed") }</small> }</h2><ol class={classes!(is_stale.then_some("stale"))}>{ for rows }</ol></> },
                Err(reason) => html! { <><h2>{ t!("predictions-title") }</h2><p class="note">{ reason }</p></> },
            } }
        </section>
    }
}

/// A detector's boxes, as a list that the keyboard can reach too.
pub fn objects(panel: &AttentionPanel, are_known: bool) -> Html {
    let rows = panel.maps.found.iter().map(|found| {
        let query = found.query;
        let is_chosen = panel.maps.kind != AttentionKind::SelfAttention && panel.focus.cell().0 == found.query;
        html! {
            <li>
                <button class={classes!("bar-row", is_chosen.then_some("chosen"))} onclick={panel.on_object().reform(move |_| query)}>
                    { bar(text::token("plain", &found.label), found.score) }
                </button>
            </li>
        }
    });
    html! {
        <section class="panel predictions objects">
            <h2>{ t!("objects-title") }</h2>
            { dial(&panel.dispatch, "threshold", panel.state.threshold, 0..=100).slider(t!("threshold"), 1) }
            <ol>{ for rows }</ol>
            if panel.maps.found.is_empty() { <p class="note">{ if are_known { t!("objects-none") } else { t!("objects-awaited") } }</p> }
        </section>
    }
}
