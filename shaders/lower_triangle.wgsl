// The causal mask of linear attention: zero past key i + offset in the row of query i.  x, output: [heads * n, m].

#input x

struct LowerTriangle {
    rows: u32,
    queries: u32,
    keys: u32,
    offset: i32,
}

@group(0) @binding(0) var<uniform> params: LowerTriangle;

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let vectors = (params.keys + 3u) / 4u;
    let number = invocation_number(invocation);
    let row = number / vectors;
    if row >= params.rows { return; }
    let key = number % vectors * 4u;
    let visible = u32(max(i32(row % params.queries) + params.offset + 1, 0));
    let at = row * params.keys + key;
    store(at, select(vec4f(0.0), load_x(at), within(key, visible)), params.keys - key);
}
