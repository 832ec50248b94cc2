//! transformers' tokenizer classes. The class decides which settings count, and what they are by default.

use tokenizers::AddedToken;

use super::settings::Settings;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::ensure;
use crate::ml::checkpoint::config::Config;

#[derive(Clone, PartialEq, Eq)]
pub enum Class {
    Bert,
    /// BERT's, but it gives no token type ids.
    DistilBert,
    Roberta,
    XlmRoberta,
    Gpt2,
    Llama,
    T5,
    /// `TokenizersBackend`, once `PreTrainedTokenizerFast`, which takes `tokenizer.json` as it is.
    Generic,
    /// Another family's class, by name.
    Other(String),
}

impl Class {
    pub fn of(settings: &Settings, config: &Config) -> Result<Self> {
        let Some(name) = settings.tokenizer_class.clone().or(config.optional("tokenizer_class")?) else {
            return Ok(match &*config.model_type {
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
        ensure!(
            !runs_in_python,
            Unsupported,
            "error-tokenizer-setting",
            field = "tokenizer_class",
            value = excerpt(&name)
        );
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

    /// Whether the model is told which text of a pair each token is in.
    pub fn gives_token_types(&self, settings: &Settings) -> bool {
        match &settings.model_input_names {
            Some(names) => names.iter().any(|name| name == "token_type_ids"),
            None => matches!(self, Self::Bert | Self::Other(_)),
        }
    }

    /// The token for a role, such as "mask_token": the one in the settings, or else the class's own.
    pub fn special_token(&self, settings: &Settings, role: &str) -> Option<AddedToken> {
        if settings.mentions(role) {
            return settings.special_token(role);
        }
        let content = match (self, role.trim_end_matches("_token")) {
            (Self::Bert | Self::DistilBert, role @ ("unk" | "sep" | "pad" | "cls" | "mask")) => {
                format!("[{}]", role.to_uppercase())
            }
            (Self::Gpt2, "bos" | "eos" | "unk") => "<|endoftext|>".into(),
            (Self::Roberta | Self::XlmRoberta, "bos" | "cls") | (Self::Llama, "bos") => "<s>".into(),
            (Self::Roberta | Self::XlmRoberta, "eos" | "sep") | (Self::Llama | Self::T5, "eos") => "</s>".into(),
            (Self::Roberta | Self::XlmRoberta, role)
            | (Self::Llama, role @ "unk")
            | (Self::T5, role @ ("unk" | "pad")) => {
                format!("<{role}>")
            }
            _ => return None,
        };
        Some(AddedToken::from(content, true))
    }
}
