//! Where a photo and its patches lie in a drawing.

use yew::prelude::*;

use crate::data::patch_grid::PatchGrid;
use crate::ui::views::figure::px;

/// A rectangle's left, top, width and height, in CSS pixels.
pub type Rect = [f32; 4];

/// Where a photo lies in its drawing.
#[derive(Clone, Copy, PartialEq)]
pub struct PhotoPlacement {
    pub grid: PatchGrid,
    pub photo: Rect,
}

impl PhotoPlacement {
    /// Makes the photo as large as fits, in the middle of `area`.
    pub fn fitting(grid: PatchGrid, area: Rect) -> Self {
        let [area_left, area_top, area_width, area_height] = area;
        let zoom = (area_width / grid.image[0] as f32).min(area_height / grid.image[1] as f32);
        let [width, height] = grid.image.map(|side| (side as f32 * zoom).round().max(1.0));
        let left = (area_left + (area_width - width) / 2.0).round();
        let top = (area_top + (area_height - height) / 2.0).round();
        Self { grid, photo: [left, top, width, height] }
    }

    /// Converts a box's left, top, right and bottom in the image's pixels. What lies outside the image is cut off.
    pub fn rect_of(&self, [left, top, right, bottom]: [f32; 4]) -> Rect {
        let [photo_left, photo_top, photo_width, photo_height] = self.photo;
        let x = |pixels: f32| (pixels / self.grid.image[0] as f32).clamp(0.0, 1.0) * photo_width;
        let y = |pixels: f32| (pixels / self.grid.image[1] as f32).clamp(0.0, 1.0) * photo_height;
        [photo_left + x(left), photo_top + y(top), x(right) - x(left), y(bottom) - y(top)]
    }

    /// The part of the photo that the model saw.
    pub fn patches(&self) -> Rect {
        self.rect_of(self.grid.frame)
    }

    /// Whether the model's preprocessing cut off a part of the photo.
    pub fn is_cropped(&self) -> bool {
        let [.., photo_width, photo_height] = self.photo;
        let [.., width, height] = self.patches();
        photo_width - width > 1.0 || photo_height - height > 1.0
    }

    pub fn patch(&self, [row, column]: [usize; 2]) -> Rect {
        let [left, top, width, height] = self.patches();
        let patch_width = width / self.grid.columns as f32;
        let patch_height = height / self.grid.rows as f32;
        [left + column as f32 * patch_width, top + row as f32 * patch_height, patch_width, patch_height]
    }

    /// The index of the token whose patch lies under a point.
    pub fn token_at(&self, [x, y]: [f32; 2]) -> Option<usize> {
        let [left, top, width, height] = self.patches();
        let PatchGrid { rows, columns, leading, .. } = self.grid;
        let index = |share: f32, count: usize| (0.0..1.0).contains(&share).then_some((share * count as f32) as usize);
        let row = index((y - top) / height, rows)?;
        let column = index((x - left) / width, columns)?;
        Some(leading + row * columns + column)
    }
}

pub fn rectangle(class: impl Into<Classes>, [x, y, width, height]: Rect) -> Html {
    html! { <rect class={class.into()} x={px(x)} y={px(y)} width={px(width)} height={px(height)} /> }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A 200 × 100 photo, drawn at twice its size, whose central square is cut into 2 × 2 patches.
    fn placement() -> PhotoPlacement {
        let frame = [50.0, 0.0, 150.0, 100.0];
        let grid = PatchGrid { rows: 2, columns: 2, leading: 1, frame, image: [200, 100], input: [32; 2], stride: 16 };
        PhotoPlacement::fitting(grid, [0.0, 0.0, 400.0, 300.0])
    }

    #[test]
    fn a_photo_is_centred_and_its_patches_cover_the_crop() {
        assert_eq!(placement().photo, [0.0, 50.0, 400.0, 200.0]);
        assert_eq!(placement().patches(), [100.0, 50.0, 200.0, 200.0]);
        assert_eq!(placement().patch([1, 0]), [100.0, 150.0, 100.0, 100.0]);
    }

    #[test]
    fn a_photo_is_cropped_unless_its_patches_cover_it() {
        let mut placement = placement();
        assert!(placement.is_cropped());
        placement.grid.frame = [0.0, 0.0, 200.0, 100.0];
        assert!(!placement.is_cropped());
    }

    #[test]
    fn a_point_finds_its_patchs_token_after_the_class_token() {
        let points = [[110.0, 60.0], [210.0, 60.0], [110.0, 160.0], [90.0, 60.0], [300.0, 60.0]];
        assert_eq!(points.map(|point| placement().token_at(point)), [Some(1), Some(2), Some(3), None, None]);
    }

    #[test]
    fn a_box_is_cut_off_at_the_photos_edges() {
        assert_eq!(placement().rect_of([-20.0, 50.0, 100.0, 500.0]), [0.0, 150.0, 200.0, 100.0]);
    }
}
