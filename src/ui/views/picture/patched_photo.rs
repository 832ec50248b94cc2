//! The photo that a vision model read, and the attention weights on its patches.

use crate::data::analysis::focus::Direction;
use crate::data::patch_grid::PatchGrid;
use crate::protocol::WirePicture;
use crate::ui::hooks::PtrEq;
use crate::ui::views::raster::Pixels;

/// A photo, with the grid of patches that the model cut it into.
#[derive(Clone, PartialEq)]
pub struct PatchedPhoto {
    pub grid: PatchGrid,
    pub photo: PtrEq<Pixels>,
    pub thumbnail: PtrEq<Pixels>,
}

impl PatchedPhoto {
    /// From the photo and its thumbnail as the worker sends them.
    pub fn from_previews(grid: PatchGrid, previews: [WirePicture; 2]) -> Self {
        let [photo, thumbnail] = previews.map(|picture| PtrEq::new(Pixels::from(picture)));
        Self { grid, photo, thumbnail }
    }
}

/// The weight between a subject token and each patch, from one head's `[queries, keys]`. NaN becomes 0.
pub fn patch_weights(grid: PatchGrid, weights: &[f32], direction: Direction, subject: usize) -> Vec<f32> {
    let weight = |partner: usize| {
        let (query, key) = direction.order(subject, partner);
        let weight = weights[query * grid.token_count() + key];
        if weight.is_nan() { 0.0 } else { weight }
    };
    (grid.leading..grid.token_count()).map(weight).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patch_weights_are_a_row_or_a_column_without_the_class_token() {
        let frame = [0.0, 0.0, 2.0, 1.0];
        let grid = PatchGrid { rows: 1, columns: 2, leading: 1, frame, image: [2, 1], input: [2, 1], stride: 1 };
        let weights = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, f32::NAN, 8.0, 9.0];
        assert_eq!(patch_weights(grid, &weights, Direction::LooksAt, 0), [2.0, 3.0]);
        assert_eq!(patch_weights(grid, &weights, Direction::LookedAtBy, 0), [4.0, 0.0]);
    }
}
