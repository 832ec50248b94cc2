// Softmax over each node's incoming edges.  offsets: [nodes + 1];  scores, output: [edges, heads].
// An invocation takes one node and head, so the cost grows only with the number of edges.

#input offsets
#input scores

struct EdgeSoftmax {
    nodes: u32,
    heads: u32,
}

@group(0) @binding(0) var<uniform> params: EdgeSoftmax;

// Subtracting the maximum keeps exp from overflowing. Below −80 the result is 0, as on the CPU.
fn exponential(at: u32, max_score: f32) -> f32 {
    let shifted = scalar_scores(at) - max_score;
    return select(0.0, exp(max(shifted, -80.0)), shifted >= -80.0);
}

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let number = invocation_number(invocation);
    let node = number / params.heads;
    if node >= params.nodes { return; }
    let first = u32(scalar_offsets(node)) * params.heads + number % params.heads;
    let end = u32(scalar_offsets(node + 1u)) * params.heads;

    var max_score = -3.0e38;
    for (var at = first; at < end; at += params.heads) { max_score = max(max_score, scalar_scores(at)); }

    var total = 0.0;
    for (var block = first; block < end; block += SUM_BLOCK * params.heads) {
        var block_sum = 0.0;
        for (var at = block; at < min(end, block + SUM_BLOCK * params.heads); at += params.heads) {
            block_sum += exponential(at, max_score);
        }
        total += block_sum;
    }
    for (var at = first; at < end; at += params.heads) { output[at] = exponential(at, max_score) / total; }
}
