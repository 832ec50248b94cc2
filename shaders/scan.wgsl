// The recurrence of linear attention, one token after another:
//
//   S ← diag(g) S        u = v, or β (v − k S) under the delta rule        S ← S + kᵀ u        o = q S
//
// state: [dk, heads * dv];  q: [n, heads * dk];  k: [n, kv_heads * dk];  v: [n, kv_heads * dv];
// gates: [n, dk];  betas: [n];  output: [dk + n, heads * dv], the last state above the outputs.
// Columns of S never mix, so each invocation takes one through all the tokens, and updates it in the output buffer.

#input state
#input q
#input k
#input v
#input gates
#input betas

struct Scan {
    tokens: u32,
    heads: u32,
    kv_heads: u32,
    dk: u32,
    dv: u32,
    has_gates: u32,
    has_betas: u32,
}

@group(0) @binding(0) var<uniform> params: Scan;

fn gate(token: u32, row: u32) -> f32 {
    if params.has_gates == 0u { return 1.0; }
    return scalar_gates(token * params.dk + row);
}

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let columns = params.heads * params.dv;
    let column = invocation_number(invocation);
    if column >= columns { return; }
    let head = column / params.dv;
    let kv_head = head / (params.heads / params.kv_heads);
    for (var row = 0u; row < params.dk; row++) {
        output[row * columns + column] = scalar_state(row * columns + column);
    }

    for (var token = 0u; token < params.tokens; token++) {
        let query = (token * params.heads + head) * params.dk;
        let key = (token * params.kv_heads + kv_head) * params.dk;
        var u = scalar_v((token * params.kv_heads + kv_head) * params.dv + column % params.dv);
        if params.has_betas != 0u {
            for (var row = 0u; row < params.dk; row++) {
                u -= scalar_k(key + row) * gate(token, row) * output[row * columns + column];
            }
            u *= scalar_betas(token);
        }
        var result = 0.0;
        for (var row = 0u; row < params.dk; row++) {
            let s = gate(token, row) * output[row * columns + column] + scalar_k(key + row) * u;
            output[row * columns + column] = s;
            result += scalar_q(query + row) * s;
        }
        output[(params.dk + token) * columns + column] = result;
    }
}
