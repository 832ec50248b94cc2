//! Controls that play, pause, step and scrub through a sequence, such as the epochs of training.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::params::RangeParam;
use crate::t;

const PLAY_ICON: &str = "M4 2l10 6-10 6z";
const PAUSE_ICON: &str = "M3 2h4v12H3zM9 2h4v12H9z";
const STEP_ICON: &str = "M2 2l9 6-9 6zM11 2h3v12h-3z";
const RESET_ICON: &str = "M8 2a6 6 0 1 1-6 6h2a4 4 0 1 0 4-4v2.5L3.5 3 8 0z";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: String,
    /// The position in the sequence.
    pub position: RangeParam<usize>,
    /// Whether the figure has caught up with the position. Playing waits until it has.
    pub is_ready: bool,
    /// The delay between two frames.
    pub frame_milliseconds: u32,
    /// How far the position advances with each frame.
    #[prop_or(1)]
    pub stride: usize,
}

fn icon(outline: &'static str) -> Html {
    html! {
        <svg viewBox="0 0 16 16" width="14" height="14" aria-hidden="true">
            <path d={outline} />
        </svg>
    }
}

#[component]
pub fn Player(Props { label, position, is_ready, frame_milliseconds, stride }: &Props) -> Html {
    let is_playing = use_state_eq(|| false);
    let current = position.value;
    let first = *position.range.start();
    let last = *position.range.end();
    let next = last.min(current + stride);
    use_effect_with((*is_playing, current, *is_ready), {
        let set_position = position.set.clone();
        let playing_setter = is_playing.setter();
        let delay = *frame_milliseconds;
        move |&(is_playing, current, is_ready)| {
            let keeps_playing = is_playing && current < last;
            playing_setter.set(keeps_playing);
            let timer = (keeps_playing && is_ready).then(|| Timeout::new(delay, move || set_position.emit(next)));
            move || drop(timer)
        }
    });

    let go_to = |target: usize, then_play: bool| {
        let is_playing = is_playing.setter();
        position.set.reform(move |_: MouseEvent| {
            is_playing.set(then_play);
            target
        })
    };
    let play_from = if current < last { next } else { first };
    let on_toggle = if *is_playing { go_to(current, false) } else { go_to(play_from, true) };
    html! {
        <div class="player" part={format!("control {}", position.name)} role="group" aria-label={label.clone()}>
            <button class="primary" onclick={on_toggle}>
                if *is_playing {
                    { icon(PAUSE_ICON) }
                    { t!("pause") }
                } else {
                    { icon(PLAY_ICON) }
                    { t!("play") }
                }
            </button>
            <button aria-label={t!("step-once")} title={t!("step-once")} aria-disabled={(current == last).to_string()}
                onclick={go_to(last.min(current + 1), false)}>
                { icon(STEP_ICON) }
            </button>
            <button aria-label={t!("reset")} title={t!("reset")} aria-disabled={(current == first).to_string()}
                onclick={go_to(first, false)}>
                { icon(RESET_ICON) }
            </button>
            { position.slider(label.clone(), 1) }
        </div>
    }
}
