//! A trained model's answers to a step's probes: from the lesson's recording, or once the reader agrees, live.

use std::rc::Rc;

use yew::prelude::*;

use super::live::use_live;
use super::model_result::{ModelResult, ModelResults};
use super::step::{Shown, StepProps};
use crate::app::explorer::catalogue::{CatalogueEntry, display_name};
use crate::base::strings::megabytes;
use crate::data::storage::DownloadProgress;
use crate::experiments::model_query::ModelQuery;
use crate::state::BUILTIN;
use crate::t;
use crate::ui::hooks::{PtrEq, Status, use_latest};
use crate::ui::views::params::Params;

pub struct Answers {
    /// One for each probe. They stay while the next are awaited.
    pub latest: Option<ModelResults>,
    status: Status,
    /// The probes have changed since.
    is_behind: bool,
    provenance: Html,
}

impl Answers {
    pub fn first(&self) -> Option<&PtrEq<ModelResult>> {
        self.latest.as_ref()?.first()
    }

    /// For a figure that needs something else too.
    pub fn and(self, status: Status) -> Self {
        Self { status: self.status.and(status), ..self }
    }

    pub fn show(self, props: &StepProps, params: &Params, controls: Html, shown: Option<Shown>) -> Html {
        let mut sources: Vec<_> = self.latest.iter().flatten().map(|heard| heard.source()).collect();
        sources.dedup();
        let shown = shown.map(|shown| Shown {
            source: Some(sources.join(", ")),
            outcome: shown.outcome.filter(|_| !self.is_behind),
            ..shown
        });
        props.show(params, self.status, html! { <>{ controls }{ self.provenance }</> }, shown)
    }
}

#[hook]
pub fn use_answers(props: &StepProps, params: &Params, probes: Vec<ModelQuery>) -> Answers {
    let mut models: Vec<String> = probes.iter().map(|probe| probe.model.clone()).collect();
    models.dedup();
    let agreed = props.shelf.agreed.clone();
    let is_builtin = models == [BUILTIN];
    let is_live =
        is_builtin || params.switch("autoload", false).value || models.iter().all(|model| agreed.contains(model));
    let (live, downloading) = use_live(props, &probes, if is_live { &models } else { &[] });

    let recording = props.shelf.recording.clone().filter(|_| !is_builtin);
    let find =
        |probe: &ModelQuery| recording.as_ref()?.as_ref().ok()?.iter().find(|heard| heard.probe == *probe).cloned();
    let current = live
        .value
        .clone()
        .map(|heard| (heard, false))
        .or_else(|| Some((probes.iter().map(find).collect::<Option<_>>()?, true)));
    let (latest, is_behind) = use_latest(current);
    let status = match (live.error, recording) {
        (Some(error), _) => Status::Failed(error),
        _ if is_live => live.value.map_or(Status::Loading, |_| Status::Ready),
        (_, Some(recording)) => recording.map_or_else(Status::Failed, |_| Status::Ready),
        (_, None) => Status::Loading,
    };

    let names = models.iter().map(|model| display_name(model)).collect::<Vec<_>>().join(" + ");
    let size = megabytes(models.iter().filter_map(|model| CatalogueEntry::find(model)).map(|entry| entry.bytes).sum());
    let is_recorded = latest.as_ref().is_some_and(|(_, is_recorded)| *is_recorded);
    let toggle = move |_| {
        let others = agreed.iter().filter(|model| !models.contains(model));
        agreed.set(Rc::new(others.chain(models.iter().filter(|_| !is_live)).cloned().collect()));
    };
    let (state, words) = match downloading.filter(|_| !is_builtin) {
        Some(DownloadProgress { loaded, total }) => {
            ("downloading", t!("download-progress", name = names, loaded = megabytes(loaded), total = megabytes(total)))
        }
        None if is_live && status == Status::Loading && !is_builtin => {
            ("computing", t!("source-computing", name = names))
        }
        None if is_behind && !is_live && status == Status::Ready => {
            ("unrecorded", t!("source-unrecorded", name = names))
        }
        None if is_recorded || !is_live => ("recorded", t!("source-recorded", name = names)),
        None => ("live", t!("source-live", name = names)),
    };
    let provenance = html! {
        <div class={classes!("provenance", (is_behind && !is_builtin).then_some("behind"))} data-state={state}>
            <p>{ words }</p>
            if let Some(DownloadProgress { loaded, total }) = downloading.filter(|_| !is_builtin) {
                <progress aria-label={t!("download-label")} max={total.to_string()} value={loaded.to_string()} />
            }
            if !is_live {
                <button class={classes!(is_behind.then_some("primary"))} onclick={toggle}>{ t!("source-run", size = size) }</button>
            } else if state != "live" && props.settings.get("autoload").is_none() {
                <button onclick={toggle}>{ t!("cancel") }</button>
            }
        </div>
    };
    Answers { latest: latest.map(|(heard, _)| heard), status, is_behind, provenance }
}
