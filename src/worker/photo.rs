//! A reader's image, decoded by the browser, which knows every format that its device makes.

use std::ops::Range;

use js_sys::{JSON, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, ColorSpaceConversion, ImageBitmap, ImageBitmapOptions, OffscreenCanvas, OffscreenCanvasRenderingContext2d,
    WorkerGlobalScope,
};

use crate::base::error::Result;
use crate::base::strings::{excerpt, megabytes};
use crate::ml::preprocess::image::{Photo, Rgb};
use crate::protocol::{Bytes, WirePicture, describe};
use crate::{ensure, error, t};

const MAX_FILE_BYTES: u64 = 200_000_000;
const MAX_MEGAPIXELS: usize = 120;
/// The widest canvas that browsers allow.
const MAX_SIDE: usize = 32_767;
/// How much of a file is searched for the image's size. It reaches past the metadata at the start of a JPEG.
const HEADER_BYTES: f64 = 4e6;
/// The longest side of a preview for a figure, in pixels.
const FIGURE_SIDE: usize = 1024;
const THUMBNAIL_SIDE: usize = 256;

/// A decoded image. The browser holds its pixels until it is dropped.
pub struct Bitmap(ImageBitmap);

/// The blob's name, shortened for a message, if the blob is a `File`.
pub fn file_name(blob: &Blob) -> Option<String> {
    Some(excerpt(&Reflect::get(blob, &"name".into()).ok()?.as_string()?))
}

fn check_size(width: usize, height: usize) -> Result<()> {
    let fits = width.max(height) <= MAX_SIDE && width * height <= MAX_MEGAPIXELS * 1_000_000;
    ensure!(
        fits,
        Limit,
        "error-photo-too-large",
        size = format!("{width} × {height}"),
        most = MAX_MEGAPIXELS,
        side = MAX_SIDE
    );
    Ok(())
}

impl Bitmap {
    pub async fn decode(given: &JsValue) -> Result<Self> {
        let blob: &Blob = given.dyn_ref().ok_or_else(|| error!(Input, "error-image-only"))?;
        let file = file_name(blob).unwrap_or_else(|| t!("the-image"));
        ensure!(
            blob.size() <= MAX_FILE_BYTES as f64,
            Limit,
            "error-file-too-large",
            file = file,
            most = megabytes(MAX_FILE_BYTES)
        );
        let not_an_image = |_| error!(Input, "error-not-a-picture", file = &file);

        // The size is checked before decoding, so that a small file cannot ask for gigabytes.
        let header = blob.slice_with_f64_and_f64(0.0, HEADER_BYTES).map_err(not_an_image)?;
        let header = header.array_buffer().await.map_err(not_an_image)?;
        if let Ok(claimed) = imagesize::blob_size(&Uint8Array::new(&header).to_vec()) {
            check_size(claimed.width, claimed.height)?;
        }
        // Colour profiles are ignored, as they are by Pillow, which prepares images for these models in Python.
        let options = ImageBitmapOptions::new();
        options.set_color_space_conversion(ColorSpaceConversion::None);
        let worker: WorkerGlobalScope = js_sys::global().unchecked_into();
        let decoding =
            worker.create_image_bitmap_with_blob_and_image_bitmap_options(blob, &options).map_err(not_an_image)?;
        let bitmap = Self(decoding.await.map_err(not_an_image)?.unchecked_into());
        let [width, height] = bitmap.size();
        check_size(width, height)?;
        Ok(bitmap)
    }

    /// Two reduced copies of the image: one for a figure, and one for a thumbnail.
    pub fn previews(&self) -> Result<[WirePicture; 2]> {
        Ok([self.preview(FIGURE_SIDE)?, self.preview(THUMBNAIL_SIDE)?])
    }

    /// A copy of the image whose sides are at most `max_side` pixels. A smaller image is not enlarged.
    fn preview(&self, max_side: usize) -> Result<WirePicture> {
        let [full_width, full_height] = self.size();
        let longest_side = full_width.max(full_height);
        let shrink = |side: usize| (side * max_side.min(longest_side)).div_ceil(longest_side);
        let width = shrink(full_width);
        let rgba = self.draw_rows(0..full_height, width, shrink(full_height))?;
        Ok(WirePicture { width, rgba: Bytes(rgba[..].into()) })
    }

    /// Draws these rows of the image over white, scaled to `width` by `height`, and gives the RGBA bytes.
    fn draw_rows(&self, rows: Range<usize>, width: usize, height: usize) -> Result<Vec<u8>> {
        let [source_width, _] = self.size();
        let is_scaled = width != source_width || height != rows.len();
        let draw = || -> Result<Vec<u8>, JsValue> {
            let canvas = OffscreenCanvas::new(width as u32, height as u32)?;
            let options = JSON::parse(r#"{"willReadFrequently":true}"#)?;
            let context = canvas.get_context_with_context_options("2d", &options)?;
            let context: OffscreenCanvasRenderingContext2d = context.ok_or(JsValue::NULL)?.unchecked_into();
            context.set_image_smoothing_enabled(is_scaled);
            Reflect::set(&context, &"imageSmoothingQuality".into(), &"high".into())?;

            let width = width as f64;
            let height = height as f64;
            context.set_fill_style_str("white");
            context.fill_rect(0.0, 0.0, width, height);
            context.draw_image_with_image_bitmap_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
                &self.0,
                0.0,
                rows.start as f64,
                source_width as f64,
                rows.len() as f64,
                0.0,
                0.0,
                width,
                height,
            )?;
            Ok(context.get_image_data(0.0, 0.0, width, height)?.data().0)
        };
        draw().map_err(|cause| error!(Limit, "error-photo-unreadable", cause = excerpt(&describe(&cause))))
    }
}

impl Photo for Bitmap {
    fn size(&self) -> [usize; 2] {
        [self.0.width() as usize, self.0.height() as usize]
    }

    fn rows(&self, rows: Range<usize>) -> Result<Vec<Rgb>> {
        let [width, _] = self.size();
        let rgba = self.draw_rows(rows.clone(), width, rows.len())?;
        let (pixels, _) = rgba.as_chunks();
        Ok(pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect())
    }
}

impl Drop for Bitmap {
    fn drop(&mut self) {
        self.0.close();
    }
}
