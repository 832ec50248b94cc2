//! A network that trains live on the graph, which the reader can edit.

use std::rc::Rc;

use yew::prelude::*;

use super::ranking::Rankings;
use super::source::Source;
use super::{adjacency, curves, design, node};
use crate::base::error::Result;
use crate::base::strings::{Message, excerpt};
use crate::data::graph::{Edges, GraphEdits, Node, Point, Split};
use crate::experiments::gat::GraphTraining;
use crate::state::{Named, Settings, SettingsPatch, change, reset};
use crate::t;
use crate::ui::hooks::{
    ExperimentResult, Size, Status, WorkerContext, use_clicker, use_latest, use_noted_experiment, use_size,
};
use crate::ui::views::network::editor::use_editor;
use crate::ui::views::network::{Frame, Network, NetworkGesture, NodeFill, NodeStyle};
use crate::ui::views::params::Params;
use crate::ui::views::player::Player;
use crate::ui::views::text::whole;
use crate::ui::views::tiles::controls;
use crate::ui::views::worker_status::{RecoveryActions, notices};

/// For each press of a presenter's clicker.
const CLICKED_EPOCHS: isize = 25;

/// A finding, and the drawing of the graph that it was found on.
#[derive(Clone)]
pub struct Scene {
    pub trial: Rc<ExperimentResult<GraphTraining>>,
    pub edges: Rc<Edges>,
    pub places: Rc<Vec<Point>>,
    /// Without the reader's moves, so that dragging a node does not refit the drawing.
    unmoved: Rc<Vec<Point>>,
}

impl Scene {
    /// Of a graph that the reader has not edited.
    pub fn new(trial: Rc<ExperimentResult<GraphTraining>>, places: Vec<Point>) -> Self {
        let edges = Rc::new(trial.setup.graph.edges());
        let places = Rc::new(places);
        Self { trial, edges, unmoved: Rc::clone(&places), places }
    }

    pub fn drawing(&self, size: Size, node: usize, is_movable: bool, on_gesture: &Callback<NetworkGesture>) -> Html {
        let has_classes = self.trial.setup.graph.class_count() > 0;
        let look = |(node, &predicted): (&Node, &usize)| NodeStyle {
            label: node.name.clone().into(),
            tone: if has_classes { NodeFill::Class(predicted) } else { NodeFill::Plain },
            is_square: node.split == Some(Split::Train),
            is_flagged: node.class.is_some_and(|class| class != predicted),
        };
        let looks: Vec<NodeStyle> = self.trial.setup.graph.nodes.iter().zip(&self.trial.predicted).map(look).collect();
        html! {
            <Network places={&self.places} looks={Rc::new(looks)} edges={&self.edges} weights={&self.trial.weights} weighs_all=true
                frame={Frame::around(&self.unmoved, size, 28.0)} {size} selected={node} {is_movable} {on_gesture} />
        }
    }

    pub fn key(&self) -> Html {
        let graph = &self.trial.setup.graph;
        html! {
            <ul class="keys">
                <li><b>{ t!("graph-size", nodes = whole(graph.nodes.len()), edges = whole(graph.links.len())) }</b></li>
                <li><i class="half" />{ t!("key-half") }</li>
                if graph.class_count() > 0 {
                    <li><i class="class-0" /><i class="class-1" />{ t!("key-class") }</li>
                    <li><i class="taught" />{ t!("key-taught") }</li>
                    <li><i class="flagged" />{ t!("key-wrong") }</li>
                }
            </ul>
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    pub notices: Vec<Message>,
    pub source: Source,
    pub bar: Html,
    pub worker: WorkerContext,
    pub remedies: RecoveryActions,
    pub backend_switch: Html,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
}

#[component]
pub fn Trainer(props: &Props) -> Html {
    let Props { settings, notices: given_notices, remedies, on_patch, on_status, .. } = props;
    let source = props.source.clone();
    let worker = props.worker.clone();
    let params = Params::new(settings, on_patch);
    let area = use_node_ref();
    let below = use_node_ref();
    let aside = use_node_ref();
    let size = use_size(&area);
    let curves_width = use_size(&below).width;
    let matrix_width = use_size(&aside).width.min(250.0);
    let edits = params.parsed("edits", GraphEdits::default).value;
    let edited = use_memo((source.graph.clone(), edits.without_moves()), |(graph, edits)| -> Result<_> {
        let graph = edits.applied(&*graph.clone()?, |made| Node { name: made.to_string(), ..Node::default() })?;
        Ok((Rc::new(graph.edges()), Rc::new(graph)))
    });

    let (design, design_controls) = design::read(&params);
    let layer = params.index("layer", 2, 0);
    let seed = params.parsed("seed", || 1_u64).value;
    let head = params.index("head", if layer.value == 0 { design.heads } else { 1 }, 0);
    let epoch = params.number("epoch", 0..=GraphTraining::EPOCHS, 0);
    let can_train = edited.as_ref().as_ref().is_ok_and(|(_, graph)| !graph.labelled(Split::Train).is_empty());
    let epochs = if can_train { epoch.value } else { 0 };
    let wanted = (*edited).clone().map(|(_, graph)| {
        Some((GraphTraining { graph, design, seed, epochs, layer: layer.value, head: head.value }, ()))
    });
    let found = use_noted_experiment(&worker, wanted);
    let (panel, _) = use_latest(found.latest.zip((*edited).clone().ok()).zip(source.places.clone()).and_then(
        |((trial, (edges, graph)), places)| {
            let (places, unmoved) = (edits.moved(&places).into(), edits.without_moves().moved(&places).into());
            (trial.setup.graph == graph).then_some(Scene { trial, edges, places, unmoved })
        },
    ));
    let status = source.status.and(found.status);
    use_effect_with((status.clone(), on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    // Edits follow the graph as it stands, which the scene may not show yet.
    let places = source.places.map(|places| edits.moved(&places)).unwrap_or_default();
    let node = params.index("node", places.len(), 0);
    let editor = use_editor(&params, &edits, &places, node.value);
    use_clicker(
        epoch.set.reform(move |by: isize| epochs.saturating_add_signed(CLICKED_EPOCHS * by).min(GraphTraining::EPOCHS)),
    );
    let network = t!(
        "about-network",
        graph = &source.name,
        mechanism = design.mechanism.name(),
        seed = seed.to_string(),
        epochs = epochs
    );
    let panel = panel.as_ref().filter(|_| size.width > 0.0);
    let shown = panel.map_or(0, |panel| node.value.min(panel.places.len() - 1));
    // After a removal, a node's place in the list is no longer the number that it is drawn with.
    let node_name = panel.and_then(|panel| Some(&panel.trial.setup.graph.nodes.get(shown)?.name));
    let changes = edits.without_moves();
    let recorded = [
        Some(network),
        settings.get("heads").map(|_| format!("heads={}", design.heads)),
        settings.get("merge").map(|_| format!("merge={}", design.merge.name())),
        (!changes.is_empty()).then(|| t!("about-edits", edits = excerpt(&changes.to_string()))),
        Some(t!("about-layer", layer = layer.value)),
        Some(t!("about-head", head = head.value)),
        node_name.map(|name| t!("about-query", index = name)),
    ];
    let recorded = recorded.into_iter().flatten().collect::<Vec<_>>().join(", ");
    html! {
        <div class="graph-explorer" data-source={recorded.clone()} aria-busy={(status == Status::Loading).to_string()}>
            { props.bar.clone() }
            { controls([design_controls, props.backend_switch.clone()]) }
            <div class="banners">{ notices(given_notices.iter().chain(&params.problems())) }{ remedies.banner(&status, Html::default()) }</div>
            <section class="panel canvas" data-about={recorded.clone()}>
                { controls([source.picker, editor.toolbar]) }
                <div ref={area} class="drawing">{ panel.map(|panel| panel.drawing(size, shown, true, &editor.on_gesture)) }</div>
                { panel.map(Scene::key).unwrap_or_default() }
            </section>
            <section ref={below} class="training">
                if can_train {
                    <div class="controls">
                        <Player label={t!("epoch")} dial={epoch} is_ready={status == Status::Ready} milliseconds={25} />
                        <button onclick={params.patching(vec![change("seed", seed.wrapping_add(1)), reset("epoch")])}>{ t!("new-weights") }</button>
                    </div>
                    { panel.map(|panel| curves::curves(&panel.trial, curves_width)).unwrap_or_default() }
                } else if panel.is_some() {
                    <p class="note">{ t!("note-no-labels") }</p>
                }
                <p class="note">{ source.note }</p>
            </section>
            <section class="panel opened">
                { controls([layer.buttons(t!("layer")), head.buttons(t!("head"))]) }
                if let Some(panel) = panel {
                    <p class="note">{ t!("note-epochs", epochs = panel.trial.history.len() - 1) }</p>
                    { node::opened(panel, shown, &node.set) }
                }
                <div ref={aside} class="tile" data-part="adjacency">
                    <h4>{ t!("tile-adjacency") }</h4>
                    { panel.map(|panel| adjacency::matrix(panel, shown, matrix_width, &node.set)).unwrap_or_default() }
                </div>
            </section>
            <Rankings {settings} {on_patch} {worker} />
        </div>
    }
}
