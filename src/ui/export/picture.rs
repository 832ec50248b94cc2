//! Makes the SVG or the PNG of a figure, or of a panel of heads that is drawn only for the export.

use web_sys::{Blob, Element};

use super::layout::{ExportLayout, Turn, settle};
use super::options::PictureRequest;
use super::png;
use super::registry::Mount;
use super::svg::{SvgBody, SvgFile};
use crate::base::error::Result;
use crate::error;
use crate::ui::hooks::window;

/// Mounts a figure out of sight, in the theme of `neighbour`, and traces it.
async fn trace_unseen(neighbour: &Element, mount: Mount, request: &PictureRequest<'_>) -> Option<SvgBody> {
    let themed = neighbour.closest(".atlas").ok()??;
    let dark = themed.get_attribute("data-theme")? == "dark";
    let host = window().document()?.create_element("div").ok()?;
    host.set_attribute("class", "export-host").ok()?;
    themed.append_child(&host).ok()?;
    let unmount = mount(host.clone(), dark);
    settle(&host).await;
    let body = match host.query_selector("figure") {
        Ok(Some(figure)) => trace(&figure, request).await,
        _ => None,
    };
    unmount();
    _ = themed.remove_child(&host);
    body
}

async fn trace(target: &Element, request: &PictureRequest<'_>) -> Option<SvgBody> {
    let layout = ExportLayout::apply(target, request.options).await;
    let body = SvgBody::trace(target, request);
    if let Some(layout) = layout {
        layout.undo().await;
    }
    body
}

/// The picture of `target`, or of a `substitute` for it.
pub async fn picture(target: &Element, substitute: Option<Mount>, request: &PictureRequest<'_>) -> Result<Blob> {
    let PictureRequest { about, is_png, options } = *request;
    let turn = Turn::wait().await;
    let body = match substitute {
        Some(mount) => trace_unseen(target, mount, request).await,
        None => trace(target, request).await,
    };
    drop(turn);
    let body = body.ok_or_else(|| error!(Input, "error-export-undrawn"))?;
    let svg = SvgFile::new(body, about, options.paper).await;
    if is_png { png::rasterise(svg, about, options).await } else { Ok(svg.blob) }
}
