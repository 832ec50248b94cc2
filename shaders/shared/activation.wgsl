// The activation functions, as in `simd/src/math.rs`. They are built on exp of a negative number, which cannot
// overflow, because WGSL has no erf, and some drivers' tanh gives NaN for large arguments.

fn sigmoid(x: vec4f) -> vec4f {
    let exponential = exp(-min(abs(x), vec4f(80.0)));
    return select(vec4f(1.0), exponential, x < vec4f(0.0)) / (1.0 + exponential);
}

// The standard normal CDF, from Abramowitz and Stegun's formula 7.1.26 for erf.
fn normal_cdf(x: vec4f) -> vec4f {
    let z = min(abs(x) * 0.70710678, vec4f(9.0));
    let t = 1.0 / (1.0 + 0.3275911 * z);
    let series = t * ((((1.061405429 * t - 1.453152027) * t + 1.421413741) * t - 0.284496736) * t + 0.254829592);
    let tail = 0.5 * series * exp(-z * z);
    return select(1.0 - tail, tail, x < vec4f(0.0));
}

// `kind` is an `Activation`: 1 ReLU, 2 GELU, 3 GELU's tanh approximation, 4 SiLU, 5 tanh, 6 ELU, 7 ELU + 1.
fn activate(kind: u32, x: vec4f) -> vec4f {
    switch kind {
        case 1u: { return max(x, vec4f(0.0)); }
        case 2u: { return x * normal_cdf(x); }
        case 3u: { return x * sigmoid(1.5957692 * (x + 0.044715 * x * x * x)); }
        case 4u: { return x * sigmoid(x); }
        case 5u: { return 2.0 * sigmoid(x + x) - 1.0; }
        case 6u: { return select(exp(-min(abs(x), vec4f(80.0))) - 1.0, x, x > vec4f(0.0)); }
        case 7u: { return select(exp(-min(abs(x), vec4f(80.0))), x + 1.0, x > vec4f(0.0)); }
        default: { return x; }
    }
}
