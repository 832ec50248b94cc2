//! Loads the image that given maps are drawn over, and works out which part of it each key covers.

use std::rc::Rc;

use yew::prelude::*;

use crate::base::error::Result;
use crate::base::strings::Message;
use crate::data::analysis::given::GivenMaps;
use crate::data::analysis::patches::likely_grids;
use crate::data::patch_grid::PatchGrid;
use crate::data::reading::AcceptedFiles;
use crate::state::{Settings, SettingsPatch, change, reset};
use crate::ui::export::blob;
use crate::ui::hooks::{PtrEq, Status, use_loaded};
use crate::ui::open_files::bar::FilePicker;
use crate::ui::open_files::{OpenFiles, Previews, decode_photo, use_image_handler, use_previews};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::{Params, field, join_numbers, parse_pair};
use crate::ui::views::picture::PatchedPhoto;
use crate::{error, t};

/// Maps with too few keys for a 3 × 3 grid of patches are not offered an image.
const MIN_KEYS: usize = 9;
// The indices of a grid's shape, which is `[rows, columns]`.
const ROWS: usize = 0;
const COLUMNS: usize = 1;

/// What `use_patched_photo` returns.
pub struct PatchedPhotoState {
    /// The image and its grid of patches, once the image has loaded.
    pub patched_photo: Option<PatchedPhoto>,
    /// The controls that choose the image and its grid, for the file bar.
    pub controls: Html,
    pub status: Status,
    /// Notices about settings whose values could not be understood.
    pub problems: Vec<Message>,
}

/// Lays a grid of patches on an image of `[width, height]` pixels. Any keys beyond the patches are leading tokens.
///
/// The grid is stretched over the whole image. If `is_cropped`, its patches stay square and it is centred instead.
fn place_grid([rows, columns]: [usize; 2], keys: usize, image: [usize; 2], is_cropped: bool) -> Result<PatchGrid> {
    let leading = rows.checked_mul(columns).and_then(|patches| keys.checked_sub(patches));
    let leading = leading.ok_or_else(|| error!(Input, "error-grid", rows = rows, columns = columns, keys = keys))?;
    let [width, height] = image.map(|side| side as f32);
    let patch_side = (width / columns as f32).min(height / rows as f32);
    let margin_x = if is_cropped { (width - patch_side * columns as f32) / 2.0 } else { 0.0 };
    let margin_y = if is_cropped { (height - patch_side * rows as f32) / 2.0 } else { 0.0 };
    let frame = [margin_x, margin_y, width - margin_x, height - margin_y];
    Ok(PatchGrid { rows, columns, leading, frame, image, input: [columns, rows], stride: 1 })
}

/// The box that sets one `axis` of the grid's `shape`.
fn grid_side_field(label: String, shape: [usize; 2], axis: usize, on_patch: &Callback<SettingsPatch>) -> Html {
    let on_number = on_patch.reform(move |count: f64| {
        let mut shape = shape;
        shape[axis] = (count as usize).max(1);
        vec![change("grid", join_numbers(&shape))]
    });
    field(label.clone(), html! { <NumberBox {label} value={shape[axis] as f64} {on_number} /> })
}

/// The button that tries another likely shape for the grid, if there is one.
fn other_grid_button(grid: &PatchGrid, keys: usize, params: &Params) -> Html {
    let other = likely_grids(keys, grid.image).into_iter().find(|&shape| shape != [grid.rows, grid.columns]);
    let Some(shape @ [rows, columns]) = other else { return Html::default() };
    let onclick = params.on_click_patch(vec![change("grid", join_numbers(&shape))]);
    html! { <button {onclick}>{ t!("file-other-grid", rows = rows, columns = columns) }</button> }
}

/// A recording's photo, with the grid of patches that was recorded for it.
fn photo_of(maps: &PtrEq<GivenMaps>) -> Option<(&[u8], PatchGrid)> {
    maps.recording.as_ref()?.photo.as_deref().zip(maps.description.grid)
}

/// The photo that a recording holds, once it has been decoded.
#[hook]
fn use_recorded_photo(maps: Option<&PtrEq<GivenMaps>>) -> Option<Result<Previews>> {
    let decoded = use_loaded(maps.cloned(), async |maps: PtrEq<GivenMaps>| {
        let (file, grid) = photo_of(&maps)?;
        Some(decode_photo(&blob([file], "image/jpeg")).await.map(|pictures| (grid.image, pictures)))
    });
    decoded.flatten()
}

/// The image that the setting `image` names, or else a recording's, placed under `maps`. A new `attempt`
/// loads it again.
///
/// Its grid is the one in the setting `grid`, or else the one that was saved with the maps, or else a guess.
#[hook]
pub fn use_patched_photo(
    maps: Option<&PtrEq<GivenMaps>>,
    settings: &Rc<Settings>,
    on_patch: &Callback<SettingsPatch>,
    attempt: u32,
) -> PatchedPhotoState {
    let params = Params::new(settings, on_patch);
    let keys = maps.map_or(0, |maps| maps.keys.len());
    let is_site = use_context::<OpenFiles>().is_some_and(|open_files| open_files.is_site);
    let image_name = settings.get("image").map(str::trim).filter(|name| !name.is_empty() && keys > 0);
    let recorded_photo = use_recorded_photo(maps.filter(|_| image_name.is_none()));
    let awaits_photo = image_name.is_some() || maps.and_then(photo_of).is_some();
    let previews = use_previews(image_name, attempt).or(recorded_photo);
    let on_image =
        use_callback(on_patch.clone(), |name, on_patch| on_patch.emit(vec![change("image", name), reset("view")]));
    use_image_handler((keys >= MIN_KEYS).then_some(on_image));

    let requested_shape = params.optional("grid", |text| parse_pair::<usize>(text).filter(|shape| !shape.contains(&0)));
    let crop = params.switch("crop", false);
    let is_overruled = requested_shape.is_some() || crop.value;
    let saved_grid = if is_overruled { None } else { maps.and_then(|maps| maps.description.grid) };
    let patched_photo = previews.map(|previews| -> Result<PatchedPhoto> {
        let (image_size, [photo, thumbnail]) = previews?;
        let saved_shape = saved_grid.map(|grid| [grid.rows, grid.columns]);
        let shape = requested_shape.or(saved_shape).unwrap_or_else(|| likely_grids(keys, image_size)[0]);
        let grid = match saved_grid {
            Some(grid) if grid.image == image_size => grid,
            _ => place_grid(shape, keys, image_size, crop.value)?,
        };
        Ok(PatchedPhoto { grid, photo, thumbnail })
    });
    let status = match &patched_photo {
        Some(Err(error)) => Status::Failed(error.clone()),
        None if awaits_photo => Status::Loading,
        _ => Status::Ready,
    };
    let is_file_missing = matches!(&status, Status::Failed(error) if error.message.key == "error-file-forgotten");
    let patched_photo = patched_photo.and_then(Result::ok);

    let grid = patched_photo.as_ref().map(|patched_photo| &patched_photo.grid);
    let shape = grid.map(|grid| [grid.rows, grid.columns]).or(requested_shape);
    let other_grid_button = match grid {
        Some(grid) if saved_grid.is_none() => other_grid_button(grid, keys, &params),
        _ => Html::default(),
    };
    let on_remove = params.on_click_patch(["image", "grid", "crop", "view"].map(reset).into());
    let controls = html! {
        if image_name.is_some() {
            { shape.map(|shape| grid_side_field(t!("file-rows"), shape, ROWS, on_patch)) }
            { shape.map(|shape| grid_side_field(t!("file-columns"), shape, COLUMNS, on_patch)) }
            { other_grid_button }
            { crop.checkbox(t!("file-crop")) }
            if let Some(grid) = grid {
                <span class="note">{ t!("file-leading", count = grid.leading) }</span>
            }
            if is_file_missing {
                <FilePicker label={t!("file-image")} accepts={AcceptedFiles::Image} />
            }
            <button onclick={on_remove}>{ t!("file-image-off") }</button>
        } else if is_site && keys >= MIN_KEYS && !awaits_photo {
            <FilePicker label={t!("file-image")} accepts={AcceptedFiles::Image} />
        }
    };
    PatchedPhotoState { patched_photo, controls, status, problems: params.notices() }
}

#[cfg(test)]
mod tests {
    use super::place_grid;

    #[test]
    fn a_grid_is_stretched_over_the_image_or_centred_with_square_patches() {
        let stretched = place_grid([14, 14], 197, [420, 280], false).unwrap();
        assert_eq!(stretched.leading, 1);
        assert_eq!(stretched.frame, [0.0, 0.0, 420.0, 280.0]);
        let cropped = place_grid([14, 14], 197, [420, 280], true).unwrap();
        assert_eq!(cropped.frame, [70.0, 0.0, 350.0, 280.0]);
    }

    #[test]
    fn a_grid_with_more_patches_than_keys_is_refused() {
        assert!(place_grid([4, 4], 15, [100, 100], false).is_err());
        assert!(place_grid([usize::MAX, 2], 15, [100, 100], false).is_err());
    }
}
