// `linear.wgsl` for so few rows that a tile would be nearly empty. Reading W is then the whole cost,
// so the depth is split among 16 neighbouring invocations, which together make four outputs.

#include product
#include bias_activation

const DEPTH_SPLITS = 16u;
const OUTPUTS_PER_WORKGROUP = 16u;

var<workgroup> partial: array<array<vec4f, DEPTH_SPLITS>, 4>;

@compute @workgroup_size(DEPTH_SPLITS, 4)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) count: vec3u,
    @builtin(local_invocation_id) local: vec3u,
) {
    let number = workgroup_number(id, count);
    let row = number % params.output.rows;
    let column = number / params.output.rows * OUTPUTS_PER_WORKGROUP + 4u * local.y;

    var sum = vec4f(0.0);
    for (var k = 4u * local.x; k < params.left.columns; k += 4u * DEPTH_SPLITS) {
        sum += left_four(0u, row, k) * mat4x4f(
            right_four(0u, column, k),
            right_four(0u, column + 1u, k),
            right_four(0u, column + 2u, k),
            right_four(0u, column + 3u, k),
        );
    }
    partial[local.y][local.x] = sum;
    workgroupBarrier();

    if local.x == 0u && column < params.output.columns {
        for (var other = 1u; other < DEPTH_SPLITS; other++) { sum += partial[local.y][other]; }
        store(index_in(params.output, 0u, row, column), finish(sum, column), params.output.columns - column);
    }
}
