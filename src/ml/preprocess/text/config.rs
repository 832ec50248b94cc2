//! Reads `tokenizer_config.json`, and the two files in which older checkpoints list their special and added tokens.

use std::collections::BTreeMap;

use serde::Deserialize;
use tokenizers::AddedToken;

use crate::base::error::Result;
use crate::ml::checkpoint::CheckpointReader;

/// The fields of `tokenizer_config.json`, under transformers' names.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TokenizerConfig {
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
    pub chat_template: serde_json::Value,
    /// Every other field. The special tokens, such as `mask_token`, are among them.
    #[serde(flatten)]
    other_fields: BTreeMap<String, serde_json::Value>,
    /// The contents of `added_tokens.json`: the id of each added token.
    #[serde(skip)]
    added_tokens_encoder: BTreeMap<String, u32>,
}

/// An `AddedToken` as the files write it: its text alone, or with the rules for finding it in a text.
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

/// The fields that name a special token. transformers adds those that a vocabulary lacks in this order, which decides
/// their ids.
pub const SPECIAL_TOKEN_ROLES: [&str; 7] =
    ["bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token"];

impl TokenizerConfig {
    /// Returns `None` if there is no `tokenizer_config.json`.
    pub async fn read(reader: &CheckpointReader) -> Result<Option<Self>> {
        match reader.read_optional_json::<Self>("tokenizer_config.json").await? {
            Some(config) => config.with_legacy_files(reader).await.map(Some),
            None => Ok(None),
        }
    }

    /// Adds `special_tokens_map.json` and `added_tokens.json`. The field `added_tokens_decoder` replaces both files, so
    /// they are read only if it is absent.
    pub async fn with_legacy_files(mut self, reader: &CheckpointReader) -> Result<Self> {
        if self.added_tokens_decoder.is_none() {
            let special_tokens = reader.read_optional_json::<BTreeMap<_, _>>("special_tokens_map.json");
            let (special_tokens, added_tokens_encoder) =
                futures::join!(special_tokens, reader.read_optional_json("added_tokens.json"));
            self.other_fields.extend(special_tokens?.unwrap_or_default());
            self.added_tokens_encoder = added_tokens_encoder?.unwrap_or_default();
        }
        Ok(self)
    }

    /// Whether the config has a field for a role, such as "mask_token", even if its value is null.
    pub fn has_field(&self, role: &str) -> bool {
        self.other_fields.contains_key(role)
    }

    /// The token that is given for a role, such as "mask_token".
    pub fn special_token(&self, role: &str) -> Option<AddedToken> {
        as_special_token(self.other_fields.get(role)?)
    }

    /// The names of the fields that may give a special token, such as "image_token".
    pub fn token_fields(&self) -> impl Iterator<Item = &str> {
        self.other_fields.keys().map(String::as_str).filter(|field| field.ends_with("_token"))
    }

    /// The special tokens that have none of the usual roles.
    pub fn extra_special_tokens(&self) -> Vec<AddedToken> {
        let fields = self.token_fields().filter(|field| !SPECIAL_TOKEN_ROLES.contains(field));
        let mut values: Vec<_> = fields.map(|field| &self.other_fields[field]).collect();
        for field in ["extra_special_tokens", "additional_special_tokens"] {
            match self.other_fields.get(field) {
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
        for (content, id) in &self.added_tokens_encoder {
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
