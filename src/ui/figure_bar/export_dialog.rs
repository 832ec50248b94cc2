//! The Export dialog, where the reader chooses a part of the figure and a file format.

use yew::prelude::*;

use super::index_menu::index_menu;
use crate::base::error::Error;
use crate::t;
use crate::ui::export::{ExportFormat, ExportTarget, MAX_PNG_SCALE, download};
use crate::ui::views::params::RangeParam;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub figure: NodeRef,
}

/// The button that exports `target` in one format, and downloads the file.
fn format_button(
    target: &ExportTarget,
    format: ExportFormat,
    scale: f64,
    set_error: UseStateSetter<Option<Error>>,
) -> Html {
    let (name, hint) = match format {
        ExportFormat::Svg => (t!("export-svg"), t!("export-svg-hint")),
        ExportFormat::Png => (t!("export-png"), t!("export-png-hint")),
        ExportFormat::Csv => (t!("export-csv"), t!("export-csv-hint")),
        ExportFormat::Html => (t!("export-html"), t!("export-html-hint")),
        ExportFormat::Safetensors => (t!("export-run"), t!("export-run-hint")),
    };
    let differences = target.differences(format).join(" ");
    let target = target.clone();
    let onclick = move |_| {
        let target = target.clone();
        let set_error = set_error.clone();
        yew::platform::spawn_local(async move {
            let file = target.export(format, scale).await;
            if let Ok(file) = &file {
                download(file, &target.file_name(format));
            }
            set_error.set(file.err());
        });
    };
    html! {
        <button class="card" {onclick}>
            <strong>{ name }</strong>
            <span class="about">{ hint }</span>
            if !differences.is_empty() {
                <span class="about differences">{ differences }</span>
            }
        </button>
    }
}

#[component]
pub fn ExportDialog(Props { figure }: &Props) -> Html {
    let chosen = use_state(|| 0);
    let scale = use_state(|| 2);
    let error = use_state(|| None::<Error>);

    // The menu lists the whole figure, and then each tile that has a title.
    let mut names = Vec::new();
    let mut targets = Vec::new();
    let candidates = figure.cast().map_or(Vec::new(), |figure| ExportTarget::all_in(&figure));
    for (index, target) in candidates.into_iter().enumerate() {
        match target.title() {
            Some(title) => names.push(title),
            None if index == 0 => names.push(t!("export-whole")),
            None => continue,
        }
        targets.push(target);
    }
    let Some(target) = targets.get(*chosen).or(targets.first()) else {
        return html! { <p>{ t!("error-export-undrawn") }</p> };
    };

    let formats = ExportFormat::ALL.into_iter().filter(|&format| target.supports(format));
    let buttons = formats.map(|format| format_button(target, format, *scale as f64, error.setter()));
    let set_scale = scale.setter();
    let scale_param = RangeParam {
        name: "scale",
        value: *scale,
        set: Callback::from(move |scale| set_scale.set(scale)),
        range: 1..=MAX_PNG_SCALE as usize,
    };
    html! {
        <>
            <div class="controls">
                { index_menu(t!("export-part"), names, &chosen) }
                { scale_param.buttons(t!("export-scale")) }
            </div>
            <div class="cards">{ for buttons }</div>
            if let Some(error) = &*error {
                <p class="refusal" role="alert">{ error.to_string() }</p>
            }
        </>
    }
}
