use super::{DeviceBenchmark, Measurement, Workload};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::experiments::{Agreement, Experiment, encode};
use crate::ml::attention::softmax;
use crate::ml::backend::cpu::Cpu;
use crate::ml::backend::{Activation, Backend, Mask, Matrix};

/// With its inputs already on the backend. It gives what is read back, with the output last.
fn prepared<'a>(work: Workload, backend: &'a dyn Backend) -> Box<dyn Fn() -> Vec<Matrix> + 'a> {
    let mut random = Random::seeded(1);
    let width = Workload::WIDTH;
    let mut numbers = |count: usize, limit: f64| (0..count).map(|_| random.within(limit) as f32).collect::<Vec<_>>();
    match work {
        Workload::FeedForward(tokens) => {
            let [up, down] = [[4 * width, width], [width, 4 * width]]
                .map(|[outputs, inputs]| backend.upload_weights(outputs, inputs, &numbers(outputs * inputs, 0.05)));
            let [x, gain, bias] = [tokens, 1, 1].map(|rows| backend.upload(rows, width, numbers(rows * width, 1.0)));
            Box::new(move || {
                let change = backend.linear(
                    &backend.linear(&x, &up, None, Activation::GeluErf),
                    &down,
                    Some(&bias),
                    Activation::Identity,
                );
                vec![backend.layer_norm_of_sum([&x, &change], &gain, &bias, 1e-12)]
            })
        }
        Workload::Attention(tokens) => {
            let [q, k, v] =
                [(); 3].map(|()| backend.upload(tokens, width, numbers(tokens * width, 2.0)).heads(Workload::HEADS));
            Box::new(move || {
                let weights = softmax::weights(backend, &q, &k, 0.125, &Mask::None, None);
                let output = backend.weighted_sum(&weights, tokens, &v);
                vec![weights, output]
            })
        }
    }
}

async fn read_back(backend: &dyn Backend, results: Vec<Matrix>) -> Result<Vec<f32>> {
    let all = futures::future::try_join_all(results.iter().map(|result| backend.download(result))).await?;
    Ok(all.into_iter().next_back().unwrap_or_default())
}

impl Compute for DeviceBenchmark {
    async fn perform(&self, lab: &ExperimentContext<'_>) -> Result<<Self as Experiment>::Output> {
        let backend = lab.backend;
        let key = encode(&(self, lab.backend.kind()));
        let mut found: Vec<Measurement> = lab.memory.take(&key, |_| true).unwrap_or_default();
        let work = Workload::ALL[found.len()];
        let pass = prepared(work, backend);
        let before = backend.traffic();
        let output = read_back(backend, pass()).await?;
        let traffic = backend.traffic().since(before);
        let agreement = Agreement::between(&output, &read_back(&Cpu, prepared(work, &Cpu)()).await?);
        let milliseconds = lab.median_time(async || read_back(backend, pass()).await.map(|_| 1)).await?;
        found.push(Measurement { milliseconds, traffic, agreement });
        if found.len() < Workload::ALL.len() {
            lab.memory.keep(key, found.clone());
        }
        Ok((backend.adapter(), found))
    }
}
