//! The tick boxes with which a teacher chooses the controls and panels of a shared figure.

use web_sys::Element;
use yew::prelude::*;

use super::frame::NAMED_PARTS;
use crate::state::{BAR_CONTROLS, Controls};
use crate::t;
use crate::ui::hooks::select_all;
use crate::ui::views::controls::checkbox;

/// Something that a figure can show or leave out.
#[derive(Clone, PartialEq)]
pub struct OptionalPart {
    name: String,
    label: String,
    is_panel: bool,
}

/// The words by which the reader knows a control: its own label, or that of the first thing in it.
fn label_of(control: &Element) -> Option<String> {
    if let Some(label) = control.get_attribute("aria-label") {
        return Some(label);
    }
    let labelled = control.query_selector("small, [aria-label]").ok()?.unwrap_or(control.clone());
    labelled.get_attribute("aria-label").or(labelled.text_content())
}

/// Every control and panel that `figure` has now, whether or not it is shown, and then the buttons of its bar.
pub fn optional_parts(figure: &Element) -> Vec<OptionalPart> {
    let mut parts: Vec<OptionalPart> = Vec::new();
    for element in select_all(figure, NAMED_PARTS) {
        let is_nested = element.parent_element().and_then(|parent| parent.closest(NAMED_PARTS).ok()?).is_some();
        let part = element.get_attribute("part").unwrap_or_default();
        let Some((kind, name)) = part.split_once(' ') else { continue };
        if is_nested || parts.iter().any(|known| known.name == name) {
            continue;
        }
        let is_panel = kind == "panel";
        let label = if is_panel { t!(format!("panel-{name}")) } else { label_of(&element).unwrap_or_default() };
        parts.push(OptionalPart { name: name.to_owned(), label, is_panel });
    }
    parts.extend(BAR_CONTROLS.map(|name| OptionalPart { name: name.to_owned(), label: t!(name), is_panel: false }));
    parts
}

/// The controls after the box for `name` has been ticked or cleared.
fn with_tick(controls: &Controls, parts: &[OptionalPart], name: &str, is_ticked: bool) -> Controls {
    if is_ticked {
        return controls.and(&[name]);
    }
    let shown = if controls.is_all() { Controls::only(parts.iter().map(|part| &*part.name)) } else { controls.clone() };
    Controls::only(shown.names().filter(|&other| other != name))
}

/// Two buttons that choose nothing or everything, and a tick box for each of `parts`.
pub fn control_picker(parts: &[OptionalPart], controls: &Controls, on_change: &Callback<Controls>) -> Html {
    let preset = |label: String, preset: Controls| {
        let is_pressed = preset == *controls;
        let onclick = on_change.reform(move |_| preset.clone());
        html! { <button aria-pressed={is_pressed.to_string()} {onclick}>{ label }</button> }
    };
    let tick_box = |part: &OptionalPart| {
        let is_ticked = controls.shows(&part.name);
        let toggled = with_tick(controls, parts, &part.name, !is_ticked);
        checkbox(part.label.clone(), part.name.clone(), is_ticked, on_change.reform(move |_| toggled.clone()))
    };
    let group = |legend: String, is_panel: bool| {
        let boxes: Vec<_> = parts.iter().filter(|part| part.is_panel == is_panel).map(tick_box).collect();
        html! {
            if !boxes.is_empty() {
                <fieldset>
                    <legend>{ legend }</legend>
                    { for boxes }
                </fieldset>
            }
        }
    };
    html! {
        <div class="control-picker">
            <div class="segmented" role="group" aria-label={t!("share-shown")}>
                { preset(t!("share-figure-alone"), Controls::none()) }
                { preset(t!("share-everything"), Controls::default()) }
            </div>
            { group(t!("share-controls"), false) }
            { group(t!("share-panels"), true) }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clearing_one_box_of_everything_names_all_the_others() {
        let part = |name: &str| OptionalPart { name: name.to_owned(), label: String::new(), is_panel: false };
        let parts = ["text", "view", "head"].map(part);
        assert_eq!(with_tick(&Controls::default(), &parts, "view", false).value(), Some("text head"));
        let one = with_tick(&Controls::none(), &parts, "head", true);
        assert_eq!(one.value(), Some("head"));
        assert_eq!(with_tick(&one, &parts, "head", false), Controls::none());
    }
}
