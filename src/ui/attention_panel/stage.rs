//! A scene's figure, and its thumbnails.

use std::rc::Rc;

use yew::prelude::*;

use super::ranking::Ranking;
use super::toolbar::setter;
use super::{AttentionPanel, ranking};
use crate::data::analysis::focus::{Focus, Selection};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::analysis::head_metrics::HeadMetric;
use crate::data::analysis::patches::Overlay;
use crate::data::model_info::AttentionKind;
use crate::state::{ExplorerAction, Named, View, Weighting, change, reset};
use crate::ui::hooks::PtrEq;
use crate::ui::views::controls::{checkbox, select};
use crate::ui::views::figure::{MapFigure, MapGesture, roles};
use crate::ui::views::head_grid::{HeadGrid, HeadMapSource};
use crate::ui::views::picture::{Distances, Gallery, Picture};
use crate::ui::views::stage::{Stage, caption, place};
use crate::ui::views::text::token;
use crate::ui::views::tiles::tile;
use crate::{rich, t};

/// One map as it is drawn: a scene's own, or one that stands beside it.
pub struct MapDisplay {
    pub figure: PtrEq<MapFigure>,
    pub focus: Rc<Focus>,
    pub pinned: Selection,
    pub on_gesture: Callback<MapGesture>,
    /// Begins its caption.
    pub place: String,
}

impl AttentionPanel {
    /// `waiting` says why there is no map yet.
    pub fn stage(&self, waiting: String) -> Html {
        let Self { maps, state, view, .. } = self;
        let overlay = state.overlay;
        let is_cross = !maps.is_square();
        match (view, maps.backdrop.clone(), self.own_exhibit(), maps.layers.get(state.layer).cloned()) {
            (View::Distance, Some(backdrop), ..) if !maps.layers.is_empty() => html! {
                <Distances grid={backdrop.grid} distances={self.distances.clone().unwrap_or_default()} layer_count={maps.counts[0]} chosen={self.chosen()} on_choose={self.on_head()} />
            },
            (View::Gallery, Some(backdrop), _, Some(layer)) => {
                let (subjects, _) = state.direction.order(&self.grouping.queries, &self.grouping.keys);
                let subject = token(roles(state.direction).0, &subjects[self.subject].label);
                let caption = rich!("caption-gallery", token = subject, layer = state.layer.to_string());
                let on_head = self
                    .dispatch
                    .reform(|head| ExplorerAction::Set(vec![change("head", head), reset("view"), reset("weights")]));
                html! { <Gallery {backdrop} {overlay} {layer} direction={state.direction} subject={self.subject} {is_cross} {caption} {on_head} /> }
            }
            (_, _, Some(own), _) if own.figure.map.cells().all(|cell| cell.is_none()) => {
                html! { <p class="placeholder">{ t!("placeholder-missing-head", place = own.place) }</p> }
            }
            (_, _, Some(own), _) => match &self.raw {
                Some(raw) => self.beside_raw(own, raw),
                None => self.exhibit(own),
            },
            (View::Image | View::Gallery | View::Distance, Some(backdrop), ..) => html! {
                <Picture {backdrop} {overlay} caption={html! { <small>{ waiting }</small> }} figure={None} focus={&self.focus} pinned={self.pinned}
                    on_gesture={&self.on_gesture} {is_cross} found={maps.found.clone()} on_object={self.on_object()} on_patch={self.on_patch(&self.on_gesture)} />
            },
            _ => html! { <p class="placeholder">{ waiting }</p> },
        }
    }

    pub fn own_exhibit(&self) -> Option<MapDisplay> {
        let figure = self.drawn.as_ref()?.figure.clone();
        let (layer, head) = self.chosen();
        let place = match self.state.weights {
            Weighting::Raw => place(layer, head),
            Weighting::Rollout => t!("place-rollout", layer = layer),
            Weighting::Norms => t!("place-norms", place = place(layer, head)),
        };
        Some(MapDisplay {
            figure,
            focus: self.focus.clone(),
            pinned: self.pinned,
            on_gesture: self.on_gesture.clone(),
            place,
        })
    }

    fn beside_raw(&self, derived: MapDisplay, raw: &PtrEq<MapFigure>) -> Html {
        let (layer, head) = self.chosen();
        let &Focus { direction, subject, partner, .. } = &*derived.focus;
        let focus = Rc::new(Focus::new(Some(&raw.map), derived.focus.with_partner(partner), direction, subject));
        let raw = MapDisplay {
            figure: raw.clone(),
            focus,
            pinned: self.pinned,
            on_gesture: self.on_gesture.clone(),
            place: place(layer, head),
        };
        let (title, note) = match self.state.weights {
            Weighting::Norms => (t!("weights-norms"), t!("norms-note")),
            _ => (t!("weights-rollout"), t!("rollout-note")),
        };
        html! {
            <>
                <div class="beside">{ tile("raw", t!("weights-raw"), self.exhibit(raw)) }{ tile("derived", title, self.exhibit(derived)) }</div>
                <p class="note">{ note }</p>
            </>
        }
    }

    /// In this scene's view, or if it has negative values, in one that can show them.
    pub fn exhibit(&self, MapDisplay { figure, focus, pinned, on_gesture, place }: MapDisplay) -> Html {
        let is_translation = self.maps.kind == AttentionKind::Cross && self.maps.translates;
        let next = figure.queries.get(focus.cell().0 + 1).filter(|_| is_translation && !figure.scale.is_signed());
        let caption = html! {
            <>
                { caption(&figure, &focus, place) }
                if let Some(next) = next { <small>{ " " }{ rich!("caption-choosing", token = token("plain", &next.text)) }</small> }
                if self.grouping.renormalised { <small>{ " " }{ t!("caption-renormalised") }</small> }
            </>
        };
        // Negative values are no shares of a whole.
        let overlay =
            Overlay { keep: self.state.overlay.keep.filter(|_| !figure.scale.is_signed()), ..self.state.overlay };
        match self.maps.backdrop.clone().filter(|_| self.view != View::Heatmap) {
            Some(backdrop) => html! {
                <Picture {backdrop} {overlay} {caption} {figure} {focus} {pinned} is_cross={!self.maps.is_square()}
                    found={self.maps.found.clone()} on_object={self.on_object()} on_patch={self.on_patch(&on_gesture)} {on_gesture} />
            },
            None => {
                html! { <Stage view={if figure.scale.is_signed() { View::Heatmap } else { self.view }} {figure} {focus} {caption} {pinned} {on_gesture} /> }
            }
        }
    }

    /// Shows what an object's query looks at.
    pub fn on_object(&self) -> Callback<usize> {
        self.dispatch.reform(|query| {
            ExplorerAction::Set(vec![change("kind", AttentionKind::Cross.name()), change("query", query), reset("key")])
        })
    }

    /// Shows a patch's attention within the image, or where there is none to show, its weight.
    fn on_patch(&self, on_gesture: &Callback<MapGesture>) -> Callback<usize> {
        let focus = self.focus.clone();
        match (self.maps.is_square(), self.maps.is_live()) {
            (true, _) => on_gesture.reform(move |patch| MapGesture::Pin(Selection::subject(focus.direction, patch))),
            (_, false) => on_gesture.reform(move |patch| MapGesture::Pin(focus.with_partner(patch))),
            _ => self
                .dispatch
                .reform(|patch| ExplorerAction::Set(vec![reset("kind"), change("query", patch), reset("key")])),
        }
    }

    /// Every head as a thumbnail, with `more` beneath.
    pub fn heads(&self, more: Html) -> Html {
        let Self { maps, state, .. } = self;
        let chosen @ (layer, head) = self.chosen();
        let on_mean =
            self.on_head().reform(move |mean| (layer, if mean { HeadChoice::Mean } else { HeadChoice::One(0) }));
        let reading = match &maps.backdrop {
            Some(backdrop) if self.view != View::Heatmap => {
                HeadMapSource::Patches(backdrop.grid, state.direction, self.subject)
            }
            _ => HeadMapSource::Grouped(self.grouping.clone()),
        };
        let measures = HeadMetric::NAMES
            .iter()
            .map(|&(measure, _)| measure)
            .filter(|measure| measure.suits(maps.is_square(), maps.backdrop.is_some()));
        let orders = [(None, t!("rank-none"))]
            .into_iter()
            .chain(measures.map(|measure| (Some(measure), ranking::name(measure))));
        let silenced = if maps.kind == AttentionKind::SelfAttention { state.ablate.clone() } else { Vec::new() };
        html! {
            <section class="panel heads">
                <header>
                    <h2>{ t!("heads-title") }</h2>
                    { select(t!("rank"), state.rank, orders.collect(), setter(&self.dispatch, "rank").reform(Named::name)) }
                    { checkbox(t!("mean"), t!("mean-hint"), head == HeadChoice::Mean, on_mean) }
                </header>
                if let Some(measure) = state.rank {
                    <Ranking panel={self.clone()} {measure} {reading} {silenced} />
                } else {
                    <HeadGrid key={maps.kind.name()} layers={maps.counts[0]} heads={maps.counts[1]} kv_heads={maps.kv_heads} masks={maps.masks.clone()} weights={maps.layers.clone()} {reading}
                        scale={state.scale} {silenced} {chosen} on_choose={self.on_head()} />
                }
                { more }
            </section>
        }
    }
}
