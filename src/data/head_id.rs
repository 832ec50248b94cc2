//! Names one attention head of a model.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One attention head. It is written `layer.head`, as in papers on circuits: `9.6` is head 6 of layer 9.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct HeadId {
    pub layer: usize,
    pub head: usize,
}

impl fmt::Display for HeadId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.layer, self.head)
    }
}
