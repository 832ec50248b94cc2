// Each node sums the weighted values of its incoming edges.  offsets: [nodes + 1];  edge_index: [edges, 2];
// weights: [edges, heads];  values: [sources, heads * d_head];  output: [nodes, heads * d_head].
// An invocation makes four numbers of one node and head.

#input offsets
#input edge_index
#input weights
#input values

struct EdgeSum {
    nodes: u32,
    heads: u32,
    d_head: u32,
}

@group(0) @binding(0) var<uniform> params: EdgeSum;

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let vectors = (params.d_head + 3u) / 4u;
    let number = invocation_number(invocation);
    let at = number % vectors * 4u;
    let head = number / vectors % params.heads;
    let node = number / vectors / params.heads;
    if node >= params.nodes { return; }
    let end = u32(scalar_offsets(node + 1u));

    var sum = vec4f(0.0);
    for (var block = u32(scalar_offsets(node)); block < end; block += SUM_BLOCK) {
        var block_sum = vec4f(0.0);
        for (var edge = block; edge < min(end, block + SUM_BLOCK); edge++) {
            let source = u32(scalar_edge_index(2u * edge));
            let value = load_values((source * params.heads + head) * params.d_head + at);
            block_sum += scalar_weights(edge * params.heads + head) * value;
        }
        sum += block_sum;
    }
    store((node * params.heads + head) * params.d_head + at, sum, params.d_head - at);
}
