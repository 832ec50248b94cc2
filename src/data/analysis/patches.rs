//! Attention on an image's patches.

use super::scale::{ColourScale, ScaleKind};
use crate::base::sort::StableSort;
use crate::data::patch_grid::PatchGrid;

/// How one token's weights are laid over a photo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlay {
    pub smooth: bool,
    /// This and the rest are in per cent.
    pub opacity: u8,
    /// Weights above this percentile all get the strongest colour.
    pub clip: u8,
    /// In place of colours, shows only the strongest patches, which together hold this much of the weight.
    pub keep: Option<u8>,
}

impl Default for Overlay {
    fn default() -> Self {
        Self { smooth: false, opacity: 65, clip: 99, keep: None }
    }
}

impl Overlay {
    /// The percentile is by nearest rank, so it is always some patch's weight.
    pub fn scale(self, weights: &[f32]) -> ColourScale {
        let mut sizes: Vec<f32> = weights.iter().map(|weight| weight.abs()).collect();
        let rank = (sizes.len() * usize::from(self.clip)).div_ceil(100).max(1) - 1;
        let high = sizes.select_nth_unstable_by(rank, f32::total_cmp).1.max(f32::MIN_POSITIVE);
        ColourScale {
            kind: ScaleKind::Linear,
            low: if weights.iter().any(|&weight| weight < 0.0) { -high } else { 0.0 },
            high,
        }
    }
}

/// The fewest patches that hold this many per cent of the patches' weight (Caron et al., 2021).
pub fn strongest(weights: &[f32], per_cent: u8) -> Vec<bool> {
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.stable_sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    let mut missing = weights.iter().map(|&weight| f64::from(weight)).sum::<f64>() * f64::from(per_cent) / 100.0;
    let mut kept = vec![false; weights.len()];
    for patch in order {
        kept[patch] = missing > 0.0;
        missing -= f64::from(weights[patch]);
    }
    kept
}

/// How far patches look, on average, in the pixels that the model is given (Dosovitskiy et al., 2020). `weights`
/// gives a query patch's weights on all patches. Each row is rescaled to sum to 1 without the leading tokens.
pub fn mean_distance<'a>(grid: PatchGrid, weights: impl Fn(usize) -> &'a [f32]) -> f32 {
    let PatchGrid { rows, columns, stride, .. } = grid;
    let mut sum = 0.0;
    let apart: Vec<f32> = (0..rows * columns).map(|at| ((at / columns) as f32).hypot((at % columns) as f32)).collect();
    for query in 0..rows * columns {
        let mut reach = 0.0;
        let mut total = f32::MIN_POSITIVE;
        for (row, weights) in weights(query).chunks_exact(columns).enumerate() {
            let apart = &apart[row.abs_diff(query / columns) * columns..];
            for (column, weight) in weights.iter().enumerate() {
                reach += weight * apart[column.abs_diff(query % columns)];
                total += weight;
            }
        }
        sum += reach / total;
    }
    stride as f32 * sum / (rows * columns) as f32
}

/// The same for an even 3 × 3 convolution on the patches: four neighbours at 1, four at √2, and itself.
pub fn convolution_distance(grid: PatchGrid) -> f32 {
    grid.stride as f32 * 4.0 * (1.0 + std::f32::consts::SQRT_2) / 9.0
}

/// The class token, none, the class token with four registers, or with DeiT's distillation token.
const USUAL_LEADING_TOKENS: [usize; 4] = [1, 0, 5, 2];
/// Models with this many patches a side squash or crop every image to a square, as ViT, CLIP and SigLIP do.
const USUAL_SQUARE_SIDES: [usize; 9] = [7, 8, 14, 16, 24, 27, 28, 32, 37];
const USUAL_PATCH_PIXELS: [usize; 4] = [8, 14, 16, 32];
/// A grid fits an image if their aspect ratios differ by less than this share.
const ASPECT_TOLERANCE: f64 = 0.03;
/// With fewer patches, some grid fits the image by chance for one count of leading tokens or another.
const FEWEST_TELLING_PATCHES: usize = 48;

/// The rows and columns that this many keys may have on an image of this width and height, the likeliest first.
/// There are at most two: a square, and the grid that is nearest to the image's shape.
pub fn likely_grids(keys: usize, [width, height]: [usize; 2]) -> Vec<[usize; 2]> {
    let counts = || USUAL_LEADING_TOKENS.iter().filter_map(|&leading| keys.checked_sub(leading)).filter(|&n| n > 0);
    let grids_of = |patches: usize| {
        (1..=patches).filter(move |&rows| patches.is_multiple_of(rows)).map(move |rows| [rows, patches / rows])
    };
    let misfit =
        |&[rows, columns]: &[usize; 2]| (rows as f64 * width as f64 / (columns as f64 * height as f64)).ln().abs();
    let fitting = counts().flat_map(grids_of).find(|grid| misfit(grid) < ASPECT_TOLERANCE);
    let Some(side) = counts().find(|patches| patches.isqrt().pow(2) == *patches).map(usize::isqrt) else {
        let nearest = || counts().flat_map(grids_of).min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        return vec![fitting.or_else(nearest).unwrap_or([1; 2])];
    };
    let square = [side; 2];
    let Some(grid @ [rows, columns]) = fitting.filter(|[rows, columns]| rows != columns) else { return vec![square] };

    let has_same_patches = rows * columns == side * side;
    let is_likelier = if USUAL_SQUARE_SIDES.contains(&side) {
        has_same_patches && USUAL_PATCH_PIXELS.iter().any(|pixels| [columns * pixels, rows * pixels] == [width, height])
    } else {
        has_same_patches || rows * columns >= FEWEST_TELLING_PATCHES
    };
    if is_likelier { vec![grid, square] } else { vec![square, grid] }
}
