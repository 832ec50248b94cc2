// Each query takes a weighted sum over one run of neighbouring keys.
// weights: [queries, band_width];  first_keys: [queries];  x: [planes, keys, inner];  output: [planes, queries, inner].
// An invocation makes up to four numbers of one plane and query.

#input weights
#input first_keys
#input x

struct BandedSum {
    planes: u32,
    queries: u32,
    keys: u32,
    band_width: u32,
    inner: u32,
}

@group(0) @binding(0) var<uniform> params: BandedSum;

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let vectors = (params.inner + 3u) / 4u;
    let number = invocation_number(invocation);
    let at = number % vectors * 4u;
    let query = number / vectors % params.queries;
    let plane = number / vectors / params.queries;
    if plane >= params.planes { return; }
    let first = plane * params.keys + u32(scalar_first_keys(query));

    var sum = vec4f(0.0);
    for (var block = 0u; block < params.band_width; block += SUM_BLOCK) {
        var block_sum = vec4f(0.0);
        for (var key = block; key < min(params.band_width, block + SUM_BLOCK); key++) {
            block_sum += scalar_weights(query * params.band_width + key) * load_x((first + key) * params.inner + at);
        }
        sum += block_sum;
    }
    store((plane * params.queries + query) * params.inner + at, sum, params.inner - at);
}
