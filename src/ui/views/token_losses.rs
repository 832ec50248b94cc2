//! A text in which each token is shaded by how much a change to the model has raised or lowered its loss.

use yew::prelude::*;

use super::controls::{Key, use_keys};
use super::text::{nats, token};
use crate::data::loss::TokenLosses;
use crate::data::table::{ExportTable, TableCell};
use crate::data::token::Token;
use crate::ui::export::use_export_table;
use crate::ui::hooks::{EmitSome, PtrEq};
use crate::{rich, t};

/// The strongest `data-tint` that the stylesheet has a colour for. It stands for a change of this many nats or more.
const MAX_TINT: f32 = 5.0;

/// A changed model's losses beside the intact model's. It converts into `Html`.
#[derive(Clone, PartialEq, Properties)]
pub struct LossComparison {
    pub tokens: PtrEq<Vec<Token>>,
    pub losses: PtrEq<TokenLosses>,
    pub baseline: PtrEq<TokenLosses>,
    pub continuations: Option<Continuations>,
}

/// What each of the two models goes on to write.
#[derive(Clone, PartialEq)]
pub struct Continuations {
    pub changed: String,
    pub intact: String,
}

impl From<LossComparison> for Html {
    fn from(comparison: LossComparison) -> Self {
        html! { <LossView ..comparison /> }
    }
}

impl LossComparison {
    /// 0 for the first token, which has no loss.
    fn change_at(&self, position: usize) -> f32 {
        self.losses.at(position).zip(self.baseline.at(position)).map_or(0.0, |(after, before)| after - before)
    }

    fn table(&self) -> ExportTable {
        let record = |(position, token): (usize, &Token)| {
            let cell = |losses: &TokenLosses| losses.at(position).map_or(TableCell::Blank, TableCell::Number);
            vec![TableCell::from(&*token.label), cell(&self.baseline), cell(&self.losses)]
        };
        let columns = vec![t!("loss-column-token"), t!("loss-column-before"), t!("loss-column-after")];
        ExportTable::from_records(columns, self.tokens.iter().enumerate().map(record))
    }

    fn describe(&self, position: usize) -> Html {
        let label = token("plain", &self.tokens[position].label);
        match self.baseline.at(position).zip(self.losses.at(position)) {
            Some((before, after)) => rich!("loss-of-token", token = label, before = nats(before), after = nats(after)),
            None => rich!("loss-of-first", token = label),
        }
    }
}

fn continuation(label: String, text: &str) -> Html {
    let text = text.replace('\n', "↵");
    html! { <p class="continuation" dir="auto"><span>{ label }</span>{ " " }<samp>{ text }</samp></p> }
}

/// The pointer or the arrow keys choose a token, and the line above the text gives its numbers.
#[component]
fn LossView(comparison: &LossComparison) -> Html {
    let container = use_node_ref();
    let exported = comparison.clone();
    use_export_table(&container, move || exported.table());
    let pointed = use_state_eq(|| None);
    let count = comparison.tokens.len();
    let most_harmed = (1..count).max_by(|&a, &b| comparison.change_at(a).total_cmp(&comparison.change_at(b)));
    let chosen = pointed.filter(|&position| position < count).or(most_harmed).unwrap_or(0);
    let on_choose = Callback::from(move |position| pointed.set(Some(position)));
    let onkeydown = use_keys(
        &[],
        on_choose.emit_some(move |key| {
            let Key::Arrow { step: [across, down], .. } = key else { return None };
            Some(chosen.saturating_add_signed(across + down).min(count - 1))
        }),
    );

    let words = comparison.tokens.iter().enumerate().map(|(position, token)| {
        let change = comparison.change_at(position);
        let tint = change.abs().min(MAX_TINT).round();
        let class = classes!(
            token.word.is_none().then_some("continues"),
            (change < 0.0).then_some("lower"),
            (position == chosen).then_some("pointed"),
        );
        html! {
            <span {class} data-tint={tint.to_string()} onpointerenter={on_choose.reform(move |_| position)}>
                { &token.label }
            </span>
        }
    });
    let before = html! { <b>{ nats(comparison.baseline.mean()) }</b> };
    let after = html! { <b class="after">{ nats(comparison.losses.mean()) }</b> };
    html! {
        <div class="token-losses" data-part="tokens">
            <p class="summary">
                <span>{ rich!("loss-mean", before = before, after = after) }</span>
                <span class="chosen" aria-live="polite">{ comparison.describe(chosen) }</span>
                <span class="keys" part="legend">
                    <span><i class="lower" />{ t!("loss-lower") }</span>
                    <span><i />{ t!("loss-higher", most = MAX_TINT as usize) }</span>
                </span>
            </p>
            <div ref={container} class="shaded" role="group" aria-label={t!("loss-tokens")} tabindex="0" {onkeydown}>
                { for words }
            </div>
            if let Some(Continuations { changed, intact }) = &comparison.continuations {
                { continuation(t!("loss-continuation"), changed) }
                { continuation(t!("loss-intact-continuation"), intact) }
            }
        </div>
    }
}
