// Solves (I + L) U = B by forward substitution, where L is the strict lower triangle of `lower`.
// lower: [n, n];  right: B [n, columns];  output: U [n, columns].  An invocation takes one column.

#input lower
#input right

struct SolveLower {
    rows: u32,
    columns: u32,
}

@group(0) @binding(0) var<uniform> params: SolveLower;

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let column = invocation_number(invocation);
    if column >= params.columns { return; }
    for (var row = 0u; row < params.rows; row++) {
        var u = scalar_right(row * params.columns + column);
        for (var earlier = 0u; earlier < row; earlier++) {
            u -= scalar_lower(row * params.rows + earlier) * output[earlier * params.columns + column];
        }
        output[row * params.columns + column] = u;
    }
}
