//! Tells the state which settings the figure does not use, so that links and snippets leave them out.

use std::rc::Rc;

use yew::prelude::*;

use super::catalogue::CatalogueEntry;
use crate::base::strings::Message;
use crate::data::model_info::ModelInfo;
use crate::state::{ExplorerAction, ExplorerState, SettingsUsage};

/// The catalogue can tell before the model has opened.
pub fn reads_images(model: &str, info: Option<&ModelInfo>) -> Option<bool> {
    info.map(|info| info.reads_images).or_else(|| CatalogueEntry::find(model).map(|entry| entry.example().is_none()))
}

/// `None` while nothing is known of the model.
pub fn usage_of(
    state: &ExplorerState,
    info: Option<&ModelInfo>,
    second_reads_images: Option<bool>,
) -> Option<SettingsUsage> {
    let reads_images = reads_images(&state.model, info)?;
    // Until a text model has opened, any of its settings may turn out to be used.
    let may_use = |uses: &dyn Fn(&ModelInfo) -> bool| !reads_images && info.is_none_or(uses);
    Some(SettingsUsage {
        reads_images,
        second_reads_images,
        has_pair: may_use(&|info| state.pair_for(info).is_some()),
        has_target: may_use(&ModelInfo::takes_target),
        is_generating: may_use(&|info| state.is_generating(info)),
        is_sweeping: state.is_sweeping(info),
    })
}

#[hook]
pub fn use_usage(
    state: &Rc<ExplorerState>,
    usage: Option<SettingsUsage>,
    notices: &[Message],
    dispatch: &Callback<ExplorerAction>,
) {
    // Any action clears a damaged link's notices, which must stay until the reader acts.
    let as_noticed = use_memo(notices.to_vec(), |_| state.clone());
    let is_damaged = !notices.is_empty() && *as_noticed == *state;
    let unused = usage.filter(|_| !is_damaged).map(|usage| state.unused_by(usage));
    let dispatch = dispatch.clone();
    let changed = unused.filter(|unused| *unused != state.unused);
    use_effect(move || changed.into_iter().for_each(|unused| dispatch.emit(ExplorerAction::LeaveOut(unused))));
}
