//! Maps that were computed elsewhere. `#/heatmap`, `<attn-heatmap>`, an exported page and the notebook widget wrap it.

mod sheet;
mod underlay;

use std::rc::Rc;

use yew::prelude::*;

use self::sheet::Sheet;
use self::underlay::use_underlay;
use crate::analysis::given::Maps;
use crate::browser::{Same, Status, use_latest};
use crate::desk::bar::{FileBar, Pick};
use crate::desk::{Desk, Given, Giving, SourceFile, Supply, use_given};
use crate::facts::Kind;
use crate::reading::Takes;
use crate::state::{Patch, Settings};
use crate::strings::Message;
use crate::t;
use crate::views::bench::{self, Remedies};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    #[prop_or_default]
    pub data: Option<Given<Maps>>,
    pub notices: Vec<Message>,
    pub on_patch: Callback<Patch>,
    pub on_status: Callback<Status>,
}

#[derive(Clone)]
struct Shown {
    maps: Same<Maps>,
    /// The stacks of its file, with its own first.
    kinds: Vec<Kind>,
    source: String,
}

/// What an export says that the maps came from.
fn source_of(maps: &Maps, file: Option<&SourceFile>, settings: &Settings) -> String {
    let about = Some(maps.description.about.clone()).filter(|about| !about.is_empty());
    let Some(file) = file else { return about.unwrap_or_else(|| t!("about-given")) };
    let source = about.unwrap_or_else(|| t!("about-file", name = &file.name));
    let source = match file.reading.kinds[..] {
        [] | [Kind::Own] => source,
        [Kind::Own, ..] => t!("about-encoder", source = source),
        [Kind::Decoder, ..] => t!("about-decoder", source = source),
        [Kind::Cross, ..] => t!("about-cross", source = source),
    };
    file.about(source, settings)
}

fn invitation() -> Html {
    html! {
        <div class="invitation">
            <h2>{ t!("files-title") }</h2>
            <p class="lead">{ t!("files-lead") }</p>
            <Pick label={t!("file-open")} takes={Takes::Either} class="primary" />
            <p><b>{ t!("files-maps") }</b>{ " " }{ t!("files-maps-formats") }</p>
            <p><b>{ t!("files-graphs") }</b>{ " " }{ t!("files-graphs-formats") }</p>
            <p>{ t!("files-python") }<code class="token">{ t!("files-python-line") }</code></p>
        </div>
    }
}

#[component]
pub fn Viewer(Props { settings, data, notices, on_patch, on_status }: &Props) -> Html {
    let (attempt, is_site) = (use_state(|| 0), use_context::<Desk>().is_some_and(|desk| desk.is_site));
    let Supply { giving, file, problems, .. } = use_given(data.as_ref(), settings, *attempt);
    let (found, status) = match &giving {
        Giving::Read(given) => {
            (given.as_ref().ok().cloned(), given.as_ref().err().cloned().map_or(Status::Ready, Status::Failed))
        }
        Giving::Nothing if is_site => (None, Status::Ready),
        Giving::Nothing | Giving::Awaited => (None, Status::Loading),
    };
    // The figure stays while the next file is read, and if that is refused.
    let latest = found.map(|maps| Shown {
        kinds: file.as_ref().map(|file| file.reading.kinds.clone()).unwrap_or_default(),
        source: source_of(&maps, file.as_ref(), settings),
        maps: Same::from(maps),
    });
    let (shown, is_stale) = use_latest(latest);
    let shown = shown.filter(|_| !matches!(giving, Giving::Nothing));
    let underlay = use_underlay(shown.as_ref().map(|shown| &shown.maps), settings, on_patch, *attempt);

    let sheet_status = use_state_eq(|| Status::Ready);
    let on_sheet_status = use_callback(sheet_status.setter(), |status, setter| setter.set(status));
    let status = status.and(underlay.status);
    let whole_status = status.clone().and(shown.as_ref().map_or(Status::Ready, |_| (*sheet_status).clone()));
    use_effect_with((whole_status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));
    let remedies = Remedies { on_retry: Callback::from(move |()| attempt.set(*attempt + 1)), notice: None };
    // The site's invitation has a button of its own that picks a file.
    let has_bar = shown.is_some() || file.as_ref().is_some_and(|file| file.reading.has_switches() || !is_site);
    html! {
        <div class={classes!("viewer", (is_stale && shown.is_some()).then_some("stale"))}>
            if has_bar { <FileBar {file} {settings} {on_patch}>{ underlay.controls }</FileBar> }
            <div class="banners">{ bench::notices(notices.iter().chain(&problems).chain(&underlay.problems)) }{ remedies.banner(&status, Html::default()) }</div>
            if let Some(Shown { maps, kinds, source }) = shown {
                <Sheet {maps} {kinds} {source} backdrop={underlay.backdrop} {settings} {on_patch}
                    on_status={on_sheet_status} />
            } else if let Giving::Awaited = giving {
                <p class="placeholder">{ t!("placeholder-maps") }</p>
            } else if is_site {
                { invitation() }
            } else if let Giving::Nothing = giving {
                <p class="placeholder">{ t!("placeholder-no-maps") }</p>
            }
        </div>
    }
}
