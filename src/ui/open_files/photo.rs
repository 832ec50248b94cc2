//! An image by its name in the state: the reader's, a sample's, or an address.

use web_sys::Blob;
use yew::prelude::*;

use super::{LoadedFile, read, use_held};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::photos::SamplePhoto;
use crate::data::reading::{AcceptedFiles, ReadOptions};
use crate::error;
use crate::state::{FILE_PREFIX, Named};
use crate::ui::hooks::{PtrEq, fetch_asset, fetch_blob, use_loaded};
use crate::ui::views::raster::Pixels;

/// An image's width and height, and its pixels for a figure and for a thumbnail.
pub type Previews = ([usize; 2], [PtrEq<Pixels>; 2]);

pub async fn image_named(name: &str, held: Option<LoadedFile>) -> Result<Blob> {
    match (name.strip_prefix(FILE_PREFIX), SamplePhoto::named(name)) {
        (Some(file), _) => {
            held.map(|held| held.file.into()).ok_or_else(|| error!(Input, "error-file-forgotten", name = excerpt(file)))
        }
        (_, Some(sample)) => fetch_asset(&format!("samples/photos/{}.png", sample.name())).await,
        (None, None) => fetch_blob(name).await,
    }
}

/// Its file. `None` while it is on the way.
#[hook]
pub fn use_image(name: Option<&str>, attempt: u32) -> Option<Result<Blob>> {
    let held = use_held(name);
    use_loaded(name.map(|name| (name.to_owned(), held, attempt)), async |(name, held, _): (String, _, u32)| {
        image_named(&name, held).await
    })
}

#[hook]
pub fn use_previews(name: Option<&str>, attempt: u32) -> Option<Result<Previews>> {
    let held = use_held(name);
    use_loaded(
        name.map(|name| (name.to_owned(), held, attempt)),
        async |(name, held, _): (String, Option<LoadedFile>, u32)| {
            let found = match held.as_ref().and_then(|held| held.read.clone()) {
                Some((_, found)) => found,
                None => read(&image_named(&name, held).await?, &ReadOptions::default(), AcceptedFiles::Image).await?,
            };
            found.image().map(|(size, previews)| (size, previews.map(|picture| PtrEq::new(picture.into()))))
        },
    )
}
