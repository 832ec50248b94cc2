//! Writes a canvas as SVG. A heatmap's cells become rectangles, and a photo or a very large map becomes an image.

use std::fmt::Write;

use web_sys::HtmlCanvasElement;

use super::colours::{Rgba, hex};
use super::tracer::{SvgRect, Tracer};
use crate::ui::hooks::{canvas_context, new_canvas};

/// A canvas with more pixels than this is embedded as an image.
const MAX_RECTANGLES: u32 = 128 * 128;

/// The canvas as a data URL, with each pixel enlarged to a block. Some programs would blur it at its own size.
fn enlarged_data_url(canvas: &HtmlCanvasElement) -> Option<String> {
    const ENLARGEMENT: u32 = 3;
    let width = ENLARGEMENT * canvas.width();
    let height = ENLARGEMENT * canvas.height();
    let enlarged = new_canvas(width, height)?;
    enlarged.set_image_smoothing_enabled(false);
    enlarged.draw_image_with_html_canvas_element_and_dw_and_dh(canvas, 0.0, 0.0, width.into(), height.into()).ok()?;
    enlarged.canvas()?.to_data_url().ok()
}

/// Writes one row of pixels, with one rectangle for each run of the same colour. Transparent runs are left out.
fn write_row(markup: &mut String, row: usize, pixels: &[Rgba]) {
    let mut column = 0;
    for run in pixels.chunk_by(|a, b| a == b) {
        let colour = run[0];
        let [.., alpha] = colour;
        let width = run.len();
        if alpha > 0 {
            let fill = hex(colour);
            _ = write!(markup, "<rect x=\"{column}\" y=\"{row}\" width=\"{width}\" height=\"1\" fill=\"{fill}\"");
            if alpha < 255 {
                _ = write!(markup, " fill-opacity=\"{:.2}\"", f32::from(alpha) / 255.0);
            }
            markup.push_str("/>");
        }
        column += width;
    }
}

impl Tracer {
    pub fn trace_canvas(&mut self, canvas: &HtmlCanvasElement, rect: SvgRect) -> Option<()> {
        let columns = canvas.width();
        let rows = canvas.height();
        if canvas.class_list().contains("smooth") {
            return self.write_image(&canvas.to_data_url().ok()?, rect, "");
        }
        if columns * rows > MAX_RECTANGLES {
            return self.write_image(&enlarged_data_url(canvas)?, rect, " image-rendering=\"pixelated\"");
        }

        let bytes = canvas_context(canvas)?.get_image_data(0.0, 0.0, columns.into(), rows.into()).ok()?.data().0;
        let (pixels, _) = bytes.as_chunks::<4>();
        let SvgRect { x, y, width, height } = rect;
        let cell_width = width / f64::from(columns);
        let cell_height = height / f64::from(rows);
        _ = write!(
            self.markup,
            "<g class=\"cells\" shape-rendering=\"crispEdges\" \
             transform=\"translate({x:.2} {y:.2}) scale({cell_width:.5} {cell_height:.5})\">"
        );
        for (row, row_pixels) in pixels.chunks(columns as usize).enumerate() {
            write_row(&mut self.markup, row, row_pixels);
        }
        writeln!(self.markup, "</g>").ok()
    }

    fn write_image(&mut self, url: &str, rect: SvgRect, more_attributes: &str) -> Option<()> {
        let position = rect.attributes();
        writeln!(self.markup, "<image{position} preserveAspectRatio=\"none\"{more_attributes} href=\"{url}\"/>").ok()
    }
}

#[cfg(test)]
mod tests {
    use super::write_row;

    #[test]
    fn equal_pixels_share_a_rectangle_and_transparent_ones_get_none() {
        let red = [255, 0, 0, 255];
        let mut markup = String::new();
        write_row(&mut markup, 7, &[red, red, [0; 4], [0, 16, 255, 51]]);
        let expected = concat!(
            r##"<rect x="0" y="7" width="2" height="1" fill="#ff0000"/>"##,
            r##"<rect x="3" y="7" width="1" height="1" fill="#0010ff" fill-opacity="0.20"/>"##,
        );
        assert_eq!(markup, expected);
    }
}
