//! Runs a model on an input.

mod model;
mod pass;
mod run;

pub use self::model::Model;
pub use self::run::{GeneratedToken, Input, Run};
