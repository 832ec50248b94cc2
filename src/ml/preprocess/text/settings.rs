//! `tokenizer_config.json`, with the two files in which older checkpoints list their special and added tokens.

use std::collections::BTreeMap;

use serde::Deserialize;
use tokenizers::AddedToken;

use crate::base::error::Result;
use crate::ml::checkpoint::CheckpointReader;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub tokenizer_class: Option<String>,
    pub do_lower_case: Option<bool>,
    pub strip_accents: Option<bool>,
    pub tokenize_chinese_chars: Option<bool>,
    pub add_prefix_space: Option<bool>,
    pub add_bos_token: Option<bool>,
    pub add_eos_token: Option<bool>,
    pub legacy: Option<bool>,
    pub split_special_tokens: Option<bool>,
    pub model_input_names: Option<Vec<String>>,
    pub added_tokens_decoder: Option<BTreeMap<u32, TokenSpec>>,
    /// Every other field. The special tokens are among them.
    #[serde(flatten)]
    others: BTreeMap<String, serde_json::Value>,
    /// From `added_tokens.json`, by content.
    #[serde(skip)]
    added_ids: BTreeMap<String, u32>,
}

/// A token, alone or with the rules for finding it in a text.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a token")]
pub enum TokenSpec {
    Plain(String),
    Detailed {
        content: String,
        #[serde(default)]
        special: bool,
        #[serde(default)]
        single_word: bool,
        #[serde(default)]
        lstrip: bool,
        #[serde(default)]
        rstrip: bool,
        normalized: Option<bool>,
    },
}

impl TokenSpec {
    fn into_token(self, is_special: bool) -> AddedToken {
        match self {
            Self::Plain(content) => AddedToken::from(content, is_special),
            Self::Detailed { content, special, single_word, lstrip, rstrip, normalized } => {
                let special = special || is_special;
                AddedToken { content, single_word, lstrip, rstrip, normalized: normalized.unwrap_or(!special), special }
            }
        }
    }
}

/// transformers adds the tokens that a vocabulary lacks in this order, which decides their ids.
pub const ROLES: [&str; 7] =
    ["bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token"];

impl Settings {
    /// `None` if there is no `tokenizer_config.json`.
    pub async fn read(reader: &CheckpointReader) -> Result<Option<Self>> {
        match reader.optional_json::<Self>("tokenizer_config.json").await? {
            Some(settings) => settings.with_older_files(reader).await.map(Some),
            None => Ok(None),
        }
    }

    /// `added_tokens_decoder` replaced both files, so they count only without it.
    pub async fn with_older_files(mut self, reader: &CheckpointReader) -> Result<Self> {
        if self.added_tokens_decoder.is_none() {
            let special_tokens = reader.optional_json::<BTreeMap<_, _>>("special_tokens_map.json");
            let (special_tokens, added_ids) = futures::join!(special_tokens, reader.optional_json("added_tokens.json"));
            self.others.extend(special_tokens?.unwrap_or_default());
            self.added_ids = added_ids?.unwrap_or_default();
        }
        Ok(self)
    }

    /// Whether a role is given at all, if only as null.
    pub fn mentions(&self, role: &str) -> bool {
        self.others.contains_key(role)
    }

    /// The token that is given for a role, such as "mask_token".
    pub fn special_token(&self, role: &str) -> Option<AddedToken> {
        as_special_token(self.others.get(role)?)
    }

    /// The special tokens that have none of the usual roles.
    pub fn extra_special_tokens(&self) -> Vec<AddedToken> {
        let named =
            self.others.iter().filter(|(field, _)| field.ends_with("_token") && !ROLES.contains(&field.as_str()));
        let mut values: Vec<_> = named.map(|(_, value)| value).collect();
        for field in ["extra_special_tokens", "additional_special_tokens"] {
            match self.others.get(field) {
                Some(serde_json::Value::Array(list)) => values.extend(list),
                Some(serde_json::Value::Object(by_name)) => values.extend(by_name.values()),
                _ => {}
            }
        }
        values.into_iter().filter_map(as_special_token).collect()
    }

    /// The tokens that were added with an id, in the order of their ids.
    pub fn added_tokens(&self) -> Vec<AddedToken> {
        let mut by_id = BTreeMap::new();
        for (content, id) in &self.added_ids {
            by_id.insert(*id, AddedToken::from(content, false));
        }
        for (id, token) in self.added_tokens_decoder.iter().flatten() {
            by_id.insert(*id, token.clone().into_token(false));
        }
        by_id.into_values().collect()
    }
}

fn as_special_token(value: &serde_json::Value) -> Option<AddedToken> {
    TokenSpec::deserialize(value).ok().map(|token| token.into_token(true))
}
