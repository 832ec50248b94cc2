// Divides each row's visible numbers by their total plus epsilon, and zeroes the rest.
// x, output: [heads * n, m];  visible: [n, m].

#input x
#input visible

struct NormaliseRows {
    rows: u32,
    queries: u32,
    keys: u32,
    epsilon: f32,
}

@group(0) @binding(0) var<uniform> params: NormaliseRows;

fn visible_numbers(row: u32, key: u32) -> vec4f {
    let is_visible = load_visible(row % params.queries * params.keys + key) != vec4f(0.0);
    return select(vec4f(0.0), load_x(row * params.keys + key), within(key, params.keys) & is_visible);
}

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let row = invocation_number(invocation);
    if row >= params.rows { return; }

    var totals = vec4f(0.0);
    for (var key = 0u; key < params.keys; key += 4u) {
        totals += visible_numbers(row, key);
    }
    let total = dot(totals, vec4f(1.0)) + params.epsilon;

    for (var key = 0u; key < params.keys; key += 4u) {
        store(row * params.keys + key, visible_numbers(row, key) / total, params.keys - key);
    }
}
