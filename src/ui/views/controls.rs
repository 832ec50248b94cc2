//! Small controls that several panels use.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::text;
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{EmitSome, select_all, use_queued_callback};

/// The `[across, down]` of an arrow key. With Alt, Ctrl or Meta held it is `None`, and the key is left to the browser.
pub fn arrow_step(event: &KeyboardEvent) -> Option<[isize; 2]> {
    let step = match event.key().as_str() {
        "ArrowLeft" => [-1, 0],
        "ArrowRight" => [1, 0],
        "ArrowUp" => [0, -1],
        "ArrowDown" => [0, 1],
        _ => return None,
    };
    (!event.alt_key() && !event.ctrl_key() && !event.meta_key()).then_some(step)
}

/// A key that a figure handles.
#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    /// An arrow key, with its `[across, down]` and whether Shift is held.
    Arrow { step: [isize; 2], shift: bool },
    /// Enter or Space.
    Press,
    /// One of the further keys that `use_keys` was given, by name.
    Other(&'static str),
}

/// A handler for a figure's keys: the arrows, Enter, Space and `others`. Buttons inside it keep their Enter and Space.
#[hook]
pub fn use_keys(others: &'static [&'static str], on_key: Callback<Key>) -> Callback<KeyboardEvent> {
    use_queued_callback(on_key).emit_some(move |event: KeyboardEvent| {
        let is_button = event.target_dyn_into::<Element>().is_some_and(|target| target.local_name() == "button");
        let key = match &*event.key() {
            _ if event.ctrl_key() || event.meta_key() => return None,
            "Enter" | " " if !is_button => Key::Press,
            name => match others.iter().find(|other| **other == name) {
                Some(other) => Key::Other(other),
                None => Key::Arrow { step: arrow_step(&event)?, shift: event.shift_key() },
            },
        };
        event.prevent_default();
        Some(key)
    })
}

/// For a group of buttons that is one tab stop: moves the focus from the button that took an arrow key. `next` takes
/// that button's index and the arrow's step, and gives the new index with whatever else the caller needs.
pub fn move_focus<T>(
    group: &NodeRef,
    event: &KeyboardEvent,
    next: impl FnOnce(usize, [isize; 2]) -> (usize, T),
) -> Option<T> {
    let step = arrow_step(event)?;
    let buttons = select_all(&group.cast()?, "button").collect::<Vec<_>>();
    let target: Element = event.target_dyn_into()?;
    let (index, moved) = next(buttons.iter().position(|button| *button == target)?, step);
    event.prevent_default();
    buttons.get(index)?.unchecked_ref::<HtmlElement>().focus().ok()?;
    Some(moved)
}

/// Scrolls `scroller` just far enough to show `child`. Unlike `scrollIntoView`, this never scrolls the page around it.
/// The scroller must be positioned, so that the child's offsets are measured from it.
pub fn scroll_to_child(scroller: &Element, child: &Element) {
    let Some(child) = child.dyn_ref::<HtmlElement>() else { return };
    let left =
        nearest_scroll(scroller.scroll_left(), scroller.client_width(), child.offset_left(), child.offset_width());
    scroller.set_scroll_left(left);
    let top =
        nearest_scroll(scroller.scroll_top(), scroller.client_height(), child.offset_top(), child.offset_height());
    scroller.set_scroll_top(top);
}

/// The scroll position nearest to `current` that shows a child, with a margin, along one axis.
fn nearest_scroll(current: i32, visible_length: i32, child_start: i32, child_length: i32) -> i32 {
    const MARGIN: i32 = 2;
    current.max(child_start + child_length + MARGIN - visible_length).min(child_start - MARGIN)
}

/// Gives a control the name by which `controls` shows it and `::part()` styles it. In a list, each element gets it.
pub fn named(name: &str, control: Html) -> Html {
    match control {
        Html::VTag(mut element) => {
            Rc::make_mut(&mut element).add_attribute("part", format!("control {name}"));
            Html::VTag(element)
        }
        Html::VList(list) => list.iter().map(|child| named(name, child.clone())).collect(),
        other => other,
    }
}

/// Gives a control an explanation, which shows on hover and on focus, and on a touch screen, beside the control.
pub fn explained(explanation: String, control: Html) -> Html {
    with_explanation("explained", explanation, control)
}

/// An explained control that is folded away until the reader ticks `advanced_switch`, unless it `is_in_use`.
pub fn advanced(is_in_use: bool, explanation: String, control: Html) -> Html {
    with_explanation(if is_in_use { "explained" } else { "explained folded" }, explanation, control)
}

fn with_explanation(class: &'static str, explanation: String, control: Html) -> Html {
    // The explanation may cover the figure, so it goes once the control has been used, or Escape is pressed.
    fn dismiss(event: &Event, is_dismissed: bool) {
        if let Ok(Some(group)) = event.target_unchecked_into::<Element>().closest(".explained") {
            _ = group.toggle_attribute_with_force("data-dismissed", is_dismissed);
        }
    }
    html! {
        <div {class} role="group" aria-description={explanation.clone()}
            oninput={|event: InputEvent| dismiss(&event, true)}
            onkeydown={|event: KeyboardEvent| dismiss(&event, event.key() == "Escape")}
            onpointerenter={|event: PointerEvent| dismiss(&event, false)}>
            { control }
            <p class="tip" aria-hidden="true">{ explanation }</p>
        </div>
    }
}

/// The checkbox that unfolds a figure's advanced controls. The stylesheet reads it, so it has no state of its own.
pub fn advanced_switch() -> Html {
    html! { <label class="button unfold"><input type="checkbox" />{ t!("advanced") }</label> }
}

/// A row of buttons, of which the `chosen` one is pressed.
pub fn segmented<T: Named>(label: String, chosen: T, choices: Vec<(T, String)>, on_choose: Callback<T>) -> Html {
    let buttons = choices.into_iter().map(|(choice, text)| {
        let onclick = on_choose.reform(move |_| choice);
        html! { <button aria-pressed={(choice == chosen).to_string()} {onclick}>{ text }</button> }
    });
    html! { <div class="segmented" role="group" aria-label={label}>{ for buttons }</div> }
}

/// A drop-down menu.
pub fn select<T: Named>(label: String, chosen: T, choices: Vec<(T, String)>, on_choose: Callback<T>) -> Html {
    let onchange = on_choose.reform(move |event: Event| {
        T::from_name(&event.target_unchecked_into::<HtmlSelectElement>().value()).unwrap_or(chosen)
    });
    // Once the reader has used a select, it ignores changes to its options' attributes. So each option's key includes
    // the chosen value, and a new choice replaces the options.
    let options = choices.into_iter().map(|(choice, text)| {
        let key = format!("{}-{}", choice.name(), chosen.name());
        html! { <option {key} value={choice.name()} selected={choice == chosen}>{ text }</option> }
    });
    html! { <select aria-label={label.clone()} title={label} {onchange}>{ for options }</select> }
}

pub fn checkbox(label: String, hint: String, checked: bool, on_change: Callback<bool>) -> Html {
    let onchange = on_change.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! {
        <label class="checkbox" title={hint}>
            <input type="checkbox" {checked} {onchange} />
            { label }
        </label>
    }
}

/// A label, a bar from 0 to 1, and its value.
pub fn bar(label: Html, value: f32) -> Html {
    bar_with_text(label, value, text::weight(value))
}

/// A label, a bar whose `length` is from 0 to 1, and any text as its value.
pub fn bar_with_text(label: Html, length: f32, amount: String) -> Html {
    let width = format!("{:.1}%", 100.0 * length.clamp(0.0, 1.0));
    html! {
        <>
            { label }
            <svg class="bar" aria-hidden="true">
                <rect {width} height="100%" rx="2" />
            </svg>
            <span class="amount">{ amount }</span>
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scrolling_goes_no_further_than_it_must() {
        assert_eq!(nearest_scroll(100, 50, 110, 20), 100);
        assert_eq!(nearest_scroll(100, 50, 200, 20), 172);
        assert_eq!(nearest_scroll(100, 50, 30, 20), 28);
        // A child that is too long to fit shows its start.
        assert_eq!(nearest_scroll(100, 50, 200, 80), 198);
    }
}
