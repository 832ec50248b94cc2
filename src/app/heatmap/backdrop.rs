//! The image that given maps are laid over, and how their keys fall on it.

use std::rc::Rc;

use yew::prelude::*;

use crate::base::error::Result;
use crate::base::strings::Message;
use crate::data::analysis::given::GivenMaps;
use crate::data::analysis::patches::likely_grids;
use crate::data::patch_grid::PatchGrid;
use crate::data::reading::AcceptedFiles;
use crate::state::{Settings, SettingsPatch, change, reset};
use crate::ui::hooks::{PtrEq, Status};
use crate::ui::open_files::bar::Pick;
use crate::ui::open_files::{OpenFiles, use_photo_taker, use_previews};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::{Params, field, join, pair};
use crate::ui::views::picture::Backdrop;
use crate::{error, t};

/// A 3 × 3 grid.
const FEWEST_KEYS: usize = 9;

pub struct Underlay {
    pub backdrop: Option<Backdrop>,
    pub controls: Html,
    pub status: Status,
    pub problems: Vec<Message>,
}

/// Stretched over the whole image, or if `is_cropped`, over as much of its middle as square patches cover.
fn placed([rows, columns]: [usize; 2], keys: usize, image: [usize; 2], is_cropped: bool) -> Result<PatchGrid> {
    let leading = rows.checked_mul(columns).and_then(|patches| keys.checked_sub(patches));
    let leading = leading.ok_or_else(|| error!(Input, "error-grid", rows = rows, columns = columns, keys = keys))?;
    let [width, height] = image.map(|side| side as f32);
    let side = (width / columns as f32).min(height / rows as f32);
    let [x, y] = if is_cropped {
        [(width - side * columns as f32) / 2.0, (height - side * rows as f32) / 2.0]
    } else {
        [0.0; 2]
    };
    Ok(PatchGrid {
        rows,
        columns,
        leading,
        frame: [x, y, width - x, height - y],
        image,
        input: [columns, rows],
        stride: 1,
    })
}

#[hook]
pub fn use_underlay(
    maps: Option<&PtrEq<GivenMaps>>,
    settings: &Rc<Settings>,
    on_patch: &Callback<SettingsPatch>,
    attempt: u32,
) -> Underlay {
    let params = Params::new(settings, on_patch);
    let keys = maps.map_or(0, |maps| maps.keys.len());
    let is_site = use_context::<OpenFiles>().is_some_and(|open_files| open_files.is_site);
    let name = settings.get("image").map(str::trim).filter(|name| !name.is_empty() && keys > 0);
    let loaded = use_previews(name, attempt);
    let taker =
        use_callback(on_patch.clone(), |name, on_patch| on_patch.emit(vec![change("image", name), reset("view")]));
    use_photo_taker((keys >= FEWEST_KEYS).then_some(taker));

    let asked = params.optional("grid", |text| pair::<usize>(text).filter(|sides| !sides.contains(&0)));
    let crop = params.switch("crop", false);
    let saved = maps.and_then(|maps| maps.description.grid).filter(|_| asked.is_none() && !crop.value);
    let backdrop = loaded.map(|loaded| {
        let (image, [photo, thumbnail]) = loaded?;
        let sides =
            asked.or(saved.map(|grid| [grid.rows, grid.columns])).unwrap_or_else(|| likely_grids(keys, image)[0]);
        let grid =
            saved.filter(|grid| grid.image == image).map_or_else(|| placed(sides, keys, image, crop.value), Ok)?;
        Ok(Backdrop { grid, photo, thumbnail })
    });
    let status = match &backdrop {
        Some(Err(error)) => Status::Failed(Clone::clone(error)),
        None if name.is_some() => Status::Loading,
        _ => Status::Ready,
    };
    let is_forgotten = matches!(&status, Status::Failed(error) if error.message.key == "error-file-forgotten");
    let backdrop = backdrop.and_then(Result::ok);

    let sides = backdrop.as_ref().map(|backdrop| [backdrop.grid.rows, backdrop.grid.columns]).or(asked);
    let side = |axis: usize, label: String| {
        let sides = sides?;
        let on_number = on_patch.reform(move |count: f64| {
            vec![change(
                "grid",
                join(&[0, 1].map(|own| if own == axis { (count as usize).max(1) } else { sides[own] })),
            )]
        });
        Some(field(label.clone(), html! { <NumberBox {label} value={sides[axis] as f64} {on_number} /> }))
    };
    let guesses = backdrop.as_ref().filter(|_| saved.is_none()).map(|backdrop| likely_grids(keys, backdrop.grid.image));
    let other_grid =
        guesses.into_iter().flatten().find(|&guess| Some(guess) != sides).map(|guess @ [rows, columns]| {
            let onclick = params.patching(vec![change("grid", join(&guess))]);
            html! { <button {onclick}>{ t!("file-other-grid", rows = rows, columns = columns) }</button> }
        });
    let controls = html! {
        if name.is_some() {
            { side(0, t!("file-rows")) }{ side(1, t!("file-columns")) }{ other_grid.unwrap_or_default() }
            { crop.checkbox(t!("file-crop")) }
            if let Some(backdrop) = &backdrop { <span class="note">{ t!("file-leading", count = backdrop.grid.leading) }</span> }
            if is_forgotten { <Pick label={t!("file-image")} takes={AcceptedFiles::Image} /> }
            <button onclick={params.patching(["image", "grid", "crop", "view"].map(reset).into())}>{ t!("file-image-off") }</button>
        } else if is_site && keys >= FEWEST_KEYS {
            <Pick label={t!("file-image")} takes={AcceptedFiles::Image} />
        }
    };
    Underlay { backdrop, controls, status, problems: params.problems() }
}
