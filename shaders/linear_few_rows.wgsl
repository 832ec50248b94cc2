// `linear.wgsl` for so few rows that tiles would be nearly empty, or too few to keep a GPU busy.
//
// A workgroup makes up to four rows of 16 outputs. Reading W is most of the cost, so the depth is split among 16
// neighbouring invocations, which together make four outputs of each row.

#include product
#include bias_activation

const DEPTH_SPLITS = 16u;
const OUTPUTS_PER_WORKGROUP = 16u;

// Indexed [group of four outputs][row][split]. The padding keeps the rows in different banks of workgroup memory.
var<workgroup> partial: array<array<array<vec4f, DEPTH_SPLITS + 1u>, 4>, 4>;

@compute @workgroup_size(DEPTH_SPLITS, 4)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) count: vec3u,
    @builtin(local_invocation_id) local: vec3u,
) {
    let number = workgroup_number(id, count);
    let row_groups = (params.output.rows + 3u) / 4u;
    let first_row = number % row_groups * 4u;
    let column = number / row_groups * OUTPUTS_PER_WORKGROUP + 4u * local.y;

    var sums = mat4x4f();
    for (var k = 4u * local.x; k < params.left.columns; k += 4u * DEPTH_SPLITS) {
        let weights = right_block(0u, column, k);
        sums[0] += left_four(0u, first_row, k) * weights;
        // A generated token is a single row.
        if first_row + 1u < params.output.rows {
            sums[1] += left_four(0u, first_row + 1u, k) * weights;
            sums[2] += left_four(0u, first_row + 2u, k) * weights;
            sums[3] += left_four(0u, first_row + 3u, k) * weights;
        }
    }
    for (var row = 0u; row < 4u; row++) { partial[local.y][row][local.x] = sums[row]; }
    workgroupBarrier();

    // The first four invocations of each 16 add up one row each.
    let row = first_row + local.x;
    if local.x < 4u && row < params.output.rows && column < params.output.columns {
        var sum = vec4f(0.0);
        for (var split = 0u; split < DEPTH_SPLITS; split++) { sum += partial[local.y][local.x][split]; }
        store(index_in(params.output, 0u, row, column), finish(sum, column), params.output.columns - column);
    }
}
