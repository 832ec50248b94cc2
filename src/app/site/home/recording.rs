//! Reads the recordings that the home page draws from.

use serde::de::DeserializeOwned;

use crate::base::error::Result;
use crate::error;
use crate::ui::hooks::{evict_asset, read_asset};

pub async fn read_recording<T: DeserializeOwned>(path: &str) -> Result<T> {
    postcard::from_bytes(&read_asset(path).await?)
        .map_err(|cause| error!(Network, "error-fetch", file = path, cause = cause.to_string()))
        .inspect_err(|_| evict_asset(path))
}
