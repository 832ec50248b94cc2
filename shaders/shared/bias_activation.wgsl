// Adds the bias and applies the activation at the end of both linear kernels, so that the output is written once.

#include activation
#input bias

fn finish(sum: vec4f, column: u32) -> vec4f {
    var biased = sum;
    if params.has_bias != 0u { biased += load_bias(column); }
    return activate(params.activation, biased);
}
