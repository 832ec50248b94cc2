//! Times the kernels of a Transformer block one by one, at BERT base's sizes.

use std::time::Instant;

use attention_atlas::base::error::Result;
use attention_atlas::ml::backend::{Activation, Backend, HalfFormat, Mask, Matrix};

const D_MODEL: usize = 768;
const D_MLP: usize = 4 * D_MODEL;
const HEADS: usize = 12;
const TOKEN_COUNTS: [usize; 5] = [1, 16, 48, 128, 512];
/// A kernel is repeated until the repeats take this long, so that the one readback after them hardly counts.
const MIN_BATCH_MILLISECONDS: f64 = 30.0;

fn numbers(count: usize) -> Vec<f32> {
    (0..count).map(|index| (index % 101) as f32 / 500.0 - 0.1).collect()
}

/// The time to run a kernel `repeats` times, and read one row of its result back.
async fn batch_milliseconds(gpu: &dyn Backend, repeats: usize, kernel: &dyn Fn() -> Matrix) -> Result<f64> {
    let start = Instant::now();
    for _ in 1..repeats {
        kernel();
    }
    gpu.download(&gpu.slice_rows(&kernel(), 0..1)).await?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// The best of three batches, for one run of the kernel.
async fn milliseconds(gpu: &dyn Backend, kernel: &dyn Fn() -> Matrix) -> Result<f64> {
    // The first run compiles and checks the kernel.
    batch_milliseconds(gpu, 1, kernel).await?;
    let mut repeats = 1;
    while batch_milliseconds(gpu, repeats, kernel).await? < MIN_BATCH_MILLISECONDS {
        repeats *= 2;
    }
    let mut best = f64::INFINITY;
    for _ in 0..3 {
        best = best.min(batch_milliseconds(gpu, repeats, kernel).await?);
    }
    Ok(best / repeats as f64)
}

/// `multiply_adds` is 0 for a kernel that is not a matrix product.
async fn print_row(
    gpu: &dyn Backend,
    name: &str,
    tokens: usize,
    multiply_adds: usize,
    kernel: impl Fn() -> Matrix,
) -> Result<()> {
    let time = milliseconds(gpu, &kernel).await?;
    let gigaflops =
        if multiply_adds > 0 { format!("{:.0}", 2e-6 * multiply_adds as f64 / time) } else { String::new() };
    println!("| {name} | {tokens} | {time:.3} | {gigaflops} |");
    Ok(())
}

pub async fn print_all(gpu: &dyn Backend) -> Result<()> {
    let weights = numbers(D_MLP * D_MODEL);
    let up_proj = gpu.upload_weights(D_MLP, D_MODEL, &weights);
    let down_proj = gpu.upload_weights(D_MODEL, D_MLP, &weights);
    let halves: Vec<u16> = weights.iter().map(|&weight| half::bf16::from_f32(weight).to_bits()).collect();
    let half_up_proj = gpu.upload_half_weights(D_MLP, D_MODEL, HalfFormat::Bfloat16, &halves);
    let gain = gpu.upload(1, D_MODEL, numbers(D_MODEL));

    let readback = milliseconds_of_readback(gpu, &gain).await?;
    println!(
        "\nOne readback takes {readback:.3} ms.\n\n| Kernel | Tokens | Milliseconds | GFLOP/s |\n|---|---|---|---|"
    );
    for n in TOKEN_COUNTS {
        let x = gpu.upload(n, D_MODEL, numbers(n * D_MODEL));
        let hidden = gpu.upload(n, D_MLP, numbers(n * D_MLP));
        let heads = x.clone().split_heads(HEADS);
        let scores = gpu.upload(HEADS * n, n, numbers(HEADS * n * n));
        let in_linear = n * D_MODEL * D_MLP;
        let in_attention = n * n * D_MODEL;

        let up = |weights| gpu.linear(&x, weights, None, Activation::GeluErf);
        print_row(gpu, "Linear, 768 to 3,072, with GELU", n, in_linear, || up(&up_proj)).await?;
        print_row(gpu, "The same in bfloat16", n, in_linear, || up(&half_up_proj)).await?;
        let down = || gpu.linear(&hidden, &down_proj, None, Activation::Identity);
        print_row(gpu, "Linear, 3,072 to 768", n, in_linear, down).await?;
        print_row(gpu, "Scores", n, in_attention, || gpu.scores(&heads, &heads, 0.125)).await?;
        print_row(gpu, "Softmax", n, 0, || gpu.softmax(scores.clone(), n, &Mask::None, None)).await?;
        print_row(gpu, "Weighted sum", n, in_attention, || gpu.weighted_sum(&scores, n, &heads)).await?;
        print_row(gpu, "LayerNorm", n, 0, || gpu.layer_norm(&x, &gain, &gain, 1e-5)).await?;
    }
    Ok(())
}

/// The best of ten, with no kernel before it.
async fn milliseconds_of_readback(gpu: &dyn Backend, row: &Matrix) -> Result<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..10 {
        best = best.min(batch_milliseconds(gpu, 1, &|| row.clone()).await?);
    }
    Ok(best)
}
