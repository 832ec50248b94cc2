//! The pairwise functions of a non-local block (Wang et al., 2018).

use serde::{Deserialize, Serialize};

/// How a non-local block compares two positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PairwiseFunction {
    Gaussian,
    Embedded,
    Dot,
    Concatenation,
}

impl PairwiseFunction {
    pub const ALL: [Self; 4] = [Self::Gaussian, Self::Embedded, Self::Dot, Self::Concatenation];
}
