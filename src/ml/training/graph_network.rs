//! Node classification with two graph layers: several heads and an ELU, then one head that scores the classes.

use super::adam::Adam;
use super::graph_head::{Dropout, Head, SparseRows, Trace};
use super::{add_scaled, cross_entropy, narrowed};
use crate::base::random::Random;
use crate::base::tensor::{Tensor, swap_outer_axes};
use crate::data::graph::{Edges, Graph, HeadMerge, Mechanism, NetworkDesign, Split};
use crate::data::prediction::Evaluation;
use crate::ml::attention::graph::{EdgeWeighting, GraphLayer, Projection};

#[derive(Clone, Copy)]
pub struct Recipe {
    pub rate: f64,
    /// On inputs, values and attention weights.
    pub dropout: f64,
    pub weight_decay: f64,
}

impl Recipe {
    /// That of Veličković et al. (2018).
    pub const CORA: Self = Self { rate: 0.005, dropout: 0.6, weight_decay: 0.0005 };
    /// With as few as two labels, the paper's dropout leaves too little to learn from.
    pub const LIVE: Self = Self { dropout: 0.2, ..Self::CORA };
}

/// Its parameters are each head's in turn, and then its bias.
#[derive(Clone, Copy)]
struct Shape {
    head: Head,
    heads: usize,
    merge: HeadMerge,
}

impl Shape {
    fn outputs(self) -> usize {
        self.head.width * if self.merge == HeadMerge::Concatenate { self.heads } else { 1 }
    }

    fn bias_start(self) -> usize {
        self.heads * self.head.parameters()
    }

    fn parameters(self) -> usize {
        self.bias_start() + self.outputs()
    }

    /// The outputs that a head adds to, and by what factor.
    fn share(self, head: usize) -> (usize, f64) {
        match self.merge {
            HeadMerge::Concatenate => (head * self.head.width, 1.0),
            HeadMerge::Average => (0, 1.0 / self.heads as f64),
        }
    }

    /// `[nodes, outputs]`
    fn forward(
        self,
        parameters: &[f64],
        edges: &Edges,
        x: &SparseRows,
        dropout: &mut Dropout,
    ) -> (Vec<f64>, Vec<Trace>) {
        let (heads, bias) = parameters.split_at(self.bias_start());
        let traces: Vec<_> =
            heads.chunks(self.head.parameters()).map(|own| self.head.forward(own, edges, x, dropout)).collect();
        let mut output = bias.repeat(edges.nodes());
        for (head, trace) in traces.iter().enumerate() {
            let (first, factor) = self.share(head);
            for (row, sum) in output.chunks_mut(self.outputs()).zip(trace.sums.chunks(self.head.width)) {
                add_scaled(&mut row[first..], factor, sum);
            }
        }
        (output, traces)
    }

    /// The gradients of the parameters and of `x`'s entries.
    fn backward(
        self,
        parameters: &[f64],
        edges: &Edges,
        x: &SparseRows,
        traces: &[Trace],
        d_output: &[f64],
    ) -> [Vec<f64>; 2] {
        let mut d_parameters = Vec::new();
        let mut d_x = vec![0.0; x.iter().map(Vec::len).sum()];
        for (head, (own, trace)) in parameters.chunks(self.head.parameters()).zip(traces).enumerate() {
            let (first, factor) = self.share(head);
            let rows = d_output.chunks(self.outputs()).flat_map(|row| &row[first..][..self.head.width]);
            let d_sums: Vec<f64> = rows.map(|d| d * factor).collect();
            let [d_own, d_inputs] = self.head.backward(own, edges, x, trace, &d_sums);
            d_parameters.extend(d_own);
            add_scaled(&mut d_x, 1.0, &d_inputs);
        }
        d_parameters.extend((0..self.outputs()).map(|at| d_output[at..].iter().step_by(self.outputs()).sum::<f64>()));
        [d_parameters, d_x]
    }

    /// The same layer, for a backend's kernels.
    fn exported(self, parameters: &[f64]) -> GraphLayer {
        let Head { mechanism, inputs, width } = self.head;
        let columns = self.heads * self.head.width;
        let heads = || parameters[..self.bias_start()].chunks(self.head.parameters());
        let projection = |role: usize| {
            let transposed = |own: &[f64]| {
                swap_outer_axes(&narrowed(&own[role * inputs * width..][..inputs * width]), [inputs, width, 1])
            };
            Projection { weight: Tensor::new([columns, inputs], heads().flat_map(transposed).collect()), bias: None }
        };
        let attention = |parts: usize| {
            let by_head: Vec<f32> =
                heads().flat_map(|own| narrowed(&own[self.head.projection_parameters()..])).collect();
            Tensor::new([parts, columns], swap_outer_axes(&by_head, [self.heads, parts, width]))
        };
        let [query, key] = self.head.query_and_key();
        let weighting = match mechanism {
            Mechanism::Gat => EdgeWeighting::Gat(attention(2)),
            Mechanism::Gatv2 => EdgeWeighting::Gatv2 { query: projection(query), attention: attention(1) },
            Mechanism::Dot => EdgeWeighting::Dot { query: projection(query), key: projection(key) },
            Mechanism::Gcn => EdgeWeighting::Gcn,
        };
        let bias = Some(Tensor::new([self.outputs()], narrowed(&parameters[self.bias_start()..])));
        GraphLayer { heads: self.heads, value: projection(0), weighting, merge: self.merge, bias }
    }
}

pub struct GraphTrainer {
    edges: Edges,
    features: SparseRows,
    /// Node and class, for each `Split`.
    labelled: [Vec<(usize, usize)>; 3],
    shapes: [Shape; 2],
    /// The first layer's, then the second's.
    pub parameters: Vec<f64>,
    weight_decay: f64,
    dropout: Dropout,
    adam: Adam,
}

impl GraphTrainer {
    pub fn new(
        graph: &Graph,
        NetworkDesign { mechanism, heads, merge }: NetworkDesign,
        recipe: Recipe,
        seed: u64,
    ) -> Self {
        let hidden = Shape {
            head: Head { mechanism, inputs: graph.feature_count(), width: NetworkDesign::WIDTH },
            heads,
            merge,
        };
        let head = Head { mechanism, inputs: hidden.outputs(), width: graph.class_count().max(2) };
        let shapes = [hidden, Shape { head, heads: 1, merge }];
        let mut random = Random::seeded(seed);
        let mut parameters = Vec::new();
        for shape in shapes {
            parameters.extend((0..shape.heads).flat_map(|_| shape.head.initial(&mut random)));
            parameters.extend(vec![0.0; shape.outputs()]);
        }
        let widened =
            |features: &[(u32, f32)]| features.iter().map(|&(at, value)| (at as usize, value.into())).collect();
        Self {
            edges: graph.edges(),
            features: graph.nodes.iter().map(|node| widened(&node.features)).collect(),
            labelled: [Split::Train, Split::Validation, Split::Test].map(|split| graph.labelled(split)),
            shapes,
            parameters,
            weight_decay: recipe.weight_decay,
            dropout: Dropout { rate: recipe.dropout, random },
            adam: Adam::new(recipe.rate, [0.9, 0.999]),
        }
    }

    pub fn edges(&self) -> &Edges {
        &self.edges
    }

    pub fn step(&mut self) {
        let mut dropout = std::mem::replace(&mut self.dropout, Dropout::none());
        let (_, mut gradient) = self.loss_and_gradient(&mut dropout);
        self.dropout = dropout;
        add_scaled(&mut gradient, self.weight_decay, &self.parameters);
        self.adam.step(&mut self.parameters, &gradient);
    }

    pub fn layers(&self) -> [GraphLayer; 2] {
        [0, 1].map(|layer| self.shapes[layer].exported(self.parameters_of(layer)))
    }

    fn parameters_of(&self, layer: usize) -> &[f64] {
        let (first, second) = self.parameters.split_at(self.shapes[0].parameters());
        [first, second][layer]
    }

    /// The hidden features, the class scores `[nodes, classes]`, and each layer's traces.
    fn forward(&self, dropout: &mut Dropout) -> (SparseRows, Vec<f64>, [Vec<Trace>; 2]) {
        let (sums, first) = self.shapes[0].forward(self.parameters_of(0), &self.edges, &self.features, dropout);
        let elu = |&sum: &f64| if sum > 0.0 { sum } else { sum.exp_m1() };
        let hidden =
            sums.chunks(self.shapes[0].outputs()).map(|row| row.iter().map(elu).enumerate().collect()).collect();
        let (scores, second) = self.shapes[1].forward(self.parameters_of(1), &self.edges, &hidden, dropout);
        (hidden, scores, [first, second])
    }

    /// `[nodes, classes]`, without dropout.
    pub fn class_scores(&self) -> Vec<f64> {
        self.forward(&mut Dropout::none()).1
    }

    /// The loss is the mean cross-entropy of the training nodes.
    pub fn loss_and_gradient(&self, dropout: &mut Dropout) -> (f64, Vec<f64>) {
        let (hidden, scores, traces) = self.forward(dropout);
        let classes = self.shapes[1].outputs();
        let mut loss = 0.0;
        let mut d_scores = vec![0.0; scores.len()];
        let taught = &self.labelled[Split::Train as usize];
        for &(node, class) in taught {
            let mut row = scores[node * classes..][..classes].to_vec();
            loss += cross_entropy(&mut row, class) / taught.len() as f64;
            add_scaled(&mut d_scores[node * classes..], 1.0 / taught.len() as f64, &row);
        }
        let [d_second, mut d_hidden] =
            self.shapes[1].backward(self.parameters_of(1), &self.edges, &hidden, &traces[1], &d_scores);
        // The ELU's slope is its output plus 1, and at most 1.
        d_hidden.iter_mut().zip(hidden.iter().flatten()).for_each(|(d, (_, output))| *d *= (output + 1.0).min(1.0));
        let [d_first, _] =
            self.shapes[0].backward(self.parameters_of(0), &self.edges, &self.features, &traces[0], &d_hidden);
        (loss, [d_first, d_second].concat())
    }

    /// For each `Split` that has nodes.
    pub fn evaluate(&self) -> [Option<Evaluation>; 3] {
        let scores = self.class_scores();
        let classes = self.shapes[1].outputs();
        self.labelled.each_ref().map(|nodes| {
            let mut loss = 0.0;
            let mut right = 0.0;
            let count = nodes.len() as f64;
            for &(node, class) in nodes {
                let row = &scores[node * classes..][..classes];
                loss += cross_entropy(&mut row.to_vec(), class);
                right += f64::from((0..classes).all(|other| other == class || row[other] < row[class]));
            }
            (count > 0.0).then_some(Evaluation { loss: loss / count, accuracy: right / count })
        })
    }
}
