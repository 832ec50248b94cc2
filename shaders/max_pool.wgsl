// The maximum of each channel in each patch.  output: [count, channels].

#include patches

const LOWEST = vec4f(-3.0e38);

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let vectors = (params.channels + 3u) / 4u;
    let patch_index = invocation_number(invocation) / vectors;
    let channel = invocation_number(invocation) % vectors * 4u;
    if patch_index >= params.count { return; }

    var maxima = LOWEST;
    for (var pixel = 0u; pixel < params.kernel_size * params.kernel_size; pixel++) {
        maxima = max(maxima, patch_pixel(patch_index, pixel, channel, LOWEST));
    }
    store(patch_index * params.channels + channel, maxima, params.channels - channel);
}
