//! The buttons, links and keys that move between steps and between lessons.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::prose::{Prose, Step};
use super::registry::Lesson;
use crate::t;
use crate::ui::hooks::{use_presenter_clicker, use_queued_callback, window};
use crate::ui::views::controls::arrow_step;

/// Gives −1 for the left arrow and 1 for the right, unless the key belongs to a control.
fn step_offset(event: &KeyboardEvent) -> Option<isize> {
    let is_field = |target: Element| target.matches("input, select, textarea, dialog *").unwrap_or(false);
    let is_taken = event.default_prevented() || event.shift_key() || event.target_dyn_into().is_some_and(is_field);
    let [horizontal, _] = arrow_step(event)?;
    if horizontal == 0 || is_taken { None } else { Some(horizontal) }
}

/// Sends the arrow keys and a presenter's clicker to `step_by`.
///
/// A full page listens on the window. An embedded lesson must not take its host's keys, so it puts the returned
/// handler on its own element.
#[hook]
pub fn use_step_keys(step_by: Callback<isize>, is_embedded: bool) -> Callback<KeyboardEvent> {
    use_presenter_clicker(step_by.clone());
    let step_by = use_queued_callback(step_by);
    let on_key = use_callback(step_by, |event: KeyboardEvent, step_by| {
        if let Some(offset) = step_offset(&event) {
            event.prevent_default();
            step_by.emit(offset);
        }
    });
    let on_window_key = if is_embedded { None } else { Some(on_key.clone()) };
    use_effect_with(on_window_key, |on_key| {
        let listener = on_key.clone().map(|on_key| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&window(), "keydown", options, move |event| {
                on_key.emit(event.clone().unchecked_into());
            })
        });
        move || drop(listener)
    });
    on_key
}

fn step_button(step: &Step, index: usize, is_current: bool, go_to: &Callback<usize>) -> Html {
    let label = t!("step-label", number = index + 1, title = &step.title);
    let onclick = go_to.reform(move |_| index);
    html! {
        <li>
            <button aria-current={is_current.then_some("step")} aria-label={label.clone()} title={label} {onclick}>
                { index + 1 }
            </button>
        </li>
    }
}

/// A numbered button for each step, between a back and a forward button.
pub fn stepper(prose: &Prose, current: usize, go_to: &Callback<usize>) -> Html {
    let last = prose.steps.len() - 1;
    let buttons = prose.steps.iter().enumerate().map(|(index, step)| step_button(step, index, index == current, go_to));
    html! {
        <nav class="stepper" aria-label={t!("steps")}>
            <button class="back" aria-label={t!("step-back")} aria-disabled={(current == 0).to_string()}
                onclick={go_to.reform(move |_| current.saturating_sub(1))} />
            <ol>{ for buttons }</ol>
            <button class="forward" aria-label={t!("step-forward")} aria-disabled={(current == last).to_string()}
                onclick={go_to.reform(move |_| current + 1)} />
        </nav>
    }
}

/// Links to the previous lesson, the course's map and the next lesson.
pub fn course_links(lesson: &Lesson) -> Html {
    let link = |offset: isize, rel: &'static str| {
        lesson.neighbour(offset).map(|other| html! { <a {rel} href={other.route()}>{ t!(other.title) }</a> })
    };
    html! {
        <nav class="neighbours" aria-label={t!("course-map")}>
            { link(-1, "prev") }
            <a class="map" href="#/learn">{ t!("course-map") }</a>
            { link(1, "next") }
        </nav>
    }
}
