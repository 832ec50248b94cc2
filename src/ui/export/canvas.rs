//! A canvas in SVG: its cells as rectangles, or if there are many, a picture.

use std::fmt::Write;

use web_sys::HtmlCanvasElement;

use super::colours::hex;
use super::svg::{Frame, Tracer, placed};
use crate::ui::hooks::{context_of, new_canvas};

/// A larger canvas goes in as a picture.
const MOST_RECTANGLES: u32 = 128 * 128;

impl Tracer {
    pub fn cells(&mut self, canvas: &HtmlCanvasElement, frame @ [x, y, width, height]: Frame) -> Option<()> {
        let columns = canvas.width();
        let rows = canvas.height();
        if canvas.class_list().contains("smooth") {
            let picture = canvas.to_data_url().ok()?;
            return writeln!(self.markup, "<image{} preserveAspectRatio=\"none\" href=\"{picture}\"/>", placed(frame))
                .ok();
        }
        if columns * rows > MOST_RECTANGLES {
            // Enlarged here, because some programs would blur it.
            let large = new_canvas(3 * columns, 3 * rows)?;
            large.set_image_smoothing_enabled(false);
            large
                .draw_image_with_html_canvas_element_and_dw_and_dh(
                    canvas,
                    0.0,
                    0.0,
                    3.0 * f64::from(columns),
                    3.0 * f64::from(rows),
                )
                .ok()?;
            let picture = large.canvas()?.to_data_url().ok()?;
            return writeln!(
                self.markup,
                "<image{} preserveAspectRatio=\"none\" image-rendering=\"pixelated\" href=\"{picture}\"/>",
                placed(frame)
            )
            .ok();
        }
        let pixels = context_of(canvas)?.get_image_data(0.0, 0.0, columns.into(), rows.into()).ok()?.data().0;
        let across = width / f64::from(columns);
        let down = height / f64::from(rows);
        _ = write!(
            self.markup,
            "<g class=\"cells\" shape-rendering=\"crispEdges\" transform=\"translate({x:.2} {y:.2}) scale({across:.5} {down:.5})\">"
        );
        for (row, colours) in pixels.as_chunks::<4>().0.chunks(columns as usize).enumerate() {
            let mut column = 0;
            for run in colours.chunk_by(|a, b| a == b) {
                if run[0][3] > 0 {
                    _ = write!(
                        self.markup,
                        "<rect x=\"{column}\" y=\"{row}\" width=\"{}\" height=\"1\" fill=\"{}\"{}/>",
                        run.len(),
                        hex(run[0]),
                        if run[0][3] < 255 {
                            format!(" fill-opacity=\"{:.2}\"", f32::from(run[0][3]) / 255.0)
                        } else {
                            String::new()
                        }
                    );
                }
                column += run.len();
            }
        }
        writeln!(self.markup, "</g>").ok()
    }
}
