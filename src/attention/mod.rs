//! The mechanisms, one a file, each written once over the `Backend` trait.

pub mod band;
pub mod blocks;
pub mod convolution;
pub mod forgetting;
mod gaussian;
pub mod graph;
pub mod grouped;
pub mod hard;
mod inputs;
pub mod linear;
pub mod linformer;
pub mod local;
pub mod memory;
pub mod mixer;
pub mod non_local;
pub mod online;
pub mod positions;
pub mod reformer;
pub mod softmax;
pub mod swin;
