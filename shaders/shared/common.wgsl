// This goes before every kernel. Each kernel declares its own `params`, which `src/ml/backend/gpu` fills in order.

// The output is an array of scalars, because two invocations that wrote to different lanes of one vec4f would race.
@group(0) @binding(1) var<storage, read_write> output: array<f32>;

const LANES = vec4u(0u, 1u, 2u, 3u);
// A long sum is taken in blocks of this many terms, which keeps rounding from building up.
const SUM_BLOCK = 128u;

// Large grids are folded into two dimensions, since each may hold only 65,535 workgroups.
fn workgroup_number(id: vec3u, count: vec3u) -> u32 {
    return id.y * count.x + id.x;
}

// The argument of a kernel whose invocations, 64 to a workgroup, each work alone.
struct Invocation {
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) count: vec3u,
    @builtin(local_invocation_index) thread: u32,
}

fn invocation_number(invocation: Invocation) -> u32 {
    return workgroup_number(invocation.id, invocation.count) * 64u + invocation.thread;
}

// Which of the four columns from `first` exist in a row this wide.
fn within(first: u32, columns: u32) -> vec4<bool> {
    return vec4u(first) + LANES < vec4u(columns);
}

// Writes the first `count` lanes of `four` to the output, or all four if `count` is larger.
fn store(at: u32, four: vec4f, count: u32) {
    output[at] = four.x;
    if count > 1u { output[at + 1u] = four.y; }
    if count > 2u { output[at + 2u] = four.z; }
    if count > 3u { output[at + 3u] = four.w; }
}
