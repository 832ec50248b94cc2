// Keeps each row's k highest visible scores, and any that tie with the lowest of those. The rest become so low that a
// softmax gives them no weight.  scores, output: [heads * n, m];  visible: [n, m].

#input scores
#input visible

struct KeepTopK {
    rows: u32,
    queries: u32,
    keys: u32,
    k: u32,
}

@group(0) @binding(0) var<uniform> params: KeepTopK;

// As `DROPPED_SCORE` in `src/ml/backend/rules.rs`.
const DROPPED = -1.0e30;
const SIGN = 0x80000000u;

// Whole numbers that are in the same order as the floats. Both zeros give the same one.
fn ranks(four: vec4f) -> vec4u {
    let bits = bitcast<vec4u>(four);
    let magnitudes = bits & vec4u(~SIGN);
    return select(vec4u(SIGN) + magnitudes, vec4u(SIGN) - magnitudes, bits >= vec4u(SIGN));
}

// Which of the four keys from `key` are visible, and have a score of at least this rank.
fn reach(row: u32, key: u32, rank: u32) -> vec4<bool> {
    let is_visible = load_visible(row % params.queries * params.keys + key) != vec4f(0.0);
    return within(key, params.keys) & is_visible & (ranks(load_scores(row * params.keys + key)) >= vec4u(rank));
}

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let row = invocation_number(invocation);
    if row >= params.rows { return; }

    // A binary search, a bit at a time, for the highest rank that k scores reach. It needs no sort and no memory.
    var threshold = 0u;
    for (var bit = SIGN; bit > 0u; bit >>= 1u) {
        var counts = vec4u(0u);
        for (var key = 0u; key < params.keys; key += 4u) {
            counts += vec4u(reach(row, key, threshold | bit));
        }
        if dot(counts, vec4u(1u)) >= params.k { threshold |= bit; }
    }

    for (var key = 0u; key < params.keys; key += 4u) {
        let at = row * params.keys + key;
        store(at, select(vec4f(DROPPED), load_scores(at), reach(row, key, threshold)), params.keys - key);
    }
}
