//! Runs a model on an input. A `Model` is an opened checkpoint, and a `Run` is one input's way through it. A run takes
//! a `Pass` through each stack of blocks, downloading weights and caching activations on the way.

mod architecture;
mod image_cache;
mod model;
mod pass;
mod paused_block;
mod prefix_cache;
mod rerun;
mod run;

pub use self::model::Model;
pub use self::run::{
    AttributionTarget, GeneratedToken, HeadContribution, Input, Intervention, LayerPattern, Metric, Replacement, Run,
    TokenAndPositionEmbeddings, Tracer,
};
