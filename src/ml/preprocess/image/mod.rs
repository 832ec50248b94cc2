//! Turns a photo into a model's pixel values as transformers' image processors do: resize, crop, rescale, normalize.

mod config;
mod resize;
mod resize_rule;
pub mod taps;
mod tile;

pub use self::resize::{Photo, Pixels, Rgb, resize};
use self::resize_rule::ResizeRule;
use self::taps::Filter;
use crate::base::error::Result;
use crate::ensure;
use crate::ml::backend::Pause;

/// The most pixels that a model is given. DETR's usual largest input is 800 × 1333.
const MAX_INPUT_PIXELS: usize = 1 << 21;

/// A model's input image, and where it lies in the photo. Every size in this module is `[width, height]`.
#[derive(Clone, Debug)]
pub struct PreparedImage {
    /// transformers' `pixel_values`, with the channels last: `[height * width, 3]`.
    pub pixel_values: Vec<f32>,
    /// The size after resizing and cropping.
    pub size: [usize; 2],
    /// The size of the photo.
    pub original_size: [usize; 2],
    /// The left, top, right and bottom of what the crop kept, in the photo's pixels.
    pub crop_box: [f32; 4],
}

/// The steps that a checkpoint's `preprocessor_config.json` asks for. A step that is switched off has neutral values.
pub struct ImageProcessor {
    resize_rule: ResizeRule,
    resample: Filter,
    /// The size of the centre crop, if there is one.
    crop_size: Option<[usize; 2]>,
    /// The side of the square that Idefics3 stretches the resized photo to, in place of a crop.
    pub tile_side: Option<usize>,
    rescale_factor: f64,
    image_mean: [f32; 3],
    image_std: [f32; 3],
}

fn check_pixel_count([width, height]: [usize; 2], size_text: &str) -> Result<()> {
    let is_within_limit = width.saturating_mul(height) <= MAX_INPUT_PIXELS;
    ensure!(is_within_limit, Limit, "error-image-input", size = size_text, most = MAX_INPUT_PIXELS);
    Ok(())
}

impl ImageProcessor {
    /// Preprocesses a photo. With `is_halved`, it is resized to half the usual width and height, for a quicker run.
    pub async fn preprocess(&self, photo: &dyn Photo, is_halved: bool, pause: &dyn Pause) -> Result<PreparedImage> {
        let original_size = photo.size();
        let mut resized = self.resize_rule.output_size(original_size);
        if let Some(side) = self.tile_side {
            check_pixel_count([side; 2], &format!("{side} × {side}"))?;
            let tile = tile::resize_to_tile(photo, resized, side, self.resample, pause).await?;
            let pixel_values = tile.iter().flat_map(|pixel| self.rescale_and_normalize(pixel)).collect();
            let [right, bottom] = original_size.map(|length| length as f32);
            return Ok(PreparedImage {
                pixel_values,
                size: [side; 2],
                original_size,
                crop_box: [0.0, 0.0, right, bottom],
            });
        }
        if is_halved {
            resized = resized.map(|side| side.div_ceil(2));
        }
        let [resized_width, resized_height] = resized;
        let size = self.crop_size.unwrap_or(resized);
        let [width, height] = size;

        let size_text = format!("{resized_width} × {resized_height}");
        let crop_fits = width * height > 0 && width <= resized_width && height <= resized_height;
        ensure!(crop_fits, Input, "error-image-thin", size = &size_text);
        check_pixel_count(size, &size_text)?;

        let left = (resized_width - width) / 2;
        let top = (resized_height - height) / 2;
        let cropped = resize(photo, resized, [left..left + width, top..top + height], self.resample, pause).await?;
        let pixel_values = cropped.iter().flat_map(|pixel| self.rescale_and_normalize(pixel)).collect();

        let in_photo =
            |edge: usize, axis: usize| (edge as f64 * original_size[axis] as f64 / resized[axis] as f64) as f32;
        let crop_box = [in_photo(left, 0), in_photo(top, 1), in_photo(left + width, 0), in_photo(top + height, 1)];
        Ok(PreparedImage { pixel_values, size, original_size, crop_box })
    }

    fn rescale_and_normalize(&self, pixel: &Rgb) -> [f32; 3] {
        [0, 1, 2].map(|channel| {
            let rescaled = (f64::from(pixel[channel]) * self.rescale_factor) as f32;
            (rescaled - self.image_mean[channel]) / self.image_std[channel]
        })
    }
}
