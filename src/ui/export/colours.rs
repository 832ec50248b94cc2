//! Converts any CSS colour to `#rrggbb` and an opacity, which every SVG editor reads.

use web_sys::CanvasRenderingContext2d;

use crate::ui::hooks::new_canvas;

/// Red, green, blue and alpha.
pub type Rgba = [u8; 4];

struct KnownColour {
    css: String,
    colour: Rgba,
}

/// Has the browser parse CSS colours, by painting each on a canvas of one pixel and reading that back.
pub struct ColourResolver {
    canvas: CanvasRenderingContext2d,
    /// A figure has few colours, so a list is quick enough to search.
    known: Vec<KnownColour>,
}

/// A colour as `#rrggbb`, without its alpha.
pub fn hex([red, green, blue, _]: Rgba) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn paint_and_read(canvas: &CanvasRenderingContext2d, css: &str) -> Option<Rgba> {
    canvas.clear_rect(0.0, 0.0, 1.0, 1.0);
    // A canvas ignores a value that is no colour, such as `none`, and the fill then stays transparent.
    canvas.set_fill_style_str("transparent");
    canvas.set_fill_style_str(css);
    canvas.fill_rect(0.0, 0.0, 1.0, 1.0);
    canvas.get_image_data(0.0, 0.0, 1.0, 1.0).ok()?.data().0.try_into().ok()
}

impl ColourResolver {
    pub fn new() -> Option<Self> {
        Some(Self { canvas: new_canvas(1, 1)?, known: Vec::new() })
    }

    /// The colour that a CSS value stands for, or `None` if it paints nothing.
    pub fn resolve(&mut self, css: &str) -> Option<Rgba> {
        let colour = match self.known.iter().find(|known| known.css == css) {
            Some(known) => known.colour,
            None => {
                let colour = paint_and_read(&self.canvas, css).unwrap_or_default();
                self.known.push(KnownColour { css: css.to_owned(), colour });
                colour
            }
        };
        let [.., alpha] = colour;
        (alpha > 0).then_some(colour)
    }

    /// The attribute ` fill="…"` or ` stroke="…"`, as `property` says, followed by its opacity if that is below 1.
    pub fn paint_attributes(&mut self, property: &str, css: &str, opacity: f32) -> Option<String> {
        let colour = self.resolve(css)?;
        let [.., alpha] = colour;
        let opacity = opacity * f32::from(alpha) / 255.0;
        let opacity = if opacity < 1.0 { format!(" {property}-opacity=\"{opacity:.3}\"") } else { String::new() };
        Some(format!(" {property}=\"{}\"{opacity}", hex(colour)))
    }
}
