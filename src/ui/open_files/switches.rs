//! The menus that overrule how a file was read, and the settings that they stand for.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::base::sort::StableSort;
use crate::data::model_info::AttentionKind;
use crate::data::reading::{Alternative, DataKind, ReadOptions, Reading, Switch, SwitchChoice};
use crate::state::{Named, Settings, SettingsPatch, change, reset};
use crate::t;
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::field;

/// A place in the data, which means nothing once the data is read another way.
const PLACES: [&str; 7] = ["layer", "head", "query", "key", "node", "edits", "epoch"];

fn setting<'a>(settings: &'a Settings, name: &str) -> Option<&'a str> {
    settings.get(name).map(str::trim).filter(|text| !text.is_empty())
}

/// An `item` that is no number is left out.
pub fn read_options(settings: &Settings, form: Option<DataKind>) -> ReadOptions {
    let asked = |switch: Switch| Some((switch.name().to_owned(), settings.get(switch.name())?.to_owned()));
    ReadOptions {
        form,
        batch_item: setting(settings, "item").and_then(|item| item.parse().ok()),
        kind: setting(settings, "kind").and_then(AttentionKind::named),
        axes: setting(settings, "axes").map(str::to_owned),
        switches: Switch::ALL.into_iter().filter_map(asked).collect(),
    }
}

/// Goes back to every guess.
pub fn reset_switches() -> SettingsPatch {
    Switch::ALL.map(Switch::name).into_iter().chain(["axes", "item"]).map(reset).collect()
}

fn title(switch: Switch, is_map: bool) -> String {
    match switch {
        Switch::Separator => t!("switch-separator"),
        Switch::Comments => t!("switch-comments"),
        Switch::Layout => t!("switch-layout"),
        Switch::Header => t!("switch-header"),
        Switch::Labels => t!("switch-labels"),
        Switch::Blocks => t!("switch-blocks"),
        Switch::Array => t!("switch-array"),
        Switch::Source if is_map => t!("switch-query"),
        Switch::Target if is_map => t!("switch-key"),
        Switch::Source => t!("switch-source"),
        Switch::Target => t!("switch-target"),
        Switch::Weight => t!("switch-weight"),
        Switch::Decimal => t!("switch-decimal"),
        Switch::Padding => t!("switch-padding"),
    }
}

/// Also resets the switches whose options depend on this one, such as the columns' names on the header.
fn switching(switch: Switch, value: String, settings: &Settings) -> SettingsPatch {
    let is_stale = |later: &Switch| match (switch, *later) {
        (Switch::Header, Switch::Labels) => false,
        // One column cannot have two uses.
        (Switch::Source | Switch::Target, _) => settings.get(later.name()) == Some(&value),
        _ => switch <= Switch::Array && *later > switch,
    };
    let stale = Switch::ALL.into_iter().filter(is_stale).map(Switch::name);
    let shape = ["axes", "item"].into_iter().filter(|_| switch <= Switch::Array);
    let mut patch: SettingsPatch = stale.chain(shape).chain(PLACES).map(reset).collect();
    patch.push(change(switch.name(), value));
    patch
}

fn menu(label: String, taken: &str, options: &[Alternative], on_value: Callback<String>) -> Html {
    let onchange = on_value.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    let is_open = options.iter().all(|option| option.value != taken);
    let unchosen = is_open.then(|| Alternative { value: taken.to_owned(), label: t!("choice-open") });
    // Keyed by the choice: once the reader has used a select, it ignores changes to its options' attributes.
    let options = unchosen.iter().chain(options).enumerate().map(|(place, Alternative { value, label })| {
        let key = format!("{place} {taken}");
        html! { <option {key} selected={value == taken} value={value.clone()}>{ label }</option> }
    });
    field(label.clone(), html! { <select aria-label={label} {onchange}>{ for options }</select> })
}

fn axes_menu(axes: &[String], on_patch: &Callback<SettingsPatch>) -> Html {
    let option =
        |name: &String| Alternative { value: name.clone(), label: t!("file-axes-are", axes = name.replace('-', ", ")) };
    let mut options: Vec<Alternative> = axes.iter().map(option).collect();
    options.stable_sort_by(|a, b| a.value.cmp(&b.value));
    let on_value = on_patch.reform(|axes| vec![change("axes", axes), reset("item"), reset("layer"), reset("head")]);
    menu(t!("file-axes"), &axes[0], &options, on_value)
}

/// A control for each way in which the file could be read otherwise.
pub fn switches(reading: &Reading, settings: &Settings, on_patch: &Callback<SettingsPatch>) -> Html {
    let Reading { axes, batch, choices, .. } = reading;
    let menus = choices.iter().map(|SwitchChoice { name, value, options }| {
        let switch = *name;
        let settings = settings.clone();
        let on_value = on_patch.reform(move |value| switching(switch, value, &settings));
        html! { <key={switch.name()}>{ menu(title(switch, !reading.kinds.is_empty()), value, options, on_value) }</> }
    });
    let last = batch.saturating_sub(1);
    let item = setting(settings, "item").and_then(|item| item.parse().ok()).unwrap_or(0.0);
    let on_number = on_patch.reform(move |item: f64| vec![change("item", (item as usize).min(last))]);
    let label = t!("file-item", last = last);
    let is_overruled = Switch::ALL.iter().any(|switch| settings.get(switch.name()).is_some());
    let on_reset = on_patch.reform(|_| [reset_switches(), PLACES.map(reset).into()].concat());
    html! {
        <>
            <>{ for menus }</>
            if axes.len() > 1 { { axes_menu(axes, on_patch) } }
            if last > 0 { { field(label.clone(), html! { <NumberBox {label} value={item} {on_number} /> }) } }
            if is_overruled { <button onclick={on_reset}>{ t!("file-guess-again") }</button> }
        </>
    }
}

pub fn other_form_label(other: DataKind) -> String {
    if other == DataKind::Graph { t!("file-as-graph") } else { t!("file-as-map") }
}
