//! What the reader or a script may choose about an export.

use js_sys::{Array, Reflect};
use wasm_bindgen::{JsCast, JsValue};

use crate::base::error::Result;
use crate::data::head_id::HeadId;
use crate::{ensure, error};

/// The largest `scale` of a PNG.
pub const MAX_PNG_SCALE: usize = 4;
/// A PNG with a physical width has this many pixels to the inch, times its `scale`.
pub const DPI_PER_SCALE: usize = 150;
pub const DEFAULT_FONT_POINTS: f64 = 8.0;
const MIN_FONT_POINTS: usize = 4;
const MAX_FONT_POINTS: usize = 72;
/// The limits of a figure's width, in multiples of its font size. A narrower one has no room beside its labels.
const MIN_WIDTH_IN_EMS: usize = 18;
const MAX_WIDTH_IN_EMS: usize = 300;
/// The font size of the views' labels, in CSS pixels.
const LABEL_PIXELS: f64 = 13.0;
const POINTS_PER_INCH: f64 = 72.0;
/// Each unit of length, and how many of it make an inch.
const UNITS: [(&str, f64); 4] = [("in", 1.0), ("mm", 25.4), ("cm", 2.54), ("pt", POINTS_PER_INCH)];

/// How wide a figure is in print, and how large its labels are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaperSize {
    /// The width, in `unit`.
    pub width: f64,
    pub unit: &'static str,
    pub inches: f64,
    /// The width in CSS pixels at which the views' usual labels have the font size that was asked for.
    pub layout_width: f64,
}

impl PaperSize {
    /// Reads a `width` such as `3.25in` or `85 mm`.
    pub fn new(width: &str, font_points: f64) -> Result<Self> {
        let in_unit = |&(unit, per_inch): &(&'static str, f64)| {
            let width: f64 = width.trim().strip_suffix(unit)?.trim().parse().ok()?;
            let inches = width / per_inch;
            let layout_width = inches * POINTS_PER_INCH / font_points * LABEL_PIXELS;
            (width > 0.0).then_some(Self { width, unit, inches, layout_width })
        };
        let size = UNITS.iter().find_map(in_unit);
        let size = size.ok_or_else(|| error!(Input, "error-export-width"))?;
        let is_legible = (MIN_FONT_POINTS as f64..=MAX_FONT_POINTS as f64).contains(&font_points);
        ensure!(is_legible, Input, "error-export-font-size", least = MIN_FONT_POINTS, most = MAX_FONT_POINTS);
        let ems = size.layout_width / LABEL_PIXELS;
        let fits = (MIN_WIDTH_IN_EMS as f64..=MAX_WIDTH_IN_EMS as f64).contains(&ems);
        ensure!(fits, Input, "error-export-width-range", least = MIN_WIDTH_IN_EMS, most = MAX_WIDTH_IN_EMS);
        Ok(size)
    }
}

/// The options of an export. They concern only SVG and PNG.
pub struct ExportOptions {
    /// A PNG's pixels along each CSS pixel, or with `paper`, its resolution in units of `DPI_PER_SCALE`.
    pub scale: f64,
    /// Without this, the figure keeps its layout on screen.
    pub paper: Option<PaperSize>,
    pub has_caption: bool,
    pub has_selection: bool,
    pub has_credit: bool,
    /// The heads to draw as a panel, in place of the figure on screen.
    pub heads: Option<Vec<HeadId>>,
}

/// What is asked of an SVG or a PNG.
pub struct PictureRequest<'a> {
    /// Where the figure's numbers came from.
    pub about: &'a str,
    pub is_png: bool,
    pub options: &'a ExportOptions,
}

/// Reads a list of `[layer, head]`.
fn read_heads(list: &JsValue) -> Option<Vec<HeadId>> {
    let mut heads = Vec::new();
    for pair in list.dyn_ref::<Array>()?.iter() {
        let pair = pair.dyn_ref::<Array>().filter(|pair| pair.length() == 2)?;
        let index = |position: u32| {
            let number = pair.get(position).as_f64()?;
            (number as usize as f64 == number).then_some(number as usize)
        };
        heads.push(HeadId { layer: index(0)?, head: index(1)? });
    }
    Some(heads)
}

impl ExportOptions {
    /// Reads the object that a script gave to an element's `export`.
    pub fn from_js(options: &JsValue) -> Result<Self> {
        let get = |name: &str| Reflect::get(options, &name.into()).ok().filter(|value| !value.is_null_or_undefined());
        let flag = |name: &str| match get(name) {
            Some(value) => value.as_bool().ok_or_else(|| error!(Input, "error-export-flag", name = name)),
            None => Ok(true),
        };
        // A scale may be a string, such as the value of an <input>.
        let scale = get("scale").map_or(2.0, |scale| match scale.as_string() {
            Some(text) => text.trim().parse().unwrap_or(f64::NAN),
            None => scale.as_f64().unwrap_or(f64::NAN),
        });
        ensure!((1.0..=MAX_PNG_SCALE as f64).contains(&scale), Input, "error-export-scale", most = MAX_PNG_SCALE);

        let font_points = get("fontSize").map(|size| size.as_f64().unwrap_or(f64::NAN));
        let paper = match get("width") {
            Some(width) => {
                let width = width.as_string().unwrap_or_default();
                Some(PaperSize::new(&width, font_points.unwrap_or(DEFAULT_FONT_POINTS))?)
            }
            None => None,
        };
        ensure!(paper.is_some() || font_points.is_none(), Input, "error-export-font-alone");
        let heads = get("heads").map(|list| read_heads(&list).ok_or_else(|| error!(Input, "error-export-heads")));
        Ok(Self {
            scale,
            paper,
            has_caption: flag("caption")?,
            has_selection: flag("selection")?,
            has_credit: flag("credit")?,
            heads: heads.transpose()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::PaperSize;

    fn refusal(width: &str, font_points: f64) -> String {
        PaperSize::new(width, font_points).unwrap_err().message.key.to_string()
    }

    #[test]
    fn a_width_is_laid_out_so_that_labels_of_13_pixels_have_the_font_size() {
        let expected = PaperSize { width: 3.25, unit: "in", inches: 3.25, layout_width: 380.25 };
        assert_eq!(PaperSize::new("3.25in", 8.0), Ok(expected));
        for width in [" 127 mm ", "12.7cm", "360pt"] {
            assert!((PaperSize::new(width, 9.0).unwrap().layout_width - 520.0).abs() < 1e-9, "{width}");
        }
    }

    #[test]
    fn each_kind_of_bad_size_has_its_own_error() {
        for width in ["", "3.25", "in", "300px", "-3in", "0mm", "NaNin"] {
            assert_eq!(refusal(width, 8.0), "error-export-width", "{width}");
        }
        for font_points in [0.0, 3.9, 73.0, f64::NAN] {
            assert_eq!(refusal("5in", font_points), "error-export-font-size");
        }
        assert_eq!(refusal("1in", 8.0), "error-export-width-range");
        assert_eq!(refusal("85in", 8.0), "error-export-width-range");
    }
}
