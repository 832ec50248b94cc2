//! Resizes a photo to the same bytes as Pillow does. A difference of one grey level can move an attention weight by
//! 0.05, so being close is not enough.

use std::ops::Range;

use super::taps::{Filter, Taps};
use crate::base::error::Result;
use crate::ml::backend::Pause;

/// Pillow's weights are fixed-point numbers with this many bits after the point.
const PRECISION_BITS: u32 = 22;
/// A photo is read in bands of about this many pixels, so that a large one is never in memory whole.
const BAND_PIXELS: usize = 1 << 21;

pub type Rgb = [u8; 3];

/// A decoded image, already turned upright and laid over white.
pub trait Photo {
    /// The width and height.
    fn size(&self) -> [usize; 2];

    /// The pixels of these rows, row after row.
    fn rows(&self, rows: Range<usize>) -> Result<Vec<Rgb>>;
}

/// A photo that is already in memory, row after row.
pub struct Pixels {
    pub width: usize,
    pub pixels: Vec<Rgb>,
}

impl Photo for Pixels {
    fn size(&self) -> [usize; 2] {
        [self.width, self.pixels.len() / self.width]
    }

    fn rows(&self, rows: Range<usize>) -> Result<Vec<Rgb>> {
        Ok(self.pixels[rows.start * self.width..rows.end * self.width].to_vec())
    }
}

/// Resizes `photo` to `size`, and returns these `columns` and `rows` of the result. The rest is never computed.
pub async fn resize(
    photo: &dyn Photo,
    size: [usize; 2],
    [columns, rows]: [Range<usize>; 2],
    filter: Filter,
    pause: &dyn Pause,
) -> Result<Vec<Rgb>> {
    let [width, height] = photo.size();
    let [new_width, new_height] = size;
    let horizontal = fixed_point_taps(filter, width, new_width, columns);
    let vertical = fixed_point_taps(filter, height, new_height, rows);
    // Each pass rounds, so their order changes the result. Pillow does the horizontal pass first, unless it is
    // shrinking a very tall image.
    let is_horizontal_first = height <= 100 * width || new_height >= height;

    // Only the rows from `top` to `bottom` of the photo have any weight in the result.
    let top = vertical[0].first;
    let bottom = vertical.iter().map(|taps| taps.first + taps.weights.len()).max().unwrap_or(0);
    let band_rows = (BAND_PIXELS / width).max(1);
    let mut pixels = Vec::new();
    for first_row in (top..bottom).step_by(band_rows) {
        let band = photo.rows(first_row..bottom.min(first_row + band_rows))?;
        pixels.extend(if is_horizontal_first { resize_horizontally(&band, width, &horizontal) } else { band });
        pause.pause().await;
    }
    let resized = resize_vertically(&pixels, top..bottom, &vertical);
    Ok(if is_horizontal_first { resized } else { resize_horizontally(&resized, width, &horizontal) })
}

/// The taps of the `kept` outputs, when an axis of `inputs` pixels is resized to `outputs`.
fn fixed_point_taps(filter: Filter, inputs: usize, outputs: usize, kept: Range<usize>) -> Vec<Taps<i32>> {
    let to_fixed_point = |weight: &f64| (weight * f64::from(1 << PRECISION_BITS) + 0.5_f64.copysign(*weight)) as i32;
    kept.map(|output| {
        let Taps { first, weights } = filter.taps(inputs, outputs, output);
        Taps { first, weights: weights.iter().map(to_fixed_point).collect() }
    })
    .collect()
}

/// Resizes each row of `width` pixels to one pixel for each of `horizontal`.
fn resize_horizontally(pixels: &[Rgb], width: usize, horizontal: &[Taps<i32>]) -> Vec<Rgb> {
    pixels
        .chunks_exact(width)
        .flat_map(|row| horizontal.iter().map(|taps| weighted_sum(row[taps.first..].iter(), &taps.weights)))
        .collect()
}

/// Makes one row for each of `vertical`. `pixels` holds only these `rows` of the image.
fn resize_vertically(pixels: &[Rgb], rows: Range<usize>, vertical: &[Taps<i32>]) -> Vec<Rgb> {
    let width = pixels.len() / rows.len();
    let output_rows = vertical.iter().flat_map(|taps| {
        let row_start = (taps.first - rows.start) * width;
        (0..width).map(move |column| weighted_sum(pixels[row_start + column..].iter().step_by(width), &taps.weights))
    });
    output_rows.collect()
}

fn weighted_sum<'a>(pixels: impl Iterator<Item = &'a Rgb>, weights: &[i32]) -> Rgb {
    // Starting from one half makes the final shift round to the nearest level.
    let mut sums = [1 << (PRECISION_BITS - 1); 3];
    for (pixel, weight) in pixels.zip(weights) {
        sums = std::array::from_fn(|channel| sums[channel] + i32::from(pixel[channel]) * weight);
    }
    sums.map(|sum| (sum >> PRECISION_BITS).clamp(0, 255) as u8)
}
