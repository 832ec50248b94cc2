//! A file on its way in: dropped, pasted or picked, and not yet read.

use std::rc::Rc;

use web_sys::File;
use yew::prelude::*;

use super::reader::{Refusal, read};
use super::switches::{other_form_label, read_options, switches};
use super::{LoadedFile, name_of};
use crate::data::reading::{AcceptedFiles, DataKind};
use crate::state::{Link, Page, Settings, SettingsPatch};
use crate::t;

#[derive(Clone, PartialEq)]
pub struct IncomingFile {
    pub file: File,
    pub takes: AcceptedFiles,
    pub form: Option<DataKind>,
    /// The switches that the reader has set after a refusal.
    pub settings: Rc<Settings>,
    /// The figure's state, if that names this file and the page no longer has it.
    pub awaited_by: Option<Rc<Link>>,
}

#[derive(Clone, PartialEq)]
pub struct AcceptedFile {
    pub held: LoadedFile,
    /// It is the file that the figure was waiting for, so the figure's state stays as it is.
    pub is_awaited: bool,
}

impl IncomingFile {
    pub async fn read(self) -> Result<AcceptedFile, Refusal> {
        let accept = async |settings: &Settings, form: Option<DataKind>, is_awaited: bool| {
            let options = read_options(settings, form);
            let found = read(&self.file, &options, self.takes).await?;
            Ok(AcceptedFile { held: LoadedFile { file: self.file.clone(), read: Some((options, found)) }, is_awaited })
        };
        if let Some(link) = &self.awaited_by {
            let is_data = link.settings.get("src") == Some(&name_of(&self.file));
            let form = is_data.then_some(if link.page == Page::Graph { DataKind::Graph } else { DataKind::Map });
            // A file that does not fit the link is another with the same name.
            if let Ok(accepted) = accept(&link.settings, form, true).await {
                return Ok(accepted);
            }
        }
        accept(&self.settings, self.form, false).await
    }
}

/// Says why, and where a guess may be the cause, offers the switches that overrule it. `fixed_form` is the form that
/// the figure needs, if it takes only one.
pub fn refusal_banner(
    offer: &IncomingFile,
    refusal: &Refusal,
    fixed_form: Option<DataKind>,
    on_offer: &Callback<IncomingFile>,
    on_dismiss: Callback<MouseEvent>,
) -> Html {
    let again = IncomingFile { awaited_by: None, ..offer.clone() };
    let other = refusal.reading.other.filter(|_| fixed_form.is_none()).map(|other| {
        let again = IncomingFile { form: Some(other), ..again.clone() };
        html! { <button onclick={on_offer.reform(move |_| again.clone())}>{ other_form_label(other) }</button> }
    });
    let on_patch = on_offer.reform(move |patch: SettingsPatch| {
        let mut again = again.clone();
        Rc::make_mut(&mut again.settings).apply(patch);
        again
    });
    html! {
        <div class="banner error refused">
            <p role="alert">{ refusal.error.to_string() }</p>
            <button onclick={on_dismiss}>{ t!("close") }</button>
            if refusal.reading.has_switches() {
                <div class="controls" role="group" aria-label={t!("file-read-as")}>
                    <span class="note">{ t!("file-read-as") }</span>
                    { switches(&refusal.reading, &offer.settings, &on_patch) }
                    { other.unwrap_or_default() }
                </div>
            }
        </div>
    }
}
