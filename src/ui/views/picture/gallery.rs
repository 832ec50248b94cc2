//! One token's attention over the photo, in every head of a layer.

use std::rc::Rc;

use yew::prelude::*;

use super::legend::overlay_legend;
use super::overlay::PhotoOverlay;
use super::patched_photo::{PatchedPhoto, patch_weights};
use super::placement::{PhotoPlacement, rectangle};
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::Direction;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::patches::Overlay;
use crate::data::patch_grid::PatchGrid;
use crate::data::table::ExportTable;
use crate::t;
use crate::ui::export::use_export_table;
use crate::ui::hooks::{PtrEq, Size, use_size};
use crate::ui::views::figure::{px, role_classes};
use crate::ui::views::text::weight;

const TITLE_HEIGHT: f32 = 20.0;
const GAP: f32 = 6.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub patched_photo: PatchedPhoto,
    pub overlay: Overlay,
    /// The layer's attention weights, `[heads, queries, keys]`.
    pub layer: PtrEq<Tensor>,
    pub direction: Direction,
    /// The token whose weights are shown.
    pub subject: usize,
    /// Whether this is a detector's cross-attention, whose subject is an object query and not a patch.
    pub is_cross: bool,
    pub caption: Html,
    pub on_head: Callback<usize>,
}

/// The rows and columns of photos, one for each head, centred in the drawing.
struct GalleryLayout {
    grid: PatchGrid,
    columns: usize,
    photo_size: [f32; 2],
    /// The top left of the first head's title.
    corner: [f32; 2],
}

impl GalleryLayout {
    /// Takes the number of columns that makes the photos largest.
    fn new(grid: PatchGrid, heads: usize, size: Size) -> Self {
        let with_photo_size = |columns: usize| {
            let max_width = size.width / columns as f32 - GAP;
            let max_height = size.height / heads.div_ceil(columns) as f32 - TITLE_HEIGHT;
            let [.., width, height] = PhotoPlacement::fitting(grid, [0.0, 0.0, max_width, max_height]).photo;
            (columns, [width, height])
        };
        let largest = (1..=heads).map(with_photo_size).max_by(|(_, [a, _]), (_, [b, _])| a.total_cmp(b));
        let (columns, photo_size @ [width, height]) = largest.unwrap_or_default();
        let spare_width = size.width - (width + GAP) * columns as f32 + GAP;
        let spare_height = size.height - (height + TITLE_HEIGHT) * heads.div_ceil(columns) as f32;
        Self { grid, columns, photo_size, corner: [spare_width, spare_height].map(|spare| (spare / 2.0).floor()) }
    }

    fn placement(&self, head: usize) -> PhotoPlacement {
        let [width, height] = self.photo_size;
        let left = self.corner[0] + (width + GAP) * (head % self.columns) as f32;
        let top = self.corner[1] + (height + TITLE_HEIGHT) * (head / self.columns) as f32 + TITLE_HEIGHT;
        PhotoPlacement { grid: self.grid, photo: [left, top, width, height] }
    }
}

/// The weights as a table, with a row for each head and a column for each patch.
fn export_table(grid: PatchGrid, weights: &[Rc<Vec<f32>>]) -> ExportTable {
    let patches: Vec<_> = grid.labels().into_iter().skip(grid.leading).map(|token| token.label).collect();
    let heads: Vec<_> = (0..weights.len()).map(|head| t!("stepper-head", head = head)).collect();
    let map = MaskedMatrix::from_fn(heads.len(), patches.len(), |head, patch| Some(weights[head][patch]));
    ExportTable::from_map(&map, &heads, &patches)
}

/// What is drawn over one head's photo: its title, the top of its colour scale, and the subject's patch.
fn head_marks(props: &Props, head: usize, placement: PhotoPlacement, weights: &[f32]) -> Html {
    let [left, top, width, _] = placement.photo;
    let title_y = top - 9.0;
    let subject_patch = if props.is_cross { None } else { placement.grid.row_and_column(props.subject) };
    let (subject_role, _) = role_classes(props.direction);
    html! {
        <g class="head-tile" onclick={props.on_head.reform(move |_| head)}>
            <text x={px(left)} y={px(title_y)}>{ t!("stepper-head", head = head) }</text>
            if props.overlay.keep.is_none() && width > 100.0 {
                <text class="note" x={px(left + width)} y={px(title_y)} text-anchor="end">
                    { weight(props.overlay.scale(weights).high) }
                </text>
            }
            if let Some(patch) = subject_patch {
                { rectangle(classes!("patch", subject_role), placement.patch(patch)) }
            }
            { rectangle("area", placement.photo) }
        </g>
    }
}

/// The gallery view, in which a click on a photo chooses its head.
#[component]
pub fn Gallery(props: &Props) -> Html {
    let Props { patched_photo, overlay, layer, direction, subject, caption, .. } = props;
    let area = use_node_ref();
    let grid = patched_photo.grid;
    let heads = layer.rows();
    let size = use_size(&area);
    let weights_of = |head: usize| Rc::new(patch_weights(grid, layer.slice(head), *direction, *subject));
    let weights: Vec<_> = (0..heads).map(weights_of).collect();
    let exported = weights.clone();
    use_export_table(&area, move || export_table(grid, &exported));

    let layout = GalleryLayout::new(grid, heads, size);
    let photos = weights.iter().enumerate().map(|(head, weights)| {
        let placement = layout.placement(head);
        html! { <PhotoOverlay photo={patched_photo.thumbnail.clone()} {placement} {weights} overlay={*overlay} /> }
    });
    let marks = (0..heads).map(|head| head_marks(props, head, layout.placement(head), &weights[head]));
    html! {
        <figure class="stage picture gallery">
            <div ref={area} class="drawing" role="img" aria-label={t!("view-gallery")}>
                if size.width > 0.0 {
                    { for photos }
                    <svg class="marks" aria-hidden="true" width={px(size.width)} height={px(size.height)}>
                        { for marks }
                    </svg>
                }
            </div>
            <figcaption>
                <p class="caption" part="caption">{ caption.clone() }</p>
                { overlay_legend(*overlay, None, layout.placement(0)) }
            </figcaption>
        </figure>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn six_square_photos_fill_a_wide_drawing_in_two_rows() {
        let frame = [0.0, 0.0, 50.0, 50.0];
        let grid = PatchGrid { rows: 2, columns: 2, leading: 1, frame, image: [50; 2], input: [50; 2], stride: 25 };
        let layout = GalleryLayout::new(grid, 6, Size { width: 318.0, height: 240.0 });
        assert_eq!(layout.columns, 3);
        assert_eq!(layout.placement(0).photo, [3.0, 20.0, 100.0, 100.0]);
        assert_eq!(layout.placement(4).photo, [109.0, 140.0, 100.0, 100.0]);
    }
}
