//! Performs experiments. Each side of a comparison has its own kernels, and never reads the other's result.

use super::average::{MultiHead, ScoreScaling, SingleHead};
use super::cnn::{AlphaSweep, CentreTraining, ContentAttention, ConvolutionByAttention, SequenceConvolutions};
use super::gat::{GatUpdate, GraphTraining, RankingTraining};
use super::gnn::{MaskedAttention, MessagePassing, ReceptiveField};
use super::graph_layout::GraphLayout;
use super::memory::{StoryAccuracy, StoryQuestion};
use super::non_local::{NonLocalEquivalence, NonLocalMeans, NonLocalWeights};
use super::rnn::{
    AssociativeRecall, Associativity, DecodingCost, LinearAttentionForms, RecallCapacity, SimilarityMatrix,
};
use super::speed::DeviceBenchmark;
pub use super::state_cache::StateCache;
use super::transformer::PositionShift;
use super::variants::{VariantComparison, VariantTiming};
use super::vision::PatchEmbedding;
use super::{Experiment, decode, encode};
use crate::base::error::Result;
use crate::error;
use crate::ml::backend::{Backend, Pause};

/// Long work replies after about this many milliseconds.
const TURN: f64 = 100.0;

pub struct ExperimentContext<'a> {
    pub backend: &'a dyn Backend,
    pub pause: &'a dyn Pause,
    pub memory: &'a StateCache,
    /// In milliseconds.
    pub clock: &'a dyn Fn() -> f64,
}

pub trait Compute: Experiment {
    fn perform(&self, lab: &ExperimentContext) -> impl Future<Output = Result<Self::Output>>;
}

impl ExperimentContext<'_> {
    /// From an encoded set-up to its encoded finding.
    pub async fn perform(&self, name: &str, setup: &[u8]) -> Result<Vec<u8>> {
        macro_rules! one_of {
            ($($experiment:ty),*) => {
                $(if name == <$experiment>::NAME {
                    return Ok(encode(&decode::<$experiment>(setup).perform(self).await?));
                })*
            };
        }
        one_of!(ConvolutionByAttention, AlphaSweep, ContentAttention, CentreTraining, SequenceConvolutions);
        one_of!(
            GraphLayout,
            MessagePassing,
            ReceptiveField,
            MaskedAttention,
            GraphTraining,
            RankingTraining,
            GatUpdate
        );
        one_of!(StoryQuestion, StoryAccuracy, SingleHead, ScoreScaling, MultiHead, PositionShift);
        one_of!(
            NonLocalWeights,
            NonLocalMeans,
            NonLocalEquivalence,
            PatchEmbedding,
            VariantComparison,
            VariantTiming,
            DeviceBenchmark
        );
        one_of!(SimilarityMatrix, Associativity, LinearAttentionForms, DecodingCost, AssociativeRecall, RecallCapacity);
        Err(error!(Unsupported, "error-argument", cause = name))
    }

    /// Takes steps until `step` has none left, or the turn is over.
    pub(super) fn take_turn(&self, mut step: impl FnMut() -> bool) {
        let start = (self.clock)();
        while step() && (self.clock)() - start < TURN {}
    }
}

impl ExperimentContext<'_> {
    /// Brings a trainer towards `steps`, from the start or from where it was left. `finding` looks at the result.
    pub(super) async fn train<T: 'static, Record: Clone + 'static, Output>(
        &self,
        (key, steps): (Vec<u8>, usize),
        start: impl FnOnce() -> (T, Record),
        step: impl Fn(&mut T) -> Record,
        result: impl AsyncFnOnce(&T, Vec<Record>) -> Output,
    ) -> Output {
        let kept = self.memory.take(&key, |(_, records): &(T, Vec<Record>)| records.len() <= steps + 1);
        let (mut trainer, mut records) = kept.unwrap_or_else(|| {
            let (trainer, first) = start();
            (trainer, vec![first])
        });
        self.take_turn(|| {
            records.extend((records.len() <= steps).then(|| step(&mut trainer)));
            records.len() <= steps
        });
        let found = result(&trainer, records.clone()).await;
        self.memory.keep(key, (trainer, records));
        found
    }
}
