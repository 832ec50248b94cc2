// What the line `#input NAME` stands for if that input holds 16-bit floats. They are widened to float32 as they are
// read, which needs no f16 feature. The CPU's version is `simd/src/halves.rs`.

@group(0) @binding(SLOT) var<storage, read> NAME: array<vec2u>;

const BFLOAT16 = 1u;

// Loads four numbers from an index that is a multiple of four.
fn load_NAME(at: u32) -> vec4f {
    // Each number goes to the high half of a lane.
    let bits = (NAME[at / 4u].xxyy << vec4u(16u, 0u, 16u, 0u)) & vec4u(0xFFFF0000u);
    if params.half_format == BFLOAT16 { return bitcast<vec4f>(bits); }

    // `unpack2x16float` may flush subnormal numbers to zero, so float16 is widened by hand.
    let if_normal = bitcast<vec4f>(((bits >> vec4u(3u)) & vec4u(0x0FFFE000u)) + vec4u((127u - 15u) << 23u));
    let if_subnormal = if_normal + if_normal - 1.0 / 16384.0;
    return bitcast<vec4f>(bitcast<vec4u>(min(if_normal, if_subnormal)) | (bits & vec4u(0x80000000u)));
}
