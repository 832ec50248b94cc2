//! One head of a graph layer: its forward pass, and the backward pass that retraces it.

use super::{add_scaled, dot, scoring, softmax};
use crate::base::random::Random;
use crate::data::graph::{Edges, Mechanism};

/// Each node's inputs that are not zero, as index and value.
pub type SparseRows = Vec<Vec<(usize, f64)>>;

/// Its parameters are its projections, each `[inputs, width]`, and then `a`.
#[derive(Clone, Copy)]
pub struct Head {
    pub mechanism: Mechanism,
    pub inputs: usize,
    pub width: usize,
}

pub struct Dropout {
    pub rate: f64,
    pub random: Random,
}

impl Dropout {
    pub fn none() -> Self {
        Self { rate: 0.0, random: Random::seeded(0) }
    }

    /// For each number, 0 if it is dropped, and otherwise the factor that keeps the mean.
    fn factors(&mut self, count: usize) -> Vec<f64> {
        let kept = (1.0 - self.rate).recip();
        (0..count).map(|_| if self.rate > 0.0 && self.random.uniform() < self.rate { 0.0 } else { kept }).collect()
    }
}

/// What the backward pass needs from the forward pass.
pub struct Trace {
    /// `[nodes, width]` each.
    projected: Vec<Vec<f64>>,
    /// The values, after dropout.
    messages: Vec<f64>,
    weights: Vec<f64>,
    input_factors: Vec<f64>,
    message_factors: Vec<f64>,
    weight_factors: Vec<f64>,
    /// `[nodes, width]`
    pub sums: Vec<f64>,
}

impl Head {
    /// Which projections give the queries and the keys. The first always gives the values.
    pub fn query_and_key(self) -> [usize; 2] {
        match self.mechanism {
            Mechanism::Gat | Mechanism::Gcn => [0, 0],
            Mechanism::Gatv2 => [1, 0],
            Mechanism::Dot => [1, 2],
        }
    }

    /// Where `a` begins.
    pub fn projection_parameters(self) -> usize {
        let [query, key] = self.query_and_key();
        (query.max(key) + 1) * self.inputs * self.width
    }

    pub fn parameters(self) -> usize {
        self.projection_parameters() + scoring::attention_length(self.mechanism, self.width)
    }

    /// Uniform, as Glorot and Bengio scale it.
    pub fn initial(self, random: &mut Random) -> Vec<f64> {
        let fans = |index: usize| self.width + if index < self.projection_parameters() { self.inputs } else { 1 };
        (0..self.parameters()).map(|index| random.within((6.0 / fans(index) as f64).sqrt())).collect()
    }

    fn row(self, index: usize) -> std::ops::Range<usize> {
        index * self.width..(index + 1) * self.width
    }

    pub fn forward(self, parameters: &[f64], edges: &Edges, x: &SparseRows, dropout: &mut Dropout) -> Trace {
        let (projections, a) = parameters.split_at(self.projection_parameters());
        let input_factors = dropout.factors(x.iter().map(Vec::len).sum());
        let project = |weight: &[f64]| {
            let mut z = vec![0.0; x.len() * self.width];
            for ((node, input, value), factor) in entries(x).zip(&input_factors) {
                add_scaled(&mut z[self.row(node)], value * factor, &weight[self.row(input)]);
            }
            z
        };
        let projected: Vec<Vec<f64>> = projections.chunks(self.inputs * self.width).map(project).collect();
        let [q, k] = self.query_and_key().map(|role| &projected[role]);

        let mut weights: Vec<f64> = (0..edges.len()).map(|edge| edges.gcn_weight(edge)).collect();
        for node in (0..edges.nodes()).filter(|_| self.mechanism != Mechanism::Gcn) {
            for edge in edges.arriving(node) {
                weights[edge] = scoring::score(self.mechanism, a, &q[self.row(node)], &k[self.row(edges.source(edge))]);
            }
            softmax(&mut weights[edges.arriving(node)]);
        }

        let weight_factors = dropout.factors(edges.len());
        let message_factors = dropout.factors(q.len());
        let messages: Vec<f64> = projected[0].iter().zip(&message_factors).map(|(v, factor)| v * factor).collect();
        let mut sums = vec![0.0; messages.len()];
        for edge in 0..edges.len() {
            let source = self.row(edges.source(edge));
            let target = self.row(edges.target(edge));
            add_scaled(&mut sums[target], weights[edge] * weight_factors[edge], &messages[source]);
        }
        Trace { projected, messages, weights, input_factors, message_factors, weight_factors, sums }
    }

    /// The gradients of the parameters and of `x`'s entries, given that of the sums.
    pub fn backward(
        self,
        parameters: &[f64],
        edges: &Edges,
        x: &SparseRows,
        trace: &Trace,
        d_sums: &[f64],
    ) -> [Vec<f64>; 2] {
        let (projections, a) = parameters.split_at(self.projection_parameters());
        let mut d_parameters = vec![0.0; parameters.len()];
        let (d_projections, d_a) = d_parameters.split_at_mut(projections.len());
        let [q, k] = self.query_and_key().map(|role| &trace.projected[role]);
        let [mut d_v, mut d_q, mut d_k] = [(); 3].map(|()| vec![0.0; d_sums.len()]);

        for node in 0..edges.nodes() {
            let own = self.row(node);
            let d_sum = &d_sums[self.row(node)];
            let d_weight =
                |edge| trace.weight_factors[edge] * dot(d_sum, &trace.messages[self.row(edges.source(edge))]);
            let d_mean: f64 = edges.arriving(node).map(|edge| trace.weights[edge] * d_weight(edge)).sum();
            for edge in edges.arriving(node) {
                let source = self.row(edges.source(edge));
                let weight = trace.weights[edge];
                add_scaled(&mut d_v[source.clone()], weight * trace.weight_factors[edge], d_sum);
                let inputs = [a, &q[own.clone()], &k[source.clone()]];
                let gradients = [&mut *d_a, &mut d_q[own.clone()], &mut d_k[source]];
                scoring::backward(self.mechanism, weight * (d_weight(edge) - d_mean), inputs, gradients);
            }
        }

        let mut d_projected = vec![vec![0.0; d_sums.len()]; trace.projected.len()];
        d_projected[0] = d_v.iter().zip(&trace.message_factors).map(|(d, factor)| d * factor).collect();
        for (role, gradient) in self.query_and_key().into_iter().zip([d_q, d_k]) {
            add_scaled(&mut d_projected[role], 1.0, &gradient);
        }
        let mut d_x = vec![0.0; trace.input_factors.len()];
        let size = self.inputs * self.width;
        for ((weight, d_weight), d_z) in projections.chunks(size).zip(d_projections.chunks_mut(size)).zip(&d_projected)
        {
            for (((node, input, value), factor), d_x) in entries(x).zip(&trace.input_factors).zip(&mut d_x) {
                add_scaled(&mut d_weight[self.row(input)], value * factor, &d_z[self.row(node)]);
                *d_x += factor * dot(&weight[self.row(input)], &d_z[self.row(node)]);
            }
        }
        [d_parameters, d_x]
    }
}

/// Node, input and value.
fn entries(x: &SparseRows) -> impl Iterator<Item = (usize, usize, f64)> {
    x.iter().enumerate().flat_map(|(node, row)| row.iter().map(move |&(input, value)| (node, input, value)))
}
