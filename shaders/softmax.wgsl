// Masked softmax along each row.  scores, bias, output: [heads * n, m];  table: [n, m].
//
// A shader may assume that infinities never occur, so hidden keys are left out by a predicate, not by adding −∞.

#include reduce
#input scores
#input bias
#input table

struct Softmax {
    rows: u32,
    queries: u32,
    keys: u32,
    has_bias: u32,
    has_table: u32,
    // Query i sees keys up to i + this. Without a causal mask it is `keys`.
    causal_offset: i32,
}

@group(0) @binding(0) var<uniform> params: Softmax;

const LOWEST = -3.0e38;

fn visible(query: u32, key: u32) -> vec4<bool> {
    let end = clamp(i32(query) + params.causal_offset + 1, 0, i32(params.keys));
    var is_visible = within(key, u32(end));
    if params.has_table != 0u { is_visible &= load_table(query * params.keys + key) != vec4f(0.0); }
    return is_visible;
}

fn biased_scores(at: u32) -> vec4f {
    var four = load_scores(at);
    if params.has_bias != 0u { four += load_bias(at); }
    return four;
}

// Subtracting the row's maximum changes no weight, and keeps exp from overflowing.
fn exponentials(row: u32, key: u32, row_max: f32) -> vec4f {
    let is_visible = visible(row % params.queries, key);
    let below_row_max = select(vec4f(row_max), biased_scores(row * params.keys + key), is_visible) - row_max;
    return select(vec4f(0.0), exp(max(below_row_max, vec4f(-80.0))), is_visible & (below_row_max >= vec4f(-80.0)));
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) count: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let row = workgroup_number(id, count);
    if row >= params.rows { return; }
    let start = row * params.keys;

    var maxima = vec4f(LOWEST);
    for (var key = 4u * thread; key < params.keys; key += STRIDE) {
        maxima = max(maxima, select(vec4f(LOWEST), biased_scores(start + key), visible(row % params.queries, key)));
    }
    let row_max = workgroup_max(thread, maxima);

    var totals = vec4f(0.0);
    for (var key = 4u * thread; key < params.keys; key += STRIDE) {
        totals += exponentials(row, key, row_max);
    }
    // The maximum alone adds 1, so this changes only the total of a row with no visible key, which stays zero.
    let total = max(workgroup_sum(thread, totals), 0.5);

    for (var key = 4u * thread; key < params.keys; key += STRIDE) {
        store(start + key, exponentials(row, key, row_max) / total, params.keys - key);
    }
}
