//! The small models that train live. They train in f64 on the CPU, with gradients written out by hand.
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
