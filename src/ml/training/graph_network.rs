//! Node classification with two graph layers: several heads and an ELU, then one head that gives the classes' logits.

use super::adam::Adam;
use super::dropout::Dropout;
use super::graph_head::{HeadShape, SparseRows};
use super::graph_layer::{LayerActivations, LayerShape};
use super::math::{add_scaled, cross_entropy};
use crate::base::random::Random;
use crate::data::graph::{Edges, Graph, NetworkDesign, Split};
use crate::data::prediction::Evaluation;
use crate::ml::attention::graph::GraphLayer;

/// How a graph network is trained.
#[derive(Clone, Copy)]
pub struct Hyperparameters {
    pub learning_rate: f64,
    /// The rate of dropout on inputs, values and attention weights.
    pub dropout: f64,
    pub weight_decay: f64,
}

impl Hyperparameters {
    /// Those with which Veličković et al. (2018) trained on Cora.
    pub const CORA: Self = Self { learning_rate: 0.005, dropout: 0.6, weight_decay: 0.0005 };
    /// Those of the figures. With as few as two labels, the paper's dropout leaves too little to learn from.
    pub const LIVE: Self = Self { dropout: 0.2, ..Self::CORA };
}

/// A two-layer graph network as it trains, with its graph and its optimiser.
pub struct GraphTrainer {
    edges: Edges,
    features: SparseRows,
    /// For each `Split`, its nodes with their classes.
    labelled: [Vec<(usize, usize)>; 3],
    hidden_layer: LayerShape,
    output_layer: LayerShape,
    /// The hidden layer's parameters, and then the output layer's.
    pub parameters: Vec<f64>,
    weight_decay: f64,
    dropout: Dropout,
    adam: Adam,
}

/// What one forward pass computes.
struct NetworkActivations {
    hidden_layer: LayerActivations,
    /// The hidden layer's output after the ELU, which is the output layer's input.
    hidden_features: SparseRows,
    /// Its output is the logits, `[nodes, classes]`.
    output_layer: LayerActivations,
}

impl GraphTrainer {
    /// The seed decides both the initial parameters and the dropout masks.
    pub fn new(graph: &Graph, design: NetworkDesign, hyperparameters: Hyperparameters, seed: u64) -> Self {
        let NetworkDesign { mechanism, heads, merge } = design;
        let hidden_head = HeadShape { mechanism, inputs: graph.feature_count(), d_head: NetworkDesign::D_HEAD };
        let hidden_layer = LayerShape { head: hidden_head, heads, merge };
        let output_head = HeadShape { mechanism, inputs: hidden_layer.outputs(), d_head: graph.class_count().max(2) };
        let output_layer = LayerShape { head: output_head, heads: 1, merge };

        let mut random = Random::seeded(seed);
        let mut parameters = Vec::new();
        for layer in [hidden_layer, output_layer] {
            for _ in 0..layer.heads {
                parameters.extend(layer.head.initial_parameters(&mut random));
            }
            let bias = vec![0.0; layer.outputs()];
            parameters.extend(bias);
        }

        let to_sparse_row =
            |features: &[(u32, f32)]| features.iter().map(|&(index, value)| (index as usize, value.into())).collect();
        Self {
            edges: graph.edges(),
            features: graph.nodes.iter().map(|node| to_sparse_row(&node.features)).collect(),
            labelled: [Split::Train, Split::Validation, Split::Test].map(|split| graph.labelled(split)),
            hidden_layer,
            output_layer,
            parameters,
            weight_decay: hyperparameters.weight_decay,
            dropout: Dropout { rate: hyperparameters.dropout, random },
            adam: Adam::new(hyperparameters.learning_rate, [0.9, 0.999]),
        }
    }

    pub fn edges(&self) -> &Edges {
        &self.edges
    }

    /// Trains for one epoch, which is one step of the optimiser on the whole graph.
    pub fn step(&mut self) {
        // The generator is taken out of `self` while the passes borrow the rest.
        let mut dropout = std::mem::replace(&mut self.dropout, Dropout::none());
        let (_, mut gradient) = self.loss_and_gradient(&mut dropout);
        self.dropout = dropout;
        add_scaled(&mut gradient, self.weight_decay, &self.parameters);
        self.adam.step(&mut self.parameters, &gradient);
    }

    /// The hidden layer and the output layer as they now are, for a backend's kernels to run.
    pub fn export_layers(&self) -> [GraphLayer; 2] {
        [self.hidden_layer.export(self.hidden_parameters()), self.output_layer.export(self.output_parameters())]
    }

    fn hidden_parameters(&self) -> &[f64] {
        &self.parameters[..self.hidden_layer.parameter_count()]
    }

    fn output_parameters(&self) -> &[f64] {
        &self.parameters[self.hidden_layer.parameter_count()..]
    }

    fn forward(&self, dropout: &mut Dropout) -> NetworkActivations {
        let hidden_layer = self.hidden_layer.forward(self.hidden_parameters(), &self.edges, &self.features, dropout);
        let elu = |&x: &f64| if x > 0.0 { x } else { x.exp_m1() };
        let rows = hidden_layer.output.chunks(self.hidden_layer.outputs());
        let hidden_features = rows.map(|row| row.iter().map(elu).enumerate().collect()).collect();
        let output_layer = self.output_layer.forward(self.output_parameters(), &self.edges, &hidden_features, dropout);
        NetworkActivations { hidden_layer, hidden_features, output_layer }
    }

    /// The logits without dropout: `[nodes, classes]`.
    pub fn logits(&self) -> Vec<f64> {
        self.forward(&mut Dropout::none()).output_layer.output
    }

    /// The mean cross-entropy of the training nodes, and its gradient with respect to the parameters.
    pub fn loss_and_gradient(&self, dropout: &mut Dropout) -> (f64, Vec<f64>) {
        let saved = self.forward(dropout);
        let logits = &saved.output_layer.output;
        let classes = self.output_layer.outputs();
        let training_nodes = &self.labelled[Split::Train as usize];
        let count = training_nodes.len() as f64;

        let mut loss = 0.0;
        let mut d_logits = vec![0.0; logits.len()];
        for &(node, class) in training_nodes {
            let mut row = logits[node * classes..][..classes].to_vec();
            loss += cross_entropy(&mut row, class) / count;
            add_scaled(&mut d_logits[node * classes..], 1.0 / count, &row);
        }

        let output_gradients = self.output_layer.backward(
            self.output_parameters(),
            &self.edges,
            &saved.hidden_features,
            &saved.output_layer,
            &d_logits,
        );
        let mut d_hidden = output_gradients.d_inputs;
        for (gradient, (_, elu_output)) in d_hidden.iter_mut().zip(saved.hidden_features.iter().flatten()) {
            // The ELU's slope is its output plus 1, and at most 1.
            *gradient *= (elu_output + 1.0).min(1.0);
        }
        let hidden_gradients = self.hidden_layer.backward(
            self.hidden_parameters(),
            &self.edges,
            &self.features,
            &saved.hidden_layer,
            &d_hidden,
        );
        (loss, [hidden_gradients.d_parameters, output_gradients.d_parameters].concat())
    }

    /// The loss and the accuracy on each `Split` that has nodes. A tie between classes counts as wrong.
    pub fn evaluate(&self) -> [Option<Evaluation>; 3] {
        let logits = self.logits();
        let classes = self.output_layer.outputs();
        self.labelled.each_ref().map(|nodes| {
            if nodes.is_empty() {
                return None;
            }
            let mut loss = 0.0;
            let mut correct = 0.0;
            for &(node, class) in nodes {
                let row = &logits[node * classes..][..classes];
                loss += cross_entropy(&mut row.to_vec(), class);
                if (0..classes).all(|other| other == class || row[other] < row[class]) {
                    correct += 1.0;
                }
            }
            let count = nodes.len() as f64;
            Some(Evaluation { loss: loss / count, accuracy: correct / count })
        })
    }
}
