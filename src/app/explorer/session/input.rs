//! Works out from the explorer's state which model the worker is to open, and what it is to run it on.

use yew::prelude::*;

use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::chat::ChatMessage;
use crate::data::model_info::ModelInfo;
use crate::error;
use crate::protocol::{FolderFile, GenerateOptions, ModelSource, RawJsValue, RunInput};
use crate::state::{ExplorerState, FOLDER_PREFIX};
use crate::ui::open_files::use_image;

/// Where `model` is read from. It fails for a folder whose files the page does not hold, as after following a link.
pub fn model_source(model: &str, folder: Option<&[FolderFile]>) -> Result<ModelSource> {
    match (model.strip_prefix(FOLDER_PREFIX), folder) {
        (None, _) => Ok(ModelSource::Named(model.to_owned())),
        (Some(_), Some(files)) => Ok(ModelSource::Folder(files.to_vec())),
        (Some(name), None) => Err(error!(Input, "error-folder-forgotten", name = name)),
    }
}

/// The messages of the setting `messages`, which come before the text.
pub fn earlier_messages(state: &ExplorerState) -> Result<Vec<ChatMessage>> {
    let messages = serde_json::from_str(state.earlier_messages.as_deref().unwrap_or("[]"));
    messages.map_err(|cause| error!(Input, "error-messages-setting", cause = excerpt(&cause.to_string())))
}

/// The parts of the state that this model reads. `None` while the model or its image is on the way.
#[hook]
pub fn use_run_input(state: &ExplorerState, info: Option<&ModelInfo>, attempt: u32) -> Result<Option<RunInput>> {
    let takes_image = info.is_some_and(ModelInfo::takes_image);
    let image = use_image(takes_image.then(|| state.image_or_sample()), attempt);
    let image = image.transpose()?;
    let Some(info) = info else { return Ok(None) };
    if takes_image && image.is_none() {
        return Ok(None);
    }
    let mut input = RunInput {
        image: image.map(|image| RawJsValue(image.into())),
        image_size: takes_image.then_some(state.image_size),
        wants_previews: Some(takes_image),
        ablate: Some(state.ablated_heads.iter().map(|id| [id.layer, id.head]).collect()),
        swaps: Some(state.swaps.iter().map(Into::into).collect()),
        // The run is to generate nothing by itself, since the page asks for each token.
        generate: Some(GenerateOptions::default()),
        ..RunInput::default()
    };
    if info.reads_images {
        return Ok(Some(input));
    }
    if state.is_chat(info) {
        input.messages = Some([earlier_messages(state)?, vec![ChatMessage::user(&state.text)]].concat());
    } else {
        input.text = Some(state.text.clone());
        input.text_pair = state.pair_for(info).map(str::to_owned);
        input.target = info.takes_target().then(|| state.target.clone());
    }
    Ok(Some(input))
}
