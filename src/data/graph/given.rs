//! A graph as a user gives it, from a page or a file: the `Graph` of `attention-atlas.d.ts`.

use serde::{Deserialize, Serialize};

use super::{Edges, Graph, Node, Split, check_size, directed_pairs};
use crate::base::decode::parse_json;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::tensor::{element_count, first_non_finite};
use crate::ensure;

const MAX_CLASSES: usize = 64;
const MAX_FEATURES: usize = 10_000;
const MAX_FEATURE_NUMBERS: usize = 1 << 24;
/// The largest magnitude of a feature. It keeps every attention score far from overflowing float32.
const MAX_FEATURE_SIZE: f32 = 1e6;

/// The most weights on one edge, counting the heads of all layers.
pub const MAX_EDGE_HEADS: usize = 64;

/// A user's graph. Its fields may contradict one another until `check` has passed.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GivenGraph {
    pub nodes: Vec<String>,
    pub edges: Vec<[u32; 2]>,
    pub directed: Option<bool>,
    /// `[edges, heads]`
    pub weights: Option<GivenTensor>,
    /// How many of the weights' columns belong to each layer, if there are several layers.
    #[serde(rename = "layerHeads", skip_serializing_if = "Option::is_none")]
    pub layer_heads: Option<Vec<usize>>,
    pub features: Option<GivenTensor>,
    /// Each node's class. A negative one is unknown.
    pub labels: Option<Vec<i64>>,
    pub split: Option<GivenSplit>,
    /// Whether `readFile` gave it. It is then drawn as it is, until the reader asks to train a network on it.
    #[serde(default, rename = "fromFile", skip_serializing_if = "std::ops::Not::not")]
    pub is_from_file: bool,
}

/// A user's tensor, whose data may not fill its shape.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct GivenTensor {
    pub shape: Vec<usize>,
    pub data: Vec<f32>,
}

/// The indices of the nodes in each split.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GivenSplit {
    pub train: Vec<usize>,
    pub validation: Vec<usize>,
    pub test: Vec<usize>,
}

impl GivenTensor {
    /// The number of columns, if the tensor is a matrix of finite numbers with this many rows.
    fn columns(&self, name: &str, rows: usize) -> Result<usize> {
        let shape = format!("{:?}", self.shape);
        let length = self.data.len();
        let columns = self.shape.get(1).copied().unwrap_or(1);
        ensure!(
            element_count(&self.shape) == Some(length),
            Input,
            "error-tensor-length",
            name = name,
            shape = shape,
            length = length
        );
        let expected = format!("[{rows}, {}]", columns.max(1));
        ensure!(
            self.shape == [rows, columns.max(1)],
            Input,
            "error-tensor-shape",
            name = name,
            expected = expected,
            shape = shape
        );
        ensure!(first_non_finite(&self.data).is_none(), Input, "error-graph-not-finite", name = name);
        Ok(columns)
    }
}

impl GivenGraph {
    /// The names of the graph's fields in JSON, in lower case.
    pub const FIELDS: [&str; 12] = [
        "type",
        "nodes",
        "edges",
        "directed",
        "weights",
        "layerheads",
        "features",
        "labels",
        "split",
        "fromfile",
        "warnings",
        "reading",
    ];

    pub fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        let graph: Self = parse_json(file, bytes)?;
        graph.check().map(|()| graph)
    }

    /// Roughly how many numbers the graph holds.
    pub fn number_count(&self) -> usize {
        let numbers: usize = self.features.iter().chain(&self.weights).map(|tensor| tensor.data.len()).sum();
        2 * (self.nodes.len() + self.edges.len()) + numbers
    }

    /// Refuses a graph that is too large, or whose parts do not fit together.
    pub fn check(&self) -> Result<()> {
        let count = self.nodes.len();
        check_size(count, self.edges.len())?;
        let members = self.split.iter().flat_map(|split| [&split.train, &split.validation, &split.test]).flatten();
        let ends = self.edges.as_flattened().iter().map(|&end| ("edges", end as usize));
        for (name, node) in ends.chain(members.map(|&node| ("split", node))) {
            ensure!(node < count, Input, "error-no-such-node", name = name, node = node, nodes = count);
        }
        if let Some(weights) = &self.weights {
            let heads = weights.columns("weights", self.edges.len())?;
            let shape = format!("{:?}", weights.shape);
            ensure!(
                heads <= MAX_EDGE_HEADS,
                Limit,
                "error-edge-weights",
                shape = shape,
                edges = self.edges.len(),
                most = MAX_EDGE_HEADS
            );
        }
        if let Some(layers) = &self.layer_heads {
            let columns = self.weights.as_ref().map_or(0, |weights| weights.shape[1]);
            let is_valid = layers.iter().all(|heads| (1..=MAX_EDGE_HEADS).contains(heads));
            let fits = is_valid && columns > 0 && layers.iter().sum::<usize>() == columns;
            ensure!(fits, Input, "error-layer-heads", columns = columns);
        }
        if let Some(features) = &self.features {
            let width = features.columns("features", count)?;
            ensure!(width <= MAX_FEATURES, Limit, "error-too-many-features", count = width, most = MAX_FEATURES);
            let shape = format!("[{count}, {width}]");
            let most = MAX_FEATURE_NUMBERS;
            ensure!(count * width <= most, Limit, "error-too-large", name = "features", shape = shape, most = most);
            ensure!(
                features.data.iter().all(|value| value.abs() <= MAX_FEATURE_SIZE),
                Input,
                "error-features-too-large"
            );
        }
        if let Some(labels) = &self.labels {
            ensure!(labels.len() == count, Input, "error-label-count", labels = labels.len(), nodes = count);
            ensure!(labels.iter().all(|&label| label < MAX_CLASSES as i64), Limit, "error-classes", most = MAX_CLASSES);
        }
        Ok(())
    }

    /// The graph to train on, once `check` has passed. Without features, each node gets a one-hot identity. Without a
    /// split, every tenth node of a class is for training. `default_directed` applies if the graph does not say.
    pub fn to_graph(&self, default_directed: bool) -> Graph {
        let named = |(index, name): (u32, &String)| Node {
            name: name.clone(),
            features: vec![(index, 1.0)],
            class: None,
            split: None,
        };
        let mut nodes: Vec<Node> = (0..).zip(&self.nodes).map(named).collect();
        if let Some(features) = &self.features {
            for (node, row) in nodes.iter_mut().zip(features.data.chunks_exact(features.shape[1])) {
                node.features = (0..).zip(row.iter().copied()).filter(|&(_, value)| value != 0.0).collect();
            }
        }
        let mut class_sizes = [0; MAX_CLASSES];
        for (node, &class) in nodes.iter_mut().zip(self.labels.iter().flatten()).filter(|(_, class)| **class >= 0) {
            let class = class as usize;
            node.class = Some(class);
            node.split = self.split.is_none().then_some(Split::by_default(class_sizes[class]));
            class_sizes[class] += 1;
        }
        if let Some(GivenSplit { train, validation, test }) = &self.split {
            // A node that is in several splits ends up in the last of these.
            for (split, members) in [(Split::Test, test), (Split::Validation, validation), (Split::Train, train)] {
                for &node in members {
                    nodes[node].split = Some(split);
                }
            }
        }

        let directed = self.directed.unwrap_or(default_directed);
        let mut links: Vec<_> =
            self.edges.iter().map(|&[a, b]| if directed || a < b { [a, b] } else { [b, a] }).collect();
        links.retain(|[source, target]| source != target);
        links.stable_sort_by(Ord::cmp);
        links.dedup();
        Graph { nodes, links, directed }
    }

    /// The number of heads in each layer, once `check` has passed. A graph without weights has one layer of one head.
    pub fn heads_in_layers(&self) -> Vec<usize> {
        self.layer_heads.clone().unwrap_or_else(|| vec![self.weights.as_ref().map_or(1, |weights| weights.shape[1])])
    }

    /// The edges to draw, once `check` has passed. In an undirected graph each edge runs both ways.
    pub fn edges_as_drawn(&self, is_directed: bool) -> Edges {
        Edges::new(self.nodes.len(), directed_pairs(&self.edges, is_directed))
    }

    /// The edges to draw and one head's weight on each, once `check` has passed. In an undirected graph an edge's
    /// weight serves its reverse too, unless that has its own.
    pub fn weighted_edges(&self, head: usize, is_directed: bool) -> Option<(Edges, Vec<f32>)> {
        let given = self.weights.as_ref()?;
        let listed = self.edges.iter().copied().zip(given.data.iter().copied().skip(head).step_by(given.shape[1]));
        let edges = self.edges_as_drawn(is_directed);
        let mut weights = vec![0.0; edges.len()];
        if !is_directed {
            for ([source, target], weight) in listed.clone() {
                weights[edges.find(target as usize, source as usize)?] = weight;
            }
        }
        for ([source, target], weight) in listed {
            weights[edges.find(source as usize, target as usize)?] = weight;
        }
        Some((edges, weights))
    }
}
