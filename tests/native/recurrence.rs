//! Every form of linear attention, and of the gated recurrences, against plain f64 definitions.

use std::rc::Rc;

use attention_atlas::base::error::Code;
use attention_atlas::base::tensor::Tensor;
use attention_atlas::ml::attention::gated_recurrence::{GatedRecurrence, StateUpdate};
use attention_atlas::ml::attention::linear::{DEFAULT_CHUNK_SIZE, LinearAttention, LinearAttentionForm};
use attention_atlas::ml::backend::{Backend, NoPause};
use fastrand::Rng;

use crate::support::{assert_near, assert_refused, backends, block_on, random_tensor};

/// Causal linear attention, computed directly in f64.
fn definition(q: &Tensor, k: &Tensor, v: &Tensor) -> Vec<f64> {
    let &[heads, n, d] = q.shape() else { panic!("q has three axes") };
    let &[kv_heads, m, dv] = v.shape() else { panic!("v has three axes") };
    let feature_map = |x: &[f32]| -> Vec<f64> {
        x.iter().map(|&x| if x > 0.0 { f64::from(x) + 1.0 } else { f64::from(x).exp() }).collect()
    };
    let mut output = Vec::new();
    for head in 0..heads {
        let queries = feature_map(q.slice(head));
        let kv_head = head / (heads / kv_heads);
        let keys = feature_map(k.slice(kv_head));
        for (index, query) in queries.chunks(d).enumerate() {
            let mut sums = vec![0.0; dv];
            let mut total = 1e-6;
            let visible_keys = (index + m + 1).saturating_sub(n);
            for (key, value) in keys.chunks(d).zip(v.slice(kv_head).chunks(dv)).take(visible_keys) {
                let similarity: f64 = query.iter().zip(key).map(|(q, k)| q * k).sum();
                sums.iter_mut().zip(value).for_each(|(sum, &value)| *sum += similarity * f64::from(value));
                total += similarity;
            }
            output.extend(sums.iter().map(|sum| sum / total));
        }
    }
    output
}

fn check_forms([q, k, v]: [Tensor; 3], chunk: usize, backends: &[Rc<dyn Backend>]) {
    let expected = definition(&q, &k, &v);
    let what = format!("{:?} {:?}", q.shape(), v.shape());
    let attention = LinearAttention::new(q, k, &v).unwrap();
    let forms = [LinearAttentionForm::Parallel, LinearAttentionForm::Recurrent, LinearAttentionForm::Chunked(chunk)];
    for backend in backends {
        for form in forms {
            let found = block_on(attention.run(form, &**backend, &NoPause)).unwrap();
            assert_near(found.data(), &expected, &format!("{:?} {form:?} {what}", backend.kind()));
        }
    }
}

#[test]
fn the_forms_match_the_definition_on_odd_shapes() {
    let rng = &mut Rng::with_seed(1);
    let backends = backends();
    for case in 0..24 {
        let kv_heads = rng.usize(1..3);
        let n = rng.usize(1..80);
        let d = rng.usize(1..20);
        let dv = rng.usize(1..11);
        let heads = kv_heads * rng.usize(1..4);
        let m = if case % 2 == 0 { n } else { rng.usize(1..80) };
        let inputs = [[heads, n, d], [kv_heads, m, d], [kv_heads, m, dv]].map(|shape| random_tensor(rng, &shape, 3.0));
        check_forms(inputs, rng.usize(1..40), &backends);
    }
}

#[test]
fn the_forms_hold_for_4096_steps() {
    let rng = &mut Rng::with_seed(2);
    let [q, k, v] = [(); 3].map(|()| random_tensor(rng, &[1, 4096, 16], 2.0));
    // Values with a mean keep late outputs as large as early ones, so that drift in the state would show.
    check_forms([q, k, v.map(|value| 0.2 * value + 1.0)], DEFAULT_CHUNK_SIZE, &backends());
}

#[test]
fn a_very_negative_key_still_counts() {
    let filled = |value: f32| Tensor::new([1, 2, 1], vec![value; 2]);
    check_forms([filled(1e4), filled(-20.0), filled(1.0)], 1, &backends());
    assert_refused(LinearAttention::new(filled(1e20), filled(1e20), &filled(1.0)), Code::Input, &["overflow"]);
}

/// The recurrence in f64, one column of the state at a time.
fn gated_definition(GatedRecurrence { q, k, v, update }: &GatedRecurrence) -> Vec<f64> {
    let mut state = vec![vec![0.0; k.columns()]; v.columns()];
    let mut output = Vec::new();
    let read = |column: &[f64], x: &[f32]| column.iter().zip(x).map(|(s, &x)| s * f64::from(x)).sum::<f64>();
    for token in 0..q.rows() {
        for (column, &value) in state.iter_mut().zip(v.slice(token)) {
            let mut written = f64::from(value);
            match update {
                StateUpdate::Sum => {}
                StateUpdate::Gated(gates) => {
                    column.iter_mut().zip(gates.slice(token)).for_each(|(s, &g)| *s *= f64::from(g));
                }
                StateUpdate::Delta(betas) => {
                    written = f64::from(betas.data()[token]) * (written - read(column, k.slice(token)));
                }
            }
            column.iter_mut().zip(k.slice(token)).for_each(|(s, &k)| *s += f64::from(k) * written);
            output.push(read(column, q.slice(token)));
        }
    }
    output
}

#[test]
fn gates_and_the_delta_rule_match_their_definitions_in_both_forms() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(3);
        for case in 0..18 {
            let n = rng.usize(1..130);
            let d = rng.usize(1..19);
            let dv = rng.usize(1..9);
            let [q, k] = [(); 2].map(|()| random_tensor(rng, &[n, d], (d as f32).sqrt().recip()));
            let mut random_fractions =
                |columns| Tensor::from_fn(n, columns, |_, _| (1.2 * rng.f32() - 0.1).clamp(0.0, 1.0));
            let update = match case % 3 {
                0 => StateUpdate::Sum,
                1 => StateUpdate::Gated(random_fractions(d)),
                _ => StateUpdate::Delta(random_fractions(1)),
            };
            let recurrence = GatedRecurrence { q, k, v: random_tensor(rng, &[n, dv], 1.0), update };
            for outputs in [recurrence.parallel(&*backend), recurrence.recurrent(&*backend).outputs] {
                let what = format!("{:?} case {case}", backend.kind());
                assert_near(&block_on(backend.download(&outputs)).unwrap(), &gated_definition(&recurrence), &what);
            }
        }
    }
}
