//! The guided tour. Each step lights some stages or opens one, and reads its numbers from the scene.

use web_sys::Element;
use yew::prelude::*;

use super::scene::Scene;
use super::stage::Stage;
use super::tour_steps::{TOUR, TourStep};
use crate::data::architecture::AttentionPositions;
use crate::state::{Named, SettingsPatch, change, reset};
use crate::t;
use crate::ui::hooks::{
    EmitSome, FrameContext, PtrEq, focus_without_scrolling, next_paint, reveal, use_presenter_clicker,
};
use crate::ui::open_files::OpenFiles;
use crate::ui::views::controls::arrow_step;
use crate::ui::views::text::{token, weight, with_nodes};

/// The patch that goes to a step, or with `None` leaves the tour.
pub fn go_to(step: Option<usize>) -> SettingsPatch {
    let tour = step.map_or(reset("tour"), |step| change("tour", step));
    vec![tour, reset("stage"), reset("matrix"), reset("dimension")]
}

/// What any step's text may name.
fn step_text(step: &TourStep, scene: &Scene) -> Html {
    let key = scene.strongest_key(scene.query);
    let key_label = &scene.key_tokens[key].label;
    let attention = scene.attention();
    let in_colour = |role: &'static str, word: String| html! { <b class={role}>{ word }</b> };
    let amount = scene.weight(scene.query, key).map(weight).unwrap_or_default();
    let nodes = vec![
        ("query", token("query", &scene.tokens[scene.query].label)),
        ("key", token("key", key_label)),
        ("value", token("value", key_label)),
        ("weight", html! { <b>{ amount }</b> }),
        ("q", in_colour("query", t!("tour-word-query"))),
        ("k", in_colour("key", t!("tour-word-key"))),
        ("v", in_colour("value", t!("tour-word-value"))),
        ("d_model", attention.d_model().into()),
        ("d_head", attention.d_head().into()),
        ("heads", attention.heads.into()),
        ("layers", scene.stack().layers.len().into()),
    ];
    let text = match step.spotlight {
        [Stage::Output] if scene.vision().is_some() => "model-explain-connector",
        [Stage::Output] if scene.feeds_decoder() => "model-explain-decoder",
        [Stage::Output] if scene.architecture().task.is_none() => "model-explain-hidden-state",
        [Stage::Output] if !scene.architecture().generates => "model-explain-logits",
        _ => step.text,
    };
    let gets_value = scene.traces.is_some() && !scene.is_ablated && (scene.is_cross() || key != scene.query);
    let remark = match text {
        "tour-qkv" if scene.is_cross() => Some("tour-qkv-cross"),
        "tour-match" if attention.positions == AttentionPositions::RelativeBias => Some("tour-match-bias"),
        "tour-match" if scene.traces.is_some() => Some("tour-match-example"),
        "tour-mix" if gets_value => Some("tour-mix-example"),
        _ => None,
    };
    let remark = remark.map(|remark| with_nodes(remark, nodes.clone()));
    html! { <>{ with_nodes(text, nodes) }{ " " }{ remark.unwrap_or_default() }</> }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: PtrEq<Scene>,
    /// Counted from 1. `None` outside the tour, where a presenter's clicker can still start it.
    pub step: Option<usize>,
    /// The element that holds the picture.
    pub page: NodeRef,
    /// The button that starts the tour. It hands the focus over, and gets it back at the end.
    pub tour_button: NodeRef,
    pub on_patch: Callback<SettingsPatch>,
}

#[component]
pub fn Tour(Props { scene, step, page, tour_button, on_patch }: &Props) -> Html {
    let step = *step;
    let step_by = on_patch.emit_some(move |offset: isize| {
        let target = step.unwrap_or(0).checked_add_signed(offset).filter(|target| (1..=TOUR.len()).contains(target))?;
        Some(go_to(Some(target)))
    });
    use_presenter_clicker(step_by.clone());
    let is_in_playlist = use_context::<FrameContext>().is_some_and(|frame| frame.is_in_playlist);
    let is_site = use_context::<OpenFiles>().is_some_and(|open_files| open_files.is_site);

    // On a phone, the step's stage may be screens away. The page that embeds the figure is not scrolled as it loads.
    let is_first_render = use_mut_ref(|| true);
    use_effect_with((step, page.clone()), move |(step, page)| {
        let page = page.cast::<Element>();
        let may_scroll = !is_first_render.replace(false) || (is_site && !is_in_playlist);
        let stage = step.map(|step| TOUR[step - 1].spotlight.first().copied().unwrap_or(Stage::Embedding));
        yew::platform::spawn_local(async move {
            next_paint().await;
            // In an open stage, the matrices matter more than the lanes above them.
            let find = |selector: &str| page.as_ref()?.query_selector(selector).ok()?;
            let matrices = find(".vertical .open :is(.model-matrices, .model-steps)");
            let lanes = stage.and_then(|stage| find(&format!(".vertical [data-stage={}]", stage.name())));
            if let Some(stage) = lanes.filter(|_| may_scroll).map(|lanes| matrices.unwrap_or(lanes)) {
                reveal(&stage);
            }
        });
    });

    let next_button = use_node_ref();
    use_effect_with((step.is_some(), tour_button.clone(), next_button.clone()), |(_, tour_button, next_button)| {
        let has_focus = tour_button.cast::<Element>().is_some_and(|button| button.matches(":focus") == Ok(true));
        if let Some(next_button) = next_button.cast().filter(|_| has_focus) {
            focus_without_scrolling(&next_button);
        }
    });

    let Some(step) = step else { return Html::default() };
    let title = match TOUR[step - 1].spotlight {
        [Stage::Output] if scene.feeds_decoder() || !scene.architecture().generates => Stage::Output.title(scene),
        _ => t!(TOUR[step - 1].title),
    };
    let is_last = step == TOUR.len();
    let tour_button = tour_button.clone();
    let on_leave = on_patch.reform(move |_: MouseEvent| {
        if let Some(tour_button) = tour_button.cast() {
            focus_without_scrolling(&tour_button);
        }
        go_to(None)
    });
    let on_next = if is_last { on_leave.clone() } else { step_by.reform(|_| 1) };
    let onkeydown = step_by.emit_some(|event: KeyboardEvent| {
        let [across, _] = arrow_step(&event).filter(|[across, _]| *across != 0)?;
        event.prevent_default();
        Some(across)
    });
    html! {
        <section class="model-tour advice" aria-label={t!("tour")} {onkeydown}>
            <div aria-live="polite">
                <h2>{ title }</h2>
                <p>
                    { step_text(&TOUR[step - 1], scene) }
                    if is_last && is_site && !is_in_playlist {
                        <a href="#/learn">{ t!("tour-course") }</a>
                    }
                </p>
            </div>
            <div class="controls" part="control tour" role="group" aria-label={t!("tour")}>
                <span class="note">{ format!("{step} / {}", TOUR.len()) }</span>
                <button aria-disabled={(step == 1).to_string()} onclick={step_by.reform(|_| -1)}>
                    { t!("tour-back") }
                </button>
                <button ref={next_button} class="primary model-tour-next" onclick={on_next}>
                    { if is_last { t!("tour-finish") } else { t!("tour-next") } }
                </button>
                <button class="leave" aria-label={t!("tour-leave")} title={t!("tour-leave")} onclick={on_leave}>
                    { "×" }
                </button>
            </div>
        </section>
    }
}
