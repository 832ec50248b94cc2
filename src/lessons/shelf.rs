//! What a lesson fetches as it opens, so that every step works if the network then goes.

use std::rc::Rc;

use yew::prelude::*;

use super::Entry;
use super::live::use_model;
use crate::browser::{Bench, Same, forget_asset, read_asset, use_loaded};
use crate::desk::image_named;
use crate::error;
use crate::error::Result;
use crate::experiments::probes::Recording;
use crate::experiments::recorded;
use crate::lessons::heard::{AllHeard, Heard};
use crate::state::BUILTIN;

#[derive(Clone, PartialEq)]
pub struct Shelf {
    /// `None` while it loads.
    pub recording: Option<Result<Same<AllHeard>>>,
    /// The models that the reader has agreed to download.
    pub agreed: UseStateHandle<Rc<Vec<String>>>,
}

async fn load(lesson: &str) -> Result<Same<AllHeard>> {
    let path = format!("recordings/{lesson}.bin");
    let recording: Recording = postcard::from_bytes(&read_asset(&path).await?)
        .map_err(|cause| error!(Network, "error-fetch", file = &path, cause = cause.to_string()))
        .inspect_err(|_| forget_asset(&path))?;
    for image in recording.iter().filter_map(|(probe, _)| probe.image.as_ref()) {
        image_named(image, None).await?;
    }
    Ok(Same::new(recording.into_iter().map(Heard::new).collect()))
}

#[hook]
pub fn use_shelf(entry: Option<&'static Entry>, bench: &Bench) -> Shelf {
    use_model(bench, None, entry.filter(|entry| entry.uses_builtin).map(|_| BUILTIN));

    let recorded = entry.map(|entry| (entry.name, bench.attempt)).filter(|(name, _)| recorded::LESSONS.contains(name));
    let recording = use_loaded(recorded, async |(name, _): (&str, u32)| load(name).await);
    Shelf { recording, agreed: use_state(Rc::default) }
}
