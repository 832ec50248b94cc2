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
    let maps = session.shown_run.as_ref().map(|run| run.attention_maps(state));
    let wants_norms = state.weighting == Weighting::Norms && session.is_settled() && session.is_downloaded();
    let run = session.shown_run.as_ref().filter(|run| wants_norms && run.has_layer(state.kind, state.layer));
    let job = run.zip(maps.as_ref()).map(|(run, maps)| {
        let [layers, _] = maps.counts;
        Job::ValueNorms { run: run.id, kind: maps.kind, layer: state.layer.min(layers - 1) }
    });
    let tokens_version = run.map_or(0, |run| run.tokens_version);
    let norms_job = use_job(job, tokens_version, |value_norms: &mut Option<PtrEq<Tensor>>, reply| {
        if let Reply::Layer(tensor) = reply {
            *value_norms = Some(PtrEq::new(tensor.into()));
        }
    });
    let value_norms = norms_job.value.map_or(ValueNorms::Loading, ValueNorms::Known);
    let status = norms_job.error.map_or(Status::Ready, Status::Failed);
    (maps.map(|maps| AttentionMaps { value_norms, ..maps }), status)
}
