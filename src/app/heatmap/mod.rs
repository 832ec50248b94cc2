//! Maps that were computed elsewhere. `#/heatmap`, `<attn-heatmap>`, an exported page and the notebook widget wrap it.

mod sheet;
mod underlay;

use std::rc::Rc;

use yew::prelude::*;

use self::sheet::Sheet;
use self::underlay::use_underlay;
use crate::base::strings::Message;
use crate::data::analysis::given::GivenMaps;
use crate::data::model_info::AttentionKind;
use crate::data::reading::AcceptedFiles;
use crate::state::{Settings, SettingsPatch};
use crate::t;
use crate::ui::hooks::{PtrEq, Status, use_latest};
use crate::ui::open_files::bar::{FileBar, Pick};
use crate::ui::open_files::{DataResult, DataState, DataSupply, OpenFiles, SourceFile, use_given};
use crate::ui::views::worker_status;
use crate::ui::views::worker_status::RecoveryActions;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    #[prop_or_default]
    pub data: Option<DataResult<GivenMaps>>,
    pub notices: Vec<Message>,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
}

#[derive(Clone)]
struct Shown {
    maps: PtrEq<GivenMaps>,
    /// The stacks of its file, with its own first.
    kinds: Vec<AttentionKind>,
    source: String,
}

/// What an export says that the maps came from.
fn source_of(maps: &GivenMaps, file: Option<&SourceFile>, settings: &Settings) -> String {
    let about = Some(maps.description.about.clone()).filter(|about| !about.is_empty());
    let Some(file) = file else { return about.unwrap_or_else(|| t!("about-given")) };
    let source = about.unwrap_or_else(|| t!("about-file", name = &file.name));
    let source = match file.reading.kinds[..] {
        [] | [AttentionKind::SelfAttention] => source,
        [AttentionKind::SelfAttention, ..] => t!("about-encoder", source = source),
        [AttentionKind::Decoder, ..] => t!("about-decoder", source = source),
        [AttentionKind::Cross, ..] => t!("about-cross", source = source),
    };
    file.about(source, settings)
}

fn invitation() -> Html {
    html! {
        <div class="invitation">
            <h2>{ t!("files-title") }</h2>
            <p class="lead">{ t!("files-lead") }</p>
            <Pick label={t!("file-open")} takes={AcceptedFiles::Either} class="primary" />
            <p><b>{ t!("files-maps") }</b>{ " " }{ t!("files-maps-formats") }</p>
            <p><b>{ t!("files-graphs") }</b>{ " " }{ t!("files-graphs-formats") }</p>
            <p>{ t!("files-python") }<code class="token">{ t!("files-python-line") }</code></p>
        </div>
    }
}

#[component]
pub fn Viewer(Props { settings, data, notices, on_patch, on_status }: &Props) -> Html {
    let attempt = use_state(|| 0);
    let is_site = use_context::<OpenFiles>().is_some_and(|open_files| open_files.is_site);
    let DataSupply { giving, file, problems, .. } = use_given(data.as_ref(), settings, *attempt);
    let (found, status) = match &giving {
        DataState::Read(given) => {
            (given.as_ref().ok().cloned(), given.as_ref().err().cloned().map_or(Status::Ready, Status::Failed))
        }
        DataState::Nothing if is_site => (None, Status::Ready),
        DataState::Nothing | DataState::Awaited => (None, Status::Loading),
    };
    // The figure stays while the next file is read, and if that is refused.
    let latest = found.map(|maps| Shown {
        kinds: file.as_ref().map(|file| file.reading.kinds.clone()).unwrap_or_default(),
        source: source_of(&maps, file.as_ref(), settings),
        maps: PtrEq::from(maps),
    });
    let (shown, is_stale) = use_latest(latest);
    let shown = shown.filter(|_| !matches!(giving, DataState::Nothing));
    let underlay = use_underlay(shown.as_ref().map(|shown| &shown.maps), settings, on_patch, *attempt);

    let sheet_status = use_state_eq(|| Status::Ready);
    let on_sheet_status = use_callback(sheet_status.setter(), |status, setter| setter.set(status));
    let status = status.and(underlay.status);
    let whole_status = status.clone().and(shown.as_ref().map_or(Status::Ready, |_| (*sheet_status).clone()));
    use_effect_with((whole_status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));
    let remedies = RecoveryActions { on_retry: Callback::from(move |()| attempt.set(*attempt + 1)), notice: None };
    // The site's invitation has a button of its own that picks a file.
    let has_bar = shown.is_some() || file.as_ref().is_some_and(|file| file.reading.has_switches() || !is_site);
    html! {
        <div class={classes!("viewer", (is_stale && shown.is_some()).then_some("stale"))}>
            if has_bar { <FileBar {file} {settings} {on_patch}>{ underlay.controls }</FileBar> }
            <div class="banners">{ worker_status::notices(notices.iter().chain(&problems).chain(&underlay.problems)) }{ remedies.banner(&status, Html::default()) }</div>
            if let Some(Shown { maps, kinds, source }) = shown {
                <Sheet {maps} {kinds} {source} backdrop={underlay.backdrop} {settings} {on_patch}
                    on_status={on_sheet_status} />
            } else if let DataState::Awaited = giving {
                <p class="placeholder">{ t!("placeholder-maps") }</p>
            } else if is_site {
                { invitation() }
            } else if let DataState::Nothing = giving {
                <p class="placeholder">{ t!("placeholder-no-maps") }</p>
            }
        </div>
    }
}
