//! Play, pause, step and scrub through something that counts up from its start.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::params::RangeParam;
use crate::t;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: String,
    pub dial: RangeParam<usize>,
    /// Playing waits for the figure.
    pub is_ready: bool,
    /// Between two frames.
    pub milliseconds: u32,
    #[prop_or(1)]
    pub stride: usize,
}

fn icon(outline: &'static str) -> Html {
    html! { <svg viewBox="0 0 16 16" width="14" height="14" aria-hidden="true"><path d={outline} /></svg> }
}

#[component]
pub fn Player(Props { label, dial, is_ready, milliseconds, stride }: &Props) -> Html {
    let playing = use_state_eq(|| false);
    let value = dial.value;
    let first = *dial.range.start();
    let last = *dial.range.end();
    let set = dial.set.clone();
    let setter = playing.setter();
    let next = last.min(value + stride);
    let wait = *milliseconds;
    use_effect_with((*playing, value, *is_ready), move |&(playing, value, is_ready)| {
        setter.set(playing && value < last);
        let timer = (playing && value < last && is_ready).then(|| Timeout::new(wait, move || set.emit(next)));
        move || drop(timer)
    });
    let go = |to: usize, play: bool| {
        let playing = playing.setter();
        dial.set.reform(move |_: MouseEvent| {
            playing.set(play);
            to
        })
    };
    html! {
        <div class="player" role="group" aria-label={label.clone()}>
            <button class="primary" onclick={if *playing { go(value, false) } else { go(if value < last { next } else { first }, true) }}>
                if *playing { { icon("M3 2h4v12H3zM9 2h4v12H9z") }{ t!("pause") } } else { { icon("M4 2l10 6-10 6z") }{ t!("play") } }
            </button>
            <button aria-label={t!("step-once")} title={t!("step-once")} aria-disabled={(value == last).to_string()} onclick={go(last.min(value + 1), false)}>
                { icon("M2 2l9 6-9 6zM11 2h3v12h-3z") }
            </button>
            <button aria-label={t!("reset")} title={t!("reset")} aria-disabled={(value == first).to_string()} onclick={go(first, false)}>
                { icon("M8 2a6 6 0 1 1-6 6h2a4 4 0 1 0 4-4v2.5L3.5 3 8 0z") }
            </button>
            { dial.slider(label.clone(), 1) }
        </div>
    }
}
