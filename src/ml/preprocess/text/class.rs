//! transformers' tokenizer classes. A class decides which fields of `tokenizer_config.json` count, and their defaults.

use tokenizers::AddedToken;

use super::config::TokenizerConfig;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::error;
use crate::ml::checkpoint::config::ModelConfig;

/// The class that `AutoTokenizer` would load, such as `BertTokenizer`.
#[derive(Clone, PartialEq, Eq)]
pub enum TokenizerClass {
    Bert,
    /// The same as BERT's, except that it returns no `token_type_ids`.
    DistilBert,
    Roberta,
    XlmRoberta,
    Gpt2,
    Llama,
    T5,
    /// `TokenizersBackend` or its older name `PreTrainedTokenizerFast`, which takes `tokenizer.json` as it is.
    Generic,
    /// Any other class, with its name.
    Other(String),
}

impl TokenizerClass {
    /// The class that either config names, or else the usual one for the `model_type`.
    pub fn of(config: &TokenizerConfig, model_config: &ModelConfig) -> Result<Self> {
        let Some(name) = config.tokenizer_class.clone().or(model_config.get("tokenizer_class")?) else {
            return Ok(match &*model_config.model_type {
                "bert" | "distilbert" => Self::Bert,
                "roberta" => Self::Roberta,
                "xlm-roberta" => Self::XlmRoberta,
                "gpt2" => Self::Gpt2,
                "t5" => Self::T5,
                _ => Self::Generic,
            });
        };
        let stem = name.trim_end_matches("Fast").trim_end_matches("Tokenizer");
        // These split text in Python or with outside programs, such as MeCab, and never read a tokenizer.json.
        let runs_in_python = matches!(stem, "BertJapanese" | "Bertweet" | "ByT5" | "Phobert");
        if runs_in_python {
            let name = excerpt(&name);
            return Err(error!(Unsupported, "error-tokenizer-setting", field = "tokenizer_class", value = name));
        }
        Ok(match stem {
            "Bert" => Self::Bert,
            "DistilBert" => Self::DistilBert,
            "Roberta" => Self::Roberta,
            "XLMRoberta" => Self::XlmRoberta,
            "GPT2" => Self::Gpt2,
            "Llama" => Self::Llama,
            "T5" => Self::T5,
            "PreTrained" | "TokenizersBackend" => Self::Generic,
            _ => Self::Other(name),
        })
    }

    /// Whether the model is given `token_type_ids`, which tell it which text of a pair each token is in.
    pub fn returns_token_type_ids(&self, config: &TokenizerConfig) -> bool {
        match &config.model_input_names {
            Some(names) => names.iter().any(|name| name == "token_type_ids"),
            None => matches!(self, Self::Bert | Self::Other(_)),
        }
    }

    /// The token for a role, such as "mask_token": the one in the config, or else the class's default.
    pub fn special_token(&self, config: &TokenizerConfig, role: &str) -> Option<AddedToken> {
        if config.has_field(role) {
            return config.special_token(role);
        }
        let short_role = role.trim_end_matches("_token");
        let content = match (self, short_role) {
            (Self::Bert | Self::DistilBert, "unk" | "sep" | "pad" | "cls" | "mask") => {
                format!("[{}]", short_role.to_uppercase())
            }
            (Self::Gpt2, "bos" | "eos" | "unk") => "<|endoftext|>".into(),
            (Self::Roberta | Self::XlmRoberta, "bos" | "cls") | (Self::Llama, "bos") => "<s>".into(),
            (Self::Roberta | Self::XlmRoberta, "eos" | "sep") | (Self::Llama | Self::T5, "eos") => "</s>".into(),
            (Self::Roberta | Self::XlmRoberta, _) | (Self::Llama, "unk") | (Self::T5, "unk" | "pad") => {
                format!("<{short_role}>")
            }
            _ => return None,
        };
        Some(AddedToken::from(content, true))
    }
}
