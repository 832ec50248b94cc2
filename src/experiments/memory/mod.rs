//! The experiments on memory networks, which answer questions about short stories.

#[cfg(feature = "compute")]
mod compute;
mod story;
mod words;

use serde::{Deserialize, Serialize};

pub use self::story::{MAX_SENTENCES, Story};
pub use self::words::vocabulary;
use crate::base::tensor::Tensor;

/// Asks one story's question of the network that was trained with this many hops.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoryQuestion {
    pub story: Story,
    pub hops: usize,
    /// Whether each sentence's age is added to its embedding. Without it, the network cannot tell their order.
    pub uses_ages: bool,
}

/// One hop's attention over the sentences, which are in the story's order.
#[derive(Serialize, Deserialize)]
pub struct HopResult {
    /// `[1, d]`
    pub query: Tensor,
    /// `[sentences, d]`
    pub keys: Tensor,
    pub scores: Vec<f32>,
    pub weights: Vec<f32>,
}

/// The result of a `StoryQuestion`.
#[derive(Serialize, Deserialize)]
pub struct StoryAnswer {
    pub hops: Vec<HopResult>,
    /// The probability that each word is the answer: `[1, words]`.
    pub probabilities: Tensor,
}

/// Gives the accuracy of the networks of one, two and three hops, on newly generated stories.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoryAccuracy {
    pub seed: u64,
    /// As in `StoryQuestion`.
    pub uses_ages: bool,
}

impl StoryAccuracy {
    /// How many stories are generated.
    pub const STORIES: usize = 1_000;
}
