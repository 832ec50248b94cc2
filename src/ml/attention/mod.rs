//! Attention mechanisms and their relatives, one to a file, each written once over the `Backend` trait.
//!
//! `softmax.rs` is ordinary scaled dot-product attention. In shapes, `n` counts queries and `m` keys, `d` is the
//! dimension of a query or a key, and `dv` is that of a value.

pub mod blocks;
pub mod convolution;
pub mod convolution_heads;
pub mod gated_recurrence;
mod gaussian;
pub mod graph;
pub mod grouped_query;
pub mod hard;
mod inputs;
pub mod lightweight_convolution;
pub mod linear;
pub mod linformer;
pub mod local;
pub mod memory_network;
pub mod mixer;
pub mod non_local;
pub mod online_softmax;
pub mod positions;
pub mod projection;
pub mod reformer;
pub mod softmax;
pub mod swin;
