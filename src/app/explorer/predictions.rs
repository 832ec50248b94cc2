//! What the model predicts: its likeliest tokens or classes, or the objects that it detects.

use yew::prelude::*;

use super::next_token::{Sampler, use_draw_odds};
use super::run_view::RunView;
use crate::data::model_info::{AttentionKind, Task};
use crate::data::prediction::{Detection, Prediction};
use crate::data::token::{Token, TokenKind};
use crate::protocol::{Job, Reply};
use crate::ui::attention_panel::AttentionPanel;
use crate::ui::attention_panel::toolbar::range_param;
use crate::ui::hooks::{use_job, use_latest};
use crate::ui::views::controls::bar;
use crate::ui::views::text;
use crate::{rich, t};

pub const LISTED_PREDICTIONS: usize = 5;

/// The index of the first token of the query that the reader has chosen.
pub fn chosen_token(panel: &AttentionPanel) -> usize {
    let (query, _) = panel.focus.cell();
    panel.grouping.queries[query].tokens.start
}

/// The last token of the pinned query, if the queries are the tokens that the model predicts from.
pub fn pinned_position(panel: &AttentionPanel, run: &RunView) -> Option<usize> {
    let kind = panel.maps.kind;
    let is_encoder =
        kind == AttentionKind::Vision || (kind == AttentionKind::SelfAttention && run.info.decoder.is_some());
    let query = panel.pinned.query.filter(|_| !is_encoder)?;
    Some(panel.grouping.queries[query].tokens.end - 1)
}

/// What a list of predictions is about.
pub struct PredictionTarget {
    pub title: Html,
    /// The token whose logits are read. `None` for a prediction about the whole input.
    pub position: Option<usize>,
}

/// The position of the mask to fill in: the chosen token if that is a mask, and otherwise the first mask.
fn mask_position(tokens: &[Token], chosen_token: usize) -> Option<usize> {
    let is_mask = |token: &Token| token.kind == TokenKind::Mask;
    if tokens.get(chosen_token).is_some_and(is_mask) { Some(chosen_token) } else { tokens.iter().position(is_mask) }
}

/// What the model's task predicts in this run, or a sentence that says why it predicts nothing. A causal model predicts
/// the token after `pinned_position`, or without one, after its last.
pub fn prediction_target(
    run: &RunView,
    is_downloaded: bool,
    chosen_token: usize,
    pinned_position: Option<usize>,
) -> Result<PredictionTarget, String> {
    let Some(task) = run.info.task else { return Err(t!("predictions-no-head")) };
    if !is_downloaded {
        return Err(t!("predictions-need-download"));
    }
    let tokens = run.output_tokens();
    let label = |position: usize| text::token("plain", &tokens[position].label);
    Ok(match task {
        Task::MaskedLm => {
            let Some(mask) = mask_position(tokens, chosen_token) else {
                return Err(t!("predictions-need-mask", mask = run.info.mask_token.clone().unwrap_or_default()));
            };
            PredictionTarget { title: rich!("predictions-mask", token = label(mask)), position: Some(mask) }
        }
        Task::CausalLm => {
            let position = pinned_position.unwrap_or(tokens.len() - 1);
            PredictionTarget { title: rich!("predictions-next", token = label(position)), position: Some(position) }
        }
        Task::TokenClassification => {
            let title = rich!("predictions-tag", token = label(chosen_token));
            PredictionTarget { title, position: Some(chosen_token) }
        }
        Task::ImageClassification | Task::ObjectDetection => {
            PredictionTarget { title: t!("predictions-image").into(), position: None }
        }
        Task::SequenceClassification => PredictionTarget { title: t!("predictions-class").into(), position: None },
    })
}

/// One prediction as a bar. After an ablation or a swap, its probability in the intact model comes before the bar.
pub fn prediction_row(prediction: &Prediction) -> Html {
    let label = text::token("plain", &prediction.label);
    let title = prediction.label.clone();
    let Some(intact_probability) = prediction.baseline else {
        return html! { <li class="bar-row" {title}>{ bar(label, prediction.probability) }</li> };
    };
    let label = html! {
        <>
            { label }
            <span class="before">{ text::weight(intact_probability) }{ " →" }</span>
        </>
    };
    html! { <li class="bar-row changed" {title}>{ bar(label, prediction.probability) }</li> }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunView,
    /// As `Session::is_settled` gives it.
    pub is_settled: bool,
    pub is_downloaded: bool,
    /// As `ExplorerState::is_intact` gives it.
    pub is_intact: bool,
    /// It picks among several masks, and is the token that a token classifier labels.
    pub chosen_token: usize,
    /// The token that a causal model predicts from, in place of its last.
    pub pinned_position: Option<usize>,
    /// `None` unless the model generates.
    pub sampler: Option<Sampler>,
}

#[component]
pub fn Predictions(props: &Props) -> Html {
    let Props { run, is_settled, is_downloaded, is_intact, chosen_token, pinned_position, sampler } = props;
    let target = prediction_target(run, *is_downloaded, *chosen_token, *pinned_position);
    // The jobs wait for the last layer, so that they do not hold up the maps.
    let ready_position = target.as_ref().ok().filter(|_| *is_settled && run.is_complete()).map(|ready| ready.position);
    let compares = Some(!is_intact);
    let job = ready_position.map(|position| Job::Top { run: run.id, count: LISTED_PREDICTIONS, position, compares });
    let top_job = use_job(job, run.tokens_version, |top: &mut Option<Vec<Prediction>>, reply| {
        if let Reply::Top(predictions) = reply {
            *top = Some(predictions);
        }
    });
    let sampling = sampler.as_ref().map(|sampler| sampler.sampling);
    let (odds, odds_error) = use_draw_odds(run, ready_position, sampling, !is_intact);
    let (shown, is_stale) = use_latest(top_job.value.zip(odds));
    let (predictions, odds) = shown.unwrap_or_default();

    let bars = match odds {
        Some(odds) => odds.bars(&predictions, is_stale),
        None => html! {
            <ol class={classes!(is_stale.then_some("stale"))}>{ for predictions.iter().map(prediction_row) }</ol>
        },
    };
    let is_at_end = pinned_position.is_none_or(|position| position + 1 == run.output_tokens().len());
    let content = match top_job.error.or(odds_error).map_or(target, |error| Err(error.to_string())) {
        Ok(PredictionTarget { title, .. }) => html! {
            <>
                <h2>
                    { title }
                    if !is_intact {
                        <small>{ t!("predictions-changed") }</small>
                    }
                </h2>
                { bars }
                { sampler.as_ref().map(|sampler| sampler.controls(is_at_end)).unwrap_or_default() }
            </>
        },
        Err(reason) => html! {
            <>
                <h2>{ t!("predictions-title") }</h2>
                <p class="note">{ reason }</p>
            </>
        },
    };
    html! { <section class="panel predictions" part="panel predictions">{ content }</section> }
}

fn object_row(panel: &AttentionPanel, detection: &Detection) -> Html {
    let query = detection.query;
    let (chosen_query, _) = panel.focus.cell();
    // In the encoder's self-attention, the queries are patches and not objects.
    let is_chosen = panel.maps.kind != AttentionKind::SelfAttention && chosen_query == query;
    let onclick = panel.on_object().reform(move |_| query);
    html! {
        <li>
            <button class={classes!("bar-row", is_chosen.then_some("chosen"))} {onclick}>
                { bar(text::token("plain", &detection.label), detection.score) }
            </button>
        </li>
    }
}

/// A detector's boxes, as a list that the keyboard can reach too.
pub fn detected_objects(panel: &AttentionPanel, have_arrived: bool) -> Html {
    let rows = panel.maps.detections.iter().map(|detection| object_row(panel, detection));
    html! {
        <section class="panel predictions objects" part="panel predictions">
            <h2>{ t!("objects-title") }</h2>
            { range_param(&panel.dispatch, "threshold", panel.state.threshold, 0..=100).slider(t!("threshold"), 1) }
            <ol>{ for rows }</ol>
            if panel.maps.detections.is_empty() {
                <p class="note">{ if have_arrived { t!("objects-none") } else { t!("objects-awaited") } }</p>
            }
        </section>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chosen_mask_is_filled_in_and_otherwise_the_first() {
        let kinds = [TokenKind::Text, TokenKind::Mask, TokenKind::Text, TokenKind::Mask];
        let tokens = kinds.map(|kind| Token::whole_word(0, String::new(), kind));
        assert_eq!(mask_position(&tokens, 3), Some(3));
        assert_eq!(mask_position(&tokens, 2), Some(1));
        assert_eq!(mask_position(&tokens, 9), Some(1));
        assert_eq!(mask_position(&tokens[..1], 0), None);
    }
}
