//! The thumbnails of some given maps, and the chosen one.

use std::collections::BTreeMap;
use std::rc::Rc;

use yew::prelude::*;

use crate::analysis::given::Maps;
use crate::browser::{Same, Status};
use crate::export::use_whole;
use crate::facts::{Kind, Token, TokenKind};
use crate::scene::toolbar::kind_switch;
use crate::scene::{Attentions, Norms, Scene, use_head_clicker, use_scene};
use crate::state::{ExplorerState, Patch, Settings};
use crate::t;
use crate::views::bench::notices;
use crate::views::picture::Backdrop;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub maps: Same<Maps>,
    /// The stacks of its file, with its own first.
    pub kinds: Vec<Kind>,
    /// Of its file.
    pub name: Option<String>,
    pub backdrop: Option<Backdrop>,
    pub on_status: Callback<Status>,
    pub settings: Rc<Settings>,
    pub on_patch: Callback<Patch>,
}

/// Equal labels get equal ids.
fn tokens(labels: &[String]) -> Same<Vec<Token>> {
    let mut ids = BTreeMap::new();
    let token =
        |(place, label)| Token::named(*ids.entry(label).or_insert(place), String::clone(label), TokenKind::Text);
    Same::new(labels.iter().enumerate().map(token).collect())
}

fn attentions(maps: &Maps, kind: Kind, name: Option<String>, backdrop: Option<Backdrop>) -> Attentions {
    let ([layers, heads, ..], description) = (maps.shape(), &maps.description);
    let is_unnamed = description.key_tokens.is_none() && description.tokens.is_none();
    let keys = backdrop
        .as_ref()
        .filter(|_| is_unnamed)
        .map_or_else(|| tokens(&maps.keys), |backdrop| Same::new(backdrop.grid.labels()));
    let source = Some(description.about.clone()).filter(|about| !about.is_empty());
    Attentions {
        kind,
        layers: maps.layers.iter().cloned().map(Same::from).collect(),
        counts: [layers, heads],
        groups: heads,
        tokens: [
            if maps.queries == maps.keys && kind != Kind::Cross { keys.clone() } else { tokens(&maps.queries) },
            keys,
        ],
        causal: description.causal,
        backdrop,
        found: Vec::new(),
        norms: Norms::Unknown,
        source: source.or(name.map(|name| t!("about-file", name = name))).unwrap_or_else(|| t!("about-given")),
    }
}

#[component]
pub fn Sheet(Props { maps, kinds, name, backdrop, settings, on_patch, on_status }: &Props) -> Html {
    let (panel, mut state) = (use_node_ref(), ExplorerState::default());
    let mut problems: Vec<_> =
        ExplorerState::VIEW_SETTINGS.iter().filter_map(|name| state.set(name, settings.get(name)).err()).collect();
    let dispatch = use_callback((state.clone(), on_patch.clone()), |action, (state, on_patch)| {
        let mut state = state.clone();
        state.apply(action);
        // Any change of the kind reads the file again.
        on_patch.emit(state.view_patch().into_iter().filter(|(name, _)| name != "kind").collect());
    });
    let kind = kinds.first().copied().unwrap_or(state.kind);
    let shown = use_memo((maps.clone(), kind, name.clone(), backdrop.clone()), |(maps, kind, name, backdrop)| {
        attentions(maps, *kind, name.clone(), backdrop.clone())
    });
    let scene = use_scene(&state, Some((*shown).clone()), &dispatch);
    use_effect_with((scene.as_ref().map_or(Status::Ready, Scene::status), on_status.clone()), |(status, on_status)| {
        on_status.emit(status.clone());
    });
    use_head_clicker(scene.as_ref());
    use_whole(&panel, scene.clone().map(|scene| move || scene.layers()));
    let Some(scene) = scene else { return Html::default() };
    // The stack is the file's to refuse.
    problems.extend(ExplorerState { kind, ..state }.out_of_range(&scene.state));
    let kinds: Vec<_> =
        [Kind::Own, Kind::Decoder, Kind::Cross].into_iter().filter(|kind| kinds.contains(kind)).collect();

    html! {
        <>
            <div class="banners">
                { notices(&problems) }
                { for maps.description.warnings.iter().map(|warning| html! { <div class="banner" role="status"><p>{ warning }</p></div> }) }
            </div>
            <div class="sheet">
                <section ref={panel} class="panel main" data-about={scene.about()}>
                    { kind_switch(kind, &kinds, on_patch) }{ scene.toolbar() }{ scene.stage(t!("placeholder-working")) }
                </section>
                if shown.counts != [1, 1] { { scene.heads(html! { <p class="note">{ &shown.source }</p> }) } }
            </div>
            { scene.steppers() }
        </>
    }
}
