//! Which model the page analyses. The explorer's picker and banners choose and open it.

use super::method::SELECTION_SETTINGS;
use crate::base::strings::Message;
use crate::experiments::analysis::examples;
use crate::state::{ENVIRONMENT_SETTINGS, ExplorerAction, ExplorerState, Settings, SettingsPatch, change, reset};

pub fn model_of(settings: &Settings) -> &str {
    settings.get("model").map(str::trim).filter(|model| !model.is_empty()).unwrap_or(examples::MODEL)
}

/// The model and where it runs. It adds a notice for each setting that cannot be read.
pub fn read_model(settings: &Settings, notices: &mut Vec<Message>) -> ExplorerState {
    let mut state = ExplorerState { model: model_of(settings).to_owned(), ..ExplorerState::default() };
    for name in ENVIRONMENT_SETTINGS.into_iter().chain(["revision"]) {
        notices.extend(state.set(name, settings.get(name)).err());
    }
    state
}

/// The patch that does what one of the explorer's controls asks for.
pub fn patch_for(action: ExplorerAction, current_model: &str) -> SettingsPatch {
    match action {
        // A link cannot open a folder, so the reader picks it again. That must keep the rest of the link's state.
        ExplorerAction::PickModel(model, _) if model != current_model => {
            let of_old_model = SELECTION_SETTINGS.into_iter().chain(["revision", "autoload", "pool"]);
            of_old_model.map(reset).chain([change("model", model)]).collect()
        }
        other => other.environment_patch(),
    }
}
