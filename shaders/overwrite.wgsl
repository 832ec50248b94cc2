// Copies a region of [heads, positions, width] numbers from `source` into `output`, and leaves the rest of `output` as
// it is. An edit at a hook point is this. A stride of 0 in the source repeats its numbers for every head or position.

#input source

// Matches `Region` in src/ml/backend/mod.rs.
struct Region {
    heads: u32,
    positions: u32,
    width: u32,
    target_start: u32,
    target_head_stride: u32,
    target_position_stride: u32,
    source_start: u32,
    source_head_stride: u32,
    source_position_stride: u32,
}

@group(0) @binding(0) var<uniform> params: Region;

// Each invocation copies four numbers of one vector.
@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let fours_per_vector = (params.width + 3u) / 4u;
    let vector = invocation_number(invocation) / fours_per_vector;
    let column = invocation_number(invocation) % fours_per_vector * 4u;
    let head = vector / params.positions;
    let position = vector % params.positions;
    if head >= params.heads { return; }

    let read_at = params.source_start + head * params.source_head_stride + position * params.source_position_stride;
    let write_at = params.target_start + head * params.target_head_stride + position * params.target_position_stride;
    store(write_at + column, load_source(read_at + column), params.width - column);
}
