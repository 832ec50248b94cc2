// Chooses between the two builds of the worker's WebAssembly module.

/** A module whose one function, of three vectors, is `f32x4.relaxed_madd`. */
const RELAXED_SIMD_PROBE = "AGFzbQEAAAABCAFgA3t7ewF7AwIBAAoNAQsAIAAgASAC/YUCCw==";

/** The build with a fused multiply-add, which is faster, if the browser takes it. Safari does not. */
export function engineFile() {
  const probe = Uint8Array.from(atob(RELAXED_SIMD_PROBE), (letter) => letter.charCodeAt(0));
  return WebAssembly.validate(probe) ? "wasm/worker_relaxed_bg.wasm" : "wasm/worker_bg.wasm";
}
