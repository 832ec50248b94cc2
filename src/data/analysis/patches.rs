//! Analyses attention on an image's patches: how to colour it, how far it reaches, and which grid it lies on.

use super::scale::{ColourScale, ScaleKind};
use crate::base::sort::StableSort;
use crate::data::patch_grid::PatchGrid;

/// How one token's weights are laid over a photo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlay {
    pub smooth: bool,
    /// The opacity of the strongest colour, in per cent.
    pub opacity: u8,
    /// Weights above this percentile all get the strongest colour.
    pub clip: u8,
    /// If set, there are no colours. Only the strongest patches show, which hold this many per cent of the weight.
    pub keep: Option<u8>,
}

impl Default for Overlay {
    fn default() -> Self {
        Self { smooth: false, opacity: 65, clip: 99, keep: None }
    }
}

impl Overlay {
    /// The colour scale for these weights. The percentile is by nearest rank, so it is always some patch's weight.
    pub fn scale(self, weights: &[f32]) -> ColourScale {
        let mut magnitudes: Vec<f32> = weights.iter().map(|weight| weight.abs()).collect();
        let rank = (magnitudes.len() * usize::from(self.clip)).div_ceil(100).max(1) - 1;
        let (_, percentile, _) = magnitudes.select_nth_unstable_by(rank, f32::total_cmp);
        let high = percentile.max(f32::MIN_POSITIVE);
        ColourScale {
            kind: ScaleKind::Linear,
            low: if weights.iter().any(|&weight| weight < 0.0) { -high } else { 0.0 },
            high,
        }
    }
}

/// Marks the fewest patches that hold this many per cent of the patches' weight (Caron et al., 2021).
pub fn strongest_patches(weights: &[f32], per_cent: u8) -> Vec<bool> {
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

/// The mean attention distance, in the pixels that the model is given (Dosovitskiy et al., 2020). `weights`
/// gives a query patch's weights on all patches. Each row is rescaled to sum to 1 without the leading tokens.
pub fn mean_distance<'a>(grid: PatchGrid, weights: impl Fn(usize) -> &'a [f32]) -> f32 {
    let PatchGrid { rows, columns, stride, .. } = grid;
    let mut sum = 0.0;
    // The distance, in patches, for each offset in rows and columns.
    let distances: Vec<f32> =
        (0..rows * columns).map(|offset| ((offset / columns) as f32).hypot((offset % columns) as f32)).collect();
    for query in 0..rows * columns {
        let mut weighted_distance = 0.0;
        let mut total = f32::MIN_POSITIVE;
        for (row, weights) in weights(query).chunks_exact(columns).enumerate() {
            let row_distances = &distances[row.abs_diff(query / columns) * columns..];
            for (column, weight) in weights.iter().enumerate() {
                weighted_distance += weight * row_distances[column.abs_diff(query % columns)];
                total += weight;
            }
        }
        sum += weighted_distance / total;
    }
    stride as f32 * sum / (rows * columns) as f32
}

/// The `mean_distance` of a uniform 3 × 3 convolution on the patches: four neighbours at 1, four at √2, and itself.
pub fn convolution_distance(grid: PatchGrid) -> f32 {
    grid.stride as f32 * 4.0 * (1.0 + std::f32::consts::SQRT_2) / 9.0
}

/// How many tokens may come before the patches: a class token, none, a class token with four registers, or a class
/// token with DeiT's distillation token.
const USUAL_LEADING_TOKENS: [usize; 4] = [1, 0, 5, 2];
/// Models with this many patches a side squash or crop every image to a square, as ViT, CLIP and SigLIP do.
const USUAL_SQUARE_SIDES: [usize; 9] = [7, 8, 14, 16, 24, 27, 28, 32, 37];
const USUAL_PATCH_PIXELS: [usize; 4] = [8, 14, 16, 32];
/// A grid fits an image if their aspect ratios differ by less than this share.
const ASPECT_TOLERANCE: f64 = 0.03;
/// With fewer patches, some grid fits the image by chance for one count of leading tokens or another.
const MIN_CONVINCING_PATCHES: usize = 48;

/// The rows and columns that this many keys may have on an image of this width and height, the likeliest first.
/// There are at most two: a square, and the grid that is nearest to the image's shape.
pub fn likely_grids(keys: usize, [width, height]: [usize; 2]) -> Vec<[usize; 2]> {
    let patch_counts =
        || USUAL_LEADING_TOKENS.iter().filter_map(|&leading| keys.checked_sub(leading)).filter(|&patches| patches > 0);
    let grids_of = |patches: usize| {
        (1..=patches).filter(move |&rows| patches.is_multiple_of(rows)).map(move |rows| [rows, patches / rows])
    };
    let aspect_error =
        |&[rows, columns]: &[usize; 2]| (rows as f64 * width as f64 / (columns as f64 * height as f64)).ln().abs();
    let fitting = patch_counts().flat_map(grids_of).find(|grid| aspect_error(grid) < ASPECT_TOLERANCE);
    let Some(side) = patch_counts().find(|patches| patches.isqrt().pow(2) == *patches).map(usize::isqrt) else {
        let nearest = || patch_counts().flat_map(grids_of).min_by(|a, b| aspect_error(a).total_cmp(&aspect_error(b)));
        return vec![fitting.or_else(nearest).unwrap_or([1; 2])];
    };
    let square = [side; 2];
    let Some(grid @ [rows, columns]) = fitting.filter(|[rows, columns]| rows != columns) else { return vec![square] };

    let has_same_patches = rows * columns == side * side;
    let is_likelier = if USUAL_SQUARE_SIDES.contains(&side) {
        has_same_patches && USUAL_PATCH_PIXELS.iter().any(|pixels| [columns * pixels, rows * pixels] == [width, height])
    } else {
        has_same_patches || rows * columns >= MIN_CONVINCING_PATCHES
    };
    if is_likelier { vec![grid, square] } else { vec![square, grid] }
}
