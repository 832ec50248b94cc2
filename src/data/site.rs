//! The names of the hook points in a Transformer block. They follow TransformerLens's.

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::error;

/// A value inside a block that can be read or overwritten. The sites are in the order in which
/// `ml/layers/block.rs` reaches them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Site {
    /// The residual stream as it enters the block.
    ResidPre,
    /// What attention reads: in a pre-norm block, the norm of `ResidPre`.
    AttnInput,
    /// The queries, after any QK-norm and RoPE.
    Q,
    /// The keys, after any QK-norm and RoPE.
    K,
    /// The scaled and biased dot products, before the softmax.
    Scores,
    /// The attention weights.
    Pattern,
    V,
    /// Each head's weighted sum of the values, before the output projection.
    Z,
    /// What attention adds to the residual stream.
    AttnOut,
    /// The residual stream once attention has added to it, and before the MLP has.
    ResidMid,
    /// What the MLP reads: in a pre-norm block, the norm of `ResidMid`, or in a parallel block, of `ResidPre`.
    MlpInput,
    /// The MLP's hidden layer, after the activation function and any gate.
    MlpHidden,
    /// What the MLP adds to the residual stream.
    MlpOut,
    /// The residual stream as it leaves the block.
    ResidPost,
}

impl Site {
    /// The sites that the JavaScript API offers, under their names there.
    pub const PUBLIC: [(Self, &str); 12] = [
        (Self::ResidPre, "resid_pre"),
        (Self::Q, "q"),
        (Self::K, "k"),
        (Self::V, "v"),
        (Self::Scores, "scores"),
        (Self::Pattern, "pattern"),
        (Self::Z, "z"),
        (Self::AttnOut, "attn_out"),
        (Self::ResidMid, "resid_mid"),
        (Self::MlpHidden, "mlp_hidden"),
        (Self::MlpOut, "mlp_out"),
        (Self::ResidPost, "resid_post"),
    ];

    pub fn from_name(name: &str) -> Result<Self> {
        match Self::PUBLIC.iter().find(|(_, public_name)| *public_name == name) {
            Some(&(site, _)) => Ok(site),
            None => {
                let sites = Self::PUBLIC.map(|(_, name)| name).join(", ");
                Err(error!(Input, "error-no-such-site", name = excerpt(name), sites = sites))
            }
        }
    }

    /// Its name in the API. Empty for the two sites that only lessons read.
    pub fn name(self) -> &'static str {
        Self::PUBLIC.iter().find(|(site, _)| *site == self).map_or("", |(_, name)| name)
    }

    /// Whether its value has a part for each head.
    pub fn has_heads(self) -> bool {
        matches!(self, Self::Q | Self::K | Self::V | Self::Scores | Self::Pattern | Self::Z)
    }

    /// Whether its value has a number for each pair of a query and a key.
    pub fn is_query_by_key(self) -> bool {
        matches!(self, Self::Scores | Self::Pattern)
    }
}
