//! Computes the experiments on graph attention networks.

use super::{GatUpdate, GraphTraining, GraphTrainingResult, RankingTraining};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::graph::{Edges, HeadMerge, Mechanism};
use crate::data::prediction::Evaluation;
use crate::experiments::context::ExperimentContext;
use crate::experiments::encode;
use crate::experiments::training::train;
use crate::ml::attention::graph::{EdgeWeighting, GraphLayer, NodeFeatures, Projection};
use crate::ml::backend::graph::{EdgeList, EdgeScoring};
use crate::ml::backend::{Activation, Backend, Matrix};
use crate::ml::training::graph_network::{GraphTrainer, Hyperparameters};
use crate::ml::training::ranking::{PAIRS, RankingTrainer};

impl GatUpdate {
    /// The other side of this equality is the figure's own arithmetic on the page, which uses no kernel.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Tensor> {
        let backend = context.backend;
        let d_head = self.features.columns();
        // The features are already projected, so the layer's projection is the identity.
        let identity = Tensor::from_fn(d_head, d_head, |row, column| f32::from(row == column));
        let layer = GraphLayer {
            heads: 1,
            value: Projection { weight: identity, bias: None },
            weighting: EdgeWeighting::Gat(Tensor::new([2, d_head], self.attention.concat())),
            merge: HeadMerge::Concatenate,
            bias: None,
        };
        let x = NodeFeatures::Dense(backend.upload_tensor(&self.features));
        let output = layer.forward(backend, &self.edges, &x).output;
        backend.download_tensor(&backend.activate(&output, Activation::Elu)).await
    }
}

impl GraphTraining {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<GraphTrainingResult> {
        let start = || {
            let trainer = GraphTrainer::new(&self.graph, self.design, Hyperparameters::LIVE, self.seed);
            let evaluation = trainer.evaluate();
            (trainer, evaluation)
        };
        let epoch = |trainer: &mut GraphTrainer| {
            trainer.step();
            trainer.evaluate()
        };
        let report = async |trainer: &GraphTrainer, history| self.inspect(context.backend, trainer, history).await;
        let cache_key = encode(&(&self.graph, self.design, self.seed));
        train(context, cache_key, self.epochs, start, epoch, report).await
    }

    /// Runs the network, as trained so far, on the backend, and reads the activations of the chosen head.
    async fn inspect(
        &self,
        backend: &dyn Backend,
        trainer: &GraphTrainer,
        history: Vec<[Option<Evaluation>; 3]>,
    ) -> Result<GraphTrainingResult> {
        let edges = trainer.edges();
        let [hidden_layer, output_layer] = trainer.export_layers();
        let hidden = hidden_layer.forward(backend, edges, &NodeFeatures::upload(backend, &self.graph));
        let hidden_features = NodeFeatures::Dense(backend.activate(&hidden.output, Activation::Elu));
        let last = output_layer.forward(backend, edges, &hidden_features);
        let logits = backend.download_tensor(&last.output).await?;
        let predicted_classes = (0..edges.nodes()).map(|node| logits.argmax(node)).collect();

        let chosen = if self.layer == 0 { hidden } else { last };
        let heads = if self.layer == 0 { hidden_layer.heads } else { output_layer.heads };
        let head = self.head.min(heads - 1);
        let download_head = async |matrix: &Matrix| -> Result<Tensor> {
            let all_heads = backend.download_tensor(matrix).await?;
            let width = all_heads.columns() / heads;
            Ok(Tensor::from_fn(all_heads.rows(), width, |row, column| all_heads.slice(row)[head * width + column]))
        };
        let scores = match &chosen.scores {
            Some(scores) => Some(download_head(scores).await?.into_data()),
            None => None,
        };
        Ok(GraphTrainingResult {
            history,
            predicted_classes,
            scores,
            weights: download_head(&chosen.weights).await?.into_data().into(),
            values: download_head(&chosen.values).await?,
            sums: download_head(&chosen.sums).await?,
        })
    }
}

impl RankingTraining {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Vec<Tensor>> {
        let backend = context.backend;
        let all_pairs = (0..PAIRS as u32).flat_map(|query| (0..PAIRS as u32).map(move |key| [key, query]));
        let edges = EdgeList::upload(backend, &Edges::new(PAIRS, all_pairs));

        let mut results = Vec::new();
        for mechanism in [Mechanism::Gat, Mechanism::Gatv2] {
            let mut trainer = RankingTrainer::new(mechanism);
            for _ in 0..self.steps {
                trainer.step();
            }
            let [q, k, a] = trainer.export().map(|tensor| backend.upload_tensor(&tensor));
            let scoring = if mechanism == Mechanism::Gat { EdgeScoring::Gat(&a) } else { EdgeScoring::Gatv2(&a) };
            let scores = backend.edge_scores(&edges, &q.split_heads(1), &k.split_heads(1), scoring);
            let weights = backend.edge_softmax(&edges, &scores);
            results.push(Tensor::new([PAIRS, PAIRS], backend.download(&weights).await?));
        }
        Ok(results)
    }
}
