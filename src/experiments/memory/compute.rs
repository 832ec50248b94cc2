use safetensors::SafeTensors;

use super::{HopResult, Story, StoryAccuracy, StoryAnswer, StoryQuestion};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::ml::attention::memory_network::MemoryNetwork;

const TRAINED: [&[u8]; 3] = [
    include_bytes!("../../../www/models/memory/hops-1.safetensors"),
    include_bytes!("../../../www/models/memory/hops-2.safetensors"),
    include_bytes!("../../../www/models/memory/hops-3.safetensors"),
];

fn trained(hops: usize) -> MemoryNetwork {
    let file = SafeTensors::deserialize(TRAINED[hops - 1]).expect("the built-in weights are whole");
    let [words, ages] = ["words", "ages"].map(|name| {
        let view = file.tensor(name).expect("the trainer writes both");
        Tensor::new(view.shape(), bytemuck::pod_collect_to_vec(view.data()))
    });
    MemoryNetwork { words, ages }
}

impl Compute for StoryQuestion {
    async fn perform(&self, &ExperimentContext { backend, .. }: &ExperimentContext<'_>) -> Result<StoryAnswer> {
        let Story { sentences, question } = &self.story;
        let (hops, answer) = trained(self.hops).answer(backend, &[(sentences, question)], self.uses_ages);
        let count = sentences.len();
        let mut found = Vec::new();
        let in_order = |by_age: Vec<f32>| by_age.into_iter().take(count).rev().collect();
        for hop in hops {
            let keys = backend.download_tensor(&hop.keys).await?;
            found.push(HopResult {
                query: backend.download_tensor(&hop.query).await?,
                keys: Tensor::from_fn(count, keys.columns(), |sentence, at| keys.slice(count - 1 - sentence)[at]),
                scores: in_order(backend.download(&hop.scores).await?),
                weights: in_order(backend.download(&hop.weights).await?),
            });
        }
        Ok(StoryAnswer { hops: found, answer: backend.download_tensor(&answer).await? })
    }
}

impl Compute for StoryAccuracy {
    async fn perform(&self, &ExperimentContext { backend, pause, .. }: &ExperimentContext<'_>) -> Result<Vec<f32>> {
        let mut random = Random::seeded(self.seed);
        let (stories, answers): (Vec<_>, Vec<_>) = (0..Self::STORIES).map(|_| Story::generate(&mut random)).unzip();
        let stories: Vec<_> = stories.iter().map(|story| (&story.sentences[..], &story.question)).collect();
        let mut accuracies = Vec::new();
        for hops in 1..=TRAINED.len() {
            let guesses = backend.download_tensor(&trained(hops).answer(backend, &stories, self.uses_ages).1).await?;
            let right = answers.iter().enumerate().filter(|&(story, &answer)| guesses.largest_in(story) == answer);
            accuracies.push(right.count() as f32 / Self::STORIES as f32);
            pause.pause().await;
        }
        Ok(accuracies)
    }
}
