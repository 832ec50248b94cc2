//! Applies `tokenizer_config.json` to a tokenizer, as transformers does when it loads one.
//!
//! transformers builds each class's pipeline afresh, and so drops steps that a model was trained with, such as
//! SmolLM2's splitting of digits. Here a published step stays, unless a setting contradicts it.

use serde_json::{Value, json};
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::pre_tokenizers::metaspace::{Metaspace, PrependScheme};
use tokenizers::pre_tokenizers::sequence::Sequence;
use tokenizers::pre_tokenizers::whitespace::WhitespaceSplit;
use tokenizers::{ModelWrapper, NormalizerWrapper, PostProcessorWrapper, PreTokenizerWrapper, Tokenizer};

use super::class::Class;
use super::failure;
use super::settings::{ROLES, Settings};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::{ensure, error};

pub struct Configuration<'a> {
    pub class: &'a Class,
    pub settings: &'a Settings,
    /// The tokenizer came from a `tokenizer.json`, and not from a bare vocabulary.
    pub is_published: bool,
}

impl Configuration<'_> {
    pub fn apply(&self, tokenizer: &mut Tokenizer) -> Result<()> {
        self.set_splitting(tokenizer)?;
        self.add_tokens(tokenizer)?;
        if let Some(post_processor) = self.post_processor(tokenizer)? {
            tokenizer.with_post_processor(Some(post_processor));
        }
        tokenizer.set_encode_special_tokens(self.settings.split_special_tokens.unwrap_or(false));
        Ok(())
    }

    /// The normalizer and the pre-tokenizer.
    fn set_splitting(&self, tokenizer: &mut Tokenizer) -> Result<()> {
        let settings = self.settings;
        let steps = pre_tokenizer_steps(tokenizer);
        let byte_level_prefix = steps.iter().find_map(|step| match step {
            PreTokenizerWrapper::ByteLevel(step) => Some(step.add_prefix_space),
            _ => None,
        });
        let metaspace_scheme = steps.iter().find_map(|step| match step {
            PreTokenizerWrapper::Metaspace(step) => Some(step.prepend_scheme),
            _ => None,
        });
        match self.class {
            Class::Bert | Class::DistilBert if matches!(tokenizer.get_model(), ModelWrapper::WordPiece(_)) => {
                let splits_chinese = settings.tokenize_chinese_chars.unwrap_or(true);
                let lowercase = settings.do_lower_case.unwrap_or(true);
                let normalizer = BertNormalizer::new(true, splits_chinese, settings.strip_accents, lowercase);
                tokenizer.with_normalizer(Some(normalizer)).map_err(|cause| failure(&cause))?;
            }
            Class::Gpt2 | Class::Roberta => {
                let prefix = settings.add_prefix_space.unwrap_or(false);
                if byte_level_prefix == Some(!prefix) {
                    tokenizer.with_pre_tokenizer(Some(ByteLevel::default().add_prefix_space(prefix)));
                }
            }
            Class::XlmRoberta | Class::T5 => {
                let prefix = *self.class == Class::T5 || settings.add_prefix_space.unwrap_or(true);
                let scheme = if prefix { PrependScheme::Always } else { PrependScheme::Never };
                if metaspace_scheme.is_some_and(|published| published != scheme) {
                    let steps = vec![WhitespaceSplit.into(), Metaspace::new('▁', scheme, true).into()];
                    tokenizer.with_pre_tokenizer(Some(Sequence::new(steps)));
                }
            }
            // transformers, too, takes a byte-level tokenizer.json as it is, whatever its class.
            Class::Llama if byte_level_prefix.is_none() => {
                let scheme = match (settings.add_prefix_space, settings.legacy) {
                    (Some(false), _) => PrependScheme::Never,
                    (_, Some(true)) => PrependScheme::Always,
                    _ => PrependScheme::First,
                };
                tokenizer.with_normalizer(None::<NormalizerWrapper>).map_err(|cause| failure(&cause))?;
                tokenizer.with_pre_tokenizer(Some(Metaspace::new('▁', scheme, false)));
            }
            // What an unknown class would do with a setting is not known, so the two files must agree.
            Class::Other(class) => {
                let lowercase = match tokenizer.get_normalizer() {
                    Some(NormalizerWrapper::BertNormalizer(normalizer)) => Some(normalizer.lowercase),
                    _ => None,
                };
                let prefix = byte_level_prefix.or(metaspace_scheme.map(|scheme| scheme != PrependScheme::Never));
                require_agreement(class, "do_lower_case", settings.do_lower_case, lowercase)?;
                require_agreement(class, "add_prefix_space", settings.add_prefix_space, prefix)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Each token that is new to the vocabulary takes the next id.
    fn add_tokens(&self, tokenizer: &mut Tokenizer) -> Result<()> {
        let mut specials = Vec::new();
        for role in ROLES {
            let token = self.class.special_token(self.settings, role);
            // A class's own token means nothing to a vocabulary that lacks it.
            specials.extend(
                token.filter(|token| self.settings.mentions(role) || tokenizer.token_to_id(&token.content).is_some()),
            );
        }
        specials.extend(self.settings.extra_special_tokens());

        // `added_tokens_decoder` overrules tokenizer.json, which overrules the older files.
        let mut known: Vec<_> = tokenizer.get_added_tokens_decoder().into_values().map(|token| token.content).collect();
        let mut tokens = self.settings.added_tokens();
        if self.settings.added_tokens_decoder.is_none() {
            tokens.retain(|token| !known.contains(&token.content));
        }
        for token in &mut tokens {
            if !token.special && specials.iter().any(|special| special.content == token.content) {
                token.special = true;
                token.normalized &= self.settings.added_tokens_decoder.is_some();
            }
        }
        known.extend(tokens.iter().map(|token| token.content.clone()));
        tokens.extend(specials.into_iter().filter(|special| !known.contains(&special.content)));
        tokenizer.add_tokens(tokens).map_err(|cause| failure(&cause))?;
        Ok(())
    }

    /// What puts markers such as `[CLS]` around a text. `None` leaves the tokenizer's own.
    fn post_processor(&self, tokenizer: &Tokenizer) -> Result<Option<PostProcessorWrapper>> {
        let bos = self.settings.add_bos_token.unwrap_or(false).then_some("bos_token");
        let eos = self.settings.add_eos_token.unwrap_or(false).then_some("eos_token");
        let markers = match self.class {
            Class::Bert | Class::DistilBert => {
                Markers { first: Some("cls_token"), between: None, end: Some("sep_token") }
            }
            Class::Roberta => Markers { first: Some("cls_token"), between: Some("sep_token"), end: Some("sep_token") },
            Class::XlmRoberta => {
                Markers { first: Some("bos_token"), between: Some("eos_token"), end: Some("eos_token") }
            }
            Class::T5 => Markers { first: None, between: None, end: Some("eos_token") },
            // transformers ignores `add_bos_token` and `add_eos_token` beside a tokenizer.json.
            Class::Gpt2 if !self.is_published => Markers { first: bos, between: bos, end: eos },
            _ => return Ok(None),
        };

        let mut special_tokens = json!({});
        for role in [markers.first, markers.between, markers.end].into_iter().flatten() {
            let content = self.class.special_token(self.settings, role).map_or(role.to_owned(), |token| token.content);
            match tokenizer.token_to_id(&content) {
                Some(id) => special_tokens[role] = json!({ "id": role, "ids": [id], "tokens": [content] }),
                // The file was not made for this class, and knows its own markers best.
                None if self.is_published => return Ok(None),
                None => return Err(error!(Input, "error-vocabulary-lacks", token = excerpt(&content))),
            }
        }
        let segment = |start: Option<&str>, text: &str, type_id: u8| -> Vec<Value> {
            let marker =
                |role: Option<&str>| role.map(|role| json!({ "SpecialToken": { "id": role, "type_id": type_id } }));
            let text = json!({ "Sequence": { "id": text, "type_id": type_id } });
            [marker(start), Some(text), marker(markers.end)].into_iter().flatten().collect()
        };
        let single = segment(markers.first, "A", 0);
        let second_type = u8::from(matches!(self.class, Class::Bert | Class::DistilBert | Class::Gpt2));
        let pair = [single.clone(), segment(markers.between, "B", second_type)].concat();
        let template =
            json!({ "type": "TemplateProcessing", "single": single, "pair": pair, "special_tokens": special_tokens });
        serde_json::from_str(&template.to_string()).map(Some).map_err(|cause| failure(&cause))
    }
}

/// The roles of the tokens that go around a text or a pair.
struct Markers {
    /// Before the first text.
    first: Option<&'static str>,
    /// Before the second text.
    between: Option<&'static str>,
    /// After each text.
    end: Option<&'static str>,
}

fn pre_tokenizer_steps(tokenizer: &Tokenizer) -> &[PreTokenizerWrapper] {
    match tokenizer.get_pre_tokenizer() {
        Some(PreTokenizerWrapper::Sequence(steps)) => steps.as_ref(),
        Some(step) => std::slice::from_ref(step),
        None => &[],
    }
}

fn require_agreement(class: &str, field: &str, stated: Option<bool>, published: Option<bool>) -> Result<()> {
    let agree = stated.zip(published).is_none_or(|(stated, published)| stated == published);
    ensure!(agree, Unsupported, "error-tokenizer-conflict", field = field, name = excerpt(class));
    Ok(())
}
