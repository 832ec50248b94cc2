//! From the state and some maps to what the views draw. The maps may be a live model's, or given.

mod derived;
mod ranking;
mod stage;
pub mod toolbar;
mod web_page;

use std::rc::Rc;

use yew::prelude::*;

use self::derived::{use_distances, use_drawn, use_weights};
pub use self::stage::MapDisplay;
use super::hooks::{PtrEq, Status, use_clicker};
use super::views::figure::{MapFigure, MapGesture};
use super::views::picture::Backdrop;
use super::views::stage::about;
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::{Direction, Focus, Selection};
use crate::data::analysis::grouping::{Grouping, HeadChoice, TokenGroup};
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Detection;
use crate::data::token::{Token, TokenKind};
use crate::state::{ExplorerAction, ExplorerState, View, Weighting};
use crate::t;

/// One kind of a model's attention, as far as it has arrived.
#[derive(Clone, PartialEq)]
pub struct AttentionMaps {
    pub kind: AttentionKind,
    /// Each `[heads, queries, keys]`.
    pub layers: Vec<PtrEq<Tensor>>,
    /// The layers and the heads that there will be.
    pub counts: [usize; 2],
    pub kv_heads: usize,
    /// The queries and the keys.
    pub tokens: [PtrEq<Vec<Token>>; 2],
    /// One for each layer that there will be.
    pub masks: Vec<AttentionMask>,
    /// If the keys are an image's tokens.
    pub backdrop: Option<Backdrop>,
    /// In query order.
    pub found: Vec<Detection>,
    pub norms: ValueNorms,
    /// Each query of cross-attention chooses the next token of a translation.
    pub translates: bool,
    /// What an export says that they came from.
    pub source: String,
}

/// The lengths of the values' contributions, which only a live model knows.
#[derive(Clone, PartialEq)]
pub enum ValueNorms {
    Unknown,
    Awaited,
    /// Of the chosen layer: `[heads, keys]`.
    Known(PtrEq<Tensor>),
}

impl AttentionMaps {
    pub fn weightings(&self) -> Vec<Weighting> {
        let derived = [self.is_square().then_some(Weighting::Rollout), self.is_live().then_some(Weighting::Norms)];
        [Weighting::Raw].into_iter().chain(derived.into_iter().flatten()).collect()
    }

    /// Whether no layer lets a query attend to a later key.
    pub fn is_causal(&self) -> bool {
        self.masks.iter().all(|mask| mask.is_causal())
    }

    /// The mask of one layer's maps under a weighting.
    fn mask(&self, layer: usize, weighting: Weighting) -> AttentionMask {
        match weighting {
            // Rollout goes through the earlier layers too, so it reaches past any one layer's window.
            Weighting::Rollout => AttentionMask::causal_if(self.is_causal()),
            Weighting::Raw | Weighting::Norms => self.masks[layer],
        }
    }

    /// A model made them, and can be asked for more.
    pub fn is_live(&self) -> bool {
        self.norms != ValueNorms::Unknown
    }

    /// The queries are the keys.
    pub fn is_square(&self) -> bool {
        self.tokens[0] == self.tokens[1]
    }
}

#[derive(Clone, PartialEq)]
pub struct AttentionPanel {
    pub maps: AttentionMaps,
    /// What is shown: the state, less whatever these maps cannot do.
    pub state: Rc<ExplorerState>,
    pub view: View,
    pub views: Vec<View>,
    pub grouping: PtrEq<Grouping>,
    /// `None` until the layer arrives.
    pub drawn: Option<DrawnMap>,
    /// The head's own weights, where others are drawn.
    pub raw: Option<PtrEq<MapFigure>>,
    /// By layer and head, once the view has asked for them.
    pub distances: Option<Rc<Vec<Vec<f32>>>>,
    /// Newer distances are on the way.
    pub is_measuring: bool,
    pub focus: Rc<Focus>,
    /// In the figure's rows and columns.
    pub pinned: Selection,
    /// The subject while the pointer is elsewhere.
    pub subject: usize,
    pub on_gesture: Callback<MapGesture>,
    pub dispatch: Callback<ExplorerAction>,
}

#[derive(Clone, PartialEq)]
pub struct DrawnMap {
    pub weights: PtrEq<Tensor>,
    pub figure: PtrEq<MapFigure>,
}

fn fitted(state: &ExplorerState, maps: &AttentionMaps) -> ExplorerState {
    let [layers, heads] = maps.counts;
    let is_text = maps.backdrop.is_none();
    ExplorerState {
        kind: maps.kind,
        layer: state.layer.min(layers - 1),
        head: state.head.within(heads),
        weights: if maps.weightings().contains(&state.weights) { state.weights } else { Weighting::Raw },
        rank: state.rank.filter(|measure| measure.suits(maps.is_square(), !is_text)),
        // Objects have no places on the photo from which to be looked at.
        direction: if is_text || maps.is_square() { state.direction } else { Direction::LooksAt },
        merge_words: state.merge_words && is_text,
        hide_special: state.hide_special && is_text,
        ..state.clone()
    }
}

fn views(maps: &AttentionMaps, is_signed: bool) -> Vec<View> {
    match (&maps.backdrop, maps.is_square()) {
        (Some(_), true) => vec![View::Image, View::Gallery, View::Distance, View::Heatmap],
        (Some(_), false) => vec![View::Image, View::Gallery, View::Heatmap],
        // Links stand for shares of a whole.
        _ if is_signed => vec![View::Heatmap],
        (None, true) => vec![View::Heatmap, View::Arcs, View::Graph],
        (None, false) => vec![View::Heatmap, View::Arcs],
    }
}

#[hook]
pub fn use_attention_panel(
    state: &ExplorerState,
    maps: Option<AttentionMaps>,
    dispatch: &Callback<ExplorerAction>,
) -> Option<AttentionPanel> {
    let state = Rc::new(maps.as_ref().map_or_else(|| state.clone(), |maps| fitted(state, maps)));
    let text = maps.as_ref().map(|maps| maps.tokens.clone());
    let grouping = use_memo((text, state.merge_words, state.hide_special), |(text, merge, hide)| {
        text.as_ref().map(|[queries, keys]| PtrEq::new(Grouping::new([queries, keys], *merge, *hide)))
    });
    let grouping = (*grouping).clone();
    let weights = use_weights(maps.as_ref(), &state);
    let mask_of = |weighting| maps.as_ref().map_or(AttentionMask::Full, |maps| maps.mask(state.layer, weighting));
    let drawn = use_drawn(weights, grouping.clone(), mask_of(state.weights), &state);
    let raw = maps
        .as_ref()
        .filter(|_| state.weights != Weighting::Raw)
        .and_then(|maps| maps.layers.get(state.layer).cloned());
    let raw = use_drawn(raw, grouping.clone(), mask_of(Weighting::Raw), &state).map(|raw| raw.figure);
    let (distances, is_measuring) = use_distances(maps.as_ref(), &state);

    // A preview is in rows and columns, so it counts only for the grouping that it was made in.
    let preview = use_state_eq(|| None::<(PtrEq<Grouping>, Selection)>);
    let dependencies = (grouping.clone(), state.pinned, preview.setter(), dispatch.clone());
    let on_gesture = use_callback(dependencies, |gesture, (grouping, pinned, preview, dispatch)| match gesture {
        MapGesture::Preview(selection) => preview.set(grouping.clone().zip(selection)),
        MapGesture::Pin(selection) => {
            let in_tokens = grouping.as_ref().map_or(selection, |grouping| grouping.in_tokens(selection));
            preview.set(None);
            dispatch.emit(ExplorerAction::Pin(if in_tokens == *pinned { Selection::default() } else { in_tokens }));
        }
    });

    let maps = maps?;
    let grouping = grouping?;
    let pinned = grouping.in_units(state.pinned);
    let selection =
        preview.as_ref().filter(|(made_in, _)| *made_in == grouping).map_or(pinned, |(_, selection)| *selection);
    let resting = resting_subject(&maps, &grouping, state.direction);
    let subject = state.direction.order(pinned.query, pinned.key).0.unwrap_or(resting);
    let focus = Rc::new(Focus::new(drawn.as_ref().map(|drawn| &drawn.figure.map), selection, state.direction, resting));
    let views = views(&maps, drawn.as_ref().is_some_and(|drawn| drawn.figure.scale.is_signed()));
    let view = state.view.filter(|view| views.contains(view)).unwrap_or(views[0]);
    Some(AttentionPanel {
        maps,
        state,
        view,
        views,
        grouping,
        drawn,
        raw,
        distances,
        is_measuring,
        focus,
        pinned,
        subject,
        on_gesture,
        dispatch: dispatch.clone(),
    })
}

/// While presenting, a clicker steps through the heads.
#[hook]
pub fn use_head_clicker(panel: Option<&AttentionPanel>) {
    let panel = panel.map(|panel| (panel.chosen(), panel.maps.counts, panel.on_head()));
    use_clicker(Callback::from(move |by| {
        panel.iter().for_each(|(chosen, counts, on_head)| on_head.emit(HeadChoice::in_turn(*chosen, by, *counts)));
    }));
}

/// What to talk about before the reader picks: the surest object, the class token or the middle patch; in a text, the
/// mask, or else a word that can see or be seen by all.
fn resting_subject(maps: &AttentionMaps, grouping: &Grouping, direction: Direction) -> usize {
    let surest = maps
        .found
        .iter()
        .max_by(|a, b| a.score.total_cmp(&b.score))
        .filter(|_| maps.kind != AttentionKind::SelfAttention);
    match (surest, &maps.backdrop) {
        (Some(object), _) => return object.query,
        (_, Some(Backdrop { grid, .. })) if grid.leading == 0 && maps.is_square() => {
            return grid.rows / 2 * grid.columns + grid.columns / 2;
        }
        (_, Some(_)) => return 0,
        (None, None) => {}
    }
    let units = || direction.order(&grouping.queries, &grouping.keys).0.iter();
    let is_word = |unit: &TokenGroup| unit.kind != TokenKind::Special && unit.label.contains(char::is_alphanumeric);
    let word = if maps.is_causal() && direction == Direction::LookedAtBy {
        units().position(is_word)
    } else {
        units().rposition(is_word)
    };
    units().position(|unit| unit.kind == TokenKind::Mask).or(word).unwrap_or(0)
}

impl AttentionPanel {
    pub fn chosen(&self) -> (usize, HeadChoice) {
        (self.state.layer, self.state.head)
    }

    /// Loading while the page itself works on a layer that has arrived.
    pub fn status(&self) -> Status {
        let is_drawing = self.drawn.is_none() && self.state.layer < self.maps.layers.len();
        if is_drawing || self.is_measuring { Status::Loading } else { Status::Ready }
    }

    pub fn on_head(&self) -> Callback<(usize, HeadChoice)> {
        self.dispatch.reform(|(layer, head)| ExplorerAction::Head(layer, head))
    }

    /// What an export records.
    pub fn about(&self) -> String {
        self.about_with(self.state.weights)
    }

    fn about_with(&self, weights: Weighting) -> String {
        let ExplorerState { layer, head, pinned, .. } = *self.state;
        match weights {
            Weighting::Raw => about(&self.maps.source, layer, head, pinned),
            Weighting::Norms => about(&t!("about-norms", source = &self.maps.source), layer, head, pinned),
            Weighting::Rollout => {
                about(&t!("about-rollout", source = &self.maps.source), layer, HeadChoice::Mean, pinned)
            }
        }
    }
}
