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
    changed: TokenLosses,
    baseline: TokenLosses,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: RunView,
    /// As `Session::is_settled` gives it.
    pub is_settled: bool,
    pub is_downloaded: bool,
    /// How many of the run's tokens were generated. A model finds its own output likely, so those are left out.
    pub generated: usize,
}

#[component]
pub fn Loss(Props { run, is_settled, is_downloaded, generated }: &Props) -> Html {
    // The job waits for the last layer, so that it does not hold up the maps.
    let is_ready = *is_settled && *is_downloaded && run.is_complete();
    let job = is_ready.then_some(Job::Loss { run: run.id, compares: Some(true) });
    let loss_job = use_job(job, run.tokens_version, |losses: &mut Option<_>, reply| {
        if let Reply::Loss { tokens, baseline: Some(baseline), .. } = reply {
            *losses = Some(Losses { changed: tokens, baseline });
        }
    });
    let typed = run.tokens[0].len().saturating_sub(*generated);
    let comparison = loss_job.value.map(|Losses { changed, baseline }| LossComparison {
        tokens: PtrEq::new(run.tokens[0][..typed].to_vec()),
        losses: PtrEq::new(changed.of_first_tokens(typed)),
        baseline: PtrEq::new(baseline.of_first_tokens(typed)),
        continuations: None,
    });
    let (comparison, is_stale) = use_latest(comparison);
    let content = match (loss_job.error, comparison) {
        (Some(error), _) => html! { <p class="note">{ error.to_string() }</p> },
        _ if typed < 2 => html! { <p class="note">{ t!("error-loss-one-token") }</p> },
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
