//! The heads that `www/catalogue.json` suggests for each model, and their recordings on that model's example.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

#[cfg(feature = "compute")]
pub use self::compute::record_heads;
use crate::base::tensor::Tensor;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Detection;
use crate::data::run_tokens::RunTokens;
use crate::state::{ExplorerState, Named, SettingsPatch, change, reset};

/// A head that shows something plainly on its model's example.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct SuggestedHead {
    /// The Fluent key of its name. With `-is` added, it is the key of the reason to look at it.
    pub reason: String,
    #[serde(default)]
    pub kind: AttentionKind,
    pub layer: usize,
    /// `None` is the mean of the layer's heads.
    pub head: Option<usize>,
    /// The token of the example to pin, if the explorer would not highlight that one by itself.
    pub query: Option<usize>,
}

impl SuggestedHead {
    pub fn head_choice(&self) -> HeadChoice {
        self.head.map_or(HeadChoice::Mean, HeadChoice::One)
    }

    /// Whether the state shows this head.
    pub fn is_chosen(&self, state: &ExplorerState) -> bool {
        (state.kind, state.layer, state.head) == (self.kind, self.layer, self.head_choice())
    }

    /// Whether it is in the first layer that a run computes.
    pub fn is_in_first_map(&self) -> bool {
        self.kind == AttentionKind::SelfAttention && self.layer == 0
    }

    /// The settings that show this head. Its token is pinned only on the example, since no other input has it.
    pub fn settings(&self, is_example: bool) -> SettingsPatch {
        vec![
            change("kind", self.kind.name()),
            change("layer", self.layer),
            self.head.map_or(change("head", "mean"), |head| change("head", head)),
            self.query.filter(|_| is_example).map_or(reset("query"), |query| change("query", query)),
            reset("key"),
            reset("direction"),
        ]
    }
}

/// A model's suggested heads on its example. The file holds this as postcard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedExample {
    pub revision: String,
    /// The example's text, or if it has none, the name of its sample photo.
    pub input: String,
    pub run_tokens: RunTokens,
    /// In the order of the catalogue's suggestions.
    pub heads: Vec<RecordedHead>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedHead {
    pub kind: AttentionKind,
    pub layer: usize,
    pub head: Option<usize>,
    pub mask: AttentionMask,
    /// `[queries, keys]`. An image's whole map is large, so it has only the row of the suggested query.
    pub weights: Tensor,
    /// What a detector found with that query.
    pub detection: Option<Detection>,
}

/// Where a model's recording lies, from the site's root.
pub fn recording_path(model: &str) -> String {
    format!("recordings/heads/{}.bin", model.rsplit('/').next().unwrap_or(model))
}
