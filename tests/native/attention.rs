//! Softmax attention against PyTorch and against its definition in f64.

use attention_atlas::base::error::{Code, Result};
use attention_atlas::base::tensor::Tensor;
use attention_atlas::ml::attention::softmax::{AttentionOutput, CallerMask, SoftmaxAttention};
use attention_atlas::ml::backend::cpu::Cpu;
use attention_atlas::ml::backend::{Backend, NoPause};
use fastrand::Rng;

use crate::support::{Reference, assert_close, assert_refused, backends, block_on, random_tensor};

fn attend(attention: &SoftmaxAttention, backend: &dyn Backend) -> Result<AttentionOutput> {
    block_on(attention.run(backend, &NoPause))
}

fn random_case(rng: &mut Rng, [heads, kv_heads, n, m, d, dv]: [usize; 6]) -> SoftmaxAttention {
    let [q, k, v] = [[heads, n, d], [kv_heads, m, d], [kv_heads, m, dv]].map(|shape| random_tensor(rng, &shape, 1.5));
    SoftmaxAttention { q, k, v, scale: None, mask: CallerMask::All, bias: None, keep_weights: true }
}

/// The attention weights and the output, computed directly in f64.
fn definition(case: &SoftmaxAttention) -> (Vec<f64>, Vec<f64>) {
    let &[heads, n, d] = case.q.shape() else { panic!("q has three axes") };
    let &[kv_heads, m, dv] = case.v.shape() else { panic!("v has three axes") };
    let scale = case.scale.map_or(1.0 / (d as f64).sqrt(), f64::from);
    let mut all_weights = Vec::new();
    let mut output = Vec::new();
    for (head, query) in (0..heads).flat_map(|head| (0..n).map(move |query| (head, query))) {
        let q = &case.q.slice(head)[query * d..];
        let k = case.k.slice(head * kv_heads / heads);
        let v = case.v.slice(head * kv_heads / heads);
        let scores: Vec<f64> = (0..m)
            .map(|key| {
                let visible = match &case.mask {
                    CallerMask::All => true,
                    CallerMask::Causal => key + n <= query + m,
                    CallerMask::Table(table) => table.data()[query * m + key] != 0.0,
                };
                let dot: f64 = (0..d).map(|index| f64::from(q[index]) * f64::from(k[key * d + index])).sum();
                let bias = case.bias.as_ref().map_or(0.0, |bias| f64::from(bias.slice(head)[query * m + key]));
                if visible { scale * dot + bias } else { f64::NEG_INFINITY }
            })
            .collect();
        let max = scores.iter().copied().fold(f64::MIN, f64::max);
        let total: f64 = scores.iter().map(|score| (score - max).exp()).sum();
        let weights: Vec<f64> =
            scores.iter().map(|score| if total > 0.0 { (score - max).exp() / total } else { 0.0 }).collect();
        output
            .extend((0..dv).map(|index| (0..m).map(|key| weights[key] * f64::from(v[key * dv + index])).sum::<f64>()));
        all_weights.extend(weights);
    }
    (all_weights, output)
}

fn assert_matches_definition(case: &SoftmaxAttention, backend: &dyn Backend) {
    let (weights, output) = definition(case);
    let found = attend(case, backend).unwrap();
    let what = format!("{:?} q {:?} v {:?}", backend.kind(), case.q.shape(), case.v.shape());
    assert_close(found.output.data(), &output, 1e-5, &what);
    assert_eq!(found.weights.is_some(), case.keep_weights);
    if let Some(found) = found.weights {
        assert_close(found.data(), &weights, 1e-5, &what);
        let keeps_zero = |(&found, &expected): (&f32, &f64)| expected != 0.0 || found == 0.0;
        assert!(found.data().iter().zip(&weights).all(keeps_zero), "{what}: zeros");
    }
}

#[test]
fn matches_pytorch() {
    for backend in backends() {
        for name in ["plain", "causal", "mask", "mask-empty-row", "grouped-query"] {
            let file = Reference::read(&format!("operators/sdpa-{name}.safetensors"));
            let [q, k, v, weights, output] = ["q", "k", "v", "weights", "output"].map(|name| file.get(name).unwrap());
            let unmasked = if file.settings()["is_causal"] == true { CallerMask::Causal } else { CallerMask::All };
            let mask = file.get("mask").map_or(unmasked, CallerMask::Table);
            let case = SoftmaxAttention { q, k, v, scale: None, mask, bias: None, keep_weights: true };
            let found = attend(&case, &*backend).unwrap();
            assert_eq!(found.output.shape(), output.shape());
            assert_close(found.weights.unwrap().data(), weights.data(), 1e-6, name);
            assert_close(found.output.data(), output.data(), 1e-6, name);
        }
    }
}

#[test]
fn matches_the_definition_on_odd_shapes_masks_and_empty_rows() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(4);
        for round in 0..90 {
            let kv_heads = rng.usize(1..4);
            let heads = kv_heads * rng.usize(1..4);
            let n = rng.usize(1..45);
            let m = rng.usize(1..[8, 70, 300][round % 3]);
            let d = rng.usize(1..40);
            let dv = rng.usize(1..40);
            let mut case = random_case(rng, [heads, kv_heads, n, m, d, dv]);
            let empty_row = rng.usize(0..n);
            let table = (0..n * m)
                .map(|index| if index / m != empty_row && rng.bool() { [1.0, -2.5, 1e-42][index % 3] } else { 0.0 });
            case.mask = match round / 3 % 3 {
                0 => CallerMask::All,
                1 => CallerMask::Causal,
                _ => CallerMask::Table(Tensor::new([n, m], table.collect())),
            };
            case.bias = rng.bool().then(|| random_tensor(rng, &[heads, n, m], 3.0));
            case.scale = rng.bool().then(|| rng.f32() - 0.5);
            assert_matches_definition(&case, &*backend);
        }
    }
}

#[test]
fn large_scores_do_not_overflow() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(5);
        for scale in [4.0, 1024.0, -1024.0, 2_f32.powi(100)] {
            // Whole numbers make the scores exact, so any difference comes from the softmax.
            let mut whole = |shape: [usize; 3]| {
                Tensor::new(shape, (0..shape.iter().product()).map(|_| rng.i8(-9..10).into()).collect())
            };
            let q = whole([2, 33, 5]);
            let k = whole([2, 37, 5]);
            let v = whole([2, 37, 3]);
            let case = SoftmaxAttention {
                q,
                k,
                v,
                scale: Some(scale),
                mask: CallerMask::Causal,
                bias: None,
                keep_weights: true,
            };
            assert_matches_definition(&case, &*backend);
        }
    }
}

#[test]
fn blocks_of_queries_join_up() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(6);
        let mut case = SoftmaxAttention { mask: CallerMask::Causal, ..random_case(rng, [2, 1, 1100, 1030, 3, 2]) };
        case.bias = Some(random_tensor(rng, &[2, 1100, 1030], 1.0));
        assert_matches_definition(&case, &*backend);
        case.mask =
            CallerMask::Table(Tensor::new([1100, 1030], (0..1100 * 1030).map(|_| f32::from(rng.bool())).collect()));
        case.keep_weights = false;
        assert_matches_definition(&case, &*backend);
    }
}

#[test]
fn more_rows_than_one_dimension_of_workgroups() {
    for backend in backends() {
        assert_matches_definition(&random_case(&mut Rng::with_seed(7), [1, 1, 66_001, 2, 1, 1]), &*backend);
    }
}

#[test]
fn bad_input_is_named() {
    let refused = |change: &dyn Fn(&mut SoftmaxAttention), code, words: &[&str]| {
        let mut case = random_case(&mut Rng::with_seed(8), [4, 2, 3, 5, 6, 7]);
        change(&mut case);
        assert_refused(attend(&case, &Cpu), code, words);
    };
    let filled = |shape: &[usize], value| Tensor::new(shape, vec![value; shape.iter().product()]);
    refused(&|case| case.q = filled(&[3, 6], 1.0), Code::Input, &["q must", "[heads, n, d]", "[3, 6]"]);
    refused(&|case| case.q = filled(&[4, 0, 6], 1.0), Code::Input, &["empty axis"]);
    refused(&|case| case.q = filled(&[3, 3, 6], 1.0), Code::Input, &["2 key-value groups", "3 query heads"]);
    refused(&|case| case.k = filled(&[2, 5, 4], 1.0), Code::Input, &["k must", "[2, 5, 6]", "[2, 5, 4]"]);
    refused(&|case| case.v = filled(&[2, 4, 7], 1.0), Code::Input, &["v must", "[2, 5, 7]"]);
    refused(&|case| case.mask = CallerMask::Table(filled(&[5, 3], 1.0)), Code::Input, &["mask must", "[3, 5]"]);
    refused(&|case| case.bias = Some(filled(&[3, 5], 1.0)), Code::Input, &["bias must", "[4, 3, 5]"]);
    refused(&|case| case.scale = Some(f32::NAN), Code::Input, &["scale"]);
    let make_huge = |case: &mut SoftmaxAttention| {
        case.q = filled(&[4, 3, 6], 1e20);
        case.k = filled(&[2, 5, 6], 1e20);
    };
    refused(&make_huge, Code::Input, &["overflow"]);
    let make_long = |case: &mut SoftmaxAttention| {
        for tensor in [&mut case.q, &mut case.k, &mut case.v] {
            *tensor = filled(&[1, 9000, 1], 1.0);
        }
    };
    refused(&make_long, Code::Limit, &["weights: false"]);
    assert_refused(Tensor::from_user_data("q", vec![2, 2], vec![0.0; 3]), Code::Input, &["[2, 2]", "3 numbers"]);
    assert_refused(
        Tensor::from_user_data("v", vec![2], vec![0.0, f32::INFINITY]),
        Code::Input,
        &["v holds", "index 1"],
    );
}
