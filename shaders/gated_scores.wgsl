// Causal scores that decay: P[i,j] = Σ_c q[i,c] k[j,c] g[j+1,c] ⋯ g[i,c].
// q, k, gates: [n, dk];  output: [n, n].
// An invocation takes one query, and goes back through the keys, multiplying by one more gate at each.

#input q
#input k
#input gates

struct GatedScores {
    tokens: u32,
    dk: u32,
}

@group(0) @binding(0) var<uniform> params: GatedScores;

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let query = invocation_number(invocation);
    if query >= params.tokens { return; }
    let row = query * params.tokens;
    for (var key = 0u; key < params.tokens; key++) { output[row + key] = 0.0; }

    for (var at = 0u; at < params.dk; at += 4u) {
        var decayed_query = load_q(query * params.dk + at);
        for (var back = 0u; back <= query; back++) {
            let key = (query - back) * params.dk + at;
            let terms = select(vec4f(0.0), decayed_query * load_k(key), within(at, params.dk));
            output[row + query - back] += dot(terms, vec4f(1.0));
            decayed_query *= load_gates(key);
        }
    }
}
