//! The picture of the whole model: a row of stages, through which each token's lane runs.

mod attention;
mod lanes;
mod layout;
mod pen;
mod stage_view;

use web_sys::Element;
use yew::prelude::*;

use self::layout::Layout;
pub use self::layout::{flows_down, max_lanes};
use self::stage_view::{StageLook, StageView};
use super::caption::caption;
use super::details::Detail;
use super::predictions::Predictions;
use super::session::Shown;
use super::stage::{AFTER_LAYER, BEFORE_LAYER, Stage, stages_of_layer};
use super::stage_facts::{parameters_text, parent_name};
use super::state::ModelState;
use super::tokens::TokenButtons;
use super::tour_steps::TOUR;
use crate::data::table::{ExportTable, TableCell};
use crate::state::{SettingsPatch, change};
use crate::t;
use crate::ui::export::use_export_table;
use crate::ui::hooks::{EmitSome, focus_without_scrolling, use_css_length};

/// The padding of an open stage, on both sides together.
const DETAIL_PADDING: f32 = 28.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub shown: Shown,
    pub state: ModelState,
    /// Whether `shown` is of an earlier state.
    pub is_stale: bool,
    pub width: f32,
    pub on_patch: Callback<SettingsPatch>,
}

#[component]
pub fn Picture(Props { shown, state, is_stale, width, on_patch }: &Props) -> Html {
    let scene = &shown.scene;
    let root = use_node_ref();
    let layout = Layout::new(*width, scene);
    use_css_length(&root, "--margin", layout.margin);
    use_css_length(&root, "--breadth", layout.breadth());
    use_css_length(&root, "--lead", layout.lead());
    use_css_length(&root, "--tokens-length", layout.length(Stage::Tokens, scene));
    let hovered = use_state_eq(|| None::<usize>);
    let on_hover = use_callback(hovered.setter(), |token, setter| setter.set(token));
    let lit = hovered.filter(|token| scene.lanes.contains(token)).unwrap_or(scene.query);
    use_export_table(&root, {
        let scene = scene.clone();
        move || {
            let row = |query: usize| {
                let weight =
                    |&key: &usize| scene.weight(query, key).filter(|_| scene.visible_keys(query).contains(&key));
                let weights = scene.keys.iter().map(|key| weight(key).map_or(TableCell::Blank, TableCell::Number));
                [TableCell::from(&*scene.tokens[query].label)].into_iter().chain(weights).collect()
            };
            ExportTable { columns: scene.key_labels(), rows: scene.lanes.clone().map(row).collect() }
        }
    });

    let open_stage = state.open_stage;
    let spotlight = state.tour.map_or(&[][..], |step| TOUR[step - 1].spotlight);
    let stage_view = |stage: Stage| {
        let look = match open_stage {
            Some(open) if open == stage => StageLook::Open,
            Some(_) if !layout.is_vertical && stage != Stage::Tokens => StageLook::Squeezed,
            _ if spotlight.is_empty() || stage == Stage::Tokens => StageLook::Plain,
            _ if spotlight.contains(&stage) => StageLook::InSpotlight,
            _ => StageLook::Dimmed,
        };
        let room = if layout.is_vertical { *width } else { layout.room(stage, open_stage, scene) };
        let content = match stage {
            Stage::Tokens => html! { <TokenButtons {scene} {lit} on_hover={&on_hover} {on_patch} /> },
            Stage::Output => html! {
                <Predictions {scene} state={state.clone()} {is_stale} is_open={look == StageLook::Open} {on_patch} />
            },
            _ => Html::default(),
        };
        let beside = if stage == Stage::Tokens && !layout.is_vertical { layout.length(stage, scene) } else { 0.0 };
        let detail = html! {
            if look == StageLook::Open {
                <Detail {stage} shown={shown.clone()} state={state.clone()} width={room - beside - DETAIL_PADDING}
                    {on_patch} />
            }
        };
        html! {
            <StageView key={stage as usize} {scene} {stage} {layout} {room} {look} {lit} {content} {detail}
                on_hover={&on_hover} {on_patch} />
        }
    };
    let picture = root.clone();
    let onkeydown = on_patch.emit_some(move |event: KeyboardEvent| {
        open_stage.filter(|_| event.key() == "Escape")?;
        event.prevent_default();
        let heading = picture.cast::<Element>()?.query_selector(".open > .model-heading").ok()??;
        focus_without_scrolling(&heading);
        Some(vec![change("stage", "none")])
    });
    let layer_modules = scene.layer_architecture().modules();
    let layer_title = t!(
        "model-layer-title",
        layer = scene.layer,
        module = parent_name(&layer_modules),
        parameters = parameters_text(&layer_modules)
    );
    let direction = if layout.is_vertical { "vertical" } else { "horizontal" };
    html! {
        <>
            <div ref={root} class={classes!("model-picture", direction)} {onkeydown}
                onpointerleave={on_hover.reform(|_| None)}>
                { for BEFORE_LAYER.map(stage_view) }
                <div key="layer" class="model-layer" role="group" aria-label={layer_title.clone()}>
                    <p class="model-layer-title" aria-hidden="true">{ layer_title }</p>
                    <div>{ for stages_of_layer(scene.kind).into_iter().map(stage_view) }</div>
                </div>
                { for AFTER_LAYER.map(stage_view) }
            </div>
            { caption(scene, lit) }
        </>
    }
}
