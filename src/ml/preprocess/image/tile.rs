//! Idefics3's processor with `do_image_splitting=False`, which makes one square tile of the whole photo.

use super::resize::{Photo, Pixels, Rgb, resize};
use super::taps::Filter;
use crate::base::error::Result;
use crate::ml::backend::Pause;

/// The processor first resizes the photo to the `size` that it would split, and only then stretches that to a square.
/// Each step rounds, so neither can be left out.
pub async fn resize_to_tile(
    photo: &dyn Photo,
    size: [usize; 2],
    side: usize,
    filter: Filter,
    pause: &dyn Pause,
) -> Result<Vec<Rgb>> {
    let pixels = resize(photo, size, size.map(|length| 0..length), filter, pause).await?;
    resize(&Pixels { width: size[0], pixels }, [side; 2], [0..side, 0..side], filter, pause).await
}
