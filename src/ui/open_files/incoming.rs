//! A file that has been dropped, pasted or picked but not yet read, and the banner that says why it was refused.

use std::rc::Rc;

use web_sys::File;
use yew::prelude::*;

use super::reader::{ReadFailure, read_file};
use super::switches::{other_kind_label, read_options, switch_controls};
use super::{CachedRead, LoadedFile, state_name};
use crate::data::reading::{AcceptedFiles, DataKind};
use crate::state::{Link, Page, Settings, SettingsPatch};
use crate::t;

/// A file that is waiting to be read, and how to read it.
#[derive(Clone, PartialEq)]
pub struct IncomingFile {
    pub file: File,
    pub accepts: AcceptedFiles,
    pub data_kind: Option<DataKind>,
    /// The switches that the reader has set after a refusal.
    pub settings: Rc<Settings>,
    /// The figure's state, if that names this file and the page no longer has it, as happens after a reload.
    pub awaited_by: Option<Rc<Link>>,
}

/// A file that has been read.
#[derive(Clone, PartialEq)]
pub struct AcceptedFile {
    pub loaded: LoadedFile,
    /// Whether it is the file that the figure was waiting for, in which case the figure's state stays as it is.
    pub is_awaited: bool,
}

/// A file that could not be read or used. It is kept so that the reader can try it with other switches.
pub struct RefusedFile {
    pub incoming: IncomingFile,
    pub failure: ReadFailure,
}

impl IncomingFile {
    pub async fn read(self) -> Result<AcceptedFile, ReadFailure> {
        let read_with = async |settings: &Settings, data_kind: Option<DataKind>, is_awaited: bool| {
            let options = read_options(settings, data_kind);
            let content = read_file(&self.file, &options, self.accepts).await?;
            let loaded = LoadedFile { file: self.file.clone(), cached: Some(CachedRead { options, content }) };
            Ok(AcceptedFile { loaded, is_awaited })
        };
        if let Some(link) = &self.awaited_by {
            let is_data = link.settings.get("src") == Some(&state_name(&self.file));
            let page_kind = if link.page == Page::Graph { DataKind::Graph } else { DataKind::Map };
            // If the link's switches do not fit, this is another file with the same name, and is read as a new one.
            if let Ok(accepted) = read_with(&link.settings, is_data.then_some(page_kind), true).await {
                return Ok(accepted);
            }
        }
        read_with(&self.settings, self.data_kind, false).await
    }
}

/// Says why a file was refused. If a guess about its format may be the cause, it offers switches that overrule that.
///
/// `required_kind` is the kind of data that the figure needs, if it takes only one.
pub fn refusal_banner(
    RefusedFile { incoming, failure }: &RefusedFile,
    required_kind: Option<DataKind>,
    on_retry: &Callback<IncomingFile>,
    on_dismiss: Callback<MouseEvent>,
) -> Html {
    let retry = IncomingFile { awaited_by: None, ..incoming.clone() };
    let other_kind_button = match failure.reading.other {
        Some(other) if required_kind.is_none() => {
            let retry = IncomingFile { data_kind: Some(other), ..retry.clone() };
            let onclick = on_retry.reform(move |_| retry.clone());
            html! { <button {onclick}>{ other_kind_label(other) }</button> }
        }
        _ => Html::default(),
    };
    let on_patch = on_retry.reform(move |patch: SettingsPatch| {
        let mut retry = retry.clone();
        Rc::make_mut(&mut retry.settings).apply(patch);
        retry
    });
    html! {
        <div class="banner error refused">
            <p role="alert">{ failure.error.to_string() }</p>
            <button onclick={on_dismiss}>{ t!("close") }</button>
            if failure.reading.has_switches() {
                <div class="controls" role="group" aria-label={t!("file-read-as")}>
                    <span class="note">{ t!("file-read-as") }</span>
                    { switch_controls(&failure.reading, &incoming.settings, &on_patch) }
                    { other_kind_button }
                </div>
            }
        </div>
    }
}
