//! Runs and times the benchmark's workloads.

use super::{DeviceBenchmark, DeviceBenchmarkResult, Measurement, Workload};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::experiments::context::ExperimentContext;
use crate::experiments::timing::median_milliseconds;
use crate::experiments::{Agreement, encode};
use crate::ml::backend::cpu::Cpu;
use crate::ml::backend::{Activation, Backend, Mask, Matrix};

/// Runs a workload once, and returns the matrices that are to be downloaded. The last of them is its output.
type ForwardPass<'a> = Box<dyn Fn() -> Vec<Matrix> + 'a>;

/// Uploads a workload's inputs and weights, so that the timing leaves that out.
fn prepare(workload: Workload, backend: &dyn Backend) -> ForwardPass<'_> {
    let d_model = Workload::D_MODEL;
    let mut random = Random::seeded(1);
    let mut uniform =
        |count: usize, limit: f64| (0..count).map(|_| random.symmetric_uniform(limit) as f32).collect::<Vec<_>>();
    match workload {
        Workload::Mlp(tokens) => {
            let d_mlp = 4 * d_model;
            let up_proj = backend.upload_weights(d_mlp, d_model, &uniform(d_mlp * d_model, 0.05));
            let down_proj = backend.upload_weights(d_model, d_mlp, &uniform(d_model * d_mlp, 0.05));
            let residual = backend.upload(tokens, d_model, uniform(tokens * d_model, 1.0));
            let gain = backend.upload(1, d_model, uniform(d_model, 1.0));
            let bias = backend.upload(1, d_model, uniform(d_model, 1.0));
            Box::new(move || {
                let mlp_output = {
                    let hidden = backend.linear(&residual, &up_proj, None, Activation::GeluErf);
                    backend.linear(&hidden, &down_proj, Some(&bias), Activation::Identity)
                };
                vec![backend.layer_norm_of_sum([&residual, &mlp_output], &gain, &bias, 1e-12)]
            })
        }
        Workload::Attention(tokens) => {
            let mut random_heads =
                || backend.upload(tokens, d_model, uniform(tokens * d_model, 2.0)).split_heads(Workload::HEADS);
            let q = random_heads();
            let k = random_heads();
            let v = random_heads();
            // This is `1/√d_head`, since each head has 64 dimensions.
            let scale = 0.125;
            Box::new(move || {
                let weights = backend.pattern(&q, &k, scale, &Mask::None, None);
                let output = backend.weighted_sum(&weights, tokens, &v);
                vec![weights, output]
            })
        }
    }
}

/// Runs a pass and downloads all its matrices together. It returns the last, which is the output.
async fn run_and_download(backend: &dyn Backend, pass: &ForwardPass<'_>) -> Result<Vec<f32>> {
    let matrices = pass();
    let mut downloads = futures::future::try_join_all(matrices.iter().map(|matrix| backend.download(matrix))).await?;
    Ok(downloads.pop().unwrap_or_default())
}

impl DeviceBenchmark {
    /// Measures one more workload with each request.
    ///
    /// Its output is compared with the CPU backend's. On a GPU the two share no code. On the CPU they are the same
    /// code run twice, so their agreement shows nothing.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<DeviceBenchmarkResult> {
        let backend = context.backend;
        let cache_key = encode(&(self, backend.kind()));
        let mut measurements: Vec<Measurement> = context.cache.take(&cache_key, |_| true).unwrap_or_default();
        let workload = Workload::ALL[measurements.len()];
        let pass = prepare(workload, backend);

        // A kernel's first use also runs its check, which is no part of a pass's traffic.
        run_and_download(backend, &pass).await?;
        let traffic_before = backend.traffic();
        let output = run_and_download(backend, &pass).await?;
        let traffic = backend.traffic().since(traffic_before);
        let cpu_output = run_and_download(&Cpu, &prepare(workload, &Cpu)).await?;
        let agreement = Agreement::between(&output, &cpu_output);
        let one_pass = async || run_and_download(backend, &pass).await.map(|_| 1);
        let milliseconds = median_milliseconds(context, one_pass).await?;

        measurements.push(Measurement { milliseconds, traffic, agreement });
        if measurements.len() < Workload::ALL.len() {
            context.cache.insert(cache_key, measurements.clone());
        }
        Ok(DeviceBenchmarkResult { adapter: backend.adapter(), measurements })
    }
}
