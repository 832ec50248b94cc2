// Lays each patch out as a row, so that a convolution is one matrix product.  output: [count, kernel_size² * channels].

#include patches

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let vectors = (params.channels + 3u) / 4u;
    let pixels_per_patch = params.kernel_size * params.kernel_size;
    let pixel = invocation_number(invocation) / vectors;
    let channel = invocation_number(invocation) % vectors * 4u;
    if pixel >= params.count * pixels_per_patch { return; }

    let four = patch_pixel(params.first + pixel / pixels_per_patch, pixel % pixels_per_patch, channel, vec4f(0.0));
    store(pixel * params.channels + channel, four, params.channels - channel);
}
