//! The machine learning, from kernels to whole models. To see how a model runs, start with `layers/block.rs`.

pub mod attention;
pub mod backend;
pub mod checkpoint;
pub mod inference;
pub mod layers;
pub mod models;
pub mod preprocess;
pub mod training;
