//! The controls that choose how attention maps are shown.

use std::fmt::Display;
use std::ops::RangeInclusive;

use yew::prelude::*;

use super::AttentionPanel;
use crate::data::analysis::focus::Direction;
use crate::data::analysis::patches::Overlay;
use crate::data::analysis::scale::ScaleKind;
use crate::data::model_info::AttentionKind;
use crate::state::{ExplorerAction, Named, SettingsPatch, View, Weighting, change, reset};
use crate::t;
use crate::ui::views::controls::{checkbox, named, segmented, select};
use crate::ui::views::params::RangeParam;

/// The per cent of the attention weight that a mask over the image keeps at first, as in DINO (Caron et al., 2021).
const DEFAULT_KEPT_PERCENT: u8 = 60;

/// A callback that writes its value to the setting `name`.
pub fn setting_callback<T: Display + 'static>(dispatch: &Callback<ExplorerAction>, name: &'static str) -> Callback<T> {
    dispatch.reform(move |value| ExplorerAction::Set(vec![change(name, value)]))
}

/// The numeric setting `name`, in a form that can be rendered as a slider.
pub fn range_param<T: Display + 'static>(
    dispatch: &Callback<ExplorerAction>,
    name: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> RangeParam<T> {
    RangeParam { name, value, set: setting_callback(dispatch, name), range }
}

/// The buttons that choose among encoder, decoder and cross-attention, if there is more than one of `kinds`.
pub fn kind_switch(kind: AttentionKind, kinds: &[AttentionKind], on_patch: &Callback<SettingsPatch>) -> Html {
    // A token's index means nothing in another kind of attention.
    let on_kind = on_patch
        .reform(|kind: AttentionKind| vec![change("kind", kind.name()), reset("query"), reset("key"), reset("hide")]);
    let options = kinds.iter().map(|&kind| match kind {
        AttentionKind::SelfAttention => (kind, t!("kind-encoder")),
        AttentionKind::Decoder => (kind, t!("kind-decoder")),
        AttentionKind::Cross => (kind, t!("kind-cross")),
    });
    html! {
        if kinds.len() > 1 {
            { named("kind", segmented(t!("kind"), kind, options.collect(), on_kind)) }
        }
    }
}

/// The buttons that choose among `views`, if there is more than one.
pub fn view_switch(view: View, views: &[View], dispatch: &Callback<ExplorerAction>) -> Html {
    let label = |view: View| match view {
        View::Heatmap => t!("view-heatmap"),
        View::Arcs => t!("view-arcs"),
        View::Graph => t!("view-graph"),
        View::Image => t!("view-image"),
        View::Gallery => t!("view-gallery"),
        View::Distance => t!("view-distance"),
        View::Sweep => t!("sweep"),
    };
    let options = views.iter().map(|&view| (view, label(view))).collect();
    html! {
        if views.len() > 1 {
            { named("view", segmented(t!("view"), view, options, dispatch.reform(ExplorerAction::View))) }
        }
    }
}

fn direction_switch(direction: Direction, dispatch: &Callback<ExplorerAction>) -> Html {
    let options = vec![(Direction::LooksAt, t!("looks-at")), (Direction::LookedAtBy, t!("looked-at-by"))];
    named("direction", segmented(t!("direction"), direction, options, dispatch.reform(ExplorerAction::Direction)))
}

fn weighting_menu(weighting: Weighting, weightings: &[Weighting], dispatch: &Callback<ExplorerAction>) -> Html {
    let options = weightings.iter().map(|&weighting| match weighting {
        Weighting::Raw => (weighting, t!("weights-raw")),
        Weighting::Rollout => (weighting, t!("weights-rollout")),
        Weighting::Norms => (weighting, t!("weights-norms-short")),
    });
    let on_choose = setting_callback(dispatch, "weights").reform(Weighting::name);
    named("weights", select(t!("weights"), weighting, options.collect(), on_choose))
}

fn scale_menu(scale: ScaleKind, dispatch: &Callback<ExplorerAction>) -> Html {
    let options = vec![
        (ScaleKind::Linear, t!("scale-linear")),
        (ScaleKind::Log, t!("scale-log")),
        (ScaleKind::Clipped, t!("scale-clipped")),
    ];
    named("scale", select(t!("scale"), scale, options, dispatch.reform(ExplorerAction::Scale)))
}

/// The controls for how weights are drawn over an image.
fn overlay_controls(Overlay { smooth, opacity, clip, keep }: Overlay, dispatch: &Callback<ExplorerAction>) -> Html {
    let on_mask = dispatch.reform(|is_on| {
        ExplorerAction::Set(vec![if is_on { change("keep", DEFAULT_KEPT_PERCENT) } else { reset("keep") }])
    });
    let on_smooth = setting_callback(dispatch, "smooth");
    html! {
        <div class="controls overlay-controls">
            { range_param(dispatch, "opacity", opacity, 0..=100).slider(t!("opacity"), 5) }
            if let Some(percent) = keep {
                { range_param(dispatch, "keep", percent, 1..=100).slider(t!("keep"), 1) }
            } else {
                { range_param(dispatch, "clip", clip, 50..=100).slider(t!("clip"), 1) }
                { named("smooth", checkbox(t!("smooth"), t!("smooth-hint"), smooth, on_smooth)) }
            }
            { named("keep", checkbox(t!("mask"), t!("mask-hint"), keep.is_some(), on_mask)) }
        </div>
    }
}

impl AttentionPanel {
    /// The controls above the figure. Each is shown only where it has an effect.
    pub fn toolbar(&self) -> Html {
        let Self { maps, state, view, views, dispatch, .. } = self;
        let weightings = maps.weightings();
        let is_over_image = matches!(view, View::Image | View::Gallery);
        let is_cross_on_image = maps.patched_photo.is_some() && !maps.is_square();
        html! {
            <>
                <div class="toolbar optional">
                    { view_switch(*view, views, dispatch) }
                    if *view != View::Distance && !is_cross_on_image {
                        { direction_switch(state.direction, dispatch) }
                    }
                    if is_cross_on_image && !maps.is_live() {
                        { self.query_slider() }
                    }
                    <div class="menus optional">
                        { self.unhide_button() }
                        if weightings.len() > 1 && !matches!(view, View::Gallery | View::Distance) {
                            { weighting_menu(state.weighting, &weightings, dispatch) }
                        }
                        if !is_over_image && *view != View::Distance {
                            { scale_menu(state.scale, dispatch) }
                        }
                    </div>
                </div>
                if is_over_image {
                    { overlay_controls(state.overlay, dispatch) }
                }
            </>
        }
    }

    /// Chooses a query by its index. Cross-attention from a file has no detected objects to click instead.
    fn query_slider(&self) -> Html {
        let last_query = self.maps.query_tokens().len() - 1;
        range_param(&self.dispatch, "query", self.subject, 0..=last_query).slider(t!("query-slider"), 1)
    }
}

#[derive(PartialEq, Properties)]
pub struct TokenOptionsProps {
    pub merge_words: bool,
    pub hide_special: bool,
    pub dispatch: Callback<ExplorerAction>,
}

/// The checkboxes that merge a word's tokens and hide special tokens.
#[component]
pub fn TokenOptions(TokenOptionsProps { merge_words, hide_special, dispatch }: &TokenOptionsProps) -> Html {
    let on_merge_words = dispatch.reform(ExplorerAction::MergeWords);
    let on_hide_special = dispatch.reform(ExplorerAction::HideSpecial);
    let merge_words = checkbox(t!("merge-words"), t!("merge-words-hint"), *merge_words, on_merge_words);
    let hide_special = checkbox(t!("hide-special"), t!("hide-special-hint"), *hide_special, on_hide_special);
    html! {
        <div class="token-options optional">
            { named("merge-words", merge_words) }
            { named("hide-special", hide_special) }
        </div>
    }
}
