use js_sys::Promise;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlImageElement, Url};

use super::drawing::Drawing;
use crate::base::error::Result;
use crate::error;
use crate::ui::hooks::new_canvas;

pub async fn rasterised(Drawing { blob, size }: Drawing, scale: f64) -> Result<Blob> {
    let [width, height] = size.map(|length| (scale * length).round());
    let drawn = async {
        let url = Url::create_object_url_with_blob(&blob).ok()?;
        let image = HtmlImageElement::new().ok()?;
        image.set_src(&url);
        let decoded = image.decode().await;
        Url::revoke_object_url(&url).ok().and(decoded.ok())?;
        let context = new_canvas(width as u32, height as u32)?;
        context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height).ok()?;
        let canvas = context.canvas()?;
        let file = Promise::new(&mut |resolve, reject| {
            _ = canvas.to_blob(&resolve).map_err(|cause| reject.call1(&JsValue::NULL, &cause));
        });
        file.await.ok()?.dyn_into().ok()
    };
    drawn.await.ok_or_else(|| error!(Limit, "error-export-png", size = format!("{width} × {height}")))
}
