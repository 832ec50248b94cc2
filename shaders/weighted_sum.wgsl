// The attention pattern A times the values V, for each head.
// left: A [heads * n, m];  right: V [m, kv_heads * dv];  output: [n, heads * dv].

#include tile

const RIGHT_IS_TRANSPOSED = false;

fn finish(sum: vec4f, column: u32) -> vec4f {
    return sum;
}
