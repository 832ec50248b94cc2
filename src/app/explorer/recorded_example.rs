//! Shows the recording of a suggested head for as long as its model cannot compute that head.

use yew::prelude::*;

use super::catalogue::CatalogueEntry;
use super::run_view::object_queries;
use super::session::{DownloadState, Session};
use crate::base::error::Code;
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::{Direction, Selection};
use crate::data::head_id::HeadId;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Detection;
use crate::data::run_tokens::RunTokens;
use crate::data::token::Token;
use crate::experiments::suggested_heads::{RecordedExample, RecordedHead, SuggestedHead, recording_path};
use crate::state::{BUILTIN, ExplorerAction, ExplorerState, SecondRun, View, Weighting};
use crate::t;
use crate::ui::attention_panel::{AttentionMaps, AttentionPanel, ValueNorms, use_attention_panel};
use crate::ui::hooks::{PtrEq, Status, focus_after_render, read_recording, use_loaded};
use crate::ui::open_files::use_previews;
use crate::ui::views::picture::PatchedPhoto;

/// A recorded head, ready to draw.
pub struct RecordedFigure {
    pub panel: AttentionPanel,
    /// Whether its tokens are those of the reader's input too.
    pub shares_tokens: bool,
    label: String,
    /// Turns to a head that can show the reader's own text without the download.
    on_own_text: Option<Callback<MouseEvent>>,
}

impl RecordedFigure {
    /// The label, in the toolbar's place, and then the map.
    pub fn figure(&self) -> Html {
        html! {
            <>
                <div class="provenance" part="recording" data-state="recorded">
                    <p><b>{ t!("recorded-example") }</b>{ " " }{ &self.label }</p>
                    if let Some(onclick) = &self.on_own_text {
                        <button class="advice" {onclick}>{ t!("recorded-show-own") }</button>
                    }
                </div>
                { self.panel.main_figure(t!("placeholder-working")) }
            </>
        }
    }
}

/// Whether the state asks for a head's plain weights in the intact model, which is all that a recording holds.
fn is_recordable(state: &ExplorerState) -> bool {
    state.model != BUILTIN
        && state.revision.is_none()
        && state.is_intact()
        && state.weighting == Weighting::Raw
        && state.second_run == SecondRun::default()
        && state.view.is_none_or(View::is_one_map)
}

/// Whether the live map of a head waits for a download, or for a hub that cannot be reached.
fn awaits_hub(head: &SuggestedHead, session: &Session) -> bool {
    let run = session.shown_run.as_ref().filter(|run| session.info.as_ref() == Some(&run.info));
    match (&session.status, session.download) {
        _ if run.is_some_and(|run| run.has_layer(head.kind, head.layer)) => false,
        (Status::Failed(error), _) => error.code == Code::Network,
        (_, DownloadState::Offered(_)) => true,
        // The first map is on its way, and nothing may add to the bytes before it.
        _ => !head.is_in_first_map(),
    }
}

/// `None` if the file cannot be read. The figure then says what it waits for, as it does for any other head.
async fn load_recording(model: &str) -> Option<PtrEq<RecordedExample>> {
    read_recording(&recording_path(model)).await.ok().map(PtrEq::new)
}

/// The query tokens and the key tokens of a recorded head. An image's has one query.
fn recorded_tokens(run_tokens: &RunTokens, head: &RecordedHead, query: usize) -> [PtrEq<Vec<Token>>; 2] {
    let RunTokens { tokens, decoder_tokens, .. } = run_tokens;
    if let Some(grid) = run_tokens.grid_of(head.kind) {
        let patches = grid.labels();
        let query_token = match &head.detection {
            Some(detection) => object_queries(query + 1, &vec![detection.clone(); query + 1]).swap_remove(query),
            None => patches[query].clone(),
        };
        return [vec![query_token], patches].map(PtrEq::new);
    }
    let [encoder, decoder] = [tokens, decoder_tokens].map(|tokens| PtrEq::new(tokens.clone()));
    match head.kind {
        AttentionKind::SelfAttention | AttentionKind::Vision => [encoder.clone(), encoder],
        AttentionKind::Decoder => [decoder.clone(), decoder],
        AttentionKind::Cross => [decoder, encoder],
    }
}

/// Maps that hold one head. A panel finds a map by its indices, so that map fills every place up to its own.
fn recorded_maps(
    model: &str,
    example: &RecordedExample,
    suggestion: &SuggestedHead,
    patched_photo: Option<PatchedPhoto>,
) -> Option<AttentionMaps> {
    let &SuggestedHead { kind, layer, head, query, .. } = suggestion;
    let recorded = example.heads.iter().find(|other| (other.kind, other.layer, other.head) == (kind, layer, head))?;
    let weights = &recorded.weights;
    let head = head.unwrap_or(0);
    let repeated = Tensor::new([head + 1, weights.rows(), weights.columns()], weights.data().repeat(head + 1));
    Some(AttentionMaps {
        kind,
        layers: vec![PtrEq::new(repeated); layer + 1],
        counts: [layer + 1, head + 1],
        kv_heads: head + 1,
        recorded_heads: Some(PtrEq::new(vec![HeadId { layer, head }])),
        rows_sum_to_one: true,
        tokens: recorded_tokens(&example.run_tokens, recorded, query.unwrap_or(0)),
        masks: vec![recorded.mask; layer + 1],
        patched_photo,
        detections: recorded.detection.iter().map(|found| Detection { query: 0, ..found.clone() }).collect(),
        value_norms: ValueNorms::Unavailable,
        given: None,
        translates: !example.run_tokens.decoder_tokens.is_empty(),
        source: t!("about-recording", source = t!("about-revision", model = model, revision = &example.revision)),
    })
}

/// The recording of the chosen head, if the catalogue suggests that head and the live map waits for the hub. The status
/// is `Loading` while the recording is. A new `attempt` loads it again.
#[hook]
pub fn use_recorded_example(
    state: &ExplorerState,
    session: &Session,
    attempt: u32,
    dispatch: &Callback<ExplorerAction>,
) -> (Option<RecordedFigure>, Status) {
    let entry = CatalogueEntry::find(&state.model).filter(|_| is_recordable(state));
    let chosen = entry.and_then(|entry| entry.heads.iter().find(|head| head.is_chosen(state)));
    // The recording of a photo has the weights of one query, and so nothing to show for any other.
    let has_query = |head: &SuggestedHead| {
        let is_its_query = state.pinned.query.is_none_or(|query| query == head.query.unwrap_or(0));
        entry.is_some_and(|entry| entry.photo_of(head).is_none())
            || (is_its_query && state.direction == Direction::LooksAt)
    };
    let suggestion = chosen.filter(|head| has_query(head) && awaits_hub(head, session));
    let entry = entry.filter(|_| suggestion.is_some());

    let source = entry.map(|entry| (entry.id, attempt));
    let example = use_loaded(source, async |(model, _): (&str, u32)| load_recording(model).await);
    let photo_name = entry.zip(suggestion).and_then(|(entry, head)| entry.photo_of(head));
    let previews = use_previews(photo_name, attempt);
    let is_loading = (entry.is_some() && example.is_none()) || (photo_name.is_some() && previews.is_none());
    let previews = previews.and_then(Result::ok).map(|(_, previews)| previews);
    let maps = use_memo((example.flatten(), suggestion, previews), |(example, suggestion, previews)| {
        let example = example.as_ref()?;
        let patched_photo = match example.run_tokens.grid_of((*suggestion)?.kind) {
            Some(grid) => {
                previews.clone().map(|[photo, thumbnail]| PatchedPhoto { grid, photo, thumbnail }).map(Some)?
            }
            None => None,
        };
        recorded_maps(entry?.id, example, (*suggestion)?, patched_photo)
    });

    // The state's pin is on the reader's tokens. Unless those are the recording's too, the recording keeps its own.
    let is_example = entry.is_some_and(|entry| entry.is_example(state));
    let shares_tokens = is_example && photo_name.is_none();
    let own_pin = use_state(|| None::<(&SuggestedHead, Selection)>);
    let suggested_query = suggestion.and_then(|head| head.query).filter(|_| photo_name.is_none());
    let pinned = match *own_pin {
        _ if shares_tokens => state.pinned,
        Some((head, pinned)) if Some(head) == suggestion => pinned,
        _ => Selection { query: suggested_query, key: None },
    };
    let dependencies = (shares_tokens, suggestion, own_pin.setter(), dispatch.clone());
    let on_action = use_callback(dependencies, |action, (shares_tokens, suggestion, set_pin, dispatch)| match action {
        ExplorerAction::Pin(_) if *shares_tokens => dispatch.emit(action),
        ExplorerAction::Pin(pinned) => set_pin.set(suggestion.map(|head| (head, pinned))),
        _ => {}
    });
    let hidden_tokens = if shares_tokens { state.hidden_tokens.clone() } else { Vec::new() };
    let recorded_state = ExplorerState { pinned, hidden_tokens, ..state.clone() };
    let panel = use_attention_panel(&recorded_state, (*maps).clone(), &on_action);

    let figure = panel.zip(entry).map(|(panel, entry)| {
        let name = entry.name;
        let label = if is_example { t!("recorded-on-this", name = name) } else { t!("recorded-on-other", name = name) };
        let live_head = entry.heads.iter().find(|head| !is_example && head.is_in_first_map());
        let on_own_text = live_head.filter(|_| session.info.is_some()).map(|head| {
            dispatch.reform(|event: MouseEvent| {
                focus_after_render(&event, ".suggestions [aria-pressed=true]");
                ExplorerAction::Set(head.settings(false))
            })
        });
        RecordedFigure { panel, shares_tokens, label, on_own_text }
    });
    (figure, if is_loading { Status::Loading } else { Status::Ready })
}
