//! Turns text into token ids with the checkpoint's own tokenizer, loaded as transformers' `AutoTokenizer` loads it.

mod chat;
mod class;
mod config;
mod configure;
mod decode;
mod labels;
mod vocab_files;

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Value, json};
use tokenizers::ModelWrapper;
use tokenizers::normalizers::Precompiled;

pub use self::chat::{ChatPrompt, MessageSpan};
use self::class::TokenizerClass;
use self::config::{SPECIAL_TOKEN_ROLES, TokenizerConfig};
use self::configure::PipelineSetup;
use self::labels::{RawToken, label_tokens};
use crate::base::decode::parse_json;
use crate::base::error::{Error, Result};
use crate::base::strings::excerpt;
use crate::data::token::{Token, TokenKind};
use crate::ml::checkpoint::CheckpointReader;
use crate::ml::checkpoint::config::ModelConfig;
use crate::{ensure, error};

const FILE: &str = "tokenizer.json";
/// This is far more than any model here takes, so a longer text is refused without taking the time to tokenize it.
pub const MAX_CHARACTERS: usize = 200_000;
const MAX_WORD_CHARACTERS: usize = 200;

/// A tokenized text, or pair of texts.
#[derive(Clone, Default)]
pub struct Encoding {
    pub tokens: Vec<Token>,
    /// transformers' `token_type_ids`: which segment embedding each token takes.
    pub token_type_ids: Vec<u32>,
}

/// A pipeline of the tokenizers library, with what is needed to label its tokens for readers.
pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    mask_token_id: Option<u32>,
    unk_token_id: Option<u32>,
    all_special_ids: Vec<u32>,
    returns_token_type_ids: bool,
    /// That field of `tokenizer_config.json`, or null.
    pub chat_template: Value,
    /// An object with the text of each special token that has a name, such as `bos_token`.
    pub named_special_tokens: Value,
}

impl Tokenizer {
    /// Reads `tokenizer.json`, or else the older vocabulary files, and applies `tokenizer_config.json` to it.
    pub async fn read(reader: &CheckpointReader, model_config: &ModelConfig) -> Result<Self> {
        let (from_json, config) =
            futures::join!(reader.read_small_file(FILE, parse_tokenizer_json), TokenizerConfig::read(reader));
        let from_json = from_json?;
        let config = match config? {
            Some(config) => config,
            None => match from_json {
                // With no tokenizer_config.json beside it, a tokenizer.json is taken as it is.
                Some(inner) => return Self::new(inner, &TokenizerConfig::default(), true),
                None => TokenizerConfig::default().with_legacy_files(reader).await?,
            },
        };
        let has_tokenizer_json = from_json.is_some();
        let class = TokenizerClass::of(&config, model_config)?;
        let (mut inner, class) = match from_json {
            Some(inner) => (inner, class),
            None => vocab_files::read_tokenizer(reader, class, &config).await?,
        };
        PipelineSetup { class: &class, config: &config, has_tokenizer_json }.apply(&mut inner)?;
        let mut tokenizer = Self::new(inner, &config, class.returns_token_type_ids(&config))?;
        for role in SPECIAL_TOKEN_ROLES.into_iter().chain(config.token_fields()) {
            if let Some(token) = class.special_token(&config, role) {
                tokenizer.named_special_tokens[role] = token.content.into();
            }
        }
        Ok(tokenizer)
    }

    fn new(mut inner: tokenizers::Tokenizer, config: &TokenizerConfig, returns_token_type_ids: bool) -> Result<Self> {
        // Some checkpoints ask for both. Padding would add tokens, and truncation would silently drop text.
        inner.with_padding(None).with_truncation(None).map_err(|cause| tokenizer_error(&*cause))?;

        let special_tokens: Vec<_> =
            inner.get_added_tokens_decoder().into_iter().filter(|(_, token)| token.special).collect();
        let find_special = |spellings: [&str; 2]| {
            let found = special_tokens.iter().find(|(_, token)| spellings.contains(&token.content.as_str()));
            found.map(|(id, _)| *id)
        };
        let mask_token_id = match config.special_token("mask_token") {
            Some(token) => inner.token_to_id(&token.content),
            None => find_special(["[MASK]", "<mask>"]),
        };
        // The config's `unk_token` is no guide here, since GPT-2 and many Llamas set it to their end-of-text token.
        let unk_token_id = match inner.get_model() {
            ModelWrapper::WordPiece(model) => inner.token_to_id(&model.unk_token),
            _ => find_special(["[UNK]", "<unk>"]),
        };
        let all_special_ids = special_tokens.iter().map(|(id, _)| *id).collect();
        Ok(Self {
            inner,
            mask_token_id,
            unk_token_id,
            all_special_ids,
            returns_token_type_ids,
            chat_template: config.chat_template.clone(),
            named_special_tokens: json!({}),
        })
    }

    /// How the mask token is typed, such as `[MASK]`, if the tokenizer has one.
    pub fn mask_token(&self) -> Option<String> {
        self.inner.id_to_token(self.mask_token_id?)
    }

    /// Tokenizes a text or a pair, with special tokens added. More than `max_tokens` is an error, and is never cut.
    pub fn encode(&self, text: &str, text_pair: Option<&str>, max_tokens: usize) -> Result<Encoding> {
        Ok(self.encode_with_offsets([text, text_pair.unwrap_or("")], true, max_tokens)?.0)
    }

    /// Also gives each token's bytes in its text. The second text may be empty.
    fn encode_with_offsets(
        &self,
        texts: [&str; 2],
        adds_special_tokens: bool,
        max_tokens: usize,
    ) -> Result<(Encoding, Vec<Range<usize>>)> {
        let characters: usize = texts.iter().map(|text| text.chars().count()).sum();
        ensure!(characters <= MAX_CHARACTERS, Limit, "error-far-too-long", characters = characters, most = max_tokens);
        let encoded = match texts {
            [text, ""] => self.inner.encode(text, adds_special_tokens),
            [text, text_pair] => self.inner.encode((text, text_pair), adds_special_tokens),
        };
        let encoded = encoded.map_err(|cause| tokenizer_error(&*cause))?;
        // This mask is 1 for the tokens that the post-processor added, and 0 for those that came from the text.
        let special_tokens_mask = encoded.get_special_tokens_mask();
        ensure!(!texts[0].is_empty() && special_tokens_mask.contains(&0), Input, "error-empty-text");
        ensure!(encoded.len() <= max_tokens, Limit, "error-too-long", tokens = encoded.len(), most = max_tokens);

        let sequence_ids = encoded.get_sequence_ids();
        let raw_token = |index: usize| {
            let id = encoded.get_ids()[index];
            let (start, end) = encoded.get_offsets()[index];
            RawToken {
                id,
                kind: if special_tokens_mask[index] == 1 { TokenKind::Special } else { self.kind(id) },
                spelling: self.spelling(id),
                sequence_id: sequence_ids[index].unwrap_or(0).min(1),
                offsets: start..end,
            }
        };
        let raw_tokens: Vec<_> = (0..encoded.len()).map(raw_token).collect();
        let token_type_ids =
            if self.returns_token_type_ids { encoded.get_type_ids().to_vec() } else { vec![0; encoded.len()] };
        let encoding = Encoding { tokens: label_tokens(texts, &raw_tokens), token_type_ids };
        Ok((encoding, raw_tokens.into_iter().map(|raw| raw.offsets).collect()))
    }

    /// The ids of a word by itself, with no special tokens.
    pub fn encode_word(&self, word: &str) -> Result<Vec<u32>> {
        let characters = word.chars().count();
        ensure!(characters <= MAX_WORD_CHARACTERS, Limit, "error-answer-too-long", most = MAX_WORD_CHARACTERS);
        let ids_of = |text: &str| -> Result<Vec<u32>> {
            Ok(self.inner.encode(text, false).map_err(|cause| tokenizer_error(&*cause))?.get_ids().to_vec())
        };
        // Some tokenizers put a space before every text, so the word is encoded after a line break, unless they merge.
        match ids_of(&format!("\n{word}"))?.strip_prefix(&*ids_of("\n")?) {
            Some(ids) => Ok(ids.to_vec()),
            None => ids_of(word),
        }
    }

    /// The token as the vocabulary spells it, such as `Ġcat`, or its number if the vocabulary lacks it.
    fn spelling(&self, id: u32) -> String {
        self.inner.id_to_token(id).unwrap_or_else(|| format!("#{id}"))
    }

    pub fn kind(&self, id: u32) -> TokenKind {
        if self.mask_token_id == Some(id) {
            TokenKind::Mask
        } else if self.unk_token_id == Some(id) {
            TokenKind::Unknown
        } else if self.all_special_ids.contains(&id) {
            TokenKind::Special
        } else {
            TokenKind::Text
        }
    }
}

fn tokenizer_error(cause: &dyn std::fmt::Display) -> Error {
    error!(Input, "error-tokenizer", cause = excerpt(&cause.to_string()))
}

/// The one field of `tokenizer.json` that is checked before the library reads the file.
#[derive(Deserialize)]
struct NormalizerField {
    #[serde(default)]
    normalizer: Value,
}

/// The library panics if a normalizer's `precompiled_charsmap` is damaged, so each is first parsed by itself.
fn parse_tokenizer_json(bytes: &[u8]) -> Result<tokenizers::Tokenizer> {
    let NormalizerField { normalizer } = parse_json(FILE, bytes)?;
    let normalizers = match normalizer["normalizers"].as_array() {
        Some(sequence) => sequence.as_slice(),
        None => std::slice::from_ref(&normalizer),
    };
    for step in normalizers {
        if step["type"] == "Precompiled" {
            let is_valid = serde_json::from_str::<Precompiled>(&step.to_string()).is_ok();
            ensure!(is_valid, Input, "error-bad-file", file = FILE, cause = "precompiled_charsmap");
        }
    }
    parse_json(FILE, bytes)
}
