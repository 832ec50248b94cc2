//! Turns raw attention weights into what a figure shows.

pub mod alignment;
pub mod anomalies;
pub mod arithmetic;
pub mod focus;
pub mod folding;
pub mod given;
pub mod grouping;
pub mod head_metrics;
pub mod masked_matrix;
pub mod matching;
pub mod nested;
pub mod offsets;
pub mod patches;
pub mod pooling;
pub mod prose;
pub mod scale;
pub mod weighting;
