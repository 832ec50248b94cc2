// A score for each edge and head, from the vectors at its two nodes.
// edge_index: [edges, 2], source and target;  queries, keys: [nodes, heads * d_head];  output: [edges, heads].
// attention: [2, heads * d_head] for GAT, the query's half first;  [1, heads * d_head] for GATv2.

#input edge_index
#input queries
#input keys
#input attention

struct EdgeScores {
    edges: u32,
    heads: u32,
    d_head: u32,
    // 0 for a scaled dot product, 1 for GAT and 2 for GATv2.
    scoring: u32,
    scale: f32,
}

@group(0) @binding(0) var<uniform> params: EdgeScores;

const NEGATIVE_SLOPE = 0.2;

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let number = invocation_number(invocation);
    let edge = number / params.heads;
    if edge >= params.edges { return; }
    let columns = params.heads * params.d_head;
    let first = number % params.heads * params.d_head;
    let key = u32(scalar_edge_index(2u * edge)) * columns + first;
    let query = u32(scalar_edge_index(2u * edge + 1u)) * columns + first;

    var sums = vec4f(0.0);
    for (var at = 0u; at < params.d_head; at += 4u) {
        let q = load_queries(query + at);
        let k = load_keys(key + at);
        var terms: vec4f;
        switch params.scoring {
            case 1u: { terms = load_attention(first + at) * q + load_attention(columns + first + at) * k; }
            case 2u: { terms = load_attention(first + at) * max(q + k, NEGATIVE_SLOPE * (q + k)); }
            default: { terms = q * k; }
        }
        sums += select(vec4f(0.0), terms, within(at, params.d_head));
    }
    let sum = dot(sums, vec4f(params.scale));
    output[number] = select(sum, max(sum, NEGATIVE_SLOPE * sum), params.scoring == 1u);
}
