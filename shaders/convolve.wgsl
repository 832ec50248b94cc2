// A plain convolution, as PyTorch's conv2d.  image: [in_channels, height * width], already padded;
// kernel: [out_channels, in_channels * kernel_size * kernel_size];  output: [out_channels, out_height * out_width].
// An invocation makes four neighbouring pixels of one output channel.

#input image
#input kernel

struct Convolve {
    in_channels: u32,
    out_channels: u32,
    height: u32,
    width: u32,
    out_height: u32,
    out_width: u32,
    kernel_size: u32,
    stride: u32,
    dilation: u32,
}

@group(0) @binding(0) var<uniform> params: Convolve;

// The input pixels that one weight meets for four neighbouring outputs.
fn four_pixels(at: u32) -> vec4f {
    let step = params.stride;
    if step == 1u { return load_image(at); }
    let indices = at + LANES * step;
    return vec4f(scalar_image(indices.x), scalar_image(indices.y), scalar_image(indices.z), scalar_image(indices.w));
}

@compute @workgroup_size(64)
fn main(invocation: Invocation) {
    let vectors = (params.out_width + 3u) / 4u;
    let number = invocation_number(invocation);
    let column = number % vectors * 4u;
    let row = number / vectors % params.out_height;
    let out_channel = number / vectors / params.out_height;
    if out_channel >= params.out_channels { return; }

    var sum = vec4f(0.0);
    var weight_index = out_channel * params.in_channels * params.kernel_size * params.kernel_size;
    for (var in_channel = 0u; in_channel < params.in_channels; in_channel++) {
        for (var kernel_y = 0u; kernel_y < params.kernel_size; kernel_y++) {
            let y = in_channel * params.height + row * params.stride + kernel_y * params.dilation;
            for (var kernel_x = 0u; kernel_x < params.kernel_size; kernel_x++) {
                let x = column * params.stride + kernel_x * params.dilation;
                sum += scalar_kernel(weight_index) * four_pixels(y * params.width + x);
                weight_index++;
            }
        }
    }
    store((out_channel * params.out_height + row) * params.out_width + column, sum, params.out_width - column);
}
