//! One stage of the picture: its heading, its lanes, its facts, and once it is opened, its detail.

use yew::prelude::*;

use super::super::scene::Scene;
use super::super::stage::{Stage, other_kind};
use super::super::stage_facts::{parameters_text, shape_text};
use super::lanes::{OUTPUT_LENGTH, draw_lane, draw_shared, margin_note};
use super::layout::Layout;
use super::pen::{Ink, Pen};
use crate::state::{Named, SettingsPatch, change, reset};
use crate::ui::hooks::{PtrEq, use_css_length};

#[derive(Clone, Copy, PartialEq)]
pub enum StageLook {
    Plain,
    Open,
    /// Pressed together, to make room for the stage that is open.
    Squeezed,
    InSpotlight,
    Dimmed,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: PtrEq<Scene>,
    pub stage: Stage,
    pub layout: Layout,
    /// Its width on screen.
    pub room: f32,
    pub look: StageLook,
    /// The token whose path is lit.
    pub lit: usize,
    /// What the stage has besides its lanes.
    pub content: Html,
    pub detail: Html,
    pub on_hover: Callback<Option<usize>>,
    pub on_patch: Callback<SettingsPatch>,
}

/// The patch that opens a stage or closes it. The attention that is not drawn opens by taking the other's place.
fn toggle(scene: &Scene, stage: Stage, is_open: bool) -> SettingsPatch {
    if stage == Stage::OtherAttention {
        return vec![change("kind", other_kind(scene.kind).name()), change("stage", "none"), reset("key")];
    }
    vec![change("stage", if is_open { "none" } else { stage.name() }), reset("matrix"), reset("dimension")]
}

/// The stage's shape, parameter count and modules, and the note in its margin.
fn facts(scene: &Scene, stage: Stage) -> Html {
    let modules = stage.modules(scene);
    let module_names = stage.module_names(scene);
    html! {
        <>
            <p class="model-facts">
                <span class="shape">{ shape_text(&stage.shape(scene)) }</span>
                <span>{ parameters_text(&modules) }</span>
                <code title={module_names.clone()}>
                    { for module_names.split_inclusive('.').map(|part| html! { <>{ part }<wbr /></> }) }
                </code>
            </p>
            <p class="model-note">{ margin_note(scene, stage).unwrap_or_default() }</p>
        </>
    }
}

#[component]
pub fn StageView(props: &Props) -> Html {
    let &Props { ref scene, stage, layout, room, look, lit, .. } = props;
    let section = use_node_ref();
    use_css_length(&section, "--room", room);
    let is_open = look == StageLook::Open;
    let length = if stage == Stage::Output { OUTPUT_LENGTH } else { layout.length(stage, scene) };

    // Hovering draws only the lit path again.
    let all_lanes = use_memo((scene.clone(), layout), |(scene, _)| {
        let mut pen = Pen::new(layout, length, false);
        draw_shared(&mut pen, scene, stage);
        for token in scene.lanes.clone() {
            draw_lane(&mut pen, scene, stage, token);
        }
        pen.finish()
    });
    let mut lit_path = Pen::new(layout, length, true);
    draw_lane(&mut lit_path, scene, stage, lit);
    let mut lit_lane = Pen::new(layout, length, true);
    let edge = layout.lane_edge(lit);
    lit_lane.rectangle(Ink::Lane, lit_lane.start()..length, edge..edge + layout.pitch, 0.0);

    // A squeezed drawing is the same drawing, so CSS can stretch one into the other as the stage's room changes.
    let drawn_length = if look == StageLook::Squeezed { room } else { length + layout.lead() };
    let squeeze = (look == StageLook::Squeezed).then(|| format!("scale({:.4} 1)", room / length));
    let size = |along: f32, across: f32| if layout.is_vertical { [across, along] } else { [along, across] };
    let [width, height] = size(drawn_length, layout.breadth()).map(|side| format!("{side:.1}"));
    let on_toggle = props.on_patch.reform({
        let scene = scene.clone();
        move |_| toggle(&scene, stage, is_open)
    });
    let reach = |token: usize| {
        let [x, y] = size(0.0, layout.lane_edge(token)).map(|at| format!("{at:.1}"));
        let [width, height] = size(drawn_length, layout.pitch).map(|side| format!("{side:.1}"));
        let onpointerenter = props.on_hover.reform(move |_| Some(token));
        let scene = scene.clone();
        // On a phone, a tap is how a lane is lit, so only the heading opens a stage.
        let opens = !layout.is_vertical;
        let onclick = props.on_patch.reform(move |_| {
            [scene.choose_query(token), if opens { toggle(&scene, stage, is_open) } else { Vec::new() }].concat()
        });
        html! { <rect class="reach" {x} {y} {width} {height} {onpointerenter} {onclick} /> }
    };

    let facts = use_memo(scene.clone(), |scene| facts(scene, stage));
    let is_empty = matches!(stage, Stage::EarlierLayers | Stage::LaterLayers) && stage.layers(scene).is_empty();
    let look_class = match look {
        StageLook::Plain => None,
        StageLook::Open => Some("open"),
        StageLook::Squeezed => Some("squeezed"),
        StageLook::InSpotlight => Some("spotlit"),
        StageLook::Dimmed => Some("dimmed"),
    };
    let class = classes!("model-stage", look_class, is_empty.then_some("empty"));
    // An export cannot set text sideways, and leaves `.advice` out.
    let heading_class = classes!("model-heading", (look == StageLook::Squeezed).then_some("advice"));
    let expanded = (stage != Stage::OtherAttention).then(|| is_open.to_string());
    html! {
        <div ref={section} {class} data-stage={stage.name()}>
            if stage != Stage::Tokens {
                <svg class="model-lanes" viewBox={format!("0 0 {width} {height}")} {width} {height}
                    preserveAspectRatio="none" aria-hidden="true">
                    <g transform={squeeze}>
                        { lit_lane.finish() }
                        <g class="unlit">{ (*all_lanes).clone() }</g>
                        <g class="lit">{ lit_path.finish() }</g>
                    </g>
                    <g>{ for scene.lanes.clone().map(reach) }</g>
                </svg>
            }
            <div class="model-backdrop" />
            <button class={heading_class} aria-expanded={expanded} onclick={on_toggle}>
                <span>{ stage.title(scene) }</span>
            </button>
            { (*facts).clone() }
            { props.content.clone() }
            { props.detail.clone() }
        </div>
    }
}
