//! Loops over slices of any length four numbers at a time, one number to each lane of a SIMD vector.

use std::ops::Range;

use wide::f32x4;

/// `a × b + c`. With `MAY_FUSE`, WebAssembly's relaxed SIMD lets the processor do it in one instruction, which rounds
/// once and not twice. A function that calls this enables that target feature, so that the instruction is inlined.
#[inline(always)]
pub fn multiply_add<const MAY_FUSE: bool>(a: f32x4, b: f32x4, c: f32x4) -> f32x4 {
    #[cfg(all(target_arch = "wasm32", feature = "relaxed"))]
    if MAY_FUSE {
        use bytemuck::cast;
        return cast(std::arch::wasm32::f32x4_relaxed_madd(cast(a), cast(b), cast(c)));
    }
    a * b + c
}

/// `range` in pieces of `size`, of which the last may be shorter.
#[inline(always)]
pub fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

/// Loads the first four of `values`. If there are fewer, the remaining lanes get `fill`.
#[inline(always)]
pub fn load(values: &[f32], fill: f32) -> f32x4 {
    match values.first_chunk::<4>() {
        Some(four) => f32x4::from_array(*four),
        None => f32x4::from_array(std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(fill))),
    }
}

/// Writes as many lanes as `target` has room for.
#[inline(always)]
pub fn store(target: &mut [f32], four: f32x4) {
    match target.first_chunk_mut::<4>() {
        Some(target) => *target = four.to_array(),
        None => target.iter_mut().zip(four.to_array()).for_each(|(target, lane)| *target = lane),
    }
}

/// Replaces `values` with `change(values)`, in place.
#[inline(always)]
pub fn update(values: &mut [f32], change: impl Fn(f32x4) -> f32x4) {
    let (body, tail) = values.as_chunks_mut::<4>();
    for four in body {
        *four = change(f32x4::from_array(*four)).to_array();
    }
    store(tail, change(load(tail, 0.0)));
}

/// Replaces `values` with `change(values, others)`, in place. The two slices have the same length.
#[inline(always)]
pub fn update_with(values: &mut [f32], others: &[f32], change: impl Fn(f32x4, f32x4) -> f32x4) {
    let (body, tail) = values.as_chunks_mut::<4>();
    let (other_body, other_tail) = others.as_chunks::<4>();
    for (four, other) in body.iter_mut().zip(other_body) {
        *four = change(f32x4::from_array(*four), f32x4::from_array(*other)).to_array();
    }
    store(tail, change(load(tail, 0.0), load(other_tail, 0.0)));
}

/// Folds each lane separately. `neutral` is the starting value, and also pads the last vector.
#[inline(always)]
pub fn fold(values: &[f32], neutral: f32, step: impl Fn(f32x4, f32x4) -> f32x4) -> f32x4 {
    let (body, tail) = values.as_chunks::<4>();
    let folded = body.iter().fold(f32x4::splat(neutral), |folded, four| step(folded, f32x4::from_array(*four)));
    step(folded, load(tail, neutral))
}
