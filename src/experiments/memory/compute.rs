//! Runs the trained memory networks on stories.

use safetensors::SafeTensors;

use super::{HopResult, Story, StoryAccuracy, StoryAnswer, StoryQuestion};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::experiments::context::ExperimentContext;
use crate::ml::attention::memory_network::{MemoryInput, MemoryNetwork};

/// The networks that were trained with one, two and three hops.
const CHECKPOINTS: [&[u8]; 3] = [
    include_bytes!("../../../www/models/memory/hops-1.safetensors"),
    include_bytes!("../../../www/models/memory/hops-2.safetensors"),
    include_bytes!("../../../www/models/memory/hops-3.safetensors"),
];

fn load_network(hops: usize) -> MemoryNetwork {
    let file = SafeTensors::deserialize(CHECKPOINTS[hops - 1]).expect("the built-in weights are whole");
    let [word_embeddings, age_embeddings] = ["words", "ages"].map(|name| {
        let view = file.tensor(name).expect("the trainer writes both");
        Tensor::new(view.shape(), bytemuck::pod_collect_to_vec(view.data()))
    });
    MemoryNetwork { word_embeddings, age_embeddings }
}

fn as_input(story: &Story) -> MemoryInput<'_> {
    MemoryInput { sentences: &story.sentences, question: &story.question }
}

impl StoryQuestion {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<StoryAnswer> {
        let backend = context.backend;
        let output = load_network(self.hops).forward(backend, &[as_input(&self.story)], self.uses_ages);

        // The network keeps the latest sentence in slot 0, and pads its memory with empty slots.
        let sentences = self.story.sentences.len();
        let in_story_order = |by_slot: Vec<f32>| by_slot.into_iter().take(sentences).rev().collect();
        let mut hops = Vec::new();
        for hop in output.hops {
            let keys = backend.download_tensor(&hop.keys).await?;
            let key_entry = |sentence: usize, dimension: usize| keys.slice(sentences - 1 - sentence)[dimension];
            hops.push(HopResult {
                query: backend.download_tensor(&hop.query).await?,
                keys: Tensor::from_fn(sentences, keys.columns(), key_entry),
                scores: in_story_order(backend.download(&hop.scores).await?),
                weights: in_story_order(backend.download(&hop.weights).await?),
            });
        }
        Ok(StoryAnswer { hops, probabilities: backend.download_tensor(&output.probabilities).await? })
    }
}

impl StoryAccuracy {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Vec<f32>> {
        let backend = context.backend;
        let mut random = Random::seeded(self.seed);
        let (stories, answers): (Vec<_>, Vec<_>) = (0..Self::STORIES).map(|_| Story::generate(&mut random)).unzip();
        let batch: Vec<_> = stories.iter().map(as_input).collect();

        let mut accuracies = Vec::new();
        for hops in 1..=CHECKPOINTS.len() {
            let probabilities = load_network(hops).forward(backend, &batch, self.uses_ages).probabilities;
            let probabilities = backend.download_tensor(&probabilities).await?;
            let correct = (0..Self::STORIES).filter(|&story| probabilities.argmax(story) == answers[story]).count();
            accuracies.push(correct as f32 / Self::STORIES as f32);
            context.pause.pause().await;
        }
        Ok(accuracies)
    }
}
