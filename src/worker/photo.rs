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
/// Reaches past the metadata that comes before a JPEG's size.
const HEADER_BYTES: f64 = 4e6;

pub struct Bitmap(ImageBitmap);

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
        let no_picture = |_| error!(Input, "error-not-a-picture", file = &file);

        // From the header, so that a small file cannot ask for gigabytes.
        let header = blob.slice_with_f64_and_f64(0.0, HEADER_BYTES).map_err(no_picture)?.array_buffer().await;
        if let Ok(claimed) = imagesize::blob_size(&Uint8Array::new(&header.map_err(no_picture)?).to_vec()) {
            check_size(claimed.width, claimed.height)?;
        }
        // Pillow applies no colour profile either.
        let options = ImageBitmapOptions::new();
        options.set_color_space_conversion(ColorSpaceConversion::None);
        let worker: WorkerGlobalScope = js_sys::global().unchecked_into();
        let decoding =
            worker.create_image_bitmap_with_blob_and_image_bitmap_options(blob, &options).map_err(no_picture)?;
        let bitmap = Self(decoding.await.map_err(no_picture)?.unchecked_into());
        check_size(bitmap.size()[0], bitmap.size()[1]).map(|()| bitmap)
    }

    /// For a figure, and for a thumbnail.
    pub fn previews(&self) -> Result<[WirePicture; 2]> {
        Ok([self.preview(1024)?, self.preview(256)?])
    }

    /// With at most this many pixels a side.
    fn preview(&self, most: usize) -> Result<WirePicture> {
        let longest = self.size()[0].max(self.size()[1]);
        let size = self.size().map(|side| (side * most.min(longest)).div_ceil(longest));
        let rgba = self.drawn(0..self.size()[1], size)?;
        Ok(WirePicture { width: size[0], rgba: Bytes(rgba[..].into()) })
    }

    /// RGBA of these rows, over white, at this width and height.
    fn drawn(&self, rows: Range<usize>, size: [usize; 2]) -> Result<Vec<u8>> {
        let draw = || -> Result<Vec<u8>, JsValue> {
            let canvas = OffscreenCanvas::new(size[0] as u32, size[1] as u32)?;
            let [width, height] = size.map(|side| side as f64);
            let context =
                canvas.get_context_with_context_options("2d", &JSON::parse(r#"{"willReadFrequently":true}"#)?)?;
            let context: OffscreenCanvasRenderingContext2d = context.ok_or(JsValue::NULL)?.unchecked_into();
            context.set_image_smoothing_enabled(size != [self.size()[0], rows.len()]);
            Reflect::set(&context, &"imageSmoothingQuality".into(), &"high".into())?;
            context.set_fill_style_str("white");
            context.fill_rect(0.0, 0.0, width, height);
            let [top, across, down] = [rows.start, self.size()[0], rows.len()].map(|length| length as f64);
            context.draw_image_with_image_bitmap_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
                &self.0, 0.0, top, across, down, 0.0, 0.0, width, height,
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
        let rgba = self.drawn(rows.clone(), [self.size()[0], rows.len()])?;
        Ok(rgba.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect())
    }
}

impl Drop for Bitmap {
    fn drop(&mut self) {
        self.0.close();
    }
}
