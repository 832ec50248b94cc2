//! The controls that choose how maps are shown.

use std::fmt::Display;
use std::ops::RangeInclusive;

use yew::prelude::*;

use super::AttentionPanel;
use crate::data::analysis::focus::Direction;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::analysis::patches::Overlay;
use crate::data::analysis::scale::ScaleKind;
use crate::data::model_info::AttentionKind;
use crate::state::{ExplorerAction, Named, SettingsPatch, View, Weighting, change, reset};
use crate::t;
use crate::ui::views::controls::{checkbox, segmented, select};
use crate::ui::views::params::RangeParam;

/// DINO's masks keep this many per cent (Caron et al., 2021).
const USUAL_KEPT_SHARE: u8 = 60;

/// Sets the setting of this name.
pub fn setter<T: Display + 'static>(dispatch: &Callback<ExplorerAction>, name: &'static str) -> Callback<T> {
    dispatch.reform(move |value| ExplorerAction::Set(vec![change(name, value)]))
}

pub fn dial<T: Display + 'static>(
    dispatch: &Callback<ExplorerAction>,
    name: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> RangeParam<T> {
    RangeParam { value, set: setter(dispatch, name), range }
}

pub fn kind_switch(kind: AttentionKind, kinds: &[AttentionKind], on_patch: &Callback<SettingsPatch>) -> Html {
    // A token's number means nothing in another kind of attention.
    let on_kind =
        on_patch.reform(|kind: AttentionKind| vec![change("kind", kind.name()), reset("query"), reset("key")]);
    let named = kinds.iter().map(|&kind| match kind {
        AttentionKind::SelfAttention => (kind, t!("kind-encoder")),
        AttentionKind::Decoder => (kind, t!("kind-decoder")),
        AttentionKind::Cross => (kind, t!("kind-cross")),
    });
    html! { if kinds.len() > 1 { { segmented(t!("kind"), kind, named.collect(), on_kind) } } }
}

pub fn view_switch(view: View, views: &[View], dispatch: &Callback<ExplorerAction>) -> Html {
    let name = |view: View| match view {
        View::Heatmap => t!("view-heatmap"),
        View::Arcs => t!("view-arcs"),
        View::Graph => t!("view-graph"),
        View::Image => t!("view-image"),
        View::Gallery => t!("view-gallery"),
        View::Distance => t!("view-distance"),
        View::Sweep => t!("sweep"),
    };
    let named = views.iter().map(|&view| (view, name(view))).collect();
    html! { if views.len() > 1 { { segmented(t!("view"), view, named, dispatch.reform(ExplorerAction::View)) } } }
}

fn overlay_controls(Overlay { smooth, opacity, clip, keep }: Overlay, dispatch: &Callback<ExplorerAction>) -> Html {
    let on_mask = dispatch.reform(|is_on| {
        ExplorerAction::Set(vec![if is_on { change("keep", USUAL_KEPT_SHARE) } else { reset("keep") }])
    });
    html! {
        <div class="controls overlay-controls">
            { dial(dispatch, "opacity", opacity, 0..=100).slider(t!("opacity"), 5) }
            if let Some(share) = keep {
                { dial(dispatch, "keep", share, 1..=100).slider(t!("keep"), 1) }
            } else {
                { dial(dispatch, "clip", clip, 50..=100).slider(t!("clip"), 1) }
                { checkbox(t!("smooth"), t!("smooth-hint"), smooth, setter(dispatch, "smooth")) }
            }
            { checkbox(t!("mask"), t!("mask-hint"), keep.is_some(), on_mask) }
        </div>
    }
}

impl AttentionPanel {
    pub fn toolbar(&self) -> Html {
        let Self { maps, state, view, views, dispatch, .. } = self;
        let directions = vec![(Direction::LooksAt, t!("looks-at")), (Direction::LookedAtBy, t!("looked-at-by"))];
        let scales = vec![
            (ScaleKind::Linear, t!("scale-linear")),
            (ScaleKind::Log, t!("scale-log")),
            (ScaleKind::Clipped, t!("scale-clipped")),
        ];
        let weightings = maps.weightings().into_iter().map(|weighting| match weighting {
            Weighting::Raw => (weighting, t!("weights-raw")),
            Weighting::Rollout => (weighting, t!("weights-rollout")),
            Weighting::Norms => (weighting, t!("weights-norms-short")),
        });
        let weightings: Vec<_> = weightings.collect();
        let on_weights = setter(dispatch, "weights").reform(Weighting::name);
        let is_on_photo = matches!(view, View::Image | View::Gallery);
        html! {
            <>
                <div class="toolbar">
                    { view_switch(*view, views, dispatch) }
                    if *view != View::Distance && (maps.backdrop.is_none() || maps.is_square()) {
                        { segmented(t!("direction"), state.direction, directions, dispatch.reform(ExplorerAction::Direction)) }
                    }
                    if maps.backdrop.is_some() && !maps.is_square() && !maps.is_live() {
                        { dial(dispatch, "query", self.subject, 0..=maps.tokens[0].len() - 1).slider(t!("query-slider"), 1) }
                    }
                    <div class="menus">
                        if weightings.len() > 1 && !matches!(view, View::Gallery | View::Distance) {
                            { select(t!("weights"), state.weights, weightings, on_weights) }
                        }
                        if !is_on_photo && *view != View::Distance { { select(t!("scale"), state.scale, scales, dispatch.reform(ExplorerAction::Scale)) } }
                    </div>
                </div>
                if is_on_photo { { overlay_controls(state.overlay, dispatch) } }
            </>
        }
    }

    pub fn steppers(&self) -> Html {
        let [layers, heads] = self.maps.counts;
        html! { if layers * heads > 1 { { steppers(self.maps.counts, self.chosen(), &self.on_head()) } } }
    }
}

#[derive(PartialEq, Properties)]
pub struct TokenOptionsProps {
    pub merge_words: bool,
    pub hide_special: bool,
    pub dispatch: Callback<ExplorerAction>,
}

#[component]
pub fn TokenOptions(TokenOptionsProps { merge_words, hide_special, dispatch }: &TokenOptionsProps) -> Html {
    html! {
        <div class="token-options">
            { checkbox(t!("merge-words"), t!("merge-words-hint"), *merge_words, dispatch.reform(ExplorerAction::MergeWords)) }
            { checkbox(t!("hide-special"), t!("hide-special-hint"), *hide_special, dispatch.reform(ExplorerAction::HideSpecial)) }
        </div>
    }
}

/// For a narrow screen, where thumbnails are too small to tap and too far from the figure.
fn steppers(
    [layers, heads]: [usize; 2],
    chosen: (usize, HeadChoice),
    on_choose: &Callback<(usize, HeadChoice)>,
) -> Html {
    let (layer, head) = chosen;
    let button = |sign: &'static str, label: String, target: (usize, HeadChoice)| {
        html! { <button aria-label={label} disabled={target == chosen} onclick={on_choose.reform(move |_| target)}>{ sign }</button> }
    };
    html! {
        <div class="steppers">
            <div>
                { button("‹", t!("previous-layer"), (layer.saturating_sub(1), head)) }
                <output>{ t!("stepper-layer", layer = layer) }</output>
                { button("›", t!("next-layer"), ((layer + 1).min(layers - 1), head)) }
            </div>
            <div>
                { button("‹", t!("previous-head"), (layer, head.stepped(-1, heads))) }
                <output>{ head.index().map_or_else(|| t!("mean"), |head| t!("stepper-head", head = head)) }</output>
                { button("›", t!("next-head"), (layer, head.stepped(1, heads))) }
            </div>
        </div>
    }
}
