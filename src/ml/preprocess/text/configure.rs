//! Applies `tokenizer_config.json` to a tokenizer, as transformers does when it loads one.
//!
//! transformers builds each class's pipeline afresh, and so drops steps that a model was trained with, such as
//! SmolLM2's splitting of digits. Here a step of `tokenizer.json` stays, unless the config contradicts it.

use serde_json::{Value, json};
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::pre_tokenizers::metaspace::{Metaspace, PrependScheme};
use tokenizers::pre_tokenizers::sequence::Sequence;
use tokenizers::pre_tokenizers::whitespace::WhitespaceSplit;
use tokenizers::{ModelWrapper, NormalizerWrapper, PostProcessorWrapper, PreTokenizerWrapper, Tokenizer};

use super::class::TokenizerClass;
use super::config::{SPECIAL_TOKEN_ROLES, TokenizerConfig};
use super::tokenizer_error;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::{ensure, error};

/// What decides a tokenizer's normalizer, pre-tokenizer, added tokens and post-processor.
pub struct PipelineSetup<'a> {
    pub class: &'a TokenizerClass,
    pub config: &'a TokenizerConfig,
    /// Whether the tokenizer came from a `tokenizer.json`, rather than from the older vocabulary files.
    pub has_tokenizer_json: bool,
}

impl PipelineSetup<'_> {
    pub fn apply(&self, tokenizer: &mut Tokenizer) -> Result<()> {
        self.set_normalizer_and_pre_tokenizer(tokenizer)?;
        self.add_tokens(tokenizer)?;
        if let Some(post_processor) = self.post_processor(tokenizer)? {
            tokenizer.with_post_processor(Some(post_processor));
        }
        tokenizer.set_encode_special_tokens(self.config.split_special_tokens.unwrap_or(false));
        Ok(())
    }

    fn set_normalizer_and_pre_tokenizer(&self, tokenizer: &mut Tokenizer) -> Result<()> {
        let config = self.config;
        let steps = pre_tokenizer_steps(tokenizer);
        let byte_level_prefix_space = steps.iter().find_map(|step| match step {
            PreTokenizerWrapper::ByteLevel(step) => Some(step.add_prefix_space),
            _ => None,
        });
        let metaspace_scheme = steps.iter().find_map(|step| match step {
            PreTokenizerWrapper::Metaspace(step) => Some(step.prepend_scheme),
            _ => None,
        });
        match self.class {
            TokenizerClass::Bert | TokenizerClass::DistilBert
                if matches!(tokenizer.get_model(), ModelWrapper::WordPiece(_)) =>
            {
                let handle_chinese_chars = config.tokenize_chinese_chars.unwrap_or(true);
                let lowercase = config.do_lower_case.unwrap_or(true);
                let normalizer = BertNormalizer::new(true, handle_chinese_chars, config.strip_accents, lowercase);
                tokenizer.with_normalizer(Some(normalizer)).map_err(|cause| tokenizer_error(&cause))?;
            }
            TokenizerClass::Gpt2 | TokenizerClass::Roberta => {
                let add_prefix_space = config.add_prefix_space.unwrap_or(false);
                if byte_level_prefix_space == Some(!add_prefix_space) {
                    tokenizer.with_pre_tokenizer(Some(ByteLevel::default().add_prefix_space(add_prefix_space)));
                }
            }
            TokenizerClass::XlmRoberta | TokenizerClass::T5 => {
                let add_prefix_space = *self.class == TokenizerClass::T5 || config.add_prefix_space.unwrap_or(true);
                let scheme = if add_prefix_space { PrependScheme::Always } else { PrependScheme::Never };
                if metaspace_scheme.is_some_and(|current| current != scheme) {
                    let steps = vec![WhitespaceSplit.into(), Metaspace::new('▁', scheme, true).into()];
                    tokenizer.with_pre_tokenizer(Some(Sequence::new(steps)));
                }
            }
            // transformers, too, takes a byte-level tokenizer.json as it is, whatever its class.
            TokenizerClass::Llama if byte_level_prefix_space.is_none() => {
                let scheme = match (config.add_prefix_space, config.legacy) {
                    (Some(false), _) => PrependScheme::Never,
                    (_, Some(true)) => PrependScheme::Always,
                    _ => PrependScheme::First,
                };
                tokenizer.with_normalizer(None::<NormalizerWrapper>).map_err(|cause| tokenizer_error(&cause))?;
                tokenizer.with_pre_tokenizer(Some(Metaspace::new('▁', scheme, false)));
            }
            // There is no telling which file an unknown class would follow, so the two files must agree.
            TokenizerClass::Other(class) => {
                let lowercase = match tokenizer.get_normalizer() {
                    Some(NormalizerWrapper::BertNormalizer(normalizer)) => Some(normalizer.lowercase),
                    _ => None,
                };
                let add_prefix_space =
                    byte_level_prefix_space.or(metaspace_scheme.map(|scheme| scheme != PrependScheme::Never));
                require_agreement(class, "do_lower_case", config.do_lower_case, lowercase)?;
                require_agreement(class, "add_prefix_space", config.add_prefix_space, add_prefix_space)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds the config's added tokens and special tokens. Each one that is new to the vocabulary takes the next id.
    fn add_tokens(&self, tokenizer: &mut Tokenizer) -> Result<()> {
        let mut special_tokens = Vec::new();
        for role in SPECIAL_TOKEN_ROLES {
            let Some(token) = self.class.special_token(self.config, role) else { continue };
            // A token that is only the class's default means nothing to a vocabulary that lacks it.
            if self.config.has_field(role) || tokenizer.token_to_id(&token.content).is_some() {
                special_tokens.push(token);
            }
        }
        special_tokens.extend(self.config.extra_special_tokens());

        // `added_tokens_decoder` overrules tokenizer.json, which overrules the legacy files.
        let has_added_tokens_decoder = self.config.added_tokens_decoder.is_some();
        let mut already_added: Vec<_> =
            tokenizer.get_added_tokens_decoder().into_values().map(|token| token.content).collect();
        let mut tokens = self.config.added_tokens();
        if !has_added_tokens_decoder {
            tokens.retain(|token| !already_added.contains(&token.content));
        }
        for token in &mut tokens {
            if !token.special && special_tokens.iter().any(|special| special.content == token.content) {
                token.special = true;
                if !has_added_tokens_decoder {
                    token.normalized = false;
                }
            }
        }
        already_added.extend(tokens.iter().map(|token| token.content.clone()));
        tokens.extend(special_tokens.into_iter().filter(|special| !already_added.contains(&special.content)));
        tokenizer.add_tokens(tokens).map_err(|cause| tokenizer_error(&cause))?;
        Ok(())
    }

    /// The post-processor that puts tokens such as `[CLS]` around a text, or `None` to keep the tokenizer's own.
    fn post_processor(&self, tokenizer: &Tokenizer) -> Result<Option<PostProcessorWrapper>> {
        let Some(Template { before_first, before_second, after_each }) = self.template() else { return Ok(None) };

        let mut special_tokens = json!({});
        for role in [before_first, before_second, after_each].into_iter().flatten() {
            let content = self.class.special_token(self.config, role).map_or(role.to_owned(), |token| token.content);
            match tokenizer.token_to_id(&content) {
                Some(id) => special_tokens[role] = json!({ "id": role, "ids": [id], "tokens": [content] }),
                // This tokenizer.json was not made for the class, so its own post-processor is the better guide.
                None if self.has_tokenizer_json => return Ok(None),
                None => return Err(error!(Input, "error-vocabulary-lacks", token = excerpt(&content))),
            }
        }
        let second_type_id = match self.class {
            TokenizerClass::Bert | TokenizerClass::DistilBert | TokenizerClass::Gpt2 => 1,
            _ => 0,
        };
        let single = template_pieces(before_first, "A", after_each, 0);
        let pair = [single.clone(), template_pieces(before_second, "B", after_each, second_type_id)].concat();
        let processor =
            json!({ "type": "TemplateProcessing", "single": single, "pair": pair, "special_tokens": special_tokens });
        serde_json::from_str(&processor.to_string()).map(Some).map_err(|cause| tokenizer_error(&cause))
    }

    /// The class's template, or `None` if the class keeps that of `tokenizer.json`.
    fn template(&self) -> Option<Template> {
        let cls = Some("cls_token");
        let sep = Some("sep_token");
        let bos = Some("bos_token");
        let eos = Some("eos_token");
        Some(match self.class {
            TokenizerClass::Bert | TokenizerClass::DistilBert => {
                Template { before_first: cls, before_second: None, after_each: sep }
            }
            TokenizerClass::Roberta => Template { before_first: cls, before_second: sep, after_each: sep },
            TokenizerClass::XlmRoberta => Template { before_first: bos, before_second: eos, after_each: eos },
            TokenizerClass::T5 => Template { before_first: None, before_second: None, after_each: eos },
            // transformers ignores `add_bos_token` and `add_eos_token` beside a tokenizer.json.
            TokenizerClass::Gpt2 if !self.has_tokenizer_json => {
                let before = if self.config.add_bos_token == Some(true) { bos } else { None };
                let after_each = if self.config.add_eos_token == Some(true) { eos } else { None };
                Template { before_first: before, before_second: before, after_each }
            }
            _ => return None,
        })
    }
}

/// The roles, such as "cls_token", of the special tokens that go around a text or a pair of texts.
struct Template {
    before_first: Option<&'static str>,
    before_second: Option<&'static str>,
    after_each: Option<&'static str>,
}

/// One text's part of a `TemplateProcessing`: `sequence`, which is "A" or "B", between the tokens with these roles.
fn template_pieces(before: Option<&str>, sequence: &str, after: Option<&str>, type_id: u8) -> Vec<Value> {
    let special_token = |role: &str| json!({ "SpecialToken": { "id": role, "type_id": type_id } });
    let mut pieces = Vec::new();
    if let Some(role) = before {
        pieces.push(special_token(role));
    }
    pieces.push(json!({ "Sequence": { "id": sequence, "type_id": type_id } }));
    if let Some(role) = after {
        pieces.push(special_token(role));
    }
    pieces
}

/// The tokenizer's pre-tokenizers in order, whether it has a sequence of them, one, or none.
fn pre_tokenizer_steps(tokenizer: &Tokenizer) -> &[PreTokenizerWrapper] {
    match tokenizer.get_pre_tokenizer() {
        Some(PreTokenizerWrapper::Sequence(steps)) => steps.as_ref(),
        Some(step) => std::slice::from_ref(step),
        None => &[],
    }
}

/// Refuses a `field` that both files give, if they give it different values.
fn require_agreement(class: &str, field: &str, in_config: Option<bool>, in_tokenizer: Option<bool>) -> Result<()> {
    if let (Some(in_config), Some(in_tokenizer)) = (in_config, in_tokenizer) {
        let agree = in_config == in_tokenizer;
        ensure!(agree, Unsupported, "error-tokenizer-conflict", field = field, name = excerpt(class));
    }
    Ok(())
}
