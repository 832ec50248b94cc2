//! Where a graph's nodes are drawn.

#[cfg(feature = "compute")]
mod compute;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::experiment;
use crate::data::graph::{Graph, Point};

/// A force-directed layout.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphLayout(pub Rc<Graph>);

#[derive(Serialize, Deserialize)]
pub struct GraphLayoutResult {
    pub places: Vec<Point>,
    pub is_at_rest: bool,
}

experiment!(GraphLayout => GraphLayoutResult, |_, found| found.is_at_rest);
