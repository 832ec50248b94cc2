//! A recall task, with hand-set keys and gates.
//!
//! Even keys use the first half of the state's rows and odd keys the second, so that a gate on rows can tell them
//! apart. Keys are at right angles for as long as there is room, which is the best case for a sum.

use super::{AssociativeRecall, AssociativeRecallResult, RecallCapacity, UpdateRule};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::experiments::Agreement;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::ml::attention::gated_recurrence::{GatedRecurrence, Update};
use crate::ml::attention::softmax;
use crate::ml::backend::Mask;

const HALF: usize = AssociativeRecall::WIDTH / 2;
const VALUE_WIDTH: usize = 8;
/// Makes the cache's softmax a lookup.
const LOOKUP_SCALE: f32 = 200.0;
/// Of the state, what a decay at full strength loses with each write. Asking takes no time.
const FASTEST_DECAY: f32 = 0.15;

type Vector = Vec<f32>;

/// Of length 1, and at right angles to `others`, which are so among themselves.
fn unit_vector(random: &mut Random, width: usize, others: &[Vector]) -> Vector {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let mut vector = random.matrix(1, width, 1.0).into_data();
    for other in others {
        let overlap = dot(&vector, other);
        vector.iter_mut().zip(other).for_each(|(own, other)| *own -= overlap * other);
    }
    let length = dot(&vector, &vector).sqrt();
    vector.iter().map(|own| own / length).collect()
}

fn keys(count: usize) -> Vec<Vector> {
    let mut random = Random::seeded(1);
    let mut halves = [Vec::new(), Vec::new()];
    let mut key = |index: usize| {
        let (earlier, mut whole): (&mut Vec<Vector>, _) = (&mut halves[index % 2], vec![0.0; 2 * HALF]);
        let half = unit_vector(&mut random, HALF, &earlier[earlier.len() / HALF * HALF..]);
        whole[index % 2 * HALF..][..HALF].copy_from_slice(&half);
        earlier.push(half);
        whole
    };
    (0..count).map(&mut key).collect()
}

impl AssociativeRecall {
    /// The first `writes` of `tokens` write, and the rest ask.
    fn update(&self, tokens: usize, writes: usize) -> Update {
        let gates = |lost: &dyn Fn(usize, usize) -> f32| {
            Update::Gated(Tensor::from_fn(tokens, Self::WIDTH, |token, row| 1.0 - self.strength * lost(token, row)))
        };
        let is_first_rewrite = |token: usize| token == self.pairs && token < writes;
        match self.rule {
            UpdateRule::Sum => Update::Sum,
            UpdateRule::Decay => gates(&|token, _| if token < writes { FASTEST_DECAY } else { 0.0 }),
            UpdateRule::Gate => gates(&|token, _| is_first_rewrite(token).into()),
            UpdateRule::RowGates => gates(&|token, row| (is_first_rewrite(token) && row >= HALF).into()),
            UpdateRule::Delta => Update::Delta(Tensor::from_fn(tokens, 1, |_, _| self.strength)),
        }
    }
}

impl Compute for AssociativeRecall {
    async fn perform(
        &self,
        &ExperimentContext { backend, .. }: &ExperimentContext<'_>,
    ) -> Result<AssociativeRecallResult> {
        let keys = keys(self.pairs);
        let mut random = Random::seeded(2);
        let pairs = self.pairs;
        let written: Vec<usize> = (0..pairs).chain((1..pairs).step_by(2).filter(|_| self.rewrites)).collect();
        let values: Vec<Vector> = written.iter().map(|_| unit_vector(&mut random, VALUE_WIDTH, &[])).collect();
        let latest = |key: usize| written.iter().rposition(|&other| other == key).unwrap_or(key);
        let wanted = Tensor::from_fn(pairs, VALUE_WIDTH, |key, at| values[latest(key)][at]);

        let writes = written.len();
        let tokens = written.len() + pairs;
        let task = GatedRecurrence {
            q: Tensor::from_fn(tokens, Self::WIDTH, |token, at| {
                token.checked_sub(writes).map_or(0.0, |key| keys[key][at])
            }),
            k: Tensor::from_fn(tokens, Self::WIDTH, |token, at| written.get(token).map_or(0.0, |&key| keys[key][at])),
            v: Tensor::from_fn(tokens, VALUE_WIDTH, |token, at| values.get(token).map_or(0.0, |value| value[at])),
            update: self.update(tokens, writes),
        };
        let scanned = task.recurrent(backend);
        let parallel = task.parallel(backend);
        let from_state = backend.download_tensor(&backend.rows(&scanned.outputs, writes..tokens)).await?;

        let [q, k, v] = [&task.q, &task.k, &task.v].map(|x| backend.upload_tensor(x).heads(1));
        let looked_up = softmax::weights(backend, &q, &k, LOOKUP_SCALE, &Mask::Causal { offset: 0 }, None);
        let from_cache = backend.rows(&backend.weighted_sum(&looked_up, tokens, &v), writes..tokens);
        Ok(AssociativeRecallResult {
            wanted,
            from_state,
            from_cache: backend.download_tensor(&from_cache).await?,
            state: backend.download_tensor(&scanned.state).await?,
            agreement: Agreement::between(
                &backend.download(&scanned.outputs).await?,
                &backend.download(&parallel).await?,
            ),
        })
    }
}

impl Compute for RecallCapacity {
    async fn perform(&self, lab: &ExperimentContext<'_>) -> Result<Vec<[f32; 2]>> {
        let mut errors = Vec::new();
        for &pairs in &self.0 {
            let found =
                AssociativeRecall { pairs, rewrites: false, rule: UpdateRule::Sum, strength: 0.0 }.perform(lab).await?;
            errors.push([&found.from_cache, &found.from_state].map(|answers| found.mean_error(answers)));
            lab.pause.pause().await;
        }
        Ok(errors)
    }
}
