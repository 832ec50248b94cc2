//! Where models come from, and what the browser keeps of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How many bytes of a model's weights have arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DownloadProgress {
    pub loaded: u64,
    pub total: u64,
}

/// `site.json`, in which a host says where its models are.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct SiteSettings {
    pub hub: Option<String>,
    /// The models in the site's own `models` folder, each with its revision.
    pub models: BTreeMap<String, String>,
}

/// What a browser keeps of a model, which may be only a part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredModel {
    pub hub: String,
    pub id: String,
    pub bytes: u64,
    /// Whether it opens and runs with no download. This is `None` until it has been checked.
    pub is_complete: Option<bool>,
    /// Whether it comes from the hub on which the figure that is asking would look for this id.
    pub is_from_own_hub: bool,
}

/// Why a browser does not keep what it downloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StorageFault {
    Denied,
    Full,
}
