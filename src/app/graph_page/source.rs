//! Which graph is shown: the karate club, a generated one, or the one that the page gave.

use std::rc::Rc;

use yew::prelude::*;

use crate::base::error::Result;
use crate::data::graph::samples::{GraphShape, generate, grid_places, karate};
use crate::data::graph::{GivenGraph, Graph, Point};
use crate::experiments::graph_layout::GraphLayout;
use crate::state::{Named, change, reset};
use crate::t;
use crate::ui::hooks::{EmitSome, Status, WorkerContext, use_noted_experiment};
use crate::ui::open_files::DataState;
use crate::ui::views::controls::{checkbox, select};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::{Params, field};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Given,
    Karate,
    Generated(GraphShape),
}

impl Named for Kind {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Given, "given"),
        (Self::Karate, "karate"),
        (Self::Generated(GraphShape::Communities), "communities"),
        (Self::Generated(GraphShape::Hubs), "hubs"),
        (Self::Generated(GraphShape::Grid), "grid"),
    ];
}

/// The graph before any edits.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub graph: Result<Rc<Graph>>,
    /// What the page or the reader gave, if that is shown.
    pub given: Option<Rc<GivenGraph>>,
    /// `None` until its layout has begun.
    pub places: Option<Vec<Point>>,
    pub status: Status,
    pub picker: Html,
    pub name: String,
    pub note: String,
}

#[hook]
pub fn use_source(params: &Params, worker: &WorkerContext, giving: DataState<GivenGraph>) -> Source {
    let is_awaited = matches!(giving, DataState::Awaited);
    let given = if let DataState::Read(given) = giving { Some(given) } else { None };
    let kind = match params.choice("graph", Kind::Given).value {
        Kind::Given if given.is_none() => Kind::Karate,
        kind => kind,
    };
    let is_directed = params.switch("directed", false).value;
    let [nodes, links, variant] =
        [("nodes", 80), ("edges", 160), ("variant", 1)].map(|(name, default)| params.parsed(name, || default).value);
    let graph = use_memo((kind, [nodes, links, variant], given.clone(), is_directed), |(kind, _, given, _)| {
        match (kind, given) {
            (Kind::Given, Some(given)) => (**given).clone().map(|given| Rc::new(given.graph(is_directed))),
            (Kind::Generated(shape), _) => generate(*shape, nodes, links, variant as u64).map(Rc::new),
            _ => Ok(Rc::new(karate())),
        }
    });
    let graph = (*graph).clone();
    let is_grid = kind == Kind::Generated(GraphShape::Grid);
    let arranged =
        use_noted_experiment(worker, graph.clone().map(|graph| (!is_grid).then_some((GraphLayout(graph), ()))));
    let (places, status) = match &graph {
        _ if is_awaited => (None, Status::Loading),
        Ok(graph) if is_grid => (Some(grid_places(graph.nodes.len())), Status::Ready),
        _ => (
            arranged.latest.filter(|trial| graph.as_ref() == Ok(&trial.setup.0)).map(|trial| trial.places.clone()),
            arranged.status,
        ),
    };

    // Edits and training belong to one graph.
    let replace = params.on_patch.reform(|setting| vec![setting, reset("edits"), reset("node"), reset("epoch")]);
    let names = [t!("graph-given"), t!("graph-karate"), t!("graph-communities"), t!("graph-hubs"), t!("graph-grid")];
    let name = Kind::NAMES.iter().zip(&names).find(|((known, _), _)| *known == kind).map(|(_, name)| name.clone());
    let kinds = Kind::NAMES
        .iter()
        .map(|&(kind, _)| kind)
        .zip(names)
        .filter(|(kind, _)| *kind != Kind::Given || given.is_some());
    let count = |name: &'static str, label: String, value: usize| {
        let on_number =
            replace.emit_some(move |typed: f64| (typed != value as f64).then(|| change(name, typed.round() as usize)));
        field(label.clone(), html! { <NumberBox {label} value={value as f64} {on_number} /> })
    };
    let kinds: Vec<_> = kinds.collect();
    let given = given.filter(|_| kind == Kind::Given).and_then(|given| (*given).clone().ok());
    let picker = html! {
        <>
            { field(t!("graph"), select(t!("graph"), kind, kinds, replace.reform(|kind: Kind| change("graph", kind.name())))) }
            if given.as_ref().is_some_and(|given| given.directed.is_none()) {
                { checkbox(t!("file-directed"), t!("file-directed-hint"), is_directed, replace.reform(|is_directed| change("directed", is_directed))) }
            }
            if let Kind::Generated(_) = kind {
                { count("nodes", t!("node-count"), nodes) }
                if !is_grid { { count("edges", t!("edge-count"), links) } }
                <button onclick={replace.reform(move |_| change("variant", variant.wrapping_add(1)))}>{ t!("another-graph") }</button>
            }
        </>
    };
    let note = match kind {
        Kind::Given => String::new(),
        Kind::Karate => t!("note-karate"),
        Kind::Generated(_) => t!("note-generated"),
    };
    Source { graph, given, places, status, picker, name: name.unwrap_or_default(), note }
}
