//! One head of an answer, in the explorer's own views.

use yew::prelude::*;

use crate::analysis::focus::Selection;
use crate::analysis::grouping::{HeadChoice, head_weights};
use crate::analysis::patches::Overlay;
use crate::browser::Same;
use crate::facts::{Detection, Kind, Token};
use crate::lessons::heard::Heard;
use crate::scene::{Attentions, Exhibit, Norms, use_scene};
use crate::state::{Action, ExplorerState, Named, Patch, View, change, reset};
use crate::tensor::Tensor;
use crate::views::knobs::Knobs;
use crate::views::picture::Backdrop;
use crate::views::stage::place;

#[derive(Clone, PartialEq, Properties)]
pub struct HeadView {
    /// `[heads, queries, keys]`
    pub weights: Same<Tensor>,
    /// The queries and the keys.
    pub tokens: [Same<Vec<Token>>; 2],
    pub head: HeadChoice,
    /// Begins the caption.
    pub place: String,
    pub view: View,
    pub pinned: Selection,
    pub causal: bool,
    pub backdrop: Option<Backdrop>,
    pub overlay: Overlay,
    pub found: Vec<Detection>,
    pub on_patch: Callback<Patch>,
}

impl HeadView {
    /// Of a text's own attention. It follows the settings `query` and `key`.
    pub fn new(heard: &Heard, weights: &Same<Tensor>, head: HeadChoice, place: String, knobs: &Knobs) -> Self {
        let [query, key] = ["query", "key"].map(|name| knobs.optional(name, |text| text.trim().parse().ok()));
        Self {
            weights: weights.clone(),
            tokens: [heard.tokens[0].clone(), heard.tokens[0].clone()],
            head,
            place,
            view: View::Heatmap,
            pinned: Selection { query, key },
            causal: false,
            backdrop: None,
            overlay: Overlay::default(),
            found: Vec::new(),
            on_patch: knobs.on_patch.clone(),
        }
    }

    /// Over its photo, from the answer's map of this index, which holds the first query alone.
    pub fn of_class_token(
        heard: &Heard,
        index: usize,
        head: HeadChoice,
        layer: usize,
        backdrop: Backdrop,
        knobs: &Knobs,
    ) -> Self {
        let own = Self::new(heard, &heard.maps[index], head, place(layer, head), knobs);
        // The caption speaks of a patch, though the token may give itself more.
        let weights = head_weights(&heard.maps[index], head);
        let strongest = (backdrop.grid.leading..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b]));
        Self {
            pinned: Selection { query: Some(0), key: own.pinned.key.or(strongest) },
            tokens: [heard.first_token.clone(), heard.tokens[0].clone()],
            view: View::Image,
            backdrop: Some(backdrop),
            ..own
        }
    }

    /// Until the reader picks a query, it is this one.
    pub fn resting_on(mut self, query: usize) -> Self {
        self.pinned.query = self.pinned.query.filter(|&own| own < self.tokens[0].len()).or(Some(query));
        self
    }

    pub fn query(&self) -> usize {
        self.pinned.query.unwrap_or(0)
    }
}

impl From<HeadView> for Html {
    fn from(view: HeadView) -> Self {
        html! { <Drawn ..view /> }
    }
}

#[component]
fn Drawn(props: &HeadView) -> Html {
    let HeadView { weights, tokens, head, place, view, pinned, causal, backdrop, overlay, found, on_patch } =
        props.clone();
    let dispatch = use_callback(on_patch, |action, on_patch| match action {
        Action::Pin(Selection { query, key }) => {
            on_patch.emit(
                [("query", query), ("key", key)]
                    .map(|(name, index)| index.map_or(reset(name), |index| change(name, index)))
                    .into(),
            );
        }
        Action::Set(patch) => on_patch.emit(patch.into_iter().filter(|(name, _)| name != "kind").collect()),
        _ => {}
    });
    let (heads, kind) = (weights.rows(), if tokens[0] == tokens[1] { Kind::Own } else { Kind::Cross });
    let maps = Attentions {
        kind,
        layers: vec![weights],
        counts: [1, heads],
        groups: heads,
        tokens,
        causal,
        backdrop,
        found,
        norms: Norms::Unknown,
        translates: false,
        source: String::new(),
    };
    let state = ExplorerState { layer: 0, head, view: Some(view), pinned, overlay, ..ExplorerState::default() };
    let scene = use_scene(&state, Some(maps), &dispatch);
    let drawn = scene.and_then(|scene| Some(scene.exhibit(Exhibit { place, ..scene.own_exhibit()? })));
    html! { <div class="head-view" data-view={view.name()}>{ drawn }</div> }
}
