// Each query sums one run of neighbouring keys.  weights: [queries, width];  first_keys: [queries];
// x: [planes, keys, inner];  output: [planes, queries, inner].
// An invocation makes up to four numbers of one plane and query.

#input weights
#input first_keys
#input x

struct BandedSum {
    planes: u32,
    queries: u32,
    keys: u32,
    width: u32,
    inner: u32,
}

@group(0) @binding(0) var<uniform> params: BandedSum;

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let fours = (params.inner + 3u) / 4u;
    let number = invocation_number(invocation);
    let at = number % fours * 4u;
    let query = number / fours % params.queries;
    let plane = number / fours / params.queries;
    if plane >= params.planes { return; }
    let first = plane * params.keys + u32(one_first_keys(query));

    var sum = vec4f(0.0);
    for (var block = 0u; block < params.width; block += SUM_BLOCK) {
        var part = vec4f(0.0);
        for (var key = block; key < min(params.width, block + SUM_BLOCK); key++) {
            part += one_weights(query * params.width + key) * load_x((first + key) * params.inner + at);
        }
        sum += part;
    }
    store((plane * params.queries + query) * params.inner + at, sum, params.inner - at);
}
