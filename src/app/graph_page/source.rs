//! Which graph is shown: the karate club, a generated one, or the one that the page gave.

use std::rc::Rc;

use yew::prelude::*;

use crate::base::error::Result;
use crate::data::graph::samples::{GraphShape, generate, grid_positions, karate};
use crate::data::graph::{GivenGraph, Graph, Point};
use crate::experiments::graph_layout::GraphLayout;
use crate::state::{Named, change, reset};
use crate::t;
use crate::ui::hooks::{EmitSome, Status, WorkerContext, use_experiment_with_note};
use crate::ui::open_files::DataState;
use crate::ui::views::controls::{checkbox, named, select};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::{Params, field};

/// The value of the `graph` setting.
#[derive(Clone, Copy, PartialEq)]
enum GraphKind {
    /// The graph of the embedding page, or of the reader's file.
    Given,
    Karate,
    Generated(GraphShape),
}

impl Named for GraphKind {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Given, "given"),
        (Self::Karate, "karate"),
        (Self::Generated(GraphShape::Communities), "communities"),
        (Self::Generated(GraphShape::Hubs), "hubs"),
        (Self::Generated(GraphShape::Grid), "grid"),
    ];
}

impl GraphKind {
    fn title(self) -> String {
        match self {
            Self::Given => t!("graph-given"),
            Self::Karate => t!("graph-karate"),
            Self::Generated(GraphShape::Communities) => t!("graph-communities"),
            Self::Generated(GraphShape::Hubs) => t!("graph-hubs"),
            Self::Generated(GraphShape::Grid) => t!("graph-grid"),
        }
    }

    fn note(self) -> String {
        match self {
            Self::Given => String::new(),
            Self::Karate => t!("note-karate"),
            Self::Generated(_) => t!("note-generated"),
        }
    }

    /// A grid's edges and layout both follow from its number of nodes.
    fn is_grid(self) -> bool {
        self == Self::Generated(GraphShape::Grid)
    }
}

/// The settings that together choose the graph.
#[derive(Clone, Copy, PartialEq)]
struct GraphChoice {
    kind: GraphKind,
    /// For a given graph that does not say so itself.
    is_directed: bool,
    node_count: usize,
    edge_count: usize,
    /// The seed of a generated graph.
    variant: usize,
}

impl GraphChoice {
    fn read(params: &Params, has_given_graph: bool) -> Self {
        let kind = match params.choice("graph", GraphKind::Given).value {
            GraphKind::Given if !has_given_graph => GraphKind::Karate,
            kind => kind,
        };
        let number = |setting: &'static str, default: usize| params.parsed(setting, || default).value;
        Self {
            kind,
            is_directed: params.switch("directed", false).value,
            node_count: number("nodes", 80),
            edge_count: number("edges", 160),
            variant: number("variant", 1),
        }
    }

    /// The controls that choose another graph. `shown_given` is the given graph, if that is the one on screen.
    fn picker(self, params: &Params, has_given_graph: bool, shown_given: Option<&GivenGraph>) -> Html {
        let Self { kind, is_directed, node_count, edge_count, variant } = self;
        // Edits and training belong to one graph, so any change of graph resets them.
        let on_change = params.on_patch.reform(|setting| vec![setting, reset("edits"), reset("node"), reset("epoch")]);
        let on_kind = on_change.reform(|kind: GraphKind| change("graph", kind.name()));
        let on_directed = on_change.reform(|is_directed: bool| change("directed", is_directed));
        let on_another = on_change.reform(move |_: MouseEvent| change("variant", variant.wrapping_add(1)));
        let count_field = |setting: &'static str, label: String, value: usize| {
            let on_number = on_change
                .emit_some(move |typed: f64| (typed != value as f64).then(|| change(setting, typed.round() as usize)));
            field(label.clone(), html! { <NumberBox {label} value={value as f64} {on_number} /> })
        };
        let kinds: Vec<_> = GraphKind::NAMES
            .iter()
            .filter(|(kind, _)| *kind != GraphKind::Given || has_given_graph)
            .map(|&(kind, _)| (kind, kind.title()))
            .collect();
        let picker = html! {
            <>
                { field(t!("graph"), select(t!("graph"), kind, kinds, on_kind)) }
                if shown_given.is_some_and(|given| given.directed.is_none()) {
                    { checkbox(t!("file-directed"), t!("file-directed-hint"), is_directed, on_directed) }
                }
                if let GraphKind::Generated(_) = kind {
                    { count_field("nodes", t!("node-count"), node_count) }
                    if !kind.is_grid() {
                        { count_field("edges", t!("edge-count"), edge_count) }
                    }
                    <button onclick={on_another}>{ t!("another-graph") }</button>
                }
            </>
        };
        named("graph", picker)
    }
}

/// The chosen graph before any edits, with its layout.
#[derive(Clone, PartialEq)]
pub struct GraphSource {
    pub graph: Result<Rc<Graph>>,
    /// What the page or the reader gave, if that is shown.
    pub given: Option<Rc<GivenGraph>>,
    /// The position of each node. `None` until the layout has its first result.
    pub positions: Option<Vec<Point>>,
    pub status: Status,
    /// The controls that choose another graph.
    pub picker: Html,
    pub name: String,
    /// Tells the reader where the graph comes from.
    pub note: String,
}

/// Makes the graph that the settings choose, and has the worker lay it out.
#[hook]
pub fn use_graph_source(params: &Params, worker: &WorkerContext, data: DataState<GivenGraph>) -> GraphSource {
    let is_awaited = matches!(data, DataState::Loading);
    let given = if let DataState::Read(given) = data { Some(given) } else { None };
    let has_given_graph = given.is_some();
    let choice = GraphChoice::read(params, has_given_graph);
    let graph = use_memo((choice, given.clone()), |(choice, given)| match (choice.kind, given) {
        (GraphKind::Given, Some(given)) => (**given).clone().map(|given| Rc::new(given.to_graph(choice.is_directed))),
        (GraphKind::Generated(shape), _) => {
            generate(shape, choice.node_count, choice.edge_count, choice.variant as u64).map(Rc::new)
        }
        _ => Ok(Rc::new(karate())),
    });
    let graph = (*graph).clone();

    let is_grid = choice.kind.is_grid();
    let layout_request = graph.clone().map(|graph| if is_grid { None } else { Some((GraphLayout(graph), ())) });
    let layout = use_experiment_with_note(worker, layout_request);
    let positions = match &graph {
        _ if is_awaited => None,
        Ok(graph) if is_grid => Some(grid_positions(graph.nodes.len())),
        // The latest layout may be that of an earlier graph.
        Ok(graph) => layout.latest.filter(|result| *graph == result.setup.0).map(|result| result.positions.clone()),
        Err(_) => None,
    };
    let status = match &graph {
        _ if is_awaited => Status::Loading,
        Ok(_) if is_grid => Status::Ready,
        _ => layout.status,
    };

    let shown_given = match given {
        Some(given) if choice.kind == GraphKind::Given => (*given).clone().ok(),
        _ => None,
    };
    let picker = choice.picker(params, has_given_graph, shown_given.as_deref());
    GraphSource {
        graph,
        given: shown_given,
        positions,
        status,
        picker,
        name: choice.kind.title(),
        note: choice.kind.note(),
    }
}
