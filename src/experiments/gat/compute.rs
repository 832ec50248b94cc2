use super::{GatUpdate, GraphTraining, GraphTrainingResult, RankingTraining};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::graph::{Edges, HeadMerge, Mechanism};
use crate::experiments::context::{Compute, ExperimentContext};
use crate::experiments::encode;
use crate::ml::attention::graph::{EdgeWeighting, GraphLayer, NodeFeatures, Projection};
use crate::ml::backend::Activation;
use crate::ml::backend::graph::{EdgeList, Scoring};
use crate::ml::training::graph_network::{GraphTrainer, Recipe};
use crate::ml::training::ranking::{PAIRS, RankingTrainer};

impl Compute for GraphTraining {
    async fn perform(&self, lab: &ExperimentContext<'_>) -> Result<GraphTrainingResult> {
        let start = || {
            let trainer = GraphTrainer::new(&self.graph, self.design, Recipe::LIVE, self.seed);
            let record = trainer.evaluate();
            (trainer, record)
        };
        let step = |trainer: &mut GraphTrainer| {
            trainer.step();
            trainer.evaluate()
        };
        let result = async |trainer: &GraphTrainer, history| {
            let backend = lab.backend;
            let edges = trainer.edges();
            let layers = trainer.layers();
            let first = layers[0].forward(backend, edges, &NodeFeatures::of(&self.graph, backend));
            let second = layers[1].forward(
                backend,
                edges,
                &NodeFeatures::Dense(backend.activate(&first.output, Activation::Elu)),
            );

            let class_scores = backend.download_tensor(&second.output).await?;
            let (shown, heads) = if self.layer == 0 { (first, layers[0].heads) } else { (second, 1) };
            let of_head = async |matrix| -> Result<Tensor> {
                let all = backend.download_tensor(matrix).await?;
                let width = all.columns() / heads;
                Ok(Tensor::from_fn(all.rows(), width, |row, at| all.slice(row)[self.head.min(heads - 1) * width + at]))
            };
            Ok(GraphTrainingResult {
                history,
                predicted: (0..edges.nodes()).map(|node| class_scores.largest_in(node)).collect(),
                scores: match &shown.scores {
                    Some(scores) => Some(of_head(scores).await?.into_data()),
                    None => None,
                },
                weights: of_head(&shown.weights).await?.into_data().into(),
                values: of_head(&shown.values).await?,
                sums: of_head(&shown.sums).await?,
            })
        };
        lab.train((encode(&(&self.graph, self.design, self.seed)), self.epochs), start, step, result).await
    }
}

impl Compute for RankingTraining {
    async fn perform(&self, &ExperimentContext { backend, .. }: &ExperimentContext<'_>) -> Result<Vec<Tensor>> {
        let pairs = (0..PAIRS as u32).flat_map(|query| (0..PAIRS as u32).map(move |key| [key, query]));
        let list = EdgeList::upload(backend, &Edges::new(PAIRS, pairs));
        let mut found = Vec::new();
        for mechanism in [Mechanism::Gat, Mechanism::Gatv2] {
            let mut trainer = RankingTrainer::new(mechanism);
            (0..self.steps).for_each(|_| trainer.step());
            let [q, k, a] = trainer.tensors().map(|tensor| backend.upload_tensor(&tensor));
            let scoring = if mechanism == Mechanism::Gat { Scoring::Gat(&a) } else { Scoring::Gatv2(&a) };
            let weights = backend.edge_softmax(&list, &backend.edge_scores(&list, &q.heads(1), &k.heads(1), scoring));
            found.push(Tensor::new([PAIRS, PAIRS], backend.download(&weights).await?));
        }
        Ok(found)
    }
}

impl Compute for GatUpdate {
    async fn perform(&self, &ExperimentContext { backend, .. }: &ExperimentContext<'_>) -> Result<Tensor> {
        let width = self.features.columns();
        let value = Projection { weight: Tensor::from_fn(width, width, |to, from| f32::from(to == from)), bias: None };
        let weighting = EdgeWeighting::Gat(Tensor::new([2, width], self.attention.concat()));
        let layer = GraphLayer { heads: 1, value, weighting, merge: HeadMerge::Concatenate, bias: None };
        let passed = layer.forward(backend, &self.edges, &NodeFeatures::Dense(backend.upload_tensor(&self.features)));
        backend.download_tensor(&backend.activate(&passed.output, Activation::Elu)).await
    }
}
