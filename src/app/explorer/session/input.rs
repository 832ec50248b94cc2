//! Works out from the explorer's state which model the worker is to open, and what it is to run it on.

use yew::prelude::*;

use crate::base::error::Result;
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

/// The parts of the state that this model reads. `None` while the model or its image is on the way.
#[hook]
pub fn use_run_input(state: &ExplorerState, info: Option<&ModelInfo>, attempt: u32) -> Result<Option<RunInput>> {
    let reads_images = info.is_some_and(|info| info.reads_images);
    let image = use_image(reads_images.then(|| state.image_or_sample()), attempt);
    let image = image.transpose()?;
    let Some(info) = info else { return Ok(None) };
    let ablate = Some(state.ablated_heads.iter().map(|id| [id.layer, id.head]).collect());
    let swaps = Some(state.swaps.iter().map(Into::into).collect());
    if reads_images {
        return Ok(image.map(|image| RunInput {
            image: Some(RawJsValue(image.into())),
            image_size: Some(state.image_size),
            wants_previews: Some(true),
            ablate,
            swaps,
            ..RunInput::default()
        }));
    }
    Ok(Some(RunInput {
        text: Some(state.text.clone()),
        text_pair: state.pair_for(info).map(str::to_owned),
        target: info.takes_target().then(|| state.target.clone()),
        ablate,
        swaps,
        // The run is to generate nothing by itself, since the page asks for each token.
        generate: Some(GenerateOptions::default()),
        ..RunInput::default()
    }))
}
