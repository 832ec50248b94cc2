//! Says how a file was read, and lets the reader read it another way.

use std::rc::Rc;

use yew::prelude::*;

use super::switches::{other_form_label, reset_switches, switches};
use super::{OpenFiles, SourceFile};
use crate::data::reading::{AcceptedFiles, DataKind, Switch};
use crate::state::{FILE_PREFIX, Link, Page, Settings, SettingsPatch, change, reset};
use crate::t;
use crate::ui::hooks::{EmitSome, picked_file, use_latest};

/// What belongs to one file, and must not outlast it. So do the switches of its reading.
const OF_ONE_FILE: [&str; 18] = [
    "json", "kind", "layer", "head", "query", "key", "view", "weights", "image", "grid", "crop", "graph", "edits",
    "node", "epoch", "directed", "train", "rank",
];

/// Shows the file of this name, with the switches that `settings` has.
pub fn opening(name: String, settings: &Settings) -> SettingsPatch {
    let resets = OF_ONE_FILE.into_iter().map(reset).chain(reset_switches());
    resets.chain(settings.iter().map(|(name, value)| change(name, value))).chain([change("src", name)]).collect()
}

pub fn page_of(form: DataKind, source: String, switches: &Settings) -> Link {
    let mut settings = Settings::default();
    settings.apply(opening(source, switches));
    Link::to_page(if form == DataKind::Map { Page::Heatmap } else { Page::Graph }, Rc::new(settings))
}

/// The switches among the settings that also hold when the file is read in its other form.
fn lasting_switches(settings: &Settings) -> Settings {
    let is_lasting = |&(name, value): &(&str, &str)| {
        Switch::ALL.iter().any(|switch| switch.name() == name) && (name, value) != (Switch::Layout.name(), "matrix")
    };
    let mut lasting = Settings::default();
    lasting.apply(settings.iter().filter(is_lasting).map(|(name, value)| change(name, value)).collect());
    lasting
}

#[derive(PartialEq, Properties)]
pub struct PickProps {
    pub label: String,
    pub takes: AcceptedFiles,
    #[prop_or_default]
    pub class: Classes,
}

#[component]
pub fn Pick(PickProps { label, takes, class }: &PickProps) -> Html {
    let (Some(open_files), takes) = (use_context::<OpenFiles>(), *takes) else { return Html::default() };
    let onchange = open_files.open.emit_some(move |event| Some((picked_file(event)?, takes)));
    html! { <label class={classes!("button", class.clone())}>{ label }<input type="file" accept={(takes == AcceptedFiles::Image).then_some("image/*")} {onchange} /></label> }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub file: Option<SourceFile>,
    pub settings: Rc<Settings>,
    pub on_patch: Callback<SettingsPatch>,
    /// The figure's own controls for its file.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn FileBar(Props { file, settings, on_patch, children }: &Props) -> Html {
    let is_site = use_context::<OpenFiles>().is_some_and(|open_files| open_files.is_site);
    // It stays while the file is read another way, so that the menu in use keeps the focus.
    let source = settings.get("src").map(str::to_owned);
    let file = use_latest(file.clone().zip(source.clone())).0.filter(|(_, read)| Some(read) == source.as_ref());
    let can_pick = is_site || source.is_some_and(|source| source.starts_with(FILE_PREFIX));
    let notes = file.as_ref().map(|(file, _)| file.reading.notes.join(" ")).unwrap_or_default();
    let choices = file.map(|(SourceFile { name, reading }, source)| {
        let other = reading.other.filter(|_| is_site).map(|other| {
            let href = page_of(other, source, &lasting_switches(settings)).fragment();
            html! { <a {href}>{ other_form_label(other) }</a> }
        });
        html! {
            <>
                if is_site { <b class="file-name">{ name }</b> }
                { switches(&reading, settings, on_patch) }
                { other.unwrap_or_default() }
            </>
        }
    });
    html! {
        <div class="controls file-bar">
            if can_pick { <Pick label={t!("file-open")} takes={AcceptedFiles::Data} /> }
            { choices.unwrap_or_default() }
            { children.clone() }
            if !notes.is_empty() { <p class="note file-notes">{ notes }</p> }
        </div>
    }
}
