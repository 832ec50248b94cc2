//! Both backends against plain f64 definitions, on seeded shapes that do not fill their tiles.

use attention_atlas::data::attention_mask::AttentionMask;
use attention_atlas::ml::backend::image::{BandedMatrix, PatchGeometry};
use attention_atlas::ml::backend::{Activation, Combine, HalfFormat, Mask};
use fastrand::Rng;
use half::{bf16, f16};

use crate::support::{assert_close, assert_near, backends, block_on, random_values};

/// By its power series, which shares nothing with the kernels' approximation.
fn erf(x: f64) -> f64 {
    if x.abs() > 6.0 {
        return x.signum();
    }
    let terms = (0..200).scan(x, |term, n| Some(std::mem::replace(term, *term * 2.0 * x * x / f64::from(2 * n + 3))));
    2.0 / std::f64::consts::PI.sqrt() * (-x * x).exp() * terms.sum::<f64>()
}

fn activate(activation: Activation, x: f64) -> f64 {
    match activation {
        Activation::Identity => x,
        Activation::Relu => x.max(0.0),
        Activation::GeluErf => 0.5 * x * (1.0 + erf(x / 2_f64.sqrt())),
        Activation::GeluTanh => {
            0.5 * x * (1.0 + ((2.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh())
        }
        Activation::Silu => x / (1.0 + (-x).exp()),
        Activation::Tanh => x.tanh(),
        Activation::Elu => x.max(0.0) + x.min(0.0).exp_m1(),
        Activation::EluPlusOne => x.max(0.0) + x.min(0.0).exp(),
    }
}

#[test]
fn linear_matches_its_definition() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(1);
        for case in 0..90 {
            // The last cases are deep enough that the CPU takes its rows in several blocks.
            let (n, inputs) = if case < 88 { (rng.usize(1..[9, 70][case % 2]), rng.usize(1..200)) } else { (70, 4099) };
            let outputs = rng.usize(1..75);
            let activation = Activation::ALL[case / 2 % 8];
            let x = random_values(rng, n * inputs, 2.0);
            let w = random_values(rng, outputs * inputs, 2.0 / (inputs as f32).sqrt());
            let bias = rng.bool().then(|| random_values(rng, outputs, 1.0));

            let expected: Vec<f64> = (0..n * outputs)
                .map(|at| {
                    let row = at / outputs;
                    let output = at % outputs;
                    let dot: f64 =
                        (0..inputs).map(|k| f64::from(x[row * inputs + k]) * f64::from(w[output * inputs + k])).sum();
                    activate(activation, dot + bias.as_ref().map_or(0.0, |bias| f64::from(bias[output])))
                })
                .collect();
            let x = backend.upload(n, inputs, x);
            let w = backend.upload_weights(outputs, inputs, &w);
            let y = backend.linear(&x, &w, bias.map(|bias| backend.upload(1, outputs, bias)).as_ref(), activation);
            let what = format!("{:?} {n}×{inputs}×{outputs} {activation:?}", backend.kind());
            assert_close(&block_on(backend.download(&y)).unwrap(), &expected, 1e-5, &what);
        }
    }
}

/// By the `half` crate, which the kernels do not use.
fn widened(format: HalfFormat, halves: &[u16]) -> Vec<f32> {
    let widen = |&bits: &u16| match format {
        HalfFormat::Float16 => f16::from_bits(bits).to_f32(),
        HalfFormat::Bfloat16 => bf16::from_bits(bits).to_f32(),
    };
    halves.iter().map(widen).collect()
}

#[test]
fn every_finite_16_bit_number_is_widened_exactly() {
    for backend in backends() {
        for (format, finite) in [(HalfFormat::Float16, 63_488), (HalfFormat::Bfloat16, 65_280)] {
            let halves: Vec<u16> = (0..=u16::MAX).filter(|&bits| format.all_finite(&[bits])).collect();
            assert_eq!(halves.len(), finite);
            // The CPU stores float16 in another way if all of a matrix is below 128.
            for limit in [f32::INFINITY, 128.0, 256.0] {
                let is_within = |&bits: &u16| widened(format, &[bits])[0].abs() < limit;
                let halves: Vec<u16> = halves.iter().copied().filter(is_within).collect();
                let table = backend.upload_half_weights(1, halves.len(), format, &halves);
                let found = block_on(backend.download(&backend.gather(&[(table, 0)]))).unwrap();
                assert!(found == widened(format, &halves), "{format:?} below {limit} on {:?}", backend.kind());
            }
        }
    }
}

#[test]
fn weights_of_16_bits_give_the_very_results_of_float32() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(16);
        for case in 0..60 {
            let n = [1, rng.usize(2..6), rng.usize(6..70)][case % 3];
            let inputs = rng.usize(1..100);
            let outputs = rng.usize(1..75);
            let format = [HalfFormat::Float16, HalfFormat::Bfloat16][case % 2];
            // Cubed, many of the numbers are subnormal in float16.
            let narrow = |value: &f32| match format {
                HalfFormat::Float16 => f16::from_f32(value.powi(3)).to_bits(),
                HalfFormat::Bfloat16 => bf16::from_f32(value.powi(3)).to_bits(),
            };
            let halves: Vec<u16> = random_values(rng, outputs * inputs, 0.3).iter().map(narrow).collect();
            let x = backend.upload(n, inputs, random_values(rng, n * inputs, [2.0, 2.0, 2.0, 1e9, 1e-9][case % 5]));
            let bias = backend.upload(1, outputs, random_values(rng, outputs, 1.0));
            let both = [
                backend.upload_half_weights(outputs, inputs, format, &halves),
                backend.upload_weights(outputs, inputs, &widened(format, &halves)),
            ];
            let [found, expected] = both.map(|weights| {
                let y = backend.linear(&x, &weights, Some(&bias), Activation::Silu);
                let rows = backend.gather(&[(weights.clone(), outputs - 1), (weights, 0)]);
                [y, rows].map(|matrix| block_on(backend.download(&matrix)).unwrap())
            });
            assert_eq!(found, expected, "{:?} {format:?} {n}×{inputs}×{outputs}", backend.kind());
        }
    }
}

#[test]
fn activations_hold_from_tiny_to_huge_inputs() {
    let near_zero = (-800..=800).map(|step| step as f32 / 100.0);
    let x: Vec<f32> = near_zero.chain([-1e10, -1e4, -90.0, -20.0, 20.0, 90.0, 1e4, 1e10]).collect();
    for backend in backends() {
        for activation in Activation::ALL {
            let y = backend.linear(
                &backend.upload(x.len(), 1, x.clone()),
                &backend.upload_weights(1, 1, &[1.0]),
                None,
                activation,
            );
            for (&x, y) in x.iter().zip(block_on(backend.download(&y)).unwrap()) {
                let expected = activate(activation, f64::from(x));
                assert_close(
                    &[y],
                    &[expected],
                    1e-6 * expected.abs().max(1.0),
                    &format!("{:?} {activation:?}({x})", backend.kind()),
                );
            }
        }
    }
}

#[test]
fn layer_norm_matches_its_definition() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(2);
        for columns in [1, 2, 3, 5, 64, 255, 257, 768, 1031] {
            // A mean far from zero breaks the one-pass formula for the variance.
            let x: Vec<f32> = random_values(rng, 3 * columns, 4.0).iter().map(|value| value + 20.0).collect();
            let gain = random_values(rng, columns, 1.0);
            let bias = random_values(rng, columns, 1.0);
            let mut expected = Vec::new();
            for row in x.chunks(columns) {
                let mean = row.iter().map(|&x| f64::from(x)).sum::<f64>() / columns as f64;
                let variance = row.iter().map(|&x| (f64::from(x) - mean).powi(2)).sum::<f64>() / columns as f64;
                let normed = |at: usize| (f64::from(row[at]) - mean) / (variance + 0.1).sqrt();
                expected.extend((0..columns).map(|at| normed(at) * f64::from(gain[at]) + f64::from(bias[at])));
            }
            let [gain, bias] = [gain, bias].map(|vector| backend.upload(1, columns, vector));
            let y = backend.layer_norm(&backend.upload(3, columns, x), &gain, &bias, 0.1);
            assert_close(
                &block_on(backend.download(&y)).unwrap(),
                &expected,
                1e-5,
                &format!("{:?} {columns}", backend.kind()),
            );
        }
    }
}

#[test]
fn rows_are_combined_and_gathered_exactly() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(3);
        for (rows, columns) in [(2, 1), (3, 7), (19, 30), (70, 133)] {
            let a = random_values(rng, rows * columns, 1.0);
            let b = random_values(rng, rows * columns, 1.0);
            let [on_a, on_b] = [&a, &b].map(|values| backend.upload(rows, columns, values.clone()));
            let read = |matrix| block_on(backend.download(&matrix)).unwrap();

            assert_eq!(read(backend.add(&on_a, &on_b)), a.iter().zip(&b).map(|(a, b)| a + b).collect::<Vec<_>>());
            let scaled: Vec<_> = a.iter().zip(b[columns..][..columns].iter().cycle()).map(|(a, b)| a * b).collect();
            assert_eq!(read(backend.combine(&on_a, Combine::Multiply, &backend.slice_rows(&on_b, 1..2))), scaled);

            let [table_a, table_b] = [&a, &b].map(|values| backend.upload_weights(rows, columns, values));
            let gathered = backend.gather(&[(table_a, rows - 1), (table_b, 0)]);
            assert_eq!(read(gathered), [&a[(rows - 1) * columns..], &b[..columns]].concat());
        }
    }
}

#[test]
fn a_long_chain_of_kernels_keeps_its_order() {
    for backend in backends() {
        let sum = (1..=300).fold(backend.upload(1, 1, vec![0.0]), |sum, step| {
            backend.add(&sum, &backend.upload(1, 1, vec![step as f32]))
        });
        assert_eq!(block_on(backend.download(&sum)).unwrap(), [45_150.0]);
    }
}

#[test]
fn rms_norm_and_rotation_match_their_definitions() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(7);
        // In the last three, RoPE is partial.
        let shapes =
            [[1, 1, 1, 2], [3, 2, 3, 6], [5, 3, 4, 8], [70, 9, 33, 66], [2, 3, 1, 3], [4, 2, 3, 13], [9, 5, 8, 64]];
        for [rows, heads, half, d_head] in shapes {
            let width = 2 * half;
            let columns = d_head * heads;
            let [x, gain, turns] = [rows * columns, columns, rows * width].map(|count| random_values(rng, count, 2.0));
            let mut normed = Vec::new();
            let mut rotated = Vec::new();
            let at = |values: &[f32], index: usize| f64::from(values[index]);
            for index in 0..rows * columns {
                let row = index / columns;
                let within = index % d_head;
                let squares: f64 = (0..columns).map(|column| at(&x, row * columns + column).powi(2)).sum();
                normed.push(at(&x, index) / (squares / columns as f64 + 0.1).sqrt() * at(&gain, index % columns));
                if within >= width {
                    rotated.push(at(&x, index));
                    continue;
                }
                let [cosine, sine] = [0, half].map(|offset| at(&turns, row * width + within % half + offset));
                let partner = if within < half { -at(&x, index + half) } else { at(&x, index - half) };
                rotated.push(at(&x, index) * cosine + partner * sine);
            }
            let x = backend.upload(rows, columns, x);
            let what = format!("{:?} {rows}×{heads}×{width}", backend.kind());
            let y = backend.rms_norm(&x, &backend.upload(1, columns, gain), 0.1);
            assert_close(&block_on(backend.download(&y)).unwrap(), &normed, 1e-5, &what);
            let y = backend.apply_rope(&x.split_heads(heads), &backend.upload(rows, width, turns));
            assert_close(&block_on(backend.download(&y.matrix)).unwrap(), &rotated, 1e-5, &what);
        }
    }
}

#[test]
fn unfolding_and_pooling_match_their_definitions() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(8);
        for _ in 0..30 {
            let size = rng.usize(1..6);
            let stride = rng.usize(1..4);
            let channels = rng.usize(1..10);
            let height = rng.usize(size..14);
            let width = rng.usize(size..14);
            let padding = rng.usize(0..=size / 2);
            let image = random_values(rng, height * width * channels, 1.0);
            let corners = |side: usize| (0..=side + 2 * padding - size).step_by(stride);
            let mut unfolded = Vec::new();
            let mut pooled = Vec::new();
            for (top, left) in corners(height).flat_map(|top| corners(width).map(move |left| (top, left))) {
                let tap = |tap: usize, channel: usize| {
                    let [row, column] = [top + tap / size, left + tap % size].map(|at| at.wrapping_sub(padding));
                    (row < height && column < width).then(|| image[(row * width + column) * channels + channel])
                };
                unfolded.extend((0..size * size * channels).map(|at| tap(at / channels, at % channels).unwrap_or(0.0)));
                pooled.extend(
                    (0..channels)
                        .map(|channel| (0..size * size).filter_map(|at| tap(at, channel)).fold(f32::MIN, f32::max)),
                );
            }
            let patches = PatchGeometry { height, width, kernel_size: size, stride, padding };
            let places = pooled.len() / channels;
            let image = backend.upload(height * width, channels, image);
            let bands = [0..places / 2, places / 2..places].into_iter().filter(|band| !band.is_empty());
            let stacked =
                backend.concat_rows(&bands.map(|band| backend.unfold(&image, patches, band)).collect::<Vec<_>>());
            assert_eq!(block_on(backend.download(&stacked)).unwrap(), unfolded, "{patches:?}");
            assert_eq!(block_on(backend.download(&backend.max_pool(&image, patches))).unwrap(), pooled, "{patches:?}");
        }
    }
}

#[test]
fn banded_sums() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(21);
        for [planes, queries, keys, width, inner] in
            [[1, 1, 1, 1, 1], [3, 7, 9, 3, 1], [2, 5, 11, 6, 7], [2, 3, 300, 261, 5]]
        {
            let weights = random_values(rng, queries * width, 1.0 / width as f32);
            let first_keys: Vec<usize> = (0..queries).map(|_| rng.usize(..=keys - width)).collect();
            let x = random_values(rng, planes * keys * inner, 1.0);
            let expected = (0..planes * queries * inner).map(|index| {
                let plane = index / inner / queries;
                let query = index / inner % queries;
                let value = |key: usize| f64::from(x[(plane * keys + first_keys[query] + key) * inner + index % inner]);
                (0..width).map(|key| f64::from(weights[query * width + key]) * value(key)).sum::<f64>()
            });
            let expected: Vec<f64> = expected.collect();

            let first_keys = backend.upload(queries, 1, first_keys.iter().map(|&key| key as f32).collect());
            let banded = BandedMatrix { weights: backend.upload(queries, width, weights), first_keys, keys };
            let found = backend.banded_sum(&banded, &backend.upload(planes, keys * inner, x), inner);
            assert_close(&block_on(backend.download(&found)).unwrap(), &expected, 1e-6, "banded sum");
        }
    }
}

#[test]
fn a_layers_mask_gives_the_softmax_over_the_keys_that_it_allows() {
    type Allows = fn(usize, usize) -> bool;
    let masks: [(AttentionMask, Allows); 4] = [
        (AttentionMask::Full, |_, _| true),
        (AttentionMask::Causal, |query, key| key <= query),
        (AttentionMask::Window { size: 5, causal: true }, |query, key| key <= query && query - key < 5),
        (AttentionMask::Window { size: 5, causal: false }, |query, key| query.abs_diff(key) < 5),
    ];
    let keys = 37;
    for backend in backends() {
        // Fewer queries than keys are the last tokens, as with a KV cache.
        for queries in [keys, 3, 1] {
            let scores = random_values(&mut Rng::with_seed(9), queries * keys, 3.0);
            for (mask, allows) in masks {
                let mut expected = Vec::new();
                for (position, row) in (keys - queries..).zip(scores.chunks(keys)) {
                    let exponential = |key: usize| if allows(position, key) { f64::from(row[key]).exp() } else { 0.0 };
                    let total: f64 = (0..keys).map(exponential).sum();
                    expected.extend((0..keys).map(|key| exponential(key) / total));
                }
                let on_backend = Mask::of_layer(&*backend, mask, queries, keys);
                let pattern =
                    backend.softmax(backend.upload(queries, keys, scores.clone()), queries, &on_backend, None);
                assert_close(&block_on(backend.download(&pattern)).unwrap(), &expected, 1e-6, &format!("{mask:?}"));
            }
        }
    }
}

#[test]
fn appending_rows_changes_no_other_matrix() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(11);
        let first = random_values(rng, 2 * 5, 1.0);
        let mut matrices = vec![(backend.upload(2, 5, first.clone()), first)];
        for _ in 0..120 {
            // Most go on from the latest, as generation does. The rest branch from any earlier one.
            let index = if rng.u8(..4) > 0 { matrices.len() - 1 } else { rng.usize(..matrices.len()) };
            let (matrix, values) = &matrices[index];
            let rows = rng.usize(1..4);
            let added = random_values(rng, rows * 5, 1.0);
            let longer = backend.append_rows(matrix, &backend.upload(rows, 5, added.clone()));
            matrices.push((longer, [&values[..], &added].concat()));
        }
        // This one has just grown, and so has room for itself.
        let grown = backend.append_rows(&backend.upload(1, 1, vec![1.0]), &backend.upload(1, 1, vec![2.0]));
        matrices.push((backend.append_rows(&grown, &grown), vec![1.0, 2.0, 1.0, 2.0]));
        for (matrix, values) in &matrices {
            assert_eq!(&block_on(backend.download(matrix)).unwrap(), values);
        }
    }
}

#[test]
fn a_growing_matrix_seldom_moves() {
    for backend in backends() {
        let row = backend.upload(1, 64, vec![1.0; 64]);
        let mut cache = backend.upload(1, 64, vec![1.0; 64]);
        let mut moves = 0;
        for _ in 0..1000 {
            let longer = backend.append_rows(&cache, &row);
            moves += usize::from(!longer.shares_storage_with(&cache));
            cache = longer;
        }
        assert!(moves <= 20, "it moved {moves} times on {:?}", backend.kind());
    }
}

#[test]
fn one_querys_attention_matches_its_definition() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(12);
        for [heads, kv_heads, d_head, keys] in [[1, 1, 1, 1], [4, 2, 7, 19], [9, 3, 64, 530], [2, 2, 70, 33]] {
            let q = random_values(rng, heads * d_head, 1.0);
            let [k, v] = [(); 2].map(|()| random_values(rng, keys * kv_heads * d_head, 1.0));
            let mut expected = Vec::new();
            for (head, query) in q.chunks(d_head).enumerate() {
                let first = |key: usize| (key * kv_heads + head / (heads / kv_heads)) * d_head;
                let dot = |key| query.iter().zip(&k[first(key)..]).map(|(&q, &k)| f64::from(q) * f64::from(k));
                let exponentials: Vec<f64> = (0..keys).map(|key| (0.5 * dot(key).sum::<f64>()).exp()).collect();
                let total: f64 = exponentials.iter().sum();
                let term = |key: usize, at: usize| exponentials[key] / total * f64::from(v[first(key) + at]);
                expected.extend((0..d_head).map(|at| (0..keys).map(|key| term(key, at)).sum::<f64>()));
            }
            let q = backend.upload(1, q.len(), q).split_heads(heads);
            let [k, v] = [k, v].map(|values| backend.upload(keys, kv_heads * d_head, values).split_heads(kv_heads));
            let z = backend.weighted_sum(&backend.pattern(&q, &k, 0.5, &Mask::None, None), 1, &v);
            assert_near(&block_on(backend.download(&z)).unwrap(), &expected, &format!("{keys} keys"));
        }
    }
}
