//! Tells the state which settings the figure does not use, so that links and snippets leave them out.

use std::rc::Rc;

use yew::prelude::*;

use super::catalogue::CatalogueEntry;
use crate::base::strings::Message;
use crate::data::model_info::ModelInfo;
use crate::state::{ExplorerAction, ExplorerState, SettingsUsage};

/// What a model reads.
#[derive(Clone, Copy, PartialEq)]
pub struct ModelInputs {
    /// An image, and no text.
    pub reads_images: bool,
    /// An image beside its text.
    pub has_vision_encoder: bool,
}

/// `None` while that is not known. The catalogue can tell before the model has opened.
pub fn model_inputs(model: &str, info: Option<&ModelInfo>) -> Option<ModelInputs> {
    if let Some(info) = info {
        return Some(ModelInputs { reads_images: info.reads_images, has_vision_encoder: info.vision.is_some() });
    }
    let entry = CatalogueEntry::find(model)?;
    let reads_text = entry.example().is_some();
    Some(ModelInputs { reads_images: !reads_text, has_vision_encoder: reads_text && entry.image.is_some() })
}

/// Which groups of settings the figure uses. `None` while nothing is known of the model.
pub fn settings_usage(
    state: &ExplorerState,
    info: Option<&ModelInfo>,
    second_inputs: Option<ModelInputs>,
) -> Option<SettingsUsage> {
    let ModelInputs { reads_images, has_vision_encoder } = model_inputs(&state.model, info)?;
    // Until a text model has opened, any of its settings may turn out to be used.
    let may_use = |uses: &dyn Fn(&ModelInfo) -> bool| !reads_images && info.is_none_or(uses);
    Some(SettingsUsage {
        reads_images,
        has_vision_encoder,
        is_chat: may_use(&|info| state.is_chat(info)),
        second_reads_images: second_inputs.map(|inputs| inputs.reads_images),
        second_has_vision_encoder: second_inputs.is_some_and(|inputs| inputs.has_vision_encoder),
        has_pair: may_use(&|info| state.pair_for(info).is_some()),
        has_target: may_use(&ModelInfo::takes_target),
        can_generate: may_use(&|info| info.generates),
        is_generating: may_use(&|info| state.is_generating(info)),
        is_sweeping: state.is_sweeping(info),
    })
}

/// Keeps the state's list of unused settings up to date.
#[hook]
pub fn use_unused_settings(
    state: &Rc<ExplorerState>,
    usage: Option<SettingsUsage>,
    notices: &[Message],
    dispatch: &Callback<ExplorerAction>,
) {
    // Any action clears a damaged link's notices, which must stay until the reader acts.
    let state_when_noticed = use_memo(notices.to_vec(), |_| state.clone());
    let must_keep_notices = !notices.is_empty() && *state_when_noticed == *state;
    let unused = if must_keep_notices { None } else { usage.map(|usage| state.unused_by(usage)) };
    let changed_unused = unused.filter(|unused| *unused != state.unused_settings);
    let dispatch = dispatch.clone();
    use_effect(move || {
        if let Some(unused) = changed_unused {
            dispatch.emit(ExplorerAction::SetUnused(unused));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage_before_opening(model: &str) -> Option<SettingsUsage> {
        settings_usage(&ExplorerState { model: model.to_owned(), ..ExplorerState::default() }, None, None)
    }

    #[test]
    fn a_text_model_may_use_any_text_setting_until_it_has_opened() {
        let usage = usage_before_opening("openai-community/gpt2").unwrap();
        assert!(!usage.reads_images);
        assert!(usage.has_pair && usage.has_target && usage.is_generating);
    }

    #[test]
    fn nothing_is_known_of_an_unopened_model_outside_the_catalogue() {
        assert_eq!(usage_before_opening("someone/something"), None);
    }
}
