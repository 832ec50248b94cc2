// The operands of a batch of matrix products, one product for each head.

#input left
#input right

// Where one head's matrix lies in its buffer. Matches `Operand` in `src/ml/backend/gpu/products.rs`.
struct Operand {
    rows: u32,
    columns: u32,
    row_stride: u32,
    head_stride: u32,
}

struct Product {
    left: Operand,
    right: Operand,
    output: Operand,
    heads: u32,
    // This many consecutive heads share one right operand, as in grouped-query attention.
    heads_per_group: u32,
    scale: f32,
    activation: u32,
    has_bias: u32,
    // Of `right`, if that holds 16-bit weights.
    half_format: u32,
    // A large product is dispatched in several runs of tiles. This run begins here.
    first_tile: u32,
}

@group(0) @binding(0) var<uniform> params: Product;

fn index_in(operand: Operand, head: u32, row: u32, column: u32) -> u32 {
    return head * operand.head_stride + row * operand.row_stride + column;
}

// Four numbers along a row, with zeros outside the matrix.
fn left_four(head: u32, row: u32, column: u32) -> vec4f {
    if row >= params.left.rows || column >= params.left.columns { return vec4f(0.0); }
    let four = load_left(index_in(params.left, head, row, column));
    return select(vec4f(0.0), four, within(column, params.left.columns));
}

fn right_four(head: u32, row: u32, column: u32) -> vec4f {
    if row >= params.right.rows || column >= params.right.columns { return vec4f(0.0); }
    let four = load_right(index_in(params.right, head / params.heads_per_group, row, column));
    return select(vec4f(0.0), four, within(column, params.right.columns));
}

// Four numbers from each of four consecutive rows.
fn right_block(head: u32, row: u32, column: u32) -> mat4x4f {
    return mat4x4f(
        right_four(head, row, column),
        right_four(head, row + 1u, column),
        right_four(head, row + 2u, column),
        right_four(head, row + 3u, column),
    );
}
