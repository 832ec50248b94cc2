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
use crate::ui::views::controls::{advanced, checkbox, named, segmented, select};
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

/// Each of a model's kinds of attention, with its name.
pub fn kind_choices(kinds: &[AttentionKind]) -> Vec<(AttentionKind, String)> {
    let name = |kind: AttentionKind| match kind {
        AttentionKind::SelfAttention if kinds.contains(&AttentionKind::Vision) => t!("kind-language"),
        AttentionKind::SelfAttention => t!("kind-encoder"),
        AttentionKind::Decoder => t!("kind-decoder"),
        AttentionKind::Cross => t!("kind-cross"),
        AttentionKind::Vision => t!("kind-vision"),
    };
    kinds.iter().map(|&kind| (kind, name(kind))).collect()
}

/// The buttons that choose among a model's kinds of attention, if there is more than one of `kinds`.
pub fn kind_switch(kind: AttentionKind, kinds: &[AttentionKind], on_patch: &Callback<SettingsPatch>) -> Html {
    // A token's index means nothing in another kind of attention.
    let on_kind = on_patch
        .reform(|kind: AttentionKind| vec![change("kind", kind.name()), reset("query"), reset("key"), reset("hide")]);
    html! {
        if kinds.len() > 1 {
            { named("kind", segmented(t!("kind"), kind, kind_choices(kinds), on_kind)) }
        }
    }
}

/// The buttons that choose among `views`, if there is more than one.
pub fn view_switch(view: View, views: &[View], dispatch: &Callback<ExplorerAction>) -> Html {
    let label = |view: View| match view {
        View::Heatmap => t!("view-heatmap"),
        View::Arcs => t!("view-arcs"),
        View::Graph => t!("view-graph"),
        View::Text => t!("view-text"),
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
    let menu = named("weights", select(t!("weights"), weighting, options.collect(), on_choose));
    let explanations = weightings.iter().map(|weighting| match weighting {
        Weighting::Raw => t!("weights-raw-hint"),
        Weighting::Rollout => t!("weights-rollout-hint"),
        Weighting::Norms => t!("weights-norms-hint"),
    });
    advanced(weighting != Weighting::Raw, explanations.collect::<Vec<_>>().join("\n"), menu)
}

fn scale_menu(scale: ScaleKind, dispatch: &Callback<ExplorerAction>) -> Html {
    let options = vec![
        (ScaleKind::Linear, t!("scale-linear")),
        (ScaleKind::Log, t!("scale-log")),
        (ScaleKind::Clipped, t!("scale-clipped")),
    ];
    let menu = named("scale", select(t!("scale"), scale, options, dispatch.reform(ExplorerAction::Scale)));
    advanced(scale != ScaleKind::Linear, t!("scale-hint"), menu)
}

/// The controls for how weights are drawn over an image.
fn overlay_controls(Overlay { smooth, opacity, clip, keep }: Overlay, dispatch: &Callback<ExplorerAction>) -> Html {
    let on_mask = dispatch.reform(|is_on| {
        ExplorerAction::Set(vec![if is_on { change("keep", DEFAULT_KEPT_PERCENT) } else { reset("keep") }])
    });
    let default = Overlay::default();
    let slider = |name: &'static str, value: u8, least: u8, step: u8| {
        range_param(dispatch, name, value, least..=100).slider(t!(name), step)
    };
    let smooth_box = checkbox(t!("smooth"), String::new(), smooth, setting_callback(dispatch, "smooth"));
    let mask_box = checkbox(t!("mask"), String::new(), keep.is_some(), on_mask);
    html! {
        <div class="controls overlay-controls">
            { advanced(opacity != default.opacity, t!("opacity-hint"), slider("opacity", opacity, 0, 5)) }
            if let Some(percent) = keep {
                { advanced(true, t!("mask-hint"), slider("keep", percent, 1, 1)) }
            } else {
                { advanced(clip != default.clip, t!("clip-hint"), slider("clip", clip, 50, 1)) }
                { advanced(smooth != default.smooth, t!("smooth-hint"), named("smooth", smooth_box)) }
            }
            { advanced(keep.is_some(), t!("mask-hint"), named("keep", mask_box)) }
        </div>
    }
}

impl AttentionPanel {
    /// The controls above the figure. Each is shown only where it has an effect. `last` ends the row.
    pub fn toolbar(&self, last: Html) -> Html {
        let Self { maps, state, view, views, dispatch, .. } = self;
        let weightings = maps.weightings();
        let is_over_image = matches!(view, View::Image | View::Gallery);
        let is_of_maps = !matches!(view, View::Distance | View::Text);
        let is_cross_on_image = maps.patched_photo.is_some() && !maps.is_square();
        html! {
            <>
                <div class="toolbar optional">
                    { view_switch(*view, views, dispatch) }
                    if is_of_maps && !is_cross_on_image {
                        { direction_switch(state.direction, dispatch) }
                    }
                    if is_cross_on_image && !maps.is_live() {
                        { self.query_slider() }
                    }
                    <div class="menus optional">
                        { self.unhide_button() }
                        if weightings.len() > 1 && is_of_maps && *view != View::Gallery {
                            { weighting_menu(state.weighting, &weightings, dispatch) }
                        }
                        if !is_over_image && is_of_maps {
                            { scale_menu(state.scale, dispatch) }
                        }
                        { last }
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
    let merge_box = checkbox(t!("merge-words"), String::new(), *merge_words, on_merge_words);
    let hide_box = checkbox(t!("hide-special"), String::new(), *hide_special, on_hide_special);
    html! {
        <div class="token-options optional">
            { advanced(*merge_words, t!("merge-words-hint"), named("merge-words", merge_box)) }
            { advanced(*hide_special, t!("hide-special-hint"), named("hide-special", hide_box)) }
        </div>
    }
}
