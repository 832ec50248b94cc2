//! One layer of a graph network, over a list of edges: GAT, GATv2, dot-product attention or GCN.

use super::inputs::{MAX_MAGNITUDE, check_fits, largest_magnitude};
use super::projection::project;
use crate::base::error::Result;
use crate::base::tensor::{Tensor, swap_outer_axes};
use crate::data::graph::{Edges, Graph, HeadMerge};
use crate::ml::backend::graph::{EdgeList, EdgeScoring};
use crate::ml::backend::{Backend, Heads, Matrix};
use crate::{ensure, error};

/// A backend keeps indices as floats, which are exact below this.
const MAX_EDGES: usize = 1 << 24;

/// A layer's input: the feature vector of each node.
pub enum NodeFeatures {
    /// `[nodes, features]`
    Dense(Matrix),
    /// Only the entries that are not zero. Each is an edge from a feature to a node, and has a row in `values`.
    Sparse { entries: EdgeList, values: Matrix },
}

impl NodeFeatures {
    /// A graph's own features. If it has none, each node gets a single zero.
    pub fn upload(backend: &dyn Backend, graph: &Graph) -> Self {
        let nodes = graph.nodes.len();
        let mut entries = Vec::new();
        let mut values = Vec::new();
        for (index, node) in (0..).zip(&graph.nodes) {
            for &(feature, value) in &node.features {
                entries.push([feature, index]);
                values.push(value);
            }
        }
        if entries.is_empty() {
            return Self::Dense(backend.upload(nodes, 1, vec![0.0; nodes]));
        }
        let entries = Edges::new(nodes, entries);
        let values = backend.upload(entries.len(), 1, values);
        Self::Sparse { entries: EdgeList::upload(backend, &entries), values }
    }
}

/// A linear map from each node's features to its queries, keys or values.
pub struct Projection {
    /// `[heads * d_head, features]`
    pub weight: Tensor,
    pub bias: Option<Tensor>,
}

impl Projection {
    /// `[nodes, heads * d_head]`
    fn apply(&self, backend: &dyn Backend, x: &NodeFeatures) -> Matrix {
        let projected = match x {
            NodeFeatures::Dense(x) => project(backend, x, &self.weight),
            NodeFeatures::Sparse { entries, values } => {
                // Each node sums the weight's columns for the features that it has.
                let outputs = self.weight.rows();
                let inputs = self.weight.columns();
                let transposed = swap_outer_axes(self.weight.data(), [outputs, inputs, 1]);
                backend.edge_sum(entries, values, &backend.upload(inputs, outputs, transposed).split_heads(1))
            }
        };
        add_bias(backend, projected, self.bias.as_ref())
    }
}

/// How the edge from node `j` to node `i` gets its weight, given each node's value `v`.
pub enum EdgeWeighting {
    /// The softmax of `LeakyReLU(a₁·v_i + a₂·v_j)`, with `a₁` and `a₂` as `[2, heads * d_head]`.
    Gat(Tensor),
    /// The softmax of `a·LeakyReLU(q_i + v_j)`, with `a` as `[1, heads * d_head]`.
    Gatv2 { query: Projection, attention: Tensor },
    /// The softmax of `q_i·k_j / √d_head`.
    Dot { query: Projection, key: Projection },
    /// `1 / √(degree_i · degree_j)`
    Gcn,
}

/// A message-passing layer, in which each node takes a weighted sum of its neighbours' values.
pub struct GraphLayer {
    pub heads: usize,
    pub value: Projection,
    pub weighting: EdgeWeighting,
    pub merge: HeadMerge,
    pub bias: Option<Tensor>,
}

/// A graph layer's output, with the activations that lead to it.
pub struct GraphLayerOutput {
    /// The scores before the softmax: `[edges, heads]`. GCN has none.
    pub scores: Option<Matrix>,
    /// `[edges, heads]`
    pub weights: Matrix,
    /// `[nodes, heads * d_head]`
    pub values: Matrix,
    /// Each head's weighted sum of the values: `[nodes, heads * d_head]`.
    pub sums: Matrix,
    /// The heads merged, plus the bias.
    pub output: Matrix,
}

impl GraphLayer {
    pub fn forward(&self, backend: &dyn Backend, edges: &Edges, x: &NodeFeatures) -> GraphLayerOutput {
        let edge_list = EdgeList::upload(backend, edges);
        let v = self.value.apply(backend, x).split_heads(self.heads);
        let scores = self.scores(backend, &edge_list, x, &v);
        let weights = match &scores {
            Some(scores) => backend.edge_softmax(&edge_list, scores),
            None => {
                let by_degree = Tensor::from_fn(edges.len(), self.heads, |edge, _| edges.gcn_weight(edge) as f32);
                backend.upload_tensor(&by_degree)
            }
        };
        let sums = backend.edge_sum(&edge_list, &weights, &v);
        let merged = match self.merge {
            HeadMerge::Concatenate => sums.clone(),
            HeadMerge::Average => mean_of_heads(backend, &sums.clone().split_heads(self.heads)),
        };
        let output = add_bias(backend, merged, self.bias.as_ref());
        GraphLayerOutput { scores, weights, values: v.matrix, sums, output }
    }

    fn scores(&self, backend: &dyn Backend, edges: &EdgeList, x: &NodeFeatures, v: &Heads) -> Option<Matrix> {
        match &self.weighting {
            EdgeWeighting::Gat(attention) => {
                let attention = backend.upload_tensor(attention);
                Some(backend.edge_scores(edges, v, v, EdgeScoring::Gat(&attention)))
            }
            EdgeWeighting::Gatv2 { query, attention } => {
                let q = query.apply(backend, x).split_heads(self.heads);
                let attention = backend.upload_tensor(attention);
                Some(backend.edge_scores(edges, &q, v, EdgeScoring::Gatv2(&attention)))
            }
            EdgeWeighting::Dot { query, key } => {
                let q = query.apply(backend, x).split_heads(self.heads);
                let k = key.apply(backend, x).split_heads(self.heads);
                let scale = (v.d_head as f32).sqrt().recip();
                Some(backend.edge_scores(edges, &q, &k, EdgeScoring::Dot(scale)))
            }
            EdgeWeighting::Gcn => None,
        }
    }
}

fn add_bias(backend: &dyn Backend, x: Matrix, bias: Option<&Tensor>) -> Matrix {
    match bias {
        Some(bias) => backend.add(&x, &backend.upload(1, x.columns, bias.data().to_vec())),
        None => x,
    }
}

/// From `[nodes, heads * d_head]` to `[nodes, d_head]`, as a matrix product.
fn mean_of_heads(backend: &dyn Backend, x: &Heads) -> Matrix {
    let d_head = x.d_head;
    let share = |output: usize, input: usize| f32::from(input % d_head == output) / x.count as f32;
    project(backend, &x.matrix, &Tensor::from_fn(d_head, x.count * d_head, share))
}

/// One GAT layer on a caller's tensors, with its heads concatenated.
pub struct GraphAttention {
    /// `[nodes, features]`
    pub features: Tensor,
    /// Each edge as `[source, target]`.
    pub edges: Vec<[u32; 2]>,
    /// `[heads * d_head, features]`
    pub weight: Tensor,
    /// The attention vector that multiplies an edge's source: `[heads, d_head]`.
    pub att_source: Tensor,
    /// The attention vector that multiplies an edge's target: `[heads, d_head]`.
    pub att_target: Tensor,
}

pub struct GraphAttentionOutput {
    /// `[nodes, heads * d_head]`
    pub output: Tensor,
    /// The distinct edges, with self-loops.
    pub edges: Edges,
    /// `[edges, heads]`
    pub weights: Tensor,
}

impl GraphAttention {
    pub async fn run(self, backend: &dyn Backend) -> Result<GraphAttentionOutput> {
        self.check()?;
        let heads = self.att_source.rows();
        let edges = Edges::with_self_loops(self.features.rows(), self.edges);
        let attention = [self.att_target.data(), self.att_source.data()].concat();
        let layer = GraphLayer {
            heads,
            weighting: EdgeWeighting::Gat(Tensor::new([2, self.weight.rows()], attention)),
            value: Projection { weight: self.weight, bias: None },
            merge: HeadMerge::Concatenate,
            bias: None,
        };

        let x = NodeFeatures::Dense(backend.upload_tensor(&self.features));
        let activations = layer.forward(backend, &edges, &x);
        let output = backend.download_tensor(&activations.output).await?;
        let weights = backend.download_tensor(&activations.weights).await?;
        Ok(GraphAttentionOutput { output, edges, weights })
    }

    /// Refuses shapes that do not match, edges to no node, and sizes or numbers that are too large.
    fn check(&self) -> Result<()> {
        let Self { features, edges, weight, att_source, att_target } = self;
        let [nodes, feature_count] = features.expect_axes("features", ["nodes", "f"])?;
        let [heads, d_head] = att_source.expect_axes("attSource", ["heads", "width"])?;
        att_target.expect_shape("attTarget", &[heads, d_head])?;
        weight.expect_shape("weight", &[heads * d_head, feature_count])?;
        if let Some(&node) = edges.as_flattened().iter().find(|&&node| node as usize >= nodes) {
            return Err(error!(Input, "error-no-such-node", name = "edges", node = node as usize, nodes = nodes));
        }

        let edges_with_loops = edges.len() + nodes;
        let most = MAX_EDGES - 1;
        ensure!(edges_with_loops < MAX_EDGES, Limit, "error-too-many-edges", edges = edges_with_loops, most = most);
        check_fits("features", features.shape())?;
        // A backend pads a weight matrix when it lays it out.
        check_fits("weight", &[(heads * d_head).next_multiple_of(8), feature_count.next_multiple_of(4)])?;
        check_fits("output", &[nodes, heads * d_head])?;
        check_fits("weights", &[edges_with_loops, heads])?;

        let value_bound = largest_magnitude(features) * largest_magnitude(weight) * feature_count as f64;
        let score_gain = largest_magnitude(att_target).max(largest_magnitude(att_source)) * 2.0 * d_head as f64;
        let bound = value_bound * score_gain.max(1.0);
        ensure!(bound <= MAX_MAGNITUDE, Input, "error-sum-overflow", names = "features, weight, attSource, attTarget");
        Ok(())
    }
}
