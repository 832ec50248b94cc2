//! Choosing what to export, and as what.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::base::error::Error;
use crate::t;
use crate::ui::export::{Format, LARGEST_SCALE, Part, download};
use crate::ui::views::params::{RangeParam, field};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub figure: NodeRef,
}

/// A menu that chooses by place. With one name or none, there is nothing to choose.
pub fn numbered_choice(label: String, names: Vec<String>, chosen: &UseStateHandle<usize>) -> Html {
    let count = names.len();
    let choose = chosen.setter();
    let options = names
        .into_iter()
        .enumerate()
        .map(|(index, name)| html! { <option selected={index == **chosen}>{ name }</option> });
    let onchange =
        move |event: Event| choose.set(event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    html! { if count > 1 { { field(label.clone(), html! { <select aria-label={label} {onchange}>{ for options }</select> }) } } }
}

#[component]
pub fn Saving(Props { figure }: &Props) -> Html {
    let chosen = use_state(|| 0);
    let scale = use_state(|| 2);
    let failure = use_state(|| None::<Error>);
    let parts = figure.cast().map_or(Vec::new(), |figure| Part::all_in(&figure)).into_iter().enumerate();
    let named = parts
        .filter_map(|(index, part)| Some((part.title().or_else(|| (index == 0).then(|| t!("export-whole")))?, part)));
    let (names, parts): (_, Vec<_>) = named.unzip();
    let Some(part) = parts.get(*chosen).or(parts.first()) else {
        return html! { <p>{ t!("error-export-undrawn") }</p> };
    };

    let formats = [
        (Format::Svg, t!("export-svg"), t!("export-svg-hint")),
        (Format::Png, t!("export-png"), t!("export-png-hint")),
        (Format::Csv, t!("export-csv"), t!("export-csv-hint")),
        (Format::Html, t!("export-html"), t!("export-html-hint")),
        (Format::Safetensors, t!("export-run"), t!("export-run-hint")),
    ];
    let buttons = formats.into_iter().filter(|(format, ..)| part.offers(*format)).map(|(format, name, hint)| {
        let differences = part.differences(format).join(" ");
        let part = part.clone();
        let scale = *scale as f64;
        let failure = failure.setter();
        let onclick = move |_| {
            let part = part.clone();
            let failure = failure.clone();
            yew::platform::spawn_local(async move {
                failure
                    .set(part.export(format, scale).await.map(|file| download(&file, &part.file_name(format))).err());
            });
        };
        html! {
            <button class="card" {onclick}>
                <strong>{ name }</strong>
                <span class="about">{ hint }</span>
                if !differences.is_empty() { <span class="about differences">{ differences }</span> }
            </button>
        }
    });
    let set_scale = scale.setter();
    let scale = RangeParam {
        value: *scale,
        set: Callback::from(move |scale| set_scale.set(scale)),
        range: 1..=LARGEST_SCALE as usize,
    };
    html! {
        <>
            <div class="controls">
                { numbered_choice(t!("export-part"), names, &chosen) }
                { scale.buttons(t!("export-scale")) }
            </div>
            <div class="cards">{ for buttons }</div>
            if let Some(failure) = &*failure { <p class="refusal" role="alert">{ failure.to_string() }</p> }
        </>
    }
}
