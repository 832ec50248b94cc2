// A tiled matrix product, [rows, depth] × [depth, columns]. The CPU's version is `simd/src/matmul.rs`.
//
// A workgroup of 8×8 invocations makes a 32×32 tile of the output, each invocation a 4×4 block in registers.
// The operands pass through workgroup memory 32 steps of depth at a time, so each is read from the buffer
// once for 32 uses. The kernel that includes this defines:
//
//   const RIGHT_IS_TRANSPOSED: bool      whether `right` is stored [columns, depth]
//   fn finish(sum, column) -> vec4f      applied to four neighbouring results before they are stored

#include product

const TILE = 32u;

// These are indexed [step of depth][block]. A block is four rows of the left operand, or four columns of the right.
// Eight blocks would span all the banks of workgroup memory, and put each step's first block in the same bank. So a
// step is padded to nine, and neighbours in x write neighbouring steps, which then fall in different banks.
var<workgroup> left_tile: array<array<vec4f, 9>, TILE>;
var<workgroup> right_tile: array<array<vec4f, 9>, TILE>;

// Where the tiles keep the depth `4 * four + k`. The order is free, so long as both tiles have the same.
fn step_of(four: u32, k: u32) -> u32 {
    return 8u * k + four;
}

fn left_block(head: u32, row: u32, column: u32) -> mat4x4f {
    return mat4x4f(
        left_four(head, row, column),
        left_four(head, row + 1u, column),
        left_four(head, row + 2u, column),
        left_four(head, row + 3u, column),
    );
}

// Each invocation copies one 4×4 block of each operand. Neighbours in x read neighbouring addresses.
fn fill_tiles(head: u32, tile_row: u32, tile_column: u32, depth: u32, local: vec2u) {
    let lefts = transpose(left_block(head, tile_row + 4u * local.y, depth + 4u * local.x));
    for (var k = 0u; k < 4u; k++) { left_tile[step_of(local.x, k)][local.y] = lefts[k]; }

    if RIGHT_IS_TRANSPOSED {
        let rights = transpose(right_block(head, tile_column + 4u * local.y, depth + 4u * local.x));
        for (var k = 0u; k < 4u; k++) { right_tile[step_of(local.x, k)][local.y] = rights[k]; }
    } else {
        let rights = right_block(head, depth + 4u * local.y, tile_column + 4u * local.x);
        for (var k = 0u; k < 4u; k++) { right_tile[step_of(local.y, k)][local.x] = rights[k]; }
    }
}

fn store_row(head: u32, row: u32, column: u32, sum: vec4f) {
    if row < params.output.rows {
        store(index_in(params.output, head, row, column), finish(sum, column), params.output.columns - column);
    }
}

@compute @workgroup_size(8, 8)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) count: vec3u,
    @builtin(local_invocation_id) local: vec3u,
) {
    let tiles_per_row = (params.output.columns + TILE - 1u) / TILE;
    let tiles_per_column = (params.output.rows + TILE - 1u) / TILE;
    let tile = params.first_tile + workgroup_number(id, count);
    let head = tile / (tiles_per_row * tiles_per_column);
    if head >= params.heads { return; }
    let tile_row = tile / tiles_per_row % tiles_per_column * TILE;
    let tile_column = tile % tiles_per_row * TILE;
    let row = tile_row + 4u * local.y;
    let column = tile_column + 4u * local.x;
    let has_work = row < params.output.rows && column < params.output.columns;

    // Summing a tile at a time keeps rounding from growing with the depth.
    var sums = mat4x4f();
    for (var depth = 0u; depth < params.left.columns; depth += TILE) {
        fill_tiles(head, tile_row, tile_column, depth, local.xy);
        workgroupBarrier();
        if has_work {
            var sum0 = vec4f(0.0);
            var sum1 = vec4f(0.0);
            var sum2 = vec4f(0.0);
            var sum3 = vec4f(0.0);
            for (var k = 0u; k < TILE; k++) {
                let lefts = left_tile[k][local.y];
                let rights = right_tile[k][local.x];
                sum0 += lefts.x * rights;
                sum1 += lefts.y * rights;
                sum2 += lefts.z * rights;
                sum3 += lefts.w * rights;
            }
            sums += mat4x4f(sum0, sum1, sum2, sum3);
        }
        workgroupBarrier();
    }

    if has_work {
        store_row(head, row, column, sums[0]);
        store_row(head, row + 1u, column, sums[1]);
        store_row(head, row + 2u, column, sums[2]);
        store_row(head, row + 3u, column, sums[3]);
    }
}
