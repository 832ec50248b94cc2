//! What the swaps cost a language model: its loss on the text, token by token, against the intact model's.

use yew::prelude::*;

use super::run_view::RunView;
use crate::data::loss::TokenLosses;
use crate::protocol::{Job, Reply};
use crate::t;
use crate::ui::hooks::{PtrEq, use_job, use_latest};
use crate::ui::views::token_losses::LossComparison;

#[derive(Clone)]
struct Losses {
    changed: PtrEq<TokenLosses>,
    baseline: PtrEq<TokenLosses>,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunView,
    /// As `Session::is_settled` gives it.
    pub is_settled: bool,
    pub is_downloaded: bool,
}

#[component]
pub fn Loss(Props { run, is_settled, is_downloaded }: &Props) -> Html {
    // The job waits for the last layer, so that it does not hold up the maps.
    let is_ready = *is_settled && *is_downloaded && run.is_complete();
    let job = is_ready.then_some(Job::Loss { run: run.id, compares: Some(true) });
    let loss_job = use_job(job, run.tokens_version, |losses: &mut Option<_>, reply| {
        if let Reply::Loss { tokens, baseline: Some(baseline), .. } = reply {
            *losses = Some(Losses { changed: PtrEq::new(tokens), baseline: PtrEq::new(baseline) });
        }
    });
    let comparison = loss_job.value.map(|Losses { changed, baseline }| LossComparison {
        tokens: run.tokens[0].clone(),
        losses: changed,
        baseline,
        continuation: None,
    });
    let (comparison, is_stale) = use_latest(comparison);
    let content = match (loss_job.error, comparison) {
        (Some(error), _) => html! { <p class="note">{ error.to_string() }</p> },
        _ if !is_downloaded => html! { <p class="note">{ t!("loss-needs-download") }</p> },
        (None, Some(comparison)) => comparison.into(),
        (None, None) => html! { <p class="note">{ t!("placeholder-computing") }</p> },
    };
    html! {
        <section class={classes!("panel", "loss", is_stale.then_some("stale"))} part="panel loss"
            aria-label={t!("panel-loss")}>
            { content }
        </section>
    }
}
