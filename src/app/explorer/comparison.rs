//! Two runs side by side, and their difference where their tokens align.

use std::rc::Rc;

use yew::prelude::*;

use super::banner::{Banner, progress};
use super::catalogue::display_name;
use super::folder::{Holder, use_folder};
use super::generated_text::generated_text;
use super::photo_input::Samples;
use super::picker::ModelPicker;
use super::run_view::RunView;
use super::session::{Download, use_attentions, use_session};
use super::usage::reads_images;
use crate::data::analysis::alignment::{align, difference};
use crate::data::analysis::focus::{Focus, Selection};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::analysis::scale::{ColourScale, ScaleKind};
use crate::data::prediction::Sampling;
use crate::protocol::FolderFile;
use crate::state::{ExplorerAction, ExplorerState, SecondRun, change, head_names, reset};
use crate::t;
use crate::ui::attention_panel::toolbar::setter;
use crate::ui::attention_panel::{AttentionPanel, MapDisplay, use_attention_panel};
use crate::ui::export::{ExportedLayers, use_whole};
use crate::ui::hooks::{PtrEq, Status, use_reported};
use crate::ui::views::figure::{Label, MapFigure, MapGesture};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::{Param, field};
use crate::ui::views::tiles::tile;

pub const SETTINGS: [&str; 5] = ["versus-model", "versus-text", "versus-image", "versus-layer", "versus-head"];

/// For the rows and for the columns: the first figure's index of each pair, and the second's.
type Pairs = [Vec<[usize; 2]>; 2];

/// Run A, which the explorer itself owns.
#[derive(PartialEq)]
pub struct FirstRun {
    pub panel: AttentionPanel,
    pub status: Status,
    /// Its Retry is also run B's.
    pub attempt: u32,
    pub is_current: bool,
    /// The controls of generation are on screen.
    pub is_generating: bool,
    /// So is a pair's second text.
    pub has_pair: bool,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// As the reader set it.
    pub state: Rc<ExplorerState>,
    pub first: FirstRun,
    pub folder: Option<Vec<FolderFile>>,
    pub waiting: String,
    pub on_status: Callback<Status>,
    /// Hears whether run B's model reads images, or `None` while that is not known.
    pub on_second_model: Callback<Option<bool>>,
}

/// No head is switched off in it, so it also shows what switching off has changed. It takes no second text or
/// temperature that run A has set aside.
fn second_state(first: &ExplorerState, run: &FirstRun, agreed_to: Option<&String>) -> ExplorerState {
    let SecondRun { model, text, image, layer, head } = first.versus.clone();
    let model = model.unwrap_or(first.model.clone());
    ExplorerState {
        revision: first.revision.clone().filter(|_| model == first.model),
        autoload: if model == first.model { first.autoload } else { agreed_to == Some(&model) },
        text_pair: first.text_pair.clone().filter(|_| run.has_pair),
        is_pair_inherited: first.is_pair_inherited || model != first.model,
        sampling: if run.is_generating || first.generate.is_some() { first.sampling } else { Sampling::default() },
        text: text.unwrap_or(first.text.clone()),
        image: image.or(first.image.clone()),
        layer: layer.unwrap_or(first.layer),
        head: head.map_or(first.head, HeadChoice::One),
        ablate: Vec::new(),
        model,
        ..first.clone()
    }
}

/// Patches pair up only on one grid.
fn paired(first: &AttentionPanel, second: &AttentionPanel) -> Option<(Pairs, PtrEq<MapFigure>)> {
    let figures = [&first.drawn.as_ref()?.figure, &second.drawn.as_ref()?.figure];
    let grids = [first, second].map(|panel| {
        panel.maps.backdrop.as_ref().map(|backdrop| (backdrop.grid.rows, backdrop.grid.columns, backdrop.grid.leading))
    });
    let sides = [figures.map(|figure| &figure.queries), figures.map(|figure| &figure.keys)];
    let pairs = sides.map(|labels| {
        let [a, b] = labels.map(|labels| labels.iter().map(|label| &*label.text).collect::<Vec<_>>());
        if grids[0].is_some() && a.len() == b.len() {
            (0..a.len()).map(|index| [index; 2]).collect()
        } else {
            align(&a, &b)
        }
    });
    if grids[0] != grids[1] || pairs.iter().any(Vec::is_empty) {
        return None;
    }
    let [queries, keys] = [0, 1]
        .map(|axis| pairs[axis].iter().map(|&[a, b]| Label::of_both(&sides[axis][0][a], &sides[axis][1][b])).collect());
    let map = difference(figures.map(|figure| &figure.map), &pairs[0], &pairs[1]);
    let high = map.largest_magnitude().max(1e-4);
    Some((
        pairs,
        PtrEq::new(MapFigure { map, queries, keys, scale: ColourScale { kind: ScaleKind::Linear, low: -high, high } }),
    ))
}

/// A selection in other rows and columns, if all that it names is there.
fn carried(Selection { query, key }: Selection, index: impl Fn(usize, usize) -> Option<usize>) -> Option<Selection> {
    let side = |axis: usize, own: Option<usize>| own.map_or(Some(None), |own| index(axis, own).map(Some));
    Some(Selection { query: side(0, query)?, key: side(1, key)? })
}

/// A figure that shares the first's selection. `own` gives its index for a pair, from the pair's place and the pair.
/// While the reader points at a token that has no pair, `is_apart`, it follows the pointer by itself.
fn following(
    first: &AttentionPanel,
    pairs: &Rc<Pairs>,
    own: fn(usize, [usize; 2]) -> usize,
    exhibit: MapDisplay,
    is_apart: &UseStateHandle<bool>,
) -> MapDisplay {
    let from_first = |axis: usize, index: usize| {
        (0..).zip(&pairs[axis]).find(|(_, pair)| pair[0] == index).map(|(place, pair)| own(place, *pair))
    };
    let Focus { direction, subject, partner, .. } = *first.focus;
    let selection = carried(first.focus.with_partner(partner), from_first)
        .or(carried(Selection::subject(direction, subject), from_first));
    let shared = selection
        .filter(|_| !**is_apart)
        .map(|selection| Rc::new(Focus::new(Some(&exhibit.figure.map), selection, direction, 0)));
    let pinned = carried(first.pinned, from_first).unwrap_or_default();

    let pairs = pairs.clone();
    let to_first = first.on_gesture.clone();
    let to_own = exhibit.on_gesture.clone();
    let is_apart = is_apart.setter();
    let on_gesture = Callback::from(move |gesture| {
        let in_first = |axis: usize, index| {
            (0..).zip(&pairs[axis]).find(|(place, pair)| own(*place, **pair) == index).map(|(_, pair)| pair[0])
        };
        match gesture {
            MapGesture::Pin(selection) => {
                carried(selection, in_first)
                    .into_iter()
                    .for_each(|selection| to_first.emit(MapGesture::Pin(selection)));
            }
            MapGesture::Preview(selection) => {
                let shared = selection.and_then(|selection| carried(selection, in_first));
                is_apart.set(selection.is_some() && shared.is_none());
                to_own.emit(gesture);
                to_first.emit(MapGesture::Preview(shared));
            }
        }
    });
    MapDisplay { focus: shared.unwrap_or(exhibit.focus), pinned, on_gesture, ..exhibit }
}

/// The titles of runs A and B. Where A has heads off, each says so.
fn titles(first: &ExplorerState, second: &ExplorerState) -> [String; 2] {
    let [a, b] = [first, second].map(|state| display_name(&state.model).to_owned());
    let [a, b] = match first.ablate.is_empty() {
        true => [a, b],
        false => [
            t!("compare-heads-off", name = a, heads = head_names(&first.ablate, ", ")),
            t!("compare-heads-on", name = b),
        ],
    };
    [t!("compare-a", name = a), t!("compare-b", name = b)]
}

/// What an export records: each run that is drawn, under its letter.
fn about(first: &AttentionPanel, second: Option<&AttentionPanel>) -> String {
    let a = t!("compare-a", name = first.about());
    let Some(second) = second.filter(|second| second.drawn.is_some()) else { return a };
    let b = if first.state.ablate.is_empty() { second.about() } else { t!("compare-heads-on", name = second.about()) };
    t!("about-versus", first = a, second = t!("compare-b", name = b))
}

/// An exported page has one set of maps, so it holds run A and says what it lacks.
fn first_alone(first: &AttentionPanel, about: &str) -> ExportedLayers {
    let mut layers = first.layers();
    layers.differences.push(t!("compare-page-has-a", about = about));
    layers
}

#[component]
pub fn Comparison(Props { state, first: first_run, folder, waiting, on_status, on_second_model }: &Props) -> Html {
    let first = &first_run.panel;
    let agreed_to = use_state(|| None::<String>);
    let attempt = use_state(|| 0);
    let holder = Holder::SecondRun { has_own_model: state.versus.model.is_some() };
    let state = second_state(state, first_run, agreed_to.as_ref());
    let state = Rc::new(ExplorerState { pinned: Selection::default(), ..state });
    let shares_model = state.model == first.state.model;
    let (files, on_folder) = use_folder(&state.model, holder);
    let session = use_session(
        &state,
        files.as_ref().or(folder.as_ref().filter(|_| shares_model)).map(Vec::as_slice),
        *attempt + first_run.attempt,
    );
    let reads_images = reads_images(&state.model, session.info.as_deref());
    use_effect_with((reads_images, on_second_model.clone()), |(reads_images, listener)| listener.emit(*reads_images));
    let (maps, norms_status) = use_attentions(&state, &session);
    let ignored = use_callback((), |_, ()| ());
    let is_apart = use_state_eq(|| false);
    let second = use_attention_panel(&state, maps, &ignored);
    let status = session.status.clone().and(norms_status);
    use_reported(status.clone().and(session.drawing_status(second.as_ref())), on_status);
    let drawn = [Some(first), second.as_ref()].map(|panel| panel.and_then(|panel| panel.drawn.clone()));
    let joined = use_memo(drawn, |_| paired(first, second.as_ref()?).map(|(pairs, figure)| (Rc::new(pairs), figure)));

    let agree = agreed_to.setter();
    let model = state.model.clone();
    let outer = first.dispatch.clone();
    let dispatch = Callback::from(move |action| match action {
        ExplorerAction::PickModel(model, _) => {
            outer.emit(ExplorerAction::Set(vec![
                change("versus-model", model),
                reset("versus-layer"),
                reset("versus-head"),
            ]));
        }
        ExplorerAction::Download(agreed) => agree.set(agreed.then(|| model.clone())),
        ExplorerAction::Set(_) => {}
        other => outer.emit(other),
    });
    let index = |name: &'static str, label: String, value: usize| {
        let on_number = setter(&first.dispatch, name).reform(|number: f64| number as u16);
        field(label.clone(), html! { <NumberBox {label} value={value as f64} {on_number} /> })
    };
    let (layer, head) = second.as_ref().map_or((state.layer, state.head), AttentionPanel::chosen);

    let own = second.as_ref().and_then(|second| {
        let exhibit = second.own_exhibit()?;
        let shared = joined.as_ref().as_ref().map(|(pairs, _)| pairs);
        Some(second.exhibit(match shared {
            Some(pairs) => following(first, pairs, |_, pair| pair[1], exhibit, &is_apart),
            None => exhibit,
        }))
    });
    let change = joined.as_ref().as_ref().map(|(pairs, figure)| {
        let focus = Rc::new(Focus::new(Some(&figure.map), Selection::default(), first.focus.direction, 0));
        let alone = MapDisplay {
            figure: figure.clone(),
            focus,
            pinned: Selection::default(),
            on_gesture: Callback::noop(),
            place: t!("place-difference"),
        };
        first.exhibit(following(first, pairs, |place, _| place, alone, &is_apart))
    });
    let placeholder = |text: String| html! { <p class="placeholder">{ text }</p> };
    let no_second = if let Download::Offered(_) = session.download {
        t!("placeholder-needs-download", layer = layer)
    } else {
        t!("placeholder-failed")
    };
    let no_change =
        if own.is_some() && first.drawn.is_some() { t!("compare-unaligned") } else { t!("placeholder-failed") };
    let about = about(first, second.as_ref());
    let section = use_node_ref();
    let exported = Some(first.clone()).filter(|first| first_run.is_current && first.drawn.is_some());
    let recorded = about.clone();
    use_whole(&section, exported.map(|first| move || first_alone(&first, &recorded)));

    // Run A's banner speaks for both where they would say the same.
    let download = if shares_model { Download::Done } else { session.download };
    let storage_fault = session.storage_fault.filter(|_| !shares_model);
    let status = if status == first_run.status { Status::Ready } else { status };
    let [first_title, second_title] = titles(&first.state, &state);
    let first_figure = first.own_exhibit().map_or_else(|| placeholder(waiting.clone()), |own| first.exhibit(own));
    html! {
        <section ref={section} class={classes!("panel", "main", (!session.is_current).then_some("stale"))}
            data-about={about}>
            <div class="controls versus">
                <b>{ t!("compare-second") }</b>
                <ModelPicker state={&state} dispatch={&dispatch} {on_folder} />
                if reads_images == Some(true) {
                    <Samples image={state.image_or_sample().to_owned()} on_sample={setter(&first.dispatch, "versus-image")} />
                } else {
                    { Param { value: state.text.clone(), set: setter(&first.dispatch, "versus-text") }.text_box(t!("compare-text")) }
                }
                { index("versus-layer", t!("layer"), layer) }
                if let Some(head) = head.index() { { index("versus-head", t!("head"), head) } }
            </div>
            <Banner {status} {download} {storage_fault} model={state.model.clone()} notices={Vec::new()} {dispatch}
                live_layers={session.shown.as_ref().map_or(0, RunView::arrived)} on_retry={move |()| attempt.set(*attempt + 1)} />
            { generated_text(&state, &session) }
            { AttentionPanel { views: first.views.iter().copied().filter(|view| view.is_one_map()).collect(), ..first.clone() }.toolbar() }
            <div class="beside">
                { tile("first", first_title, first_figure) }
                { tile("second", second_title, own.unwrap_or_else(|| placeholder(no_second))) }
                { tile("difference", t!("compare-difference"), change.unwrap_or_else(|| placeholder(no_change))) }
            </div>
            { session.work.as_ref().filter(|_| session.download == Download::Done).map(progress).unwrap_or_default() }
        </section>
    }
}
