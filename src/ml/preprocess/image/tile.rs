//! Idefics3's processor with `do_image_splitting=False`, which makes one square tile of the whole photo.

use std::ops::Range;

use super::resize::{Photo, Rgb, resize};
use super::taps::Filter;
use crate::base::error::Result;
use crate::ml::backend::Pause;

/// A photo that is already in memory.
struct Pixels {
    size: [usize; 2],
    pixels: Vec<Rgb>,
}

impl Photo for Pixels {
    fn size(&self) -> [usize; 2] {
        self.size
    }

    fn rows(&self, rows: Range<usize>) -> Result<Vec<Rgb>> {
        let [width, _] = self.size;
        Ok(self.pixels[rows.start * width..rows.end * width].to_vec())
    }
}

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
    resize(&Pixels { size, pixels }, [side; 2], [0..side, 0..side], filter, pause).await
}
