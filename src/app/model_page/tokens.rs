//! The tokens at the head of the lanes. For an image, each shows its patch.

use web_sys::Element;
use yew::prelude::*;

use super::scene::Scene;
use crate::data::model_info::AttentionKind;
use crate::data::patch_grid::PatchGrid;
use crate::data::token::image_token_range;
use crate::state::SettingsPatch;
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq, focus_without_scrolling};
use crate::ui::views::controls::arrow_step;
use crate::ui::views::raster::{Pixels, use_painted_canvas};

#[derive(PartialEq, Properties)]
pub struct PatchesProps {
    pub photo: PtrEq<Pixels>,
    pub grid: PatchGrid,
    /// The row and column of one patch, or `None` for all that the patches cover.
    pub patch: Option<[usize; 2]>,
}

/// A part of the photo.
#[component]
pub fn Patches(PatchesProps { photo, grid, patch }: &PatchesProps) -> Html {
    use_painted_canvas((photo.clone(), *grid, *patch), None, Some("smooth"), |(photo, grid, patch), _| {
        let height = photo.colours.len() / photo.width;
        let [left, top, right, bottom] = grid.frame.map(|edge| edge * photo.width as f32 / grid.image[0] as f32);
        let span = |start: f32, end: f32, count: usize, index: Option<usize>, limit: usize| {
            let step = (end - start) / count as f32;
            let first = ((start + step * index.unwrap_or(0) as f32) as usize).min(limit - 1);
            let past = (start + step * index.map_or(count, |index| index + 1) as f32) as usize;
            first..past.clamp(first + 1, limit)
        };
        let rows = span(top, bottom, grid.rows, patch.map(|[row, _]| row), height);
        let columns = span(left, right, grid.columns, patch.map(|[_, column]| column), photo.width);
        let colours = rows.flat_map(|row| &photo.colours[row * photo.width..][columns.clone()]).copied().collect();
        Pixels { width: columns.len(), colours }
    })
}

/// The photo and its grid, if the scene's tokens are its patches.
pub fn patched_photo(scene: &Scene) -> Option<(PtrEq<Pixels>, PatchGrid)> {
    let has_patch_lanes = matches!(scene.kind, AttentionKind::SelfAttention | AttentionKind::Vision);
    scene.photo.clone().zip(scene.outline.tokens.grid_of(scene.kind)).filter(|_| has_patch_lanes)
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: PtrEq<Scene>,
    pub lit: usize,
    pub on_hover: Callback<Option<usize>>,
    pub on_patch: Callback<SettingsPatch>,
}

/// The buttons are one tab stop. The arrow keys go through the whole text, and take the window along.
#[component]
pub fn TokenButtons(Props { scene, lit, on_hover, on_patch }: &Props) -> Html {
    let group = use_node_ref();
    use_effect_with((group.clone(), scene.query), |(group, _)| {
        let group = group.cast::<Element>().filter(|group| group.matches(":focus-within") == Ok(true));
        if let Some(chosen) = group.and_then(|group| group.query_selector("[aria-pressed=true]").ok()?) {
            focus_without_scrolling(&chosen);
        }
    });
    let onkeydown = on_patch.emit_some({
        let scene = scene.clone();
        move |event: KeyboardEvent| {
            let [across, down] = arrow_step(&event)?;
            event.prevent_default();
            let query = scene.query.checked_add_signed(across + down).filter(|&query| query < scene.tokens.len())?;
            Some(scene.choose_query(query))
        }
    });
    let button = |token: usize| {
        let label = scene.tokens[token].label.clone();
        let is_chosen = token == scene.query;
        // In a language model, an image token shows the square of patches that it was made from.
        let tokens = &scene.outline.tokens;
        let image = image_token_range(&scene.tokens).filter(|image| image.contains(&token));
        let image_token_grid =
            image.and_then(|image| Some(PatchGrid { leading: image.start, ..tokens.image_token_grid()? }));
        let patch = patched_photo(scene).or(scene.photo.clone().zip(image_token_grid)).and_then(|(photo, grid)| {
            let patch = grid.row_and_column(token)?;
            Some(html! { <Patches {photo} {grid} patch={Some(patch)} /> })
        });
        let class = classes!((token == *lit).then_some("lit"), scene.sampled.contains(&token).then_some("sampled"));
        let onclick = on_patch.reform({
            let scene = scene.clone();
            move |_| scene.choose_query(token)
        });
        html! {
            <button {class} aria-pressed={is_chosen.to_string()} tabindex={if is_chosen { "0" } else { "-1" }}
                title={label.clone()} aria-label={patch.is_some().then(|| label.clone())} {onclick}
                onpointerenter={on_hover.reform(move |_| Some(token))}>
                { patch.unwrap_or_else(|| html! { <bdi class="token">{ label }</bdi> }) }
            </button>
        }
    };
    html! {
        <div ref={group} class="model-tokens" role="group" aria-label={t!("tokens")} {onkeydown}>
            { for scene.lanes.clone().map(button) }
        </div>
    }
}
