//! What a lesson fetches as it opens, so that every step works if the network then goes.

use std::rc::Rc;

use yew::prelude::*;

use super::Lesson;
use super::live::use_model;
use super::model_result::{ModelResult, ModelResults};
use crate::base::error::Result;
use crate::error;
use crate::experiments::model_query::Recording;
use crate::experiments::recorded;
use crate::state::BUILTIN;
use crate::ui::hooks::{PtrEq, WorkerContext, forget_asset, read_asset, use_loaded};
use crate::ui::open_files::image_named;

#[derive(Clone, PartialEq)]
pub struct LessonAssets {
    /// `None` while it loads.
    pub recording: Option<Result<PtrEq<ModelResults>>>,
    /// The models that the reader has agreed to download.
    pub agreed: UseStateHandle<Rc<Vec<String>>>,
}

async fn load(lesson: &str) -> Result<PtrEq<ModelResults>> {
    let path = format!("recordings/{lesson}.bin");
    let recording: Recording = postcard::from_bytes(&read_asset(&path).await?)
        .map_err(|cause| error!(Network, "error-fetch", file = &path, cause = cause.to_string()))
        .inspect_err(|_| forget_asset(&path))?;
    for image in recording.iter().filter_map(|(probe, _)| probe.image.as_ref()) {
        image_named(image, None).await?;
    }
    Ok(PtrEq::new(recording.into_iter().map(ModelResult::new).collect()))
}

#[hook]
pub fn use_shelf(entry: Option<&'static Lesson>, worker: &WorkerContext) -> LessonAssets {
    use_model(worker, None, entry.filter(|entry| entry.uses_builtin).map(|_| BUILTIN));

    let recorded = entry.map(|entry| (entry.name, worker.attempt)).filter(|(name, _)| recorded::LESSONS.contains(name));
    let recording = use_loaded(recorded, async |(name, _): (&str, u32)| load(name).await);
    LessonAssets { recording, agreed: use_state(Rc::default) }
}
