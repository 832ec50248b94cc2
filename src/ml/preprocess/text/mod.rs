//! Text to token ids, by the checkpoint's own tokenizer.

mod class;
mod configure;
mod generated;
mod labels;
mod rebuild;
mod settings;

use serde::Deserialize;
use tokenizers::ModelWrapper;
use tokenizers::normalizers::Precompiled;

use self::class::Class;
use self::configure::Configuration;
use self::labels::{Piece, label_pieces};
use self::settings::Settings;
use crate::base::decode::parse_json;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::token::{Token, TokenKind};
use crate::ml::checkpoint::CheckpointReader;
use crate::ml::checkpoint::config::Config;
use crate::{ensure, error};

const FILE: &str = "tokenizer.json";
/// Far more than any model here takes, and refused without the time it would take to count its tokens.
const MAX_CHARACTERS: usize = 200_000;

#[derive(Deserialize)]
struct Outline {
    #[serde(default)]
    normalizer: serde_json::Value,
}

#[derive(Clone, Default)]
pub struct Encoding {
    pub tokens: Vec<Token>,
    /// The segment embedding that each token takes.
    pub segments: Vec<u32>,
}

pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    mask_id: Option<u32>,
    unknown_id: Option<u32>,
    special_ids: Vec<u32>,
    gives_token_types: bool,
}

impl Tokenizer {
    pub async fn read(reader: &CheckpointReader, config: &Config) -> Result<Self> {
        let (published, settings) = futures::join!(reader.small_file(FILE, parse), Settings::read(reader));
        let (settings, published) = match (published?, settings?) {
            // With no settings beside it, a tokenizer.json is taken as it is.
            (Some(published), None) => return Self::new(published, &Settings::default(), true),
            (None, None) => (Settings::default().with_older_files(reader).await?, None),
            (published, Some(settings)) => (settings, published),
        };
        let is_published = published.is_some();
        let class = Class::of(&settings, config)?;
        let (mut inner, class) = match published {
            Some(published) => (published, class),
            None => rebuild::from_vocabulary(reader, class, &settings).await?,
        };
        Configuration { class: &class, settings: &settings, is_published }.apply(&mut inner)?;
        Self::new(inner, &settings, class.gives_token_types(&settings))
    }

    fn new(mut inner: tokenizers::Tokenizer, settings: &Settings, gives_token_types: bool) -> Result<Self> {
        // Some checkpoints ask for both. Padding would add tokens, and truncation would silently drop text.
        inner.with_padding(None).with_truncation(None).map_err(|cause| failure(&*cause))?;

        let specials: Vec<_> =
            inner.get_added_tokens_decoder().into_iter().filter(|(_, added)| added.special).collect();
        let find =
            |names: [&str; 2]| specials.iter().find(|(_, added)| names.contains(&&*added.content)).map(|(id, _)| *id);
        let mask_id = match settings.special_token("mask_token") {
            Some(token) => inner.token_to_id(&token.content),
            None => find(["[MASK]", "<mask>"]),
        };
        // The setting `unk_token` is no guide here: GPT-2 and many Llamas name their end token in it.
        let unknown_id = match inner.get_model() {
            ModelWrapper::WordPiece(model) => inner.token_to_id(&model.unk_token),
            _ => find(["[UNK]", "<unk>"]),
        };
        let special_ids = specials.iter().map(|(id, _)| *id).collect();
        Ok(Self { mask_id, unknown_id, special_ids, gives_token_types, inner })
    }

    pub fn mask_token(&self) -> Option<String> {
        self.inner.id_to_token(self.mask_id?)
    }

    pub fn encode(&self, text: &str, pair: Option<&str>, max_tokens: usize) -> Result<Encoding> {
        let texts = [text, pair.unwrap_or("")];
        let characters: usize = texts.iter().map(|text| text.chars().count()).sum();
        ensure!(characters <= MAX_CHARACTERS, Limit, "error-far-too-long", characters = characters, most = max_tokens);
        let encoded = match texts {
            [text, ""] => self.inner.encode(text, true),
            [text, pair] => self.inner.encode((text, pair), true),
        };
        let encoded = encoded.map_err(|cause| failure(&*cause))?;
        let added = encoded.get_special_tokens_mask();
        ensure!(!text.is_empty() && added.contains(&0), Input, "error-empty-text");
        ensure!(encoded.len() <= max_tokens, Limit, "error-too-long", tokens = encoded.len(), most = max_tokens);

        let sentences = encoded.get_sequence_ids();
        let pieces: Vec<_> = (0..encoded.len())
            .map(|index| {
                let id = encoded.get_ids()[index];
                let (start, end) = encoded.get_offsets()[index];
                let kind = if added[index] == 1 { TokenKind::Special } else { self.kind(id) };
                let spelling = self.spelling(id);
                let sentence = sentences[index].unwrap_or(0).min(1);
                Piece { id, kind, spelling, sentence, bytes: start..end }
            })
            .collect();
        let segments = if self.gives_token_types { encoded.get_type_ids().to_vec() } else { vec![0; encoded.len()] };
        Ok(Encoding { tokens: label_pieces(texts, &pieces), segments })
    }

    fn spelling(&self, id: u32) -> String {
        self.inner.id_to_token(id).unwrap_or_else(|| format!("#{id}"))
    }

    fn kind(&self, id: u32) -> TokenKind {
        match Some(id) {
            id if id == self.mask_id => TokenKind::Mask,
            id if id == self.unknown_id => TokenKind::Unknown,
            _ if self.special_ids.contains(&id) => TokenKind::Special,
            _ => TokenKind::Text,
        }
    }
}

fn failure(cause: &dyn std::fmt::Display) -> crate::base::error::Error {
    error!(Input, "error-tokenizer", cause = excerpt(&cause.to_string()))
}

/// The library panics on a damaged character map, so that is tried first.
fn parse(bytes: &[u8]) -> Result<tokenizers::Tokenizer> {
    let outline: Outline = parse_json(FILE, bytes)?;
    let damaged = |cause: &str| error!(Input, "error-bad-file", file = FILE, cause = cause);
    let steps =
        outline.normalizer["normalizers"].as_array().map_or(std::slice::from_ref(&outline.normalizer), Vec::as_slice);
    for step in steps.iter().filter(|step| step["type"] == "Precompiled") {
        serde_json::from_str::<Precompiled>(&step.to_string()).map_err(|_| damaged("precompiled_charsmap"))?;
    }
    parse_json(FILE, bytes)
}
