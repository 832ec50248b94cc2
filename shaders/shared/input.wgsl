// What the line `#input NAME` stands for. Inputs take bindings in order, from 2.

@group(0) @binding(SLOT) var<storage, read> NAME: array<vec4f>;

// Loads four numbers from any index. It is one vector load when the index is a multiple of four, as it usually is.
fn load_NAME(at: u32) -> vec4f {
    let low = NAME[at / 4u];
    let shift = at % 4u;
    if shift == 0u { return low; }
    let high = NAME[min(at / 4u + 1u, arrayLength(&NAME) - 1u)];
    if shift == 1u { return vec4f(low.yzw, high.x); }
    if shift == 2u { return vec4f(low.zw, high.xy); }
    return vec4f(low.w, high.xyz);
}

// Loads one number.
fn scalar_NAME(at: u32) -> f32 {
    return NAME[min(at / 4u, arrayLength(&NAME) - 1u)][at % 4u];
}
