//! Loads the image that a figure's state names, which may be the reader's file, a sample photo or a URL.

use web_sys::Blob;
use yew::prelude::*;

use super::{LoadedFile, read_file, use_loaded_file};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::photos::SamplePhoto;
use crate::data::reading::{AcceptedFiles, ReadOptions};
use crate::error;
use crate::state::{FILE_PREFIX, Named};
use crate::ui::hooks::{PtrEq, fetch_asset, fetch_blob, use_loaded};
use crate::ui::views::raster::Pixels;

/// An image's width and height, and then its pixels at two sizes: for a figure, and for a thumbnail.
pub type Previews = ([usize; 2], [PtrEq<Pixels>; 2]);

/// The file of the image called `name`. If that is one of the reader's files, `loaded` must hold it.
pub async fn load_image(name: &str, loaded: Option<LoadedFile>) -> Result<Blob> {
    if let Some(file_name) = name.strip_prefix(FILE_PREFIX) {
        let loaded = loaded.ok_or_else(|| error!(Input, "error-file-forgotten", name = excerpt(file_name)))?;
        return Ok(loaded.file.into());
    }
    match SamplePhoto::from_name(name) {
        Some(sample) => fetch_asset(&format!("samples/photos/{}.png", sample.name())).await,
        None => fetch_blob(name).await,
    }
}

/// The file of the image called `name`, or `None` while it is loading. A new `attempt` loads it again.
#[hook]
pub fn use_image(name: Option<&str>, attempt: u32) -> Option<Result<Blob>> {
    let loaded = use_loaded_file(name);
    let dependencies = name.map(|name| (name.to_owned(), loaded, attempt));
    use_loaded(dependencies, async |(name, loaded, _): (String, _, u32)| load_image(&name, loaded).await)
}

/// Like `use_image`, but it gives the decoded pixels.
#[hook]
pub fn use_previews(name: Option<&str>, attempt: u32) -> Option<Result<Previews>> {
    let loaded = use_loaded_file(name);
    let dependencies = name.map(|name| (name.to_owned(), loaded, attempt));
    use_loaded(dependencies, async |(name, loaded, _): (String, Option<LoadedFile>, u32)| {
        let content = match loaded.as_ref().and_then(|loaded| loaded.cached.clone()) {
            Some(cached) => cached.content,
            None => read_file(&load_image(&name, loaded).await?, &ReadOptions::default(), AcceptedFiles::Image).await?,
        };
        content.image().map(|(size, previews)| (size, previews.map(|picture| PtrEq::new(picture.into()))))
    })
}
