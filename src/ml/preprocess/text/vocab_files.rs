//! Builds a tokenizer from `vocab.txt`, or from `vocab.json` and `merges.txt`, where there is no `tokenizer.json`.
//!
//! It has only a pre-tokenizer, a model and a decoder. `configure.rs` adds the rest.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tokenizers::Tokenizer;

use super::class::TokenizerClass;
use super::config::TokenizerConfig;
use super::tokenizer_error;
use crate::base::decode::{parse_json, parse_text};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::error;
use crate::ml::checkpoint::CheckpointReader;

type Vocab = BTreeMap<String, u32>;

/// Returns the tokenizer and its class. If `class` does not read the kind of vocabulary that is found, the class that
/// is returned is one that does.
pub async fn read_tokenizer(
    reader: &CheckpointReader,
    class: TokenizerClass,
    config: &TokenizerConfig,
) -> Result<(Tokenizer, TokenizerClass)> {
    let unsupported_class = match &class {
        TokenizerClass::Other(name) => Some(name),
        TokenizerClass::Llama | TokenizerClass::T5 | TokenizerClass::Generic => config.tokenizer_class.as_ref(),
        TokenizerClass::Bert
        | TokenizerClass::DistilBert
        | TokenizerClass::Roberta
        | TokenizerClass::XlmRoberta
        | TokenizerClass::Gpt2 => None,
    };
    if let Some(name) = unsupported_class {
        return Err(error!(Unsupported, "error-tokenizer-class", name = excerpt(name)));
    }
    let (tokenizer_json, class) = if let Some(tokens) = read_lines(reader, "vocab.txt").await? {
        let class = if class == TokenizerClass::DistilBert { class } else { TokenizerClass::Bert };
        let unk_token = class.special_token(config, "unk_token").unwrap_or_default();
        (word_piece_json(tokens.into_iter().zip(0..).collect(), &unk_token.content), class)
    } else if let Some(vocab) = reader.read_small_file("vocab.json", |bytes| parse_json("vocab.json", bytes)).await? {
        let merges = read_lines(reader, "merges.txt").await?;
        let merges = merges.ok_or_else(|| error!(Input, "error-missing-file", file = "merges.txt"))?;
        let class = if matches!(class, TokenizerClass::Gpt2 | TokenizerClass::Generic) {
            TokenizerClass::Gpt2
        } else {
            TokenizerClass::Roberta
        };
        (byte_level_bpe_json(vocab, merges), class)
    } else {
        return Err(error!(Unsupported, "error-no-tokenizer"));
    };
    let tokenizer = serde_json::from_str(&tokenizer_json.to_string()).map_err(|cause| tokenizer_error(&cause))?;
    Ok((tokenizer, class))
}

/// The `tokenizer.json` that BERT's `vocab.txt` stands for.
fn word_piece_json(vocab: Vocab, unk_token: &str) -> Value {
    json!({
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "decoder": { "type": "WordPiece", "prefix": "##", "cleanup": true },
        "model": {
            "type": "WordPiece",
            "unk_token": unk_token,
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": vocab,
        },
    })
}

/// The `tokenizer.json` that GPT-2's `vocab.json` and `merges.txt` stand for.
fn byte_level_bpe_json(vocab: Vocab, mut merges: Vec<String>) -> Value {
    merges.retain(|line| !line.is_empty() && !line.starts_with("#version"));
    let byte_level = json!({ "type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false });
    json!({
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": { "type": "BPE", "vocab": vocab, "merges": merges },
    })
}

/// The lines of a file, which may end in LF, CRLF or CR. Only spaces and tabs are trimmed from them, since other
/// Unicode spaces are tokens in some vocabularies.
async fn read_lines(reader: &CheckpointReader, file: &str) -> Result<Option<Vec<String>>> {
    let split = |bytes: &[u8]| {
        let text = parse_text(file, bytes)?.replace("\r\n", "\n");
        Ok(text.split_terminator(['\n', '\r']).map(|line| line.trim_matches([' ', '\t']).to_owned()).collect())
    };
    reader.read_small_file(file, split).await
}
