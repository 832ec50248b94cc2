//! Where models come from, and what the browser keeps of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Bytes of a model's weights.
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
    /// Those in the site's own `models` folder, each with its revision.
    pub models: BTreeMap<String, String>,
}

/// What a browser keeps of a model, which may be only a part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredModel {
    pub hub: String,
    pub id: String,
    pub bytes: u64,
    /// It opens and runs with no download. `None` until that has been checked.
    pub is_whole: Option<bool>,
    /// It comes from the hub on which the asking figure would look for this id.
    pub is_from_own_hub: bool,
}

/// Why a browser does not keep what it downloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StorageFault {
    Denied,
    Full,
}
