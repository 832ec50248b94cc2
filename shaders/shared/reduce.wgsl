// Sums and maxima across a workgroup, for kernels that give one to each row. Every invocation gets the result.

const THREADS = 64u;
// How far the workgroup moves along its row in one step, at four numbers an invocation.
const STRIDE = 4u * THREADS;

var<workgroup> partial: array<f32, THREADS>;

// The 64 values are combined in two rounds of eight, which needs fewer barriers than six rounds of two.
fn reduce(thread: u32, value: f32, is_max: bool) -> f32 {
    workgroupBarrier();
    partial[thread] = value;
    workgroupBarrier();
    if thread < 8u { partial[thread] = fold_eight(thread, 8u, is_max); }
    workgroupBarrier();
    return fold_eight(0u, 1u, is_max);
}

fn fold_eight(first: u32, step: u32, is_max: bool) -> f32 {
    var folded = partial[first];
    for (var i = 1u; i < 8u; i++) {
        let next = partial[first + i * step];
        folded = select(folded + next, max(folded, next), is_max);
    }
    return folded;
}

fn workgroup_sum(thread: u32, four: vec4f) -> f32 {
    return reduce(thread, (four.x + four.y) + (four.z + four.w), false);
}

fn workgroup_max(thread: u32, four: vec4f) -> f32 {
    return reduce(thread, max(max(four.x, four.y), max(four.z, four.w)), true);
}
