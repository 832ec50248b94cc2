//! Turns an exported SVG file into a PNG, by having the browser draw it on a canvas.

use js_sys::Promise;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlImageElement, Url};

use super::blob;
use super::options::{DPI_PER_SCALE, ExportOptions};
use super::svg::SvgFile;
use crate::base::error::Result;
use crate::error;
use crate::ui::hooks::{blob_bytes, new_canvas};

/// The length of a PNG's signature and its IHDR chunk, after which other chunks may come.
const HEADER_BYTES: usize = 33;
const METRES_PER_INCH: f64 = 0.0254;

/// A PNG of the SVG that holds the record `about`. It fails if the browser refuses so large a canvas.
pub async fn rasterise(svg: SvgFile, about: &str, options: &ExportOptions) -> Result<Blob> {
    let dpi = options.scale * DPI_PER_SCALE as f64;
    let scale = options.paper.map_or(options.scale, |paper| dpi * paper.inches / svg.width);
    let width = (scale * svg.width).round();
    let height = (scale * svg.height).round();
    let png = draw_as_png(&svg.blob, width, height).await;
    let png = png.ok_or_else(|| error!(Limit, "error-export-png", size = format!("{width} × {height}")))?;
    let png = blob_bytes(&png).await;

    // After its keyword, the text says that it is not compressed, and has no language and no translated keyword.
    let mut chunks = chunk(&[b"iTXtTitle\0\0\0\0\0", about.as_bytes()]);
    if options.paper.is_some() {
        // The pixels to a unit across and down. Unit 1 is the metre.
        let density = ((dpi / METRES_PER_INCH).round() as u32).to_be_bytes();
        chunks.extend_from_slice(&chunk(&[b"pHYs", &density, &density, &[1]]));
    }
    let (header, rest) = png.split_at(HEADER_BYTES.min(png.len()));
    Ok(blob([header, &chunks, rest], "image/png"))
}

/// A PNG chunk with its length and its CRC-32. Together, `parts` are its type of four letters and then its data.
fn chunk(parts: &[&[u8]]) -> Vec<u8> {
    const POLYNOMIAL: u32 = 0xEDB8_8320;
    let body = parts.concat();
    let mut crc = u32::MAX;
    for &byte in &body {
        crc ^= u32::from(byte);
        for _ in 0..8 {
            crc = (crc >> 1) ^ (POLYNOMIAL * (crc & 1));
        }
    }
    let length = body.len() as u32 - 4;
    [&length.to_be_bytes()[..], &body, &(!crc).to_be_bytes()].concat()
}

async fn draw_as_png(svg: &Blob, width: f64, height: f64) -> Option<Blob> {
    let url = Url::create_object_url_with_blob(svg).ok()?;
    let image = HtmlImageElement::new().ok()?;
    image.set_src(&url);
    let decoded = image.decode().await;
    // The URL is released whether or not the image could be decoded.
    Url::revoke_object_url(&url).ok()?;
    decoded.ok()?;

    let context = new_canvas(width as u32, height as u32)?;
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height).ok()?;
    let canvas = context.canvas()?;
    let png = Promise::new(&mut |resolve, reject| {
        if let Err(cause) = canvas.to_blob(&resolve) {
            _ = reject.call1(&JsValue::NULL, &cause);
        }
    });
    png.await.ok()?.dyn_into().ok()
}

#[cfg(test)]
mod tests {
    use super::chunk;

    #[test]
    fn an_empty_chunk_is_the_one_that_ends_every_png() {
        assert_eq!(chunk(&[b"IE", b"ND"]), b"\0\0\0\0IEND\xAE\x42\x60\x82");
    }
}
