//! The inner loops of the CPU backend, which compute on slices what `shaders/` computes on the GPU. The `wide` crate
//! turns them into simd128 in WebAssembly, and into SSE or NEON natively.
//!
//! This is a crate of its own so that it is compiled for speed, where the rest is compiled for size. Nothing public
//! is generic, since generic code would be compiled in the caller's crate, and so for size.

mod halves;
mod lanes;
mod math;
pub mod matmul;
pub mod one_query;
mod panels;
pub mod rows;
mod tiles;
pub mod vectors;
mod view;

pub use self::halves::HalfFormat;
pub use self::math::Activation;
