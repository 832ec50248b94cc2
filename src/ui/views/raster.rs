//! A canvas with one pixel for each cell. Masked cells are left clear, and CSS hatches what is behind them.

use gloo_events::EventListener;
use js_sys::Uint8ClampedArray;
use web_sys::{HtmlCanvasElement, ImageData};
use yew::prelude::*;

use super::theme::{Palette, Ramp, use_palette};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::protocol::WirePicture;
use crate::ui::hooks::{PtrEq, canvas_context};

/// An image in memory.
#[derive(Clone)]
pub struct Pixels {
    pub width: usize,
    /// RGBA, row by row.
    pub colours: Vec<[u8; 4]>,
}

impl From<WirePicture> for Pixels {
    fn from(WirePicture { width, rgba }: WirePicture) -> Self {
        Self { width, colours: rgba.0.to_vec().as_chunks().0.to_vec() }
    }
}

/// Sizes a canvas to the image, and paints the image on it.
pub fn draw_pixels(canvas: &HtmlCanvasElement, Pixels { width, colours }: &Pixels) {
    let height = (colours.len() / width) as u32;
    // Setting even the same size would have the browser lay the canvas out again.
    if (canvas.width(), canvas.height()) != (*width as u32, height) {
        canvas.set_width(*width as u32);
        canvas.set_height(height);
    }
    // The bytes are copied, since a view of the module's memory is emptied whenever that memory grows.
    let bytes = Uint8ClampedArray::from(colours.as_flattened());
    if let Some(context) = canvas_context(canvas)
        && let Ok(image) = ImageData::new_with_js_u8_clamped_array(&bytes, *width as u32)
    {
        _ = context.put_image_data(&image, 0.0, 0.0);
    }
}

/// A `<canvas>` that `paint` fills from `source`, and fills again when the source or the theme changes. `frame` is its
/// left, top, width and height, unless those are left to the stylesheet. `class` is a further CSS class.
#[hook]
pub fn use_painted_canvas<T: PartialEq + 'static>(
    source: T,
    frame: Option<[f32; 4]>,
    class: Option<&'static str>,
    paint: fn(&T, &Palette) -> Pixels,
) -> Html {
    let canvas = use_node_ref();
    let palette = use_palette();
    let restore_count = use_state(|| 0_u32);
    use_effect_with((canvas.clone(), source, palette, *restore_count), move |(canvas, source, palette, _)| {
        let listener = canvas.cast::<HtmlCanvasElement>().zip(palette.as_ref()).map(|(canvas, palette)| {
            draw_pixels(&canvas, &paint(source, palette));
            // A canvas is wiped when the browser's GPU process fails.
            EventListener::new(&canvas, "contextrestored", move |_| restore_count.set(*restore_count + 1))
        });
        move || drop(listener)
    });
    // These are set as properties, since a strict Content-Security-Policy forbids the style attribute.
    use_effect_with((canvas.clone(), frame), |(canvas, frame)| {
        let (Some(canvas), Some(frame)) = (canvas.cast::<HtmlCanvasElement>(), frame) else { return };
        for (property, pixels) in ["left", "top", "width", "height"].into_iter().zip(frame) {
            _ = canvas.style().set_property(property, &format!("{pixels}px"));
        }
    });
    html! { <canvas ref={canvas} class={classes!("raster", class)} aria-hidden="true" /> }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Each cell's position on the ramp, from 0 to 1.
    pub positions: PtrEq<MaskedMatrix>,
    #[prop_or(Ramp::Weight)]
    pub ramp: Ramp,
    /// The canvas's left, top, width and height, unless those are left to the stylesheet.
    #[prop_or_default]
    pub frame: Option<[f32; 4]>,
}

/// A matrix, painted with a colour ramp.
#[component]
pub fn Raster(Props { positions, ramp, frame }: &Props) -> Html {
    use_painted_canvas((positions.clone(), *ramp), *frame, None, |(positions, ramp), palette| Pixels {
        width: positions.columns,
        colours: positions
            .cells()
            .map(|cell| cell.map_or([0; 4], |position| palette.colour(*ramp, position)))
            .collect(),
    })
}
