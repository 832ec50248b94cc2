//! The experiment that decides where a graph's nodes are drawn.

#[cfg(feature = "compute")]
mod compute;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::data::graph::{Graph, Point};

/// Computes a force-directed layout of a graph.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphLayout(pub Rc<Graph>);

/// A layout as it stands so far.
#[derive(Serialize, Deserialize)]
pub struct GraphLayoutResult {
    /// Each node's position, within 1 of the origin.
    pub positions: Vec<Point>,
    /// Whether the simulation has finished, so that the nodes will move no more.
    pub is_at_rest: bool,
}
