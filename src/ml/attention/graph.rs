//! One layer of a graph network, over a list of edges: GAT, GATv2, dot-product attention or GCN.

use super::inputs::{MAX_MAGNITUDE, check_fits, largest};
use crate::base::error::Result;
use crate::base::tensor::{Tensor, swap_outer_axes};
use crate::data::graph::{Edges, Graph, HeadMerge};
use crate::ensure;
use crate::ml::backend::graph::{EdgeList, Scoring};
use crate::ml::backend::{Activation, Backend, Heads, Matrix};

/// Indices are kept as floats, which are exact below this.
const MAX_EDGES: usize = 1 << 24;

/// What each node brings to a layer.
pub enum NodeFeatures {
    /// `[nodes, f]`
    Dense(Matrix),
    /// Only those that are not zero, as weighted edges from a feature to a node.
    Sparse(EdgeList, Matrix),
}

impl NodeFeatures {
    pub fn of(graph: &Graph, backend: &dyn Backend) -> Self {
        let entries =
            || (0..).zip(&graph.nodes).flat_map(|(node, it)| it.features.iter().map(move |entry| (node, entry)));
        if entries().next().is_none() {
            return Self::Dense(backend.upload(graph.nodes.len(), 1, vec![0.0; graph.nodes.len()]));
        }
        let edges = Edges::new(graph.nodes.len(), entries().map(|(node, &(feature, _))| [feature, node]));
        let values = backend.upload(edges.len(), 1, entries().map(|(_, &(_, value))| value).collect());
        Self::Sparse(EdgeList::upload(backend, &edges), values)
    }
}

pub struct Projection {
    /// `[heads * width, f]`
    pub weight: Tensor,
    pub bias: Option<Tensor>,
}

impl Projection {
    fn apply(&self, backend: &dyn Backend, x: &NodeFeatures) -> Matrix {
        let outputs = self.weight.rows();
        let inputs = self.weight.columns();
        let weight = self.weight.data();
        let projected = match x {
            NodeFeatures::Dense(x) => {
                backend.linear(x, &backend.upload_weights(outputs, inputs, weight), None, Activation::Identity)
            }
            NodeFeatures::Sparse(entries, values) => {
                let by_feature = backend.upload(inputs, outputs, swap_outer_axes(weight, [outputs, inputs, 1]));
                backend.edge_sum(entries, values, &by_feature.heads(1))
            }
        };
        plus(backend, projected, self.bias.as_ref())
    }
}

/// How the edge from `j` to `i` gets its weight, given each node's value `v`.
pub enum EdgeWeighting {
    /// The softmax of `LeakyReLU(a₁·v_i + a₂·v_j)`, with `a₁` and `a₂` as `[2, heads * width]`.
    Gat(Tensor),
    /// The softmax of `a·LeakyReLU(q_i + v_j)`, with `a` as `[1, heads * width]`.
    Gatv2 { query: Projection, attention: Tensor },
    /// The softmax of `q_i·k_j / √width`.
    Dot { query: Projection, key: Projection },
    /// `1 / √(degree_i · degree_j)`
    Gcn,
}

pub struct GraphLayer {
    pub heads: usize,
    pub value: Projection,
    pub weighting: EdgeWeighting,
    pub merge: HeadMerge,
    pub bias: Option<Tensor>,
}

pub struct GraphLayerOutput {
    /// `[edges, heads]`. GCN has none.
    pub scores: Option<Matrix>,
    /// `[edges, heads]`
    pub weights: Matrix,
    /// `[nodes, heads * width]`
    pub values: Matrix,
    /// `[nodes, heads * width]`
    pub sums: Matrix,
    /// The heads merged, plus the bias.
    pub output: Matrix,
}

impl GraphLayer {
    pub fn forward(&self, backend: &dyn Backend, edges: &Edges, x: &NodeFeatures) -> GraphLayerOutput {
        let list = EdgeList::upload(backend, edges);
        let project = |projection: &Projection| projection.apply(backend, x).heads(self.heads);
        let v = project(&self.value);
        let scores = match &self.weighting {
            EdgeWeighting::Gat(attention) => {
                Some(backend.edge_scores(&list, &v, &v, Scoring::Gat(&backend.upload_tensor(attention))))
            }
            EdgeWeighting::Gatv2 { query, attention } => {
                Some(backend.edge_scores(&list, &project(query), &v, Scoring::Gatv2(&backend.upload_tensor(attention))))
            }
            EdgeWeighting::Dot { query, key } => {
                let scale = (v.width as f32).sqrt().recip();
                Some(backend.edge_scores(&list, &project(query), &project(key), Scoring::Dot(scale)))
            }
            EdgeWeighting::Gcn => None,
        };
        let weights = match &scores {
            Some(scores) => backend.edge_softmax(&list, scores),
            None => backend
                .upload_tensor(&Tensor::from_fn(edges.len(), self.heads, |edge, _| edges.gcn_weight(edge) as f32)),
        };
        let sums = backend.edge_sum(&list, &weights, &v);
        let merged = match self.merge {
            HeadMerge::Concatenate => sums.clone(),
            HeadMerge::Average => average(backend, &sums.clone().heads(self.heads)),
        };
        GraphLayerOutput { scores, weights, values: v.matrix, sums, output: plus(backend, merged, self.bias.as_ref()) }
    }
}

fn plus(backend: &dyn Backend, x: Matrix, bias: Option<&Tensor>) -> Matrix {
    match bias {
        Some(bias) => backend.add(&x, &backend.upload(1, x.columns, bias.data().to_vec())),
        None => x,
    }
}

fn average(backend: &dyn Backend, Heads { matrix, count, width }: &Heads) -> Matrix {
    let shares = Tensor::from_fn(*width, count * width, |to, from| f32::from(from % width == to) / *count as f32);
    backend.linear(matrix, &backend.upload_weights(*width, count * width, shares.data()), None, Activation::Identity)
}

/// One GAT layer on a caller's tensors, with its heads concatenated.
pub struct GraphAttention {
    /// `[nodes, f]`
    pub features: Tensor,
    /// Source and target.
    pub edges: Vec<[u32; 2]>,
    /// `[heads * width, f]`
    pub weight: Tensor,
    /// `[heads, width]`
    pub att_source: Tensor,
    pub att_target: Tensor,
}

impl GraphAttention {
    /// The output `[nodes, heads * width]`, the distinct edges with self-loops, and their weights `[edges, heads]`.
    pub async fn run(self, backend: &dyn Backend) -> Result<(Tensor, Edges, Tensor)> {
        let Self { features, edges, weight, att_source, att_target } = self;
        let [nodes, f] = features.axes("features", ["nodes", "f"])?;
        let [heads, width] = att_source.axes("attSource", ["heads", "width"])?;
        att_target.expect_shape("attTarget", &[heads, width])?;
        weight.expect_shape("weight", &[heads * width, f])?;
        if let Some(&node) = edges.as_flattened().iter().find(|&&node| node as usize >= nodes) {
            return Err(crate::error!(
                Input,
                "error-no-such-node",
                name = "edges",
                node = node as usize,
                nodes = nodes
            ));
        }
        let count = edges.len() + nodes;
        ensure!(count < MAX_EDGES, Limit, "error-too-many-edges", edges = count, most = MAX_EDGES - 1);
        check_fits("features", features.shape())?;
        check_fits("weight", &[(heads * width).next_multiple_of(8), f.next_multiple_of(4)])?;
        check_fits("output", &[nodes, heads * width])?;
        check_fits("weights", &[count, heads])?;
        let attention = Tensor::new([2, heads * width], [att_target.data(), att_source.data()].concat());
        let bound =
            largest(&features) * largest(&weight) * f as f64 * (largest(&attention) * 2.0 * width as f64).max(1.0);
        ensure!(bound <= MAX_MAGNITUDE, Input, "error-sum-overflow", names = "features, weight, attSource, attTarget");

        let edges = Edges::with_loops(nodes, edges);
        let x = NodeFeatures::Dense(backend.upload_tensor(&features));
        let value = Projection { weight, bias: None };
        let weighting = EdgeWeighting::Gat(attention);
        let passed = GraphLayer { heads, value, weighting, merge: HeadMerge::Concatenate, bias: None }
            .forward(backend, &edges, &x);
        Ok((backend.download_tensor(&passed.output).await?, edges, backend.download_tensor(&passed.weights).await?))
    }
}
