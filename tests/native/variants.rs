//! Each variant of attention against its definition in f64, and the identities that it should have.

use attention_atlas::base::random::Random;
use attention_atlas::base::tensor::Tensor;
use attention_atlas::ml::attention::positions::{alibi_bias, alibi_slope, rope_cos_sin, rope_frequencies};
use attention_atlas::ml::attention::reformer::HashRound;
use attention_atlas::ml::attention::swin::ShiftedWindows;
use attention_atlas::ml::attention::{grouped_query, hard, linear, linformer, local, mixer, online_softmax, reformer};
use attention_atlas::ml::backend::{Activation, Backend, Mask, Matrix};
use fastrand::Rng;

use crate::support::{Reference, assert_close, assert_near, backends, block_on, random_tensor};

const SCALE: f32 = 0.5;

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// Each query's mean of the values, weighted by `similarity`.
fn weighted_mean(queries: usize, v: &Tensor, similarity: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let mut output = Vec::new();
    for query in 0..queries {
        let weights: Vec<f64> = (0..v.rows()).map(|key| similarity(query, key)).collect();
        let total: f64 = weights.iter().sum();
        for dimension in 0..v.columns() {
            let sum: f64 = (0..v.rows()).map(|key| weights[key] * f64::from(v.slice(key)[dimension])).sum();
            output.push(sum / total);
        }
    }
    output
}

/// Softmax attention over the visible keys, computed directly in f64.
fn masked_attention([q, k, v]: [&Tensor; 3], is_visible: impl Fn(usize, usize) -> bool) -> Vec<f64> {
    weighted_mean(q.rows(), v, |query, key| {
        if is_visible(query, key) { (f64::from(SCALE) * dot(q.slice(query), k.slice(key))).exp() } else { 0.0 }
    })
}

fn product(a: &Tensor, b: &Tensor) -> Tensor {
    let columns = b.transposed();
    Tensor::from_fn(a.rows(), b.columns(), |row, column| dot(a.slice(row), columns.slice(column)) as f32)
}

fn identity(n: usize) -> Tensor {
    Tensor::from_fn(n, n, |row, column| f32::from(row == column))
}

fn download(backend: &dyn Backend, matrix: &Matrix) -> Tensor {
    block_on(backend.download_tensor(matrix)).unwrap()
}

/// Runs a check on both backends, with random `q`, `k` and `v` of each length.
fn for_each_head(lengths: &[usize], check: impl Fn(&dyn Backend, [&Tensor; 3], &mut Rng)) {
    let mut rng = Rng::with_seed(7);
    for backend in backends() {
        for &n in lengths {
            let head = [6, 6, 5].map(|width| random_tensor(&mut rng, &[n, width], 1.5));
            check(&*backend, head.each_ref(), &mut rng);
        }
    }
}

#[test]
fn a_sliding_window_is_a_band_and_a_wide_one_is_global() {
    for_each_head(&[3, 16, 37], |backend, head, _| {
        for radius in [1, 5, 40] {
            let found = block_on(local::sliding(backend, head, SCALE, radius)).unwrap();
            assert_near(found.data(), &masked_attention(head, |query, key| query.abs_diff(key) <= radius), "sliding");
        }
    });
}

#[test]
fn luongs_window_is_a_softmax_times_a_gaussian_and_is_not_rescaled() {
    for_each_head(&[4, 23], |backend, [q, k, _], rng| {
        let n = q.rows();
        let radius = 3;
        let [w, u] = [[4, 6], [1, 4]].map(|shape| random_tensor(rng, &shape, 1.0));
        let centres = local::predicted_centres(q, &w, &u);
        let hidden = |query: usize| {
            (0..4).map(|row| dot(w.slice(row), q.slice(query)).tanh() * f64::from(u.data()[row])).sum::<f64>()
        };
        assert_near(
            &centres,
            &(0..n).map(|query| n as f64 / (1.0 + (-hidden(query)).exp())).collect::<Vec<_>>(),
            "centres",
        );

        let offset = |query: usize, key: usize| key as f64 - f64::from(centres[query]);
        let inside = masked_attention([q, k, &identity(n)], |query, key| offset(query, key).abs() <= 3.0);
        let expected: Vec<_> = inside
            .iter()
            .enumerate()
            .map(|(index, weight)| weight * (-offset(index / n, index % n).powi(2) / 4.5).exp())
            .collect();
        let found = block_on(local::predictive(backend, [q, k, &identity(n)], SCALE, radius, &centres)).unwrap();
        assert_near(found.data(), &expected, "local-p");
        assert!((0..n).all(|query| found.slice(query).iter().sum::<f32>() < 1.0));
    });
}

#[test]
fn swins_windows_and_mask_are_those_of_transformers() {
    for (grid @ [height, width], size, shift) in [([8, 8], 4, 0), ([8, 8], 4, 2), ([8, 12], 4, 2), ([14, 14], 7, 3)] {
        let reference =
            Reference::read(&format!("operators/swin-{height}x{width}-window-{size}-shift-{shift}.safetensors"));
        let windows = ShiftedWindows { grid, size, shift };
        let tokens = windows.partition();
        assert_eq!(
            tokens.concat().iter().map(|&token| token as f32).collect::<Vec<_>>(),
            reference.get("windows").unwrap().data()
        );
        let pairs =
            tokens.iter().flat_map(|own| own.iter().flat_map(move |&query| own.iter().map(move |&key| (query, key))));
        let mask: Vec<f32> =
            pairs.map(|(query, key)| if windows.is_visible(query, key) { 0.0 } else { -100.0 }).collect();
        assert_eq!(mask, reference.get("mask").map_or(vec![0.0; mask.len()], Tensor::into_data));

        let window_of = |token: usize| {
            [token / width, token % width].map(|index| (index as isize - shift as isize).div_euclid(size as isize))
        };
        for_each_head(&[height * width], |backend, head, _| {
            let found = block_on(windows.attend(backend, head, SCALE)).unwrap();
            assert_near(found.data(), &masked_attention(head, |query, key| window_of(query) == window_of(key)), "swin");
        });
    }
}

#[test]
fn hard_draws_converge_on_soft_attention_at_the_predicted_rate() {
    let mut rng = Rng::with_seed(3);
    let [q, k, v] = [400, 9, 9].map(|rows| random_tensor(&mut rng, &[rows, 4], 1.5));
    let tensor =
        |columns: usize, values: Vec<f64>| Tensor::new([400, columns], values.into_iter().map(|x| x as f32).collect());
    let weights = tensor(9, masked_attention([&q, &k, &identity(9)], |_, _| true));
    let soft = tensor(4, masked_attention([&q, &k, &v], |_, _| true));
    for draws in [1, 16, 256] {
        let found = hard::sample(&weights, &v, draws, 1);
        let error = found.data().iter().zip(soft.data()).map(|(a, b)| (a - b).powi(2)).sum::<f32>() / 400.0;
        let ratio = error * draws as f32 / hard::variance(&weights, &v, &soft);
        assert!((0.85..1.15).contains(&ratio), "{draws} draws: {ratio} of the prediction");
    }
    let one = hard::sample(&weights, &v, 1, 1);
    assert!((0..400).all(|query| (0..9).any(|key| v.slice(key) == one.slice(query))));
}

/// Where one round of hashing puts a token.
struct HashedToken {
    bucket: usize,
    chunk: usize,
}

/// Hashes the rows of `q` into six buckets by `rotation: [3, d]`, straight from the definition.
fn hash_tokens(q: &Tensor, rotation: &Tensor, chunk_size: usize) -> Vec<HashedToken> {
    let bucket_of = |token: usize| {
        let projection = |bucket: usize| {
            let sign = if bucket < 3 { 1.0 } else { -1.0 };
            sign * dot(q.slice(token), rotation.slice(bucket % 3))
        };
        (0..6).max_by(|&a, &b| projection(a).total_cmp(&projection(b))).unwrap()
    };
    let hash = |token: usize| {
        let bucket = bucket_of(token);
        let rank = (0..q.rows()).filter(|&other| (bucket_of(other), other) < (bucket, token)).count();
        HashedToken { bucket, chunk: rank / chunk_size }
    };
    (0..q.rows()).map(hash).collect()
}

#[test]
fn reformer_is_exact_attention_among_the_pairs_that_it_finds() {
    for_each_head(&[8, 48], |backend, [q, _, v], rng| {
        for (round_count, chunk_size) in [(1, 4), (3, 4), (2, 8)] {
            let rotations: Vec<_> = (0..round_count).map(|_| random_tensor(rng, &[3, 6], 1.0)).collect();
            let hashed: Vec<_> = rotations.iter().map(|rotation| hash_tokens(q, rotation, chunk_size)).collect();
            let are_neighbours = |query: &HashedToken, key: &HashedToken| {
                query.bucket == key.bucket && (key.chunk..=key.chunk + 1).contains(&query.chunk)
            };
            let finds = |query: usize, key: usize| {
                query != key && hashed.iter().any(|tokens| are_neighbours(&tokens[query], &tokens[key]))
            };
            let finds_nothing = |query: usize| !(0..q.rows()).any(|key| finds(query, key));
            let is_visible = |query: usize, key: usize| finds(query, key) || (query == key && finds_nothing(query));
            let k = Tensor::from_fn(q.rows(), 6, |token, dimension| {
                q.slice(token)[dimension] / dot(q.slice(token), q.slice(token)).sqrt() as f32
            });

            let new_round = |rotation: &Tensor| block_on(HashRound::new(backend, q, rotation, chunk_size)).unwrap();
            let rounds: Vec<_> = rotations.iter().map(new_round).collect();
            let found = block_on(reformer::attend(backend, q, v, SCALE, &rounds)).unwrap();
            assert_near(found.data(), &masked_attention([q, &k, v], is_visible), "reformer");
        }
    });
}

#[test]
fn two_buckets_part_two_vectors_in_proportion_to_their_angle() {
    let backend = &backends()[0];
    let mut random = Random::seeded(1);
    let angle = 1.0_f32;
    let q = Tensor::new([2, 3], vec![1.0, 0.0, 0.0, angle.cos(), angle.sin(), 0.0]);
    let mut collisions = 0;
    for _ in 0..4000 {
        let round = block_on(HashRound::new(&**backend, &q, &random.normal_matrix(1, 3, 1.0), 2)).unwrap();
        if round.buckets[0] == round.buckets[1] {
            collisions += 1;
        }
    }
    let share = collisions as f32 / 4000.0;
    assert_close(&[share], &[1.0 - angle / std::f32::consts::PI], 0.025, "collisions");
}

#[test]
fn linformer_attends_to_projected_tokens_and_at_full_rank_is_exact() {
    for_each_head(&[12], |backend, head @ [q, k, v], rng| {
        let attend = |projection: &Tensor| download(backend, &linformer::attend(backend, head, SCALE, projection));
        let full_rank = attend(&linformer::mean_pooling(12, 12));
        assert_near(full_rank.data(), &masked_attention(head, |_, _| true), "full rank");

        let projection = random_tensor(rng, &[3, 12], 0.5);
        let expected = masked_attention([q, &product(&projection, k), &product(&projection, v)], |_, _| true);
        assert_near(attend(&projection).data(), &expected, "rank 3");
    });
    assert_eq!(linformer::mean_pooling(2, 4).data(), [0.5, 0.5, 0.0, 0.0, 0.0, 0.0, 0.5, 0.5]);
}

#[test]
fn unmasked_linear_attention_weighs_by_its_features() {
    for_each_head(&[1, 19], |backend, head @ [q, k, v], _| {
        let [q_features, k_features] = [q, k].map(|x| x.map(|x| if x > 0.0 { x + 1.0 } else { x.exp() }));
        let expected = weighted_mean(q.rows(), v, |query, key| dot(q_features.slice(query), k_features.slice(key)));
        assert_near(block_on(linear::unmasked(backend, head)).unwrap().data(), &expected, "linear");
    });
}

#[test]
fn mixer_without_its_gelu_is_one_fixed_matrix() {
    for_each_head(&[10], |backend, [_, _, x], rng| {
        let [first, second] = [[4, 10], [10, 4]].map(|shape| random_tensor(rng, &shape, 1.0));
        let mix = |activation| download(backend, &mixer::mix_tokens(backend, x, [&first, &second], activation));
        assert_near(mix(Activation::Identity).data(), product(&product(&second, &first), x).data(), "no activation");
        assert_near(
            mix(Activation::Relu).data(),
            product(&second, &product(&first, x).map(|x| x.max(0.0))).data(),
            "ReLU",
        );
    });
}

#[test]
fn grouped_queries_equal_heads_with_repeated_keys_and_values() {
    for_each_head(&[7], |backend, _, rng| {
        let [q, k, v] = [(); 3].map(|()| random_tensor(rng, &[4, 7, 3], 1.5));
        let head_of = |all: &Tensor, head: usize| Tensor::new([7, 3], all.slice(head).to_vec());
        for kv_heads in [1, 2, 4] {
            let [k, v] = [&k, &v].map(|x| grouped_query::mean_pool(x, kv_heads));
            let by_token = download(backend, &grouped_query::attend(backend, [&q, &k, &v], SCALE));
            let by_head = Tensor::new([7, 4, 3], by_token.into_data()).transposed();
            for head in 0..4 {
                let kv_head = head * kv_heads / 4;
                let inputs = [head_of(&q, head), head_of(&k, kv_head), head_of(&v, kv_head)];
                assert_near(by_head.slice(head), &masked_attention(inputs.each_ref(), |_, _| true), "grouped");
            }
        }
    });
    assert_eq!(grouped_query::mean_pool(&Tensor::new([4, 1, 1], vec![1.0, 3.0, 5.0, 9.0]), 2).data(), [2.0, 7.0]);
}

#[test]
fn online_softmax_is_exact_for_any_block_and_for_large_scores() {
    for_each_head(&[1, 21], |backend, [q, k, v], _| {
        for (block, gain) in [(1, 1.0), (4, 1.0), (64, 1.0), (5, 24.0)] {
            let head = [&q.map(|x| gain * x), k, v];
            let found = block_on(online_softmax::attend(backend, head, SCALE, block)).unwrap();
            assert_near(found.data(), &masked_attention(head, |_, _| true), "online");
        }
    });
}

#[test]
fn rotary_positions_match_transformers() {
    for backend in backends() {
        for base in [10_000, 100_000] {
            let reference = Reference::read(&format!("operators/rotary-theta-{base}.safetensors"));
            let [q, expected, positions] = ["q", "q_out", "positions"].map(|name| reference.get(name).unwrap());
            let rates = rope_frequencies(q.columns(), base as f32);
            let rows = positions
                .data()
                .iter()
                .flat_map(|&position| rope_cos_sin(&rates, position as usize..position as usize + 1).into_data());
            let table = backend.upload(positions.data().len(), q.columns(), rows.collect());
            let rotated = backend.apply_rope(&backend.upload_tensor(&q.transposed()).split_heads(q.rows()), &table);
            assert_near(download(&*backend, &rotated.matrix).data(), expected.transposed().data(), "rotary");
        }
    }
}

#[test]
fn alibi_multiplies_by_a_decay_wherever_the_text_starts() {
    assert_eq!([0, 7].map(|head| alibi_slope(head, 8)), [0.5, 1.0 / 256.0]);
    for_each_head(&[9], |backend, [q, k, _], _| {
        let [queries, keys] = [q, k].map(|x| backend.upload_tensor(x).split_heads(1));
        let bias = backend.upload_tensor(&alibi_bias(0.25, 100..109));
        let found =
            download(backend, &backend.pattern(&queries, &keys, SCALE, &Mask::Causal { offset: 0 }, Some(&bias)));
        let decayed = |query: usize, key: usize| {
            query
                .checked_sub(key)
                .map_or(0.0, |gap| (0.5 * dot(q.slice(query), k.slice(key))).exp() * (-0.25_f64).exp().powi(gap as i32))
        };
        assert_near(found.data(), &weighted_mean(9, &identity(9), decayed), "alibi");
    });
}
