//! A reader's changes to a graph. A link stores these, which are far shorter than the graph.

use std::fmt;
use std::str::FromStr;

use super::{Graph, Node, Point, check_size};
use crate::base::error::Result;
use crate::{ensure, error};

const MAX_EDITS: usize = 2_000;
/// A link stores positions in thousandths.
const PRECISION: f32 = 1000.0;

/// One change to a graph. It numbers the nodes as they stand when it is made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphEdit {
    /// Makes the link, or removes it if it is there.
    Link(usize, usize),
    Add(Point),
    Remove(usize),
    Move(usize, Point),
}

/// A reader's changes, in the order in which they were made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphEdits(Vec<GraphEdit>);

impl GraphEdits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These edits followed by `more`. Of consecutive moves of one node, only the last is kept.
    pub fn followed_by(&self, more: &[GraphEdit]) -> Self {
        let mut edits = self.0.clone();
        for &edit in more {
            if let GraphEdit::Move(node, _) = edit {
                edits.pop_if(|last| matches!(*last, GraphEdit::Move(moved, _) if moved == node));
            }
            edits.push(edit);
        }
        Self(edits)
    }

    /// These edits without the reader's last action. `nodes` is the number of nodes in the edited graph.
    pub fn undone(&self, nodes: usize) -> Self {
        match &self.0[..] {
            // A node is added together with the link that joins it to the graph.
            [earlier @ .., GraphEdit::Add(_), GraphEdit::Link(added, _)] if added + 1 == nodes => {
                Self(earlier.to_vec())
            }
            [earlier @ .., _] => Self(earlier.to_vec()),
            [] => Self::default(),
        }
    }

    /// Only the edits that change what is computed.
    pub fn without_moves(&self) -> Self {
        Self(self.0.iter().copied().filter(|edit| !matches!(edit, GraphEdit::Move(..))).collect())
    }

    /// The graph after these edits. `new_node` makes a node, given how many there have been, removed ones included.
    pub fn apply_to_graph(&self, graph: &Graph, new_node: impl Fn(usize) -> Node) -> Result<Graph> {
        ensure!(self.0.len() <= MAX_EDITS, Limit, "error-too-many-edits", most = MAX_EDITS);
        let mut nodes_ever = graph.nodes.len();
        let mut graph = graph.clone();
        for &edit in &self.0 {
            let known = |node: usize| {
                if node < graph.nodes.len() {
                    Ok(node as u32)
                } else {
                    Err(error!(Input, "error-edit-node", node = node))
                }
            };
            match edit {
                GraphEdit::Link(from, to) => {
                    let from = known(from)?;
                    let to = known(to)?;
                    let before = graph.links.len();
                    graph.links.retain(|&link| link != [from, to] && (graph.directed || link != [to, from]));
                    if graph.links.len() == before && from != to {
                        graph.links.push([from, to]);
                    }
                }
                GraphEdit::Add(_) => {
                    graph.nodes.push(new_node(nodes_ever));
                    nodes_ever += 1;
                }
                GraphEdit::Remove(node) => {
                    let removed = known(node)?;
                    graph.nodes.remove(node);
                    graph.links.retain(|link| !link.contains(&removed));
                    for end in graph.links.as_flattened_mut() {
                        *end -= u32::from(*end > removed);
                    }
                }
                GraphEdit::Move(..) => {}
            }
        }
        check_size(graph.nodes.len(), graph.links.len())?;
        Ok(graph)
    }

    /// The nodes' positions after these edits.
    pub fn apply_to_positions(&self, places: &[Point]) -> Vec<Point> {
        let mut places = places.to_vec();
        for &edit in &self.0 {
            match edit {
                GraphEdit::Add(place) => places.push(place),
                GraphEdit::Remove(node) if node < places.len() => _ = places.remove(node),
                GraphEdit::Move(node, place) if node < places.len() => places[node] = place,
                _ => {}
            }
        }
        places
    }
}

/// Writes edits as `l0_5.a120_-450.r3.m2_0_900`, in characters that a URL leaves as they are.
impl fmt::Display for GraphEdits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |place: Point| place.map(|at| ((at * PRECISION).round() as i32).to_string()).join("_");
        let words = self.0.iter().map(|&edit| match edit {
            GraphEdit::Link(from, to) => format!("l{from}_{to}"),
            GraphEdit::Add(at) => format!("a{}", place(at)),
            GraphEdit::Remove(node) => format!("r{node}"),
            GraphEdit::Move(node, at) => format!("m{node}_{}", place(at)),
        });
        formatter.write_str(&words.collect::<Vec<_>>().join("."))
    }
}

impl FromStr for GraphEdits {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let edit = |word: &str| {
            let (kind, numbers) = word.split_at_checked(1)?;
            let numbers: Vec<i32> = numbers.split('_').map(|number| number.parse().ok()).collect::<Option<_>>()?;
            let node = |number: i32| usize::try_from(number).ok();
            let place = |x: i32, y: i32| [x, y].map(|thousandths| thousandths as f32 / PRECISION);
            Some(match (kind, &numbers[..]) {
                ("l", &[from, to]) => GraphEdit::Link(node(from)?, node(to)?),
                ("a", &[x, y]) => GraphEdit::Add(place(x, y)),
                ("r", &[removed]) => GraphEdit::Remove(node(removed)?),
                ("m", &[moved, x, y]) => GraphEdit::Move(node(moved)?, place(x, y)),
                _ => return None,
            })
        };
        text.split_terminator('.').map(edit).collect::<Option<_>>().map(Self).ok_or(())
    }
}
