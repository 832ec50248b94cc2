//! Shows attention maps that were computed elsewhere.
//!
//! The page `#/heatmap`, the element `<attn-heatmap>`, an exported page and the notebook widget all wrap this viewer.

mod panels;
mod patched_photo;
mod recording;

use std::rc::Rc;

use yew::prelude::*;

use self::panels::MapPanels;
use self::patched_photo::use_patched_photo;
use self::recording::RecordingLabel;
use crate::base::strings::Message;
use crate::data::analysis::given::GivenMaps;
use crate::data::model_info::AttentionKind;
use crate::data::reading::AcceptedFiles;
use crate::state::{ExplorerState, Settings, SettingsPatch};
use crate::t;
use crate::ui::hooks::{PtrEq, Status, use_latest};
use crate::ui::open_files::bar::{FileBar, FilePicker};
use crate::ui::open_files::{DataResult, DataState, DataSupply, OpenFiles, SourceFile, use_figure_data};
use crate::ui::views::worker_status;
use crate::ui::views::worker_status::RecoveryActions;

/// The names of the viewer's controls and panels.
pub const CONTROLS: &str = "file kind view direction query hide weights scale opacity clip smooth keep layer \
    head heads pool sink span readers";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    /// The maps that a script has put in the element's property `data`.
    #[prop_or_default]
    pub data: Option<DataResult<GivenMaps>>,
    pub notices: Vec<Message>,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
    /// Runs a recording's model in the viewer's place.
    #[prop_or_default]
    pub on_run_live: Option<Callback<ExplorerState>>,
}

/// Some maps that have been read, and where they came from.
#[derive(Clone)]
struct LoadedMaps {
    maps: PtrEq<GivenMaps>,
    /// The kinds of attention that their file holds, with the kind of these maps first.
    kinds: Vec<AttentionKind>,
    source: String,
}

/// Where the maps came from, as an export records it. `about` is what the maps say of themselves, and may be empty.
fn describe_source(about: &str, file: Option<&SourceFile>, settings: &Settings) -> String {
    let source = match file {
        _ if !about.is_empty() => about.to_owned(),
        Some(file) => t!("about-file", name = &file.name),
        None => t!("about-given"),
    };
    let Some(file) = file else { return source };
    let source = match file.reading.kinds[..] {
        [] | [AttentionKind::SelfAttention] | [AttentionKind::Vision, ..] => source,
        [AttentionKind::SelfAttention, ..] => t!("about-encoder", source = source),
        [AttentionKind::Decoder, ..] => t!("about-decoder", source = source),
        [AttentionKind::Cross, ..] => t!("about-cross", source = source),
    };
    file.about(source, settings)
}

/// What the site shows until a file is opened.
fn open_file_prompt() -> Html {
    html! {
        <div class="invitation">
            <h2>{ t!("files-title") }</h2>
            <p class="lead">{ t!("files-lead") }</p>
            <FilePicker label={t!("file-open")} accepts={AcceptedFiles::Either} class="primary" />
            <p><b>{ t!("files-maps") }</b>{ " " }{ t!("files-maps-formats") }</p>
            <p><b>{ t!("files-graphs") }</b>{ " " }{ t!("files-graphs-formats") }</p>
            <p>{ t!("files-python") }<code class="token">{ t!("files-python-line") }</code></p>
        </div>
    }
}

#[component]
pub fn HeatmapViewer(Props { settings, data, notices, on_patch, on_status, on_run_live }: &Props) -> Html {
    let attempt = use_state(|| 0);
    let is_site = use_context::<OpenFiles>().is_some_and(|open_files| open_files.is_site);
    let DataSupply { state: data_state, file, problems, .. } = use_figure_data(data.as_ref(), settings, *attempt);
    let data_status = match &data_state {
        DataState::Read(result) => result.as_ref().err().cloned().map_or(Status::Ready, Status::Failed),
        DataState::Absent if is_site => Status::Ready,
        DataState::Absent | DataState::Loading => Status::Loading,
    };
    let current = match &data_state {
        DataState::Read(result) => result.as_ref().ok().map(|maps| LoadedMaps {
            maps: PtrEq::from(maps.clone()),
            kinds: file.as_ref().map(|file| file.reading.kinds.clone()).unwrap_or_default(),
            source: match maps.recording {
                Some(_) => t!("about-recording", source = &maps.description.about),
                None => describe_source(&maps.description.about, file.as_ref(), settings),
            },
        }),
        DataState::Absent | DataState::Loading => None,
    };
    // The last figure stays while the next file is read, and also if that file is refused.
    let (latest, is_stale) = use_latest(current);
    let shown = if matches!(data_state, DataState::Absent) { None } else { latest };
    let image = use_patched_photo(shown.as_ref().map(|shown| &shown.maps), settings, on_patch, *attempt);

    let panels_status = use_state_eq(|| Status::Ready);
    let on_panels_status = use_callback(panels_status.setter(), |status, setter| setter.set(status));
    let loading_status = data_status.and(image.status);
    let drawing_status = if shown.is_some() { (*panels_status).clone() } else { Status::Ready };
    let status = loading_status.clone().and(drawing_status);
    use_effect_with((status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    let recovery = RecoveryActions { on_retry: Callback::from(move |()| attempt.set(*attempt + 1)), notice: None };
    // With no figure, the site's prompt has its own button that picks a file, so the bar is needed only for switches.
    let has_bar = shown.is_some() || file.as_ref().is_some_and(|file| file.reading.has_switches() || !is_site);
    html! {
        <div class={classes!("viewer", (is_stale && shown.is_some()).then_some("stale"))}>
            if has_bar {
                <FileBar {file} {settings} {on_patch}>{ image.controls }</FileBar>
            }
            <div class="banners">
                { worker_status::notices(notices.iter().chain(&problems).chain(&image.problems)) }
                { recovery.banner(&loading_status, Html::default()) }
            </div>
            if let Some(LoadedMaps { maps, kinds, source }) = shown {
                <RecordingLabel maps={maps.clone()} {settings} on_run_live={on_run_live.clone()} />
                <MapPanels
                    {maps}
                    {kinds}
                    {source}
                    patched_photo={image.patched_photo}
                    {settings}
                    {on_patch}
                    on_status={on_panels_status}
                />
            } else if let DataState::Loading = data_state {
                <p class="placeholder">{ t!("placeholder-maps") }</p>
            } else if is_site {
                { open_file_prompt() }
            } else if let DataState::Absent = data_state {
                <p class="placeholder">{ t!("placeholder-no-maps") }</p>
            }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::reading::Reading;

    #[test]
    fn a_source_names_its_file_and_its_kind_only_where_that_adds_something() {
        let describe = |about: &str, kinds: &[AttentionKind]| {
            let reading = Reading { kinds: kinds.to_vec(), ..Reading::default() };
            describe_source(about, Some(&SourceFile { name: "a.npz".into(), reading }), &Settings::default())
        };
        assert!(describe("", &[AttentionKind::SelfAttention]).contains("a.npz"));
        assert_eq!(describe("T5", &[AttentionKind::SelfAttention]), "T5");
        let encoder = describe("T5", &[AttentionKind::SelfAttention, AttentionKind::Cross]);
        assert_eq!(encoder, t!("about-encoder", source = "T5"));
    }
}
