//! Text to token ids, by the checkpoint's own tokenizer.

mod generated;
mod labels;
mod rebuild;

use serde::Deserialize;
use tokenizers::normalizers::Precompiled;

use self::labels::{Piece, label_pieces};
use crate::checkpoint::Reader;
use crate::decode::parse_json;
use crate::error::Result;
use crate::facts::{Token, TokenKind};
use crate::strings::excerpt;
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
}

impl Tokenizer {
    pub async fn read(reader: &Reader, model_type: &str) -> Result<Self> {
        let mut inner = match reader.small_file(FILE, parse).await? {
            Some(published) => published,
            None => rebuild::from_vocabulary(reader, model_type).await?,
        };
        // Some checkpoints ask for both. Padding would add tokens, and truncation would silently drop text.
        inner.with_padding(None).with_truncation(None).map_err(|cause| failure(&*cause))?;

        let specials: Vec<_> =
            inner.get_added_tokens_decoder().into_iter().filter(|(_, added)| added.special).collect();
        let find =
            |names: [&str; 2]| specials.iter().find(|(_, added)| names.contains(&&*added.content)).map(|(id, _)| *id);
        let (mask_id, unknown_id) = (find(["[MASK]", "<mask>"]), find(["[UNK]", "<unk>"]));
        Ok(Self { mask_id, unknown_id, special_ids: specials.iter().map(|(id, _)| *id).collect(), inner })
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
                let (id, (start, end)) = (encoded.get_ids()[index], encoded.get_offsets()[index]);
                let kind = if added[index] == 1 { TokenKind::Special } else { self.kind(id) };
                let (spelling, sentence) = (self.spelling(id), sentences[index].unwrap_or(0).min(1));
                Piece { id, kind, spelling, sentence, bytes: start..end }
            })
            .collect();
        Ok(Encoding { tokens: label_pieces(texts, &pieces), segments: encoded.get_type_ids().to_vec() })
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

fn failure(cause: &dyn std::fmt::Display) -> error::Error {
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
