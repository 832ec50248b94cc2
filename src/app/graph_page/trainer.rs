//! A network that trains live on the graph, which the reader can edit.

use std::rc::Rc;

use yew::prelude::*;

use super::adjacency::adjacency_matrix;
use super::network_design::read_design;
use super::ranking::Rankings;
use super::source::GraphSource;
use super::trained_graph::TrainedGraph;
use super::{curves, node};
use crate::base::error::Result;
use crate::base::strings::{Message, excerpt};
use crate::data::graph::{Edges, Graph, GraphEdits, Node, Split};
use crate::experiments::gat::GraphTraining;
use crate::state::{Named, Settings, SettingsPatch, change, reset};
use crate::t;
use crate::ui::hooks::{
    FrameContext, Status, WorkerContext, use_experiment_with_note, use_latest, use_presenter_clicker, use_size,
};
use crate::ui::views::network::editor::use_editor;
use crate::ui::views::params::Params;
use crate::ui::views::player::Player;
use crate::ui::views::tiles::controls;
use crate::ui::views::worker_status::{RecoveryActions, notices};

/// How far one press of a presenter's clicker moves the training.
const EPOCHS_PER_CLICK: isize = 25;
const LAYER_COUNT: usize = 2;
/// In CSS pixels.
const MAX_MATRIX_WIDTH: f32 = 250.0;

/// The graph after the reader's edits.
#[derive(Clone)]
struct EditedGraph {
    graph: Rc<Graph>,
    edges: Rc<Edges>,
}

impl EditedGraph {
    fn new(original: &Graph, edits: &GraphEdits) -> Result<Self> {
        let graph = edits.apply_to_graph(original, |number| Node { name: number.to_string(), ..Node::default() })?;
        Ok(Self { edges: Rc::new(graph.edges()), graph: Rc::new(graph) })
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    pub notices: Vec<Message>,
    pub source: GraphSource,
    pub file_bar: Html,
    pub worker: WorkerContext,
    pub recovery: RecoveryActions,
    pub backend_switch: Html,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
}

#[component]
pub fn Trainer(props: &Props) -> Html {
    let Props { settings, notices: given_notices, recovery, on_patch, on_status, .. } = props;
    let source = props.source.clone();
    let worker = props.worker.clone();
    let params = Params::new(settings, on_patch);
    let shows_node = use_context::<FrameContext>().is_none_or(|frame| frame.controls.shows("node"));
    let drawing_area = use_node_ref();
    let curves_area = use_node_ref();
    let matrix_area = use_node_ref();
    let size = use_size(&drawing_area);
    let curves_width = use_size(&curves_area).width;
    let matrix_width = use_size(&matrix_area).width.min(MAX_MATRIX_WIDTH);

    // Moving a node does not change the graph, and so must not restart the training.
    let edits = params.parsed("edits", GraphEdits::default).value;
    let edited = use_memo((source.graph.clone(), edits.without_moves()), |(original, edits)| {
        original.clone().and_then(|original| EditedGraph::new(&original, edits))
    });
    let edited: &Result<EditedGraph> = &edited;

    // Train the network. Its last layer has one head.
    let (design, design_controls) = read_design(&params);
    let layer = params.index("layer", LAYER_COUNT, 0);
    let seed = params.parsed("seed", || 1_u64).value;
    let head = params.index("head", if layer.value == 0 { design.heads } else { 1 }, 0);
    let epoch = params.number("epoch", 0..=GraphTraining::EPOCHS, 0);
    let can_train = edited.as_ref().is_ok_and(|edited| !edited.graph.labelled(Split::Train).is_empty());
    let epochs = if can_train { epoch.value } else { 0 };
    let request = edited.clone().map(|EditedGraph { graph, .. }| {
        let setup = GraphTraining { graph, design, seed, epochs, layer: layer.value, head: head.value };
        Some((setup, ()))
    });
    let training = use_experiment_with_note(&worker, request);
    // The latest result may be that of an earlier graph, and then the earlier drawing stays.
    let current = match (training.latest, edited, &source.positions) {
        (Some(result), Ok(edited), Some(layout)) if result.setup.graph == edited.graph => {
            Some(TrainedGraph::with_edits(result, edited.edges.clone(), layout, &edits))
        }
        _ => None,
    };
    let (trained, _) = use_latest(current);
    let status = source.status.and(training.status);
    use_effect_with((status.clone(), on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    // New edits apply to the graph as it stands, which the drawing may not show yet.
    let positions = source.positions.map(|layout| edits.apply_to_positions(&layout)).unwrap_or_default();
    let node = params.index("node", positions.len(), 0);
    let editor = use_editor(&params, &edits, &positions, node.value);
    let epoch_after = move |clicks| epochs.saturating_add_signed(EPOCHS_PER_CLICK * clicks).min(GraphTraining::EPOCHS);
    use_presenter_clicker(epoch.set.reform(epoch_after));

    // Nothing is drawn until the drawing's size has been measured.
    let trained = if size.width > 0.0 { trained.as_ref() } else { None };
    let selected = trained.map_or(0, |trained| node.value.min(trained.positions.len() - 1));

    // Describe the figure for an export.
    let mut about = vec![t!(
        "about-network",
        graph = &source.name,
        mechanism = design.mechanism.name(),
        seed = seed.to_string(),
        epochs = epochs
    )];
    if settings.get("heads").is_some() {
        about.push(format!("heads={}", design.heads));
    }
    if settings.get("merge").is_some() {
        about.push(format!("merge={}", design.merge.name()));
    }
    let graph_changes = edits.without_moves();
    if !graph_changes.is_empty() {
        about.push(t!("about-edits", edits = excerpt(&graph_changes.to_string())));
    }
    about.push(t!("about-layer", layer = layer.value));
    about.push(t!("about-head", head = head.value));
    // After a removal, a node's index is no longer the number that it is drawn with.
    if let Some(node) = trained.and_then(|trained| trained.result.setup.graph.nodes.get(selected)) {
        about.push(t!("about-query", index = &node.name));
    }
    let about = about.join(", ");

    let drawing = trained.map(|trained| trained.drawing(size, selected, true, &editor.on_gesture));
    let matrix = trained.map(|trained| adjacency_matrix(trained, selected, matrix_width, &node.set));
    let trained_epochs = trained.map(|trained| trained.result.history.len() - 1);
    let on_new_weights = params.on_click_patch(vec![change("seed", seed.wrapping_add(1)), reset("epoch")]);
    html! {
        <div class="graph-explorer" data-source={about.clone()} aria-busy={(status == Status::Loading).to_string()}>
            { props.file_bar.clone() }
            { controls([design_controls, props.backend_switch.clone()]) }
            <div class="banners">
                { notices(given_notices.iter().chain(&params.notices())) }
                { recovery.banner(&status, Html::default()) }
            </div>
            <section class="panel canvas" part="figure" data-about={about.clone()}>
                { controls([source.picker, editor.toolbar]) }
                <div ref={drawing_area} class="drawing">{ drawing }</div>
                { trained.map(TrainedGraph::legend).unwrap_or_default() }
                // Without the node's panel, nothing else would say that the weights are still random.
                if !shows_node {
                    <p class="note">{ trained_epochs.map(|epochs| t!("trained-epochs", epochs = epochs)) }</p>
                }
            </section>
            <section ref={curves_area} class="training optional">
                if can_train {
                    <div class="controls">
                        <Player label={t!("epoch")} position={epoch} is_ready={status == Status::Ready}
                            frame_milliseconds={25} />
                        <button part="control seed" onclick={on_new_weights}>{ t!("new-weights") }</button>
                    </div>
                    if let Some(trained) = trained {
                        <div part="panel curves">{ curves::training_curves(&trained.result, curves_width) }</div>
                    }
                } else if trained.is_some() {
                    <p class="note">{ t!("note-no-labels") }</p>
                }
                <p class="note">{ source.note }</p>
            </section>
            <section class="panel opened optional">
                { controls([layer.buttons(t!("layer")), head.buttons(t!("head"))]) }
                if let Some(trained) = trained {
                    <div class="node-details" part="panel node">
                        <p class="note">{ trained_epochs.map(|epochs| t!("note-epochs", epochs = epochs)) }</p>
                        { node::node_table(trained, selected, &node.set) }
                    </div>
                }
                <div ref={matrix_area} class="tile" part="panel adjacency" data-part="adjacency">
                    <h4>{ t!("tile-adjacency") }</h4>
                    { matrix.unwrap_or_default() }
                </div>
            </section>
            <Rankings {settings} {on_patch} {worker} />
        </div>
    }
}
