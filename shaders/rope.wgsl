// RoPE: rotates each head's pairs of dimensions (i, i + d/2).
// x, output: [n, heads * d];  cos_sin: [n, d], the angles' cosines and then their sines.

#input x
#input cos_sin

struct Rope {
    rows: u32,
    heads: u32,
    half_width: u32,
}

@group(0) @binding(0) var<uniform> params: Rope;

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let half = params.half_width;
    let fours = (half + 3u) / 4u;
    let vector = invocation_number(invocation) / fours;
    let pair = invocation_number(invocation) % fours * 4u;
    let row = vector / params.heads;
    if row >= params.rows { return; }

    let at = vector * 2u * half + pair;
    let first = load_x(at);
    let second = load_x(at + half);
    let cosine = load_cos_sin(row * 2u * half + pair);
    let sine = load_cos_sin(row * 2u * half + pair + half);
    store(at, first * cosine - second * sine, half - pair);
    store(at + half, second * cosine + first * sine, half - pair);
}
