// Turns 16-bit floats into float32, as an embedding lookup in a 16-bit table needs.
// halves: [rows, columns], with each row padded to a multiple of four;  output: [rows, columns].

#input halves

struct Widen {
    rows: u32,
    columns: u32,
    half_format: u32,
}

@group(0) @binding(0) var<uniform> params: Widen;

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let fours_per_row = (params.columns + 3u) / 4u;
    let four = invocation_number(invocation);
    let row = four / fours_per_row;
    let column = four % fours_per_row * 4u;
    if row >= params.rows { return; }
    store(row * params.columns + column, load_halves(4u * four), params.columns - column);
}
