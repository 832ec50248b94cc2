//! Reads `eos_token_id` from `generation_config.json`. The rest is ignored, because the user chooses how to sample.

use serde::Deserialize;

use super::CheckpointReader;
use crate::base::error::Result;

/// The value of a field such as `eos_token_id`, which may be one id or a list.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a token id or a list of them")]
pub enum TokenIds {
    One(u32),
    Several(Vec<u32>),
}

impl From<TokenIds> for Vec<u32> {
    fn from(ids: TokenIds) -> Self {
        match ids {
            TokenIds::One(id) => vec![id],
            TokenIds::Several(ids) => ids,
        }
    }
}

#[derive(Deserialize)]
struct GenerationConfig {
    eos_token_id: Option<TokenIds>,
}

/// The ids that end generation, if the file gives any. They overrule those in `config.json`, since a chat model often
/// lists its end-of-turn token only here.
pub async fn eos_token_ids(reader: &CheckpointReader) -> Result<Option<Vec<u32>>> {
    let config = reader.read_optional_json::<GenerationConfig>("generation_config.json").await?;
    Ok(config.and_then(|config| config.eos_token_id).map(Vec::from))
}
