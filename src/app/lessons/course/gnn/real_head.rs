//! The `real-head` step: a trained head's own queries, keys and values, sent along edges.

use std::rc::Rc;

use yew::prelude::*;

use super::graph_and_matrix::GraphAndMatrix;
use super::masks::edges_where;
use crate::app::explorer::banner::Banner;
use crate::app::explorer::folder::{FolderOwner, use_folder};
use crate::app::explorer::picker::{ModelPicker, Offered};
use crate::app::explorer::session::{DownloadState, use_session};
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::Selection;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::graph::Edges;
use crate::data::model_info::AttentionKind;
use crate::experiments::Agreement;
use crate::experiments::gnn::MaskedAttention;
use crate::experiments::words::Qkv;
use crate::protocol::{Job, Reply};
use crate::state::{BUILTIN, ExplorerAction, ExplorerState, Named, change, reset};
use crate::ui::hooks::{Status, use_experiment_with_note, use_job};
use crate::ui::views::map_view::export_description;
use crate::ui::views::params::Param;
use crate::ui::views::text::scientific;
use crate::ui::views::tiles::controls;
use crate::{error, message, t};

const MAX_TOKENS: usize = 32;

/// What a trained head computes its attention from.
struct HeadVectors {
    inputs: Qkv,
    scale: f32,
    /// Whether the head adds a position bias, such as T5's, which the edges here cannot carry.
    has_bias: bool,
}

impl HeadVectors {
    /// The head's attention among its first `count` tokens, along the `allowed` edges.
    fn setup(&self, count: usize, allowed: Edges) -> MaskedAttention {
        let first_rows = |part: &Tensor| Tensor::from_fn(count, part.columns(), |row, column| part.slice(row)[column]);
        let Qkv { q, k, v } = &self.inputs;
        let inputs = Qkv { q: first_rows(q), k: first_rows(k), v: first_rows(v) };
        MaskedAttention { inputs, scale: self.scale, allowed, removed_edge: None, multiplies_by_mask: false }
    }
}

/// The weight of each edge in a model's own `[tokens, tokens]` attention map.
fn weights_on_edges(map: &[f32], token_count: usize, edges: &Edges) -> Vec<f32> {
    edges.ends().iter().map(|&[key, query]| map[query as usize * token_count + key as usize]).collect()
}

#[component]
pub fn RealHead(props: &StepProps) -> Html {
    let params = props.params();
    let approved_model = use_state(|| None::<String>);
    let model: String = params.parsed("model", || BUILTIN.to_owned()).value;
    let revision: String = params.parsed("revision", String::new).value;
    let text: Param<String> = params.parsed("text", || t!("example-echo"));
    let opening_layer = if model == BUILTIN { ExplorerState::opening().layer } else { 0 };
    let state = ExplorerState {
        hub: props.settings.get("hub").map(str::to_owned),
        backend: props.worker.backend,
        read_rows: params.switch("read-rows", true).value,
        autoload: approved_model.as_ref() == Some(&model) || params.switch("autoload", false).value,
        text: text.value.clone(),
        layer: params.parsed("layer", || opening_layer).value,
        model,
        revision: Some(revision).filter(|revision| !revision.is_empty()),
        ..ExplorerState::default()
    };
    let (files, on_folder) = use_folder(&state.model, FolderOwner::FirstRun);
    let session = use_session(&state, files.as_deref(), props.worker.attempt);
    let layers = session.info.as_ref().map_or(1, |info| info.layers);
    let heads = session.info.as_ref().map_or(1, |info| info.heads);
    let layer = params.index("layer", layers, opening_layer);
    let head = params.index("head", heads, 0);
    // The largest window holds every token that is drawn, and so hides nothing.
    let window = params.number("window", 1..=MAX_TOKENS, MAX_TOKENS);

    let run = session
        .shown_run
        .as_ref()
        .filter(|run| session.is_current && run.has_layer(AttentionKind::SelfAttention, layer.value));
    let job = run.map(|run| Job::HeadVectors {
        run: run.id,
        kind: AttentionKind::SelfAttention,
        layer: layer.value,
        head: head.value,
    });
    let vectors = use_job(job, 0, |vectors: &mut Option<Rc<HeadVectors>>, reply| {
        if let Reply::HeadVectors { q, k, v, scale, bias } = reply {
            let inputs = Qkv { q: q.into(), k: k.into(), v: v.into() };
            *vectors = Some(Rc::new(HeadVectors { inputs, scale, has_bias: bias.is_some() }));
        }
    });
    let is_unsupported = vectors.value.as_ref().is_some_and(|vectors| vectors.has_bias)
        || session.info.as_ref().is_some_and(|info| info.takes_image() || info.decoder.is_some());
    // A causal model's first tokens do not depend on the rest, so they can be drawn alone. A long text from the
    // previous step fails instead, so that the step falls back to its example.
    let can_truncate =
        !props.is_just_entered() && run.is_some_and(|run| run.info.is_causal(AttentionKind::SelfAttention));
    let token_count = run.map_or(0, |run| run.tokens[0].len());
    let is_too_long = token_count > MAX_TOKENS;
    let request = if let Some(error) = vectors.error {
        Err(error)
    } else if is_unsupported {
        Err(error!(Unsupported, "error-lesson-model"))
    } else if is_too_long && !can_truncate {
        Err(error!(Limit, "error-too-many-nodes", count = token_count, most = MAX_TOKENS))
    } else {
        Ok(run.zip(vectors.value).map(|(run, vectors)| {
            let count = token_count.min(MAX_TOKENS);
            let mask = run.info.layer(AttentionKind::SelfAttention, layer.value).mask;
            let allowed = edges_where(count, |query, key| {
                mask.visible_keys(query, count, count).contains(&key) && query.abs_diff(key) < window.value
            });
            let labels: Vec<String> = run.tokens[0].iter().take(count).map(|token| token.label.clone()).collect();
            (vectors.setup(count, allowed), labels)
        }))
    };
    let experiment = use_experiment_with_note(&props.worker, request);

    let awaits_approval = run.is_none() && matches!(session.download, DownloadState::Offered(_));
    let latest = if awaits_approval { None } else { experiment.latest };
    let is_ready = experiment.status == Status::Ready;
    let figure = latest.map(|result| {
        let mut view = GraphAndMatrix::new(&result, &params);
        view.is_trained = true;
        let mut figure = StepFigure::new([view.drawings(props), view.caption(), view.verdict()])
            .value("layer", layer.value)
            .value("head", head.value)
            .value("edges", result.edges.len());
        if is_ready && let Some(run) = run {
            let map = run.layers[0][layer.value].slice(head.value);
            let model_weights = weights_on_edges(map, token_count, &result.edges);
            let difference = Agreement::between(&model_weights, &result.edge_weights).difference;
            let selection = Selection::cell(view.query, view.key);
            figure = figure.value("own", scientific(difference.into()));
            figure.source = Some(export_description(
                &run.describe_model(&state),
                layer.value,
                HeadChoice::One(head.value),
                selection,
            ));
        }
        figure
    });

    let set_approved = approved_model.setter();
    let current_model = state.model.clone();
    let dispatch = params.on_patch.reform(move |action| match action {
        ExplorerAction::PickModel(model, _) => {
            vec![change("model", model), reset("revision"), reset("layer"), reset("head")]
        }
        ExplorerAction::Revision(revision) => vec![revision.map_or(reset("revision"), |name| change("revision", name))],
        ExplorerAction::ReadRows(read_rows) => vec![change("read-rows", read_rows)],
        ExplorerAction::Backend(backend) => vec![change("backend", backend.name())],
        ExplorerAction::Set(_) => Vec::new(),
        other => {
            set_approved.set((other == ExplorerAction::AgreeToDownload(true)).then(|| current_model.clone()));
            Vec::new()
        }
    });
    let picker = html! {
        <ModelPicker state={Rc::new(state.clone())} offered={Offered::Text} dispatch={&dispatch} {on_folder} />
    };
    let mut notices = Vec::new();
    if is_too_long && can_truncate {
        notices.push(message!("first-tokens-only", count = token_count, most = MAX_TOKENS));
    }
    let live_layers = session.shown_run.as_ref().map_or(0, |run| run.arrived_layer_count());
    let inputs = html! {
        <>
            { controls([picker, text.text_box(t!("text-label"))]) }
            { controls([layer.slider(t!("layer"), 1), head.slider(t!("head"), 1), window.slider(t!("swap-size"), 1)]) }
            <Banner status={Status::Ready} download={session.download} model={state.model} {notices} {live_layers}
                {dispatch} on_retry={Callback::noop()} />
        </>
    };
    let status = session.status.and(if awaits_approval { Status::Ready } else { experiment.status });
    props.render(&params, status, inputs, figure)
}
