//! The small models that train live, on the CPU, with gradients written out by hand. `sequence` is in f32, and the
//! others are in f64.
//!
//! A name such as `d_x` means the gradient of the loss with respect to `x`. Only `d_head` is a dimension.

pub mod adam;
pub mod centres;
pub mod dropout;
pub mod edge_score;
mod graph_head;
mod graph_layer;
pub mod graph_network;
mod math;
pub mod ranking;
pub mod sequence;
