//! The bare tokenizer of a checkpoint that has a vocabulary but no `tokenizer.json`. `configure.rs` completes it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tokenizers::Tokenizer;

use super::class::Class;
use super::failure;
use super::settings::Settings;
use crate::base::decode::{parse_json, parse_text};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::error;
use crate::ml::checkpoint::CheckpointReader;

type Vocabulary = BTreeMap<String, u32>;

/// With the class that it is of. Where `class` does not read such files, the files decide.
pub async fn from_vocabulary(
    reader: &CheckpointReader,
    class: Class,
    settings: &Settings,
) -> Result<(Tokenizer, Class)> {
    let refused_name = match &class {
        Class::Other(name) => Some(name),
        Class::Llama | Class::T5 | Class::Generic => settings.tokenizer_class.as_ref(),
        Class::Bert | Class::DistilBert | Class::Roberta | Class::XlmRoberta | Class::Gpt2 => None,
    };
    if let Some(name) = refused_name {
        return Err(error!(Unsupported, "error-tokenizer-class", name = excerpt(name)));
    }
    let (description, class) = if let Some(words) = lines(reader, "vocab.txt").await? {
        let class = if class == Class::DistilBert { class } else { Class::Bert };
        let unknown = class.special_token(settings, "unk_token").unwrap_or_default();
        (word_piece(words.into_iter().zip(0..).collect(), &unknown.content), class)
    } else if let Some(vocabulary) = reader.small_file("vocab.json", |bytes| parse_json("vocab.json", bytes)).await? {
        let merges = lines(reader, "merges.txt").await?;
        let merges = merges.ok_or_else(|| error!(Input, "error-missing-file", file = "merges.txt"))?;
        let class = if matches!(class, Class::Gpt2 | Class::Generic) { Class::Gpt2 } else { Class::Roberta };
        (byte_pairs(vocabulary, merges), class)
    } else {
        return Err(error!(Unsupported, "error-no-tokenizer"));
    };
    let tokenizer = serde_json::from_str(&description.to_string()).map_err(|cause| failure(&cause))?;
    Ok((tokenizer, class))
}

fn word_piece(vocabulary: Vocabulary, unknown: &str) -> Value {
    json!({
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "decoder": { "type": "WordPiece", "prefix": "##", "cleanup": true },
        "model": {
            "type": "WordPiece",
            "unk_token": unknown,
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": vocabulary,
        },
    })
}

fn byte_pairs(vocabulary: Vocabulary, mut merges: Vec<String>) -> Value {
    merges.retain(|line| !line.is_empty() && !line.starts_with("#version"));
    let byte_level = json!({ "type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false });
    json!({
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": { "type": "BPE", "vocab": vocabulary, "merges": merges },
    })
}

/// Ends of lines may be LF, CRLF or CR. Other Unicode spaces are tokens in some vocabularies, so they stay.
async fn lines(reader: &CheckpointReader, file: &str) -> Result<Option<Vec<String>>> {
    let split = |bytes: &[u8]| {
        let text = parse_text(file, bytes)?.replace("\r\n", "\n");
        Ok(text.split_terminator(['\n', '\r']).map(|line| line.trim_matches([' ', '\t']).to_owned()).collect())
    };
    reader.small_file(file, split).await
}
