//! Turns a session's run into the maps that an attention panel draws.

use yew::prelude::*;

use super::session::Session;
use crate::base::tensor::Tensor;
use crate::protocol::{Job, Reply};
use crate::state::{ExplorerState, Weighting};
use crate::ui::attention_panel::{AttentionMaps, ValueNorms};
use crate::ui::hooks::{PtrEq, Status, use_job};

/// The maps to show, with the chosen layer's value norms if the state weights the maps by them. The status says only
/// whether fetching those norms failed.
#[hook]
pub fn use_attention_maps(state: &ExplorerState, session: &Session) -> (Option<AttentionMaps>, Status) {
    let maps = session.shown.as_ref().map(|run| run.attentions(state));
    let wants_norms = state.weights == Weighting::Norms && session.is_settled() && session.is_downloaded();
    let run = session.shown.as_ref().filter(|run| wants_norms && run.has(state.kind, state.layer));
    let job = run.zip(maps.as_ref()).map(|(run, maps)| {
        let [layers, _] = maps.counts;
        Job::Norms { run: run.id, kind: maps.kind, layer: state.layer.min(layers - 1) }
    });
    let tokens_version = run.map_or(0, |run| run.tokens_version);
    let norms_job = use_job(job, tokens_version, |norms: &mut Option<PtrEq<Tensor>>, reply| {
        if let Reply::Layer(tensor) = reply {
            *norms = Some(PtrEq::new(tensor.into()));
        }
    });
    let norms = norms_job.value.map_or(ValueNorms::Awaited, ValueNorms::Known);
    let status = norms_job.error.map_or(Status::Ready, Status::Failed);
    (maps.map(|maps| AttentionMaps { norms, ..maps }), status)
}
