//! One graph layer in training: its heads, merged and given a bias, forwards and backwards.

use super::dropout::Dropout;
use super::graph_head::{Gradients, HeadActivations, HeadShape, SparseRows, VALUE_PROJECTION};
use super::math::{add_scaled, to_f32};
use crate::base::tensor::{Tensor, swap_outer_axes};
use crate::data::graph::{Edges, HeadMerge, Mechanism};
use crate::ml::attention::graph::{EdgeWeighting, GraphLayer, Projection};

/// The shape of one layer. Its parameters are kept elsewhere, in one flat slice: each head's in turn, then the bias.
#[derive(Clone, Copy)]
pub struct LayerShape {
    pub head: HeadShape,
    pub heads: usize,
    pub merge: HeadMerge,
}

/// A layer's output, with what the backward pass needs from each head.
pub struct LayerActivations {
    /// `[nodes, outputs]`
    pub output: Vec<f64>,
    heads: Vec<HeadActivations>,
}

impl LayerShape {
    /// The number of features that the layer gives each node.
    pub fn outputs(self) -> usize {
        match self.merge {
            HeadMerge::Concatenate => self.heads * self.head.d_head,
            HeadMerge::Average => self.head.d_head,
        }
    }

    fn bias_start(self) -> usize {
        self.heads * self.head.parameter_count()
    }

    pub fn parameter_count(self) -> usize {
        self.bias_start() + self.outputs()
    }

    fn parameters_by_head(self, parameters: &[f64]) -> impl Iterator<Item = &[f64]> {
        parameters[..self.bias_start()].chunks(self.head.parameter_count())
    }

    /// The first of the outputs to which a head adds.
    fn first_output_of(self, head: usize) -> usize {
        match self.merge {
            HeadMerge::Concatenate => head * self.head.d_head,
            HeadMerge::Average => 0,
        }
    }

    /// What each head's output is multiplied by as the heads are merged.
    fn merge_factor(self) -> f64 {
        match self.merge {
            HeadMerge::Concatenate => 1.0,
            HeadMerge::Average => 1.0 / self.heads as f64,
        }
    }

    pub fn forward(self, parameters: &[f64], edges: &Edges, x: &SparseRows, dropout: &mut Dropout) -> LayerActivations {
        let by_head = self.parameters_by_head(parameters);
        let heads: Vec<_> = by_head.map(|parameters| self.head.forward(parameters, edges, x, dropout)).collect();

        let bias = &parameters[self.bias_start()..];
        let mut output = bias.repeat(edges.nodes());
        for (index, head) in heads.iter().enumerate() {
            let first = self.first_output_of(index);
            for (row, head_row) in output.chunks_mut(self.outputs()).zip(head.output.chunks(self.head.d_head)) {
                add_scaled(&mut row[first..], self.merge_factor(), head_row);
            }
        }
        LayerActivations { output, heads }
    }

    /// Backpropagates `d_output: [nodes, outputs]` through the forward pass that gave `saved`.
    pub fn backward(
        self,
        parameters: &[f64],
        edges: &Edges,
        x: &SparseRows,
        saved: &LayerActivations,
        d_output: &[f64],
    ) -> Gradients {
        let mut d_parameters = Vec::new();
        let mut d_inputs = vec![0.0; x.iter().map(Vec::len).sum()];
        let factor = self.merge_factor();
        for (head, parameters) in self.parameters_by_head(parameters).enumerate() {
            let first = self.first_output_of(head);
            let d_merged = d_output.chunks(self.outputs()).flat_map(|row| &row[first..][..self.head.d_head]);
            let d_unmerged: Vec<f64> = d_merged.map(|gradient| gradient * factor).collect();
            let gradients = self.head.backward(parameters, edges, x, &saved.heads[head], &d_unmerged);
            d_parameters.extend(gradients.d_parameters);
            add_scaled(&mut d_inputs, 1.0, &gradients.d_inputs);
        }
        let d_bias = |output: usize| d_output[output..].iter().step_by(self.outputs()).sum::<f64>();
        d_parameters.extend((0..self.outputs()).map(d_bias));
        Gradients { d_parameters, d_inputs }
    }

    /// The same layer in float32, for a backend's kernels to run.
    pub fn export(self, parameters: &[f64]) -> GraphLayer {
        let projection = |index: usize| self.export_projection(parameters, index);
        let [query, key] = self.head.query_and_key_projections();
        let weighting = match self.head.mechanism {
            Mechanism::Gat => EdgeWeighting::Gat(self.export_attention(parameters, 2)),
            Mechanism::Gatv2 => {
                EdgeWeighting::Gatv2 { query: projection(query), attention: self.export_attention(parameters, 1) }
            }
            Mechanism::Dot => EdgeWeighting::Dot { query: projection(query), key: projection(key) },
            Mechanism::Gcn => EdgeWeighting::Gcn,
        };
        let bias = Some(Tensor::new([self.outputs()], to_f32(&parameters[self.bias_start()..])));
        GraphLayer { heads: self.heads, value: projection(VALUE_PROJECTION), weighting, merge: self.merge, bias }
    }

    /// Stacks one projection of every head, each transposed, into `[heads * d_head, inputs]`.
    fn export_projection(self, parameters: &[f64], index: usize) -> Projection {
        let HeadShape { inputs, d_head, .. } = self.head;
        let size = self.head.projection_size();
        let transposed = |head: &[f64]| swap_outer_axes(&to_f32(&head[index * size..][..size]), [inputs, d_head, 1]);
        let weight = self.parameters_by_head(parameters).flat_map(transposed).collect();
        Projection { weight: Tensor::new([self.heads * d_head, inputs], weight), bias: None }
    }

    /// Every head's attention vector, which has this many parts of length `d_head`, as `[parts, heads * d_head]`.
    fn export_attention(self, parameters: &[f64], parts: usize) -> Tensor {
        let d_head = self.head.d_head;
        let attention = |head: &[f64]| to_f32(&head[self.head.attention_start()..]);
        let by_head: Vec<f32> = self.parameters_by_head(parameters).flat_map(attention).collect();
        Tensor::new([parts, self.heads * d_head], swap_outer_axes(&by_head, [self.heads, parts, d_head]))
    }
}
