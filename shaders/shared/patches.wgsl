// Square patches of an image that is stored [height * width, channels]. See `src/ml/backend/gpu/image.rs`.

#input image

struct Patches {
    height: u32,
    width: u32,
    kernel_size: u32,
    stride: u32,
    padding: u32,
    channels: u32,
    // Patches are numbered row by row, this many to a row.
    patches_per_row: u32,
    // The range of patches to compute.
    first: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> params: Patches;

// Four channels of one pixel of a patch, or `fill` where that pixel is padding.
fn patch_pixel(patch_index: u32, pixel: u32, channel: u32, fill: vec4f) -> vec4f {
    // Above or left of the image, these wrap round to large numbers.
    let row = patch_index / params.patches_per_row * params.stride + pixel / params.kernel_size - params.padding;
    let column = patch_index % params.patches_per_row * params.stride + pixel % params.kernel_size - params.padding;
    if row >= params.height || column >= params.width { return fill; }
    return load_image((row * params.width + column) * params.channels + channel);
}
