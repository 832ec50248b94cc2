// Applies an activation to each number.  x, output: any shape, as `count` numbers.

#include activation
#input x

struct Activate {
    count: u32,
    activation: u32,
}

@group(0) @binding(0) var<uniform> params: Activate;

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let at = 4u * invocation_number(invocation);
    if at >= params.count { return; }
    store(at, activate(params.activation, load_x(at)), params.count - at);
}
