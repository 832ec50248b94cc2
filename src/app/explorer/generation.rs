//! The controls of generation.

use yew::prelude::*;

use super::growth::Growth;
use crate::data::prediction::Sampling;
use crate::state::{ExplorerAction, MAX_GENERATED_TOKENS, MAX_TEMPERATURE, change, reset};
use crate::t;
use crate::ui::attention_panel::toolbar::{dial, setter};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::field;

/// How many tokens one press asks for.
pub const TOKENS_A_PRESS: usize = 12;

pub fn controls(growth: &Growth, sampling: Sampling, is_downloaded: bool, dispatch: &Callback<ExplorerAction>) -> Html {
    let &Growth { count, is_growing, has_ended, .. } = growth;
    let Sampling { temperature, top_k, seed } = sampling;
    let button = |label: String, wanted: usize, is_possible: bool| {
        let onclick = setter(dispatch, "generate").reform(move |_| wanted.min(MAX_GENERATED_TOKENS));
        html! { <button disabled={!is_possible} {onclick}>{ label }</button> }
    };
    let whole = |name: &'static str, label: String, value: f64| {
        let on_number = setter(dispatch, name).reform(|number: f64| number.round() as u32);
        field(label.clone(), html! { <NumberBox {label} {value} {on_number} /> })
    };
    let can_grow = is_downloaded && !has_ended && count < MAX_GENERATED_TOKENS;
    let on_clear = dispatch.reform(|_| ExplorerAction::Set(vec![reset("generate"), reset("query"), reset("key")]));
    let on_resample = dispatch.reform(move |_| ExplorerAction::Set(vec![change("seed", seed.wrapping_add(1))]));
    html! {
        <div class="controls generation" role="group" aria-label={t!("generation")}>
            <div class="player">
                if is_growing { { button(t!("generate-stop"), count, true) } } else { { button(t!("generate-more"), count + TOKENS_A_PRESS, can_grow) } }
                { button(t!("generate-one"), count + 1, can_grow && !is_growing) }
                { button(t!("generate-undo"), count.saturating_sub(1), count > 0) }
                <button onclick={on_clear}>{ t!("generate-reset") }</button>
            </div>
            { dial(dispatch, "temperature", temperature, 0.0..=MAX_TEMPERATURE).slider(t!("temperature"), 0.1) }
            { whole("top-k", t!("top-k"), top_k as f64) }
            { whole("seed", t!("seed"), seed.into()) }
            <button disabled={temperature == 0.0} title={t!("generate-again-hint")} onclick={on_resample}>{ t!("generate-again") }</button>
            <output class="note">
                if !is_downloaded { { t!("generate-needs-download") } } else { { t!("generated", count = count, ended = usize::from(has_ended)) } }
            </output>
        </div>
    }
}
