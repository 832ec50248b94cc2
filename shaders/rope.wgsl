// RoPE: of each head's first r dimensions, rotates the pairs (i, i + r/2). In partial RoPE, r is less than d, and the
// other dimensions stay as they are.
// x, output: [n, heads * d];  cos_sin: [n, r], the angles' cosines and then their sines.

#input x
#input cos_sin

struct Rope {
    rows: u32,
    heads: u32,
    d_head: u32,
    pairs: u32,
}

@group(0) @binding(0) var<uniform> params: Rope;

// An invocation rotates four pairs, or copies four of the other dimensions.
@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let pairs = params.pairs;
    let rotated_fours = (pairs + 3u) / 4u;
    let fours = rotated_fours + (params.d_head - 2u * pairs + 3u) / 4u;
    let vector = invocation_number(invocation) / fours;
    let four = invocation_number(invocation) % fours;
    let row = vector / params.heads;
    if row >= params.rows { return; }

    if four >= rotated_fours {
        let dimension = 2u * pairs + 4u * (four - rotated_fours);
        let at = vector * params.d_head + dimension;
        store(at, load_x(at), params.d_head - dimension);
        return;
    }
    let pair = 4u * four;
    let at = vector * params.d_head + pair;
    let first = load_x(at);
    let second = load_x(at + pairs);
    let cosine = load_cos_sin(row * 2u * pairs + pair);
    let sine = load_cos_sin(row * 2u * pairs + pair + pairs);
    store(at, first * cosine - second * sine, pairs - pair);
    store(at + pairs, second * cosine + first * sine, pairs - pair);
}
