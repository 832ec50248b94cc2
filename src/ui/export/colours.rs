//! Any CSS colour as `#rrggbb` and an opacity, which every SVG editor reads.

use std::collections::HashMap;

use web_sys::CanvasRenderingContext2d;

use crate::ui::hooks::new_canvas;

pub struct Colours {
    pixel: CanvasRenderingContext2d,
    known: HashMap<String, [u8; 4]>,
}

pub fn hex([red, green, blue, _]: [u8; 4]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Colours {
    pub fn new() -> Option<Self> {
        Some(Self { pixel: new_canvas(1, 1)?, known: HashMap::new() })
    }

    /// `None` for what paints nothing.
    pub fn read(&mut self, css: &str) -> Option<[u8; 4]> {
        let pixel = &self.pixel;
        let colour = *self.known.entry(css.to_owned()).or_insert_with(|| {
            pixel.clear_rect(0.0, 0.0, 1.0, 1.0);
            ["transparent", css].into_iter().for_each(|colour| pixel.set_fill_style_str(colour));
            pixel.fill_rect(0.0, 0.0, 1.0, 1.0);
            pixel
                .get_image_data(0.0, 0.0, 1.0, 1.0)
                .ok()
                .and_then(|image| image.data().0.try_into().ok())
                .unwrap_or_default()
        });
        (colour[3] > 0).then_some(colour)
    }

    /// ` fill="…"` or ` stroke="…"`, with its opacity.
    pub fn paint(&mut self, property: &str, css: &str, opacity: f32) -> Option<String> {
        let colour = self.read(css)?;
        let opacity = opacity * f32::from(colour[3]) / 255.0;
        let faded = if opacity < 1.0 { format!(" {property}-opacity=\"{opacity:.3}\"") } else { String::new() };
        Some(format!(" {property}=\"{}\"{faded}", hex(colour)))
    }
}
