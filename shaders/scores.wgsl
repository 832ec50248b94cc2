// scale · Q Kᵀ for each head.  left: Q [n, heads * d];  right: K [m, kv_heads * d];  output: [heads * n, m].

#include tile

const RIGHT_IS_TRANSPOSED = true;

fn finish(sum: vec4f, column: u32) -> vec4f {
    return sum * params.scale;
}
