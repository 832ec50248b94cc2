//! One head of a graph layer in training: its forward pass, and the backward pass that retraces it.

use std::ops::Range;

use super::dropout::Dropout;
use super::edge_score;
use super::math::{add_scaled, dot, softmax};
use crate::base::random::Random;
use crate::data::graph::{Edges, Mechanism};

/// For each node, the inputs that are not zero, as pairs of an index and a value.
pub type SparseRows = Vec<Vec<(usize, f64)>>;

/// Which of a head's projections gives the values. It is always the first.
pub const VALUE_PROJECTION: usize = 0;

/// The shape of one head. Its parameters are kept elsewhere, in one flat slice: first its projections, which are each
/// `[inputs, d_head]`, and then its attention vector `a`.
#[derive(Clone, Copy)]
pub struct HeadShape {
    pub mechanism: Mechanism,
    pub inputs: usize,
    pub d_head: usize,
}

/// A head's output, with what the backward pass needs from the forward pass.
pub struct HeadActivations {
    /// The output of each projection: `[nodes, d_head]`.
    projected: Vec<Vec<f64>>,
    /// The values, after dropout.
    messages: Vec<f64>,
    /// The attention weight of each edge, before dropout.
    weights: Vec<f64>,
    input_mask: Vec<f64>,
    message_mask: Vec<f64>,
    weight_mask: Vec<f64>,
    /// Each node's weighted sum of its messages: `[nodes, d_head]`.
    pub output: Vec<f64>,
}

/// What a backward pass gives.
pub struct Gradients {
    pub d_parameters: Vec<f64>,
    /// One for each entry of the sparse input.
    pub d_inputs: Vec<f64>,
}

/// One number of a sparse input.
struct SparseEntry {
    node: usize,
    input: usize,
    value: f64,
}

fn entries(x: &SparseRows) -> impl Iterator<Item = SparseEntry> {
    let rows = x.iter().enumerate();
    rows.flat_map(|(node, row)| row.iter().map(move |&(input, value)| SparseEntry { node, input, value }))
}

impl HeadShape {
    /// Which projections give the queries and the keys. GAT has one projection for all three roles, and GATv2 uses its
    /// values as keys.
    pub fn query_and_key_projections(self) -> [usize; 2] {
        match self.mechanism {
            Mechanism::Gat | Mechanism::Gcn => [VALUE_PROJECTION, VALUE_PROJECTION],
            Mechanism::Gatv2 => [1, VALUE_PROJECTION],
            Mechanism::Dot => [1, 2],
        }
    }

    /// The number of parameters in one projection.
    pub fn projection_size(self) -> usize {
        self.inputs * self.d_head
    }

    /// Where the attention vector `a` begins among the parameters.
    pub fn attention_start(self) -> usize {
        let [query, key] = self.query_and_key_projections();
        (query.max(key) + 1) * self.projection_size()
    }

    pub fn parameter_count(self) -> usize {
        self.attention_start() + edge_score::attention_length(self.mechanism, self.d_head)
    }

    /// Glorot's uniform initialisation, which PyTorch calls `xavier_uniform_`.
    pub fn initial_parameters(self, random: &mut Random) -> Vec<f64> {
        let draw = |index: usize| {
            let fan_in = if index < self.attention_start() { self.inputs } else { 1 };
            random.symmetric_uniform((6.0 / (fan_in + self.d_head) as f64).sqrt())
        };
        (0..self.parameter_count()).map(draw).collect()
    }

    /// Where one row lies in a flat matrix of `d_head` columns.
    fn row(self, index: usize) -> Range<usize> {
        index * self.d_head..(index + 1) * self.d_head
    }

    pub fn forward(self, parameters: &[f64], edges: &Edges, x: &SparseRows, dropout: &mut Dropout) -> HeadActivations {
        let (projections, a) = parameters.split_at(self.attention_start());
        let input_mask = dropout.mask(x.iter().map(Vec::len).sum());
        let project = |weight: &[f64]| {
            let mut z = vec![0.0; x.len() * self.d_head];
            for (SparseEntry { node, input, value }, factor) in entries(x).zip(&input_mask) {
                add_scaled(&mut z[self.row(node)], value * factor, &weight[self.row(input)]);
            }
            z
        };
        let projected: Vec<Vec<f64>> = projections.chunks(self.projection_size()).map(project).collect();
        let [q, k] = self.query_and_key_projections().map(|projection| &projected[projection]);
        let v = &projected[VALUE_PROJECTION];

        let mut weights: Vec<f64> = (0..edges.len()).map(|edge| edges.gcn_weight(edge)).collect();
        if self.mechanism != Mechanism::Gcn {
            for node in 0..edges.nodes() {
                for edge in edges.incoming(node) {
                    let key = &k[self.row(edges.source(edge))];
                    weights[edge] = edge_score::forward(self.mechanism, a, &q[self.row(node)], key);
                }
                softmax(&mut weights[edges.incoming(node)]);
            }
        }

        let weight_mask = dropout.mask(edges.len());
        let message_mask = dropout.mask(v.len());
        let messages: Vec<f64> = v.iter().zip(&message_mask).map(|(value, factor)| value * factor).collect();
        let mut output = vec![0.0; messages.len()];
        for edge in 0..edges.len() {
            let source = self.row(edges.source(edge));
            let target = self.row(edges.target(edge));
            add_scaled(&mut output[target], weights[edge] * weight_mask[edge], &messages[source]);
        }
        HeadActivations { projected, messages, weights, input_mask, message_mask, weight_mask, output }
    }

    /// Backpropagates `d_output: [nodes, d_head]` through the forward pass that gave `saved`.
    pub fn backward(
        self,
        parameters: &[f64],
        edges: &Edges,
        x: &SparseRows,
        saved: &HeadActivations,
        d_output: &[f64],
    ) -> Gradients {
        let (projections, a) = parameters.split_at(self.attention_start());
        let mut d_parameters = vec![0.0; parameters.len()];
        let (d_projections, d_a) = d_parameters.split_at_mut(projections.len());
        let [query_projection, key_projection] = self.query_and_key_projections();
        let q = &saved.projected[query_projection];
        let k = &saved.projected[key_projection];

        // Back through the weighted sum, the softmax and the scores.
        let mut d_messages = vec![0.0; d_output.len()];
        let mut d_q = vec![0.0; d_output.len()];
        let mut d_k = vec![0.0; d_output.len()];
        for node in 0..edges.nodes() {
            let target = self.row(node);
            let d_sum = &d_output[self.row(node)];
            let d_weight = |edge| saved.weight_mask[edge] * dot(d_sum, &saved.messages[self.row(edges.source(edge))]);
            let mean_d_weight: f64 = edges.incoming(node).map(|edge| saved.weights[edge] * d_weight(edge)).sum();
            for edge in edges.incoming(node) {
                let source = self.row(edges.source(edge));
                let weight = saved.weights[edge];
                add_scaled(&mut d_messages[source.clone()], weight * saved.weight_mask[edge], d_sum);
                let d_score = weight * (d_weight(edge) - mean_d_weight);
                let inputs = [a, &q[target.clone()], &k[source.clone()]];
                let gradients = [&mut *d_a, &mut d_q[target.clone()], &mut d_k[source]];
                edge_score::backward(self.mechanism, d_score, inputs, gradients);
            }
        }

        // A projection that plays several roles gets the sum of their gradients.
        let mut d_projected = vec![vec![0.0; d_output.len()]; saved.projected.len()];
        let d_v = d_messages.iter().zip(&saved.message_mask).map(|(d_message, factor)| d_message * factor);
        d_projected[VALUE_PROJECTION] = d_v.collect();
        add_scaled(&mut d_projected[query_projection], 1.0, &d_q);
        add_scaled(&mut d_projected[key_projection], 1.0, &d_k);

        // Back through the projections.
        let mut d_inputs = vec![0.0; saved.input_mask.len()];
        let size = self.projection_size();
        for (projection, d_z) in d_projected.iter().enumerate() {
            let weight = &projections[projection * size..][..size];
            let d_weight = &mut d_projections[projection * size..][..size];
            for (index, SparseEntry { node, input, value }) in entries(x).enumerate() {
                let factor = saved.input_mask[index];
                add_scaled(&mut d_weight[self.row(input)], value * factor, &d_z[self.row(node)]);
                d_inputs[index] += factor * dot(&weight[self.row(input)], &d_z[self.row(node)]);
            }
        }
        Gradients { d_parameters, d_inputs }
    }
}
