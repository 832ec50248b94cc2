// LayerNorm, which gives each row mean 0 and variance 1, and then applies a weight and a bias. Unless `is_centred`,
// it is RMSNorm, which subtracts no mean and adds no bias. With `has_residual`, it normalizes x + residual.
// x, residual, output: [rows, columns];  weight, bias: [columns].

#include reduce
#input x
#input weight
#input bias
#input residual

struct Norm {
    rows: u32,
    columns: u32,
    epsilon: f32,
    is_centred: u32,
    has_residual: u32,
}

@group(0) @binding(0) var<uniform> params: Norm;

// Four numbers of the input minus `centre`, with zeros past the end of the row.
fn input_minus(centre: f32, row: u32, column: u32) -> vec4f {
    var four = load_x(row * params.columns + column);
    if params.has_residual != 0u { four += load_residual(row * params.columns + column); }
    return select(vec4f(0.0), four - centre, within(column, params.columns));
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) count: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let row = workgroup_number(id, count);
    if row >= params.rows { return; }

    var mean = 0.0;
    if params.is_centred != 0u {
        var sums = vec4f(0.0);
        for (var column = 4u * thread; column < params.columns; column += STRIDE) {
            sums += input_minus(0.0, row, column);
        }
        mean = workgroup_sum(thread, sums) / f32(params.columns);
    }

    var squares = vec4f(0.0);
    for (var column = 4u * thread; column < params.columns; column += STRIDE) {
        let centred = input_minus(mean, row, column);
        squares += centred * centred;
    }
    let variance = workgroup_sum(thread, squares) / f32(params.columns);
    let inverse_std = inverseSqrt(variance + params.epsilon);

    for (var column = 4u * thread; column < params.columns; column += STRIDE) {
        var normed = input_minus(mean, row, column) * inverse_std * load_weight(column);
        if params.is_centred != 0u { normed += load_bias(column); }
        store(row * params.columns + column, normed, params.columns - column);
    }
}
