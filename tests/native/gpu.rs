//! What the GPU backend does besides arithmetic: its checks, its failures, its submissions, and the choice of it.

use std::cell::Cell;
use std::collections::BTreeSet;

use attention_atlas::base::error::Code;
use attention_atlas::ml::backend::choice::is_gpu_faster;
use attention_atlas::ml::backend::gpu::kernels::{self, sample_error};
use attention_atlas::ml::backend::gpu::{Adapter, Gpu};
use attention_atlas::ml::backend::{Activation, Backend};

use crate::support::{assert_refused, block_on, project};

fn gpu() -> Gpu {
    block_on(async { Gpu::new(Adapter::find().await?).await }).unwrap()
}

#[test]
fn every_shader_is_a_kernel_whose_sample_runs_it_and_no_other() {
    for kernel in kernels::ALL {
        let gpu = gpu();
        kernel.sample_on(&gpu);
        let used: Vec<_> = kernels::ALL.into_iter().filter(|&other| gpu.has_checked(other)).map(|k| k.name).collect();
        assert_eq!(used, [kernel.name]);
    }
    let names: BTreeSet<_> = kernels::ALL.iter().map(|kernel| format!("{}.wgsl", kernel.name)).collect();
    for entry in std::fs::read_dir(project("shaders")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        assert!(file == "shared" || names.contains(&file), "{file} is missing from `kernels::ALL`");
    }
}

#[test]
fn a_sample_with_a_nan_or_too_few_numbers_is_wrong() {
    assert_eq!(sample_error(&[1.0, 202.0], &[1.0, 200.0]), 0.01);
    assert_eq!(sample_error(&[f32::NAN, 2.0], &[1.0, 2.0]), f32::INFINITY);
    assert_eq!(sample_error(&[1.0], &[1.0, 2.0]), f32::INFINITY);
}

#[test]
fn a_failed_allocation_fails_every_later_readback_even_if_the_first_is_cancelled() {
    let gpu = gpu();
    let small = gpu.upload(1, 4, vec![1.0; 4]);
    // 400 MB is more than a buffer may hold at WebGPU's default limits.
    let column = gpu.upload(10_000, 1, vec![1.0; 10_000]).split_heads(1);
    let too_large = gpu.scores(&column, &column, 1.0);
    drop(gpu.to_cpu(&gpu.slice_rows(&too_large, 0..1)));
    assert_refused(block_on(gpu.download(&small)), Code::Backend, &["The GPU failed"]);
    assert!(gpu.has_failed());
}

#[test]
fn a_failure_that_no_readback_has_met_is_found_before_the_device_is_used_again() {
    let gpu = gpu();
    let column = gpu.upload(10_000, 1, vec![1.0; 10_000]).split_heads(1);
    assert!(block_on(gpu.is_sound()));
    gpu.scores(&column, &column, 1.0);
    assert!(!block_on(gpu.is_sound()));
}

#[test]
fn a_product_that_is_too_large_for_one_submission_is_split_and_still_right() {
    let gpu = gpu();
    // That is 4.3 billion operations, and a submission holds 4.
    let [n, inputs, outputs] = [1024, 1024, 2048];
    let x = gpu.upload(n, inputs, (0..n * inputs).map(|at| (at / inputs % 7) as f32).collect());
    let weights: Vec<f32> = (0..outputs * inputs).map(|at| (at / inputs % 5) as f32).collect();
    let weights = gpu.upload_weights(outputs, inputs, &weights);
    block_on(gpu.download(&kernels::LINEAR.sample_on(&gpu))).unwrap();

    let before = gpu.traffic();
    let y = block_on(gpu.download(&gpu.linear(&x, &weights, None, Activation::Identity))).unwrap();
    let traffic = gpu.traffic().since(before);
    assert_eq!([traffic.dispatches, traffic.submissions], [2, 2]);
    let expected = (0..n * outputs).map(|at| (at / outputs % 7 * (at % outputs % 5) * inputs) as f32);
    assert!(y.into_iter().eq(expected));
}

#[test]
fn auto_takes_the_gpu_only_if_one_of_its_trials_is_as_fast_as_the_cpus_best() {
    let gpu = gpu();
    // The CPU's three trials come first. The clock is read at the start and the end of each.
    let choose = |durations: [f64; 6]| {
        let readings = Cell::new(0_usize);
        let clock = || {
            let reading = readings.replace(readings.get() + 1);
            if reading.is_multiple_of(2) { 0.0 } else { durations[reading / 2] }
        };
        block_on(is_gpu_faster(&gpu, &clock)).unwrap()
    };
    assert!(choose([30.0, 9.0, 10.0, 400.0, 2.0, 2.0]));
    assert!(!choose([200.0, 9.0, 10.0, 400.0, 100.0, 100.0]));
}
