//! The controls that sample a token and feed it back.

use std::ops::RangeInclusive;

use yew::prelude::*;

use super::scene::Scene;
use super::state::ModelState;
use crate::data::sampling::Sampling;
use crate::state::{MAX_GENERATED_TOKENS, MAX_TEMPERATURE, SettingsPatch, change, reset};
use crate::ui::hooks::EmitSome;
use crate::ui::views::params::{RangeParam, join_numbers};
use crate::ui::views::text::token;
use crate::{rich, t};

const MAX_SLIDER_TOP_K: usize = 50;

/// The patch that makes these the sampled tokens, and follows the last of them.
pub fn set_sampled(ids: &[u32]) -> SettingsPatch {
    let sampled = if ids.is_empty() { reset("sampled") } else { change("sampled", join_numbers(ids)) };
    vec![sampled, reset("query"), reset("key"), reset("from")]
}

/// Whether the bars are those of the text as it now stands, and the text may go on.
pub fn can_feed(scene: &Scene, state: &ModelState, is_stale: bool) -> bool {
    let architecture = scene.architecture();
    let has_ended = state.sampled.last().is_some_and(|id| architecture.eos_token_ids.contains(id));
    let has_room = scene.tokens.len() < architecture.max_tokens && state.sampled.len() < MAX_GENERATED_TOKENS;
    architecture.generates && !is_stale && scene.sampled.len() == state.sampled.len() && !has_ended && has_room
}

/// `on_sample` draws a token and feeds it back.
pub fn sampling_controls(
    scene: &Scene,
    state: &ModelState,
    is_stale: bool,
    on_patch: &Callback<SettingsPatch>,
    on_sample: Callback<MouseEvent>,
) -> Html {
    let can_feed = can_feed(scene, state, is_stale);
    let Sampling { temperature, top_k, top_p, seed } = state.sampling;
    fn slider<T: ToString + 'static>(
        on_patch: &Callback<SettingsPatch>,
        name: &'static str,
        value: T,
        range: RangeInclusive<T>,
    ) -> RangeParam<T> {
        RangeParam { name, value, range, set: on_patch.reform(move |value| vec![change(name, value)]) }
    }
    // A new seed lets the next press draw something else. It would also change the tokens that `generate` asks for.
    let new_seed = state.explorer.max_new_tokens.is_none().then(|| seed.wrapping_add(1));
    let sampled = state.sampled.clone();
    let on_undo = on_patch.emit_some(move |_| {
        let (_, kept) = sampled.split_last()?;
        Some(set_sampled(kept).into_iter().chain(new_seed.map(|seed| change("seed", seed))).collect())
    });
    let note = match state.sampled.get(scene.sampled.len()).filter(|_| scene.is_recorded && !is_stale) {
        Some(&id) => {
            let label = scene
                .output()
                .and_then(|output| output.top.iter().find(|top| top.id == id))
                .map(|top| top.label.clone());
            rich!("model-unrecorded-token", token = token("plain", &label.unwrap_or(format!("#{id}"))))
        }
        None if !can_feed && !is_stale => t!("model-text-ended").into(),
        None => Html::default(),
    };
    html! {
        <div class="controls model-sampling">
            { slider(on_patch, "temperature", temperature, 0.0..=MAX_TEMPERATURE).slider(t!("temperature"), 0.1) }
            { slider(on_patch, "top-k", top_k, 0..=top_k.max(MAX_SLIDER_TOP_K)).slider(t!("top-k"), 1) }
            { slider(on_patch, "top-p", top_p, 0.05..=1.0).slider(t!("model-top-p"), 0.05) }
            <div class="model-feed" part="control sample">
                // A button that was truly disabled would drop the focus.
                <button class="primary" aria-label={t!("model-sample")} aria-disabled={(!can_feed).to_string()}
                    onclick={on_sample}>
                    { t!("model-sample") }
                </button>
                <button aria-disabled={state.sampled.is_empty().to_string()} onclick={on_undo}>{ t!("undo") }</button>
                <p class="note" role="status">{ note }</p>
            </div>
        </div>
    }
}
