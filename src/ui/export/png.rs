//! Turns an exported SVG file into a PNG, by having the browser draw it on a canvas.

use js_sys::Promise;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlImageElement, Url};

use super::svg::SvgFile;
use crate::base::error::Result;
use crate::error;
use crate::ui::hooks::new_canvas;

/// A PNG with `scale` pixels along each of the SVG's. It fails if the browser refuses so large a canvas.
pub async fn rasterise(svg: SvgFile, scale: f64) -> Result<Blob> {
    let width = (scale * svg.width).round();
    let height = (scale * svg.height).round();
    let png = draw_as_png(&svg.blob, width, height).await;
    png.ok_or_else(|| error!(Limit, "error-export-png", size = format!("{width} × {height}")))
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
