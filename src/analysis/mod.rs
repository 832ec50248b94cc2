//! From raw attention weights to what a figure shows.

pub mod alignment;
pub mod arithmetic;
pub mod focus;
pub mod given;
pub mod grouping;
pub mod heads;
pub mod map;
pub mod matching;
pub mod nested;
pub mod oddities;
pub mod patches;
pub mod scale;
pub mod weighting;
