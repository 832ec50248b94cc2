//! The buttons and the sampling settings that control generation.

use yew::prelude::*;

use super::generation::Generation;
use crate::data::sampling::Sampling;
use crate::state::{ExplorerAction, MAX_GENERATED_TOKENS, MAX_TEMPERATURE, change, reset};
use crate::t;
use crate::ui::attention_panel::toolbar::{range_param, setting_callback};
use crate::ui::hooks::{EmitSome, focus_after_render};
use crate::ui::views::controls::{advanced, explained};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::field;

/// How many tokens one press of the generate button asks for.
pub const TOKENS_PER_PRESS: usize = 12;

fn integer_field(setting: &'static str, label: String, value: f64, dispatch: &Callback<ExplorerAction>) -> Html {
    let on_number = setting_callback(dispatch, setting).reform(|number: f64| number.round() as u32);
    field(label.clone(), html! { <NumberBox {label} {value} {on_number} /> })
}

/// Temperature, top-k and top-p. The last two are folded away at temperature 0, where they change nothing.
pub fn sampling_controls(sampling: Sampling, dispatch: &Callback<ExplorerAction>) -> Html {
    let Sampling { temperature, top_k, top_p, .. } = sampling;
    let temperature_slider =
        range_param(dispatch, "temperature", temperature, 0.0..=MAX_TEMPERATURE).slider(t!("temperature"), 0.1);
    let top_k_box = integer_field("top-k", t!("top-k"), top_k as f64, dispatch);
    let top_p_slider = range_param(dispatch, "top-p", top_p, 0.0..=1.0).slider(t!("top-p"), 0.01);
    let are_in_use = temperature > 0.0 || top_k > 0 || top_p < 1.0;
    html! {
        <>
            { explained(t!("temperature-hint"), temperature_slider) }
            { advanced(are_in_use, t!("top-k-hint"), top_k_box) }
            { advanced(are_in_use, t!("top-p-hint"), top_p_slider) }
        </>
    }
}

/// `shows_sampling` is false where the probability bars have those controls beside them.
pub fn generation_controls(
    generation: &Generation,
    sampling: Sampling,
    shows_sampling: bool,
    is_downloaded: bool,
    dispatch: &Callback<ExplorerAction>,
) -> Html {
    let &Generation { token_count, is_running, has_ended, .. } = generation;
    let Sampling { temperature, seed, .. } = sampling;
    // Stopping, stepping and undoing all just set how many generated tokens are wanted.
    let button = |label: String, wanted_tokens: usize, is_enabled: bool| {
        let wanted_tokens = is_enabled.then_some(wanted_tokens.min(MAX_GENERATED_TOKENS));
        let onclick = setting_callback(dispatch, "generate").emit_some(move |_| wanted_tokens);
        // A button that was truly disabled would drop the focus.
        html! { <button aria-disabled={(!is_enabled).to_string()} {onclick}>{ label }</button> }
    };
    let can_generate = is_downloaded && !has_ended && token_count < MAX_GENERATED_TOKENS;
    let on_clear = dispatch.reform(|event: MouseEvent| {
        focus_after_render(&event, ".generate");
        ExplorerAction::Set(vec![reset("generate"), reset("query"), reset("key")])
    });
    let on_resample = dispatch.reform(move |_| ExplorerAction::Set(vec![change("seed", seed.wrapping_add(1))]));
    html! {
        <div class="controls generation" part="control generation" role="group" aria-label={t!("generation")}>
            <div class="player">
                if is_running {
                    { button(t!("generate-stop"), token_count, true) }
                } else {
                    { button(t!("generate-more"), token_count + TOKENS_PER_PRESS, can_generate) }
                }
                { button(t!("generate-one"), token_count + 1, can_generate && !is_running) }
                { button(t!("generate-undo"), token_count.saturating_sub(1), token_count > 0) }
                <button onclick={on_clear}>{ t!("generate-reset") }</button>
            </div>
            if shows_sampling {
                { sampling_controls(sampling, dispatch) }
            }
            { integer_field("seed", t!("seed"), seed.into(), dispatch) }
            <button disabled={temperature == 0.0} title={t!("generate-again-hint")} onclick={on_resample}>
                { t!("generate-again") }
            </button>
            <output class="note">
                if is_downloaded {
                    { t!("generated", count = token_count, ended = usize::from(has_ended)) }
                } else {
                    { t!("generate-needs-download") }
                }
            </output>
        </div>
    }
}
