//! Resizes a photo to the same bytes as Pillow. One grey level's difference can move an attention weight by 0.05.

use std::ops::Range;

use super::taps::{Filter, Taps};
use crate::base::error::Result;
use crate::ml::backend::Pause;

/// Pillow's weights are whole numbers of this many binary places.
const PRECISION: u32 = 22;
/// A photo is read this many pixels at a time, so that a large one is never held whole.
const BAND_PIXELS: usize = 1 << 21;

pub type Rgb = [u8; 3];

/// A decoded image: upright, and laid over white.
pub trait Photo {
    /// Width and height.
    fn size(&self) -> [usize; 2];

    fn rows(&self, rows: Range<usize>) -> Result<Vec<Rgb>>;
}

fn whole_taps(filter: Filter, inputs: usize, outputs: usize, kept: Range<usize>) -> Vec<Taps<i32>> {
    let whole = |weight: &f64| (weight * f64::from(1 << PRECISION) + 0.5_f64.copysign(*weight)) as i32;
    let taps = kept.map(|output| filter.taps(inputs, outputs, output));
    taps.map(|Taps { first, weights }| Taps { first, weights: weights.iter().map(whole).collect() }).collect()
}

fn mix<'a>(pixels: impl Iterator<Item = &'a Rgb>, weights: &[i32]) -> Rgb {
    let mut sums = [1 << (PRECISION - 1); 3];
    for (pixel, weight) in pixels.zip(weights) {
        sums = std::array::from_fn(|channel| sums[channel] + i32::from(pixel[channel]) * weight);
    }
    sums.map(|sum| (sum >> PRECISION).clamp(0, 255) as u8)
}

fn resize_across(pixels: &[Rgb], width: usize, across: &[Taps<i32>]) -> Vec<Rgb> {
    pixels
        .chunks_exact(width)
        .flat_map(|row| across.iter().map(|taps| mix(row[taps.first..].iter(), &taps.weights)))
        .collect()
}

/// The `columns` and `rows` of the photo at `size`. What a crop would drop is never computed.
pub async fn resize(
    photo: &dyn Photo,
    size: [usize; 2],
    [columns, rows]: [Range<usize>; 2],
    filter: Filter,
    pause: &dyn Pause,
) -> Result<Vec<Rgb>> {
    let [width, height] = photo.size();
    let across = whole_taps(filter, width, size[0], columns);
    let down = whole_taps(filter, height, size[1], rows);
    // Each pass rounds, so their order shows. Pillow goes across first, unless it shrinks a very tall image.
    let is_across_first = height <= 100 * width || size[1] >= height;

    let top = down[0].first;
    let bottom = down.iter().map(|taps| taps.first + taps.weights.len()).max().unwrap_or(0);
    let band = (BAND_PIXELS / width).max(1);
    let mut held = Vec::new();
    for first in (top..bottom).step_by(band) {
        let pixels = photo.rows(first..bottom.min(first + band))?;
        held.extend(if is_across_first { resize_across(&pixels, width, &across) } else { pixels });
        pause.pause().await;
    }
    let (held, held_width) = (&held, held.len() / (bottom - top));
    let resized = down.iter().flat_map(|Taps { first, weights }| {
        (0..held_width)
            .map(move |column| mix(held[(first - top) * held_width + column..].iter().step_by(held_width), weights))
    });
    let resized: Vec<Rgb> = resized.collect();
    Ok(if is_across_first { resized } else { resize_across(&resized, width, &across) })
}
