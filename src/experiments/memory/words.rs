//! The memory networks' vocabulary, and its tokenizer.
//!
//! `tools/memory/train_networks.py` has the same words, with the same ids.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::strings::{Language, excerpt};
use crate::{error, message};

pub const PEOPLE: Range<usize> = 0..4;
pub const PLACES: Range<usize> = 4..10;
pub const THINGS: Range<usize> = 10..13;
pub const WENT: usize = 13;
pub const TOOK: usize = 14;
pub const DROPPED: usize = 15;
pub const WHERE: usize = 16;
pub const VOCABULARY_SIZE: usize = 17;

/// For each word, by its id, the key of the message that lists its spellings.
const WORD_KEYS: [&str; VOCABULARY_SIZE] = [
    "memory-word-mary",
    "memory-word-john",
    "memory-word-sandra",
    "memory-word-daniel",
    "memory-word-kitchen",
    "memory-word-garden",
    "memory-word-office",
    "memory-word-hallway",
    "memory-word-bedroom",
    "memory-word-bathroom",
    "memory-word-apple",
    "memory-word-football",
    "memory-word-milk",
    "memory-word-went",
    "memory-word-took",
    "memory-word-dropped",
    "memory-word-where",
];
/// The key of the message that lists words such as "the", which a story may contain and the networks never see.
const STOP_WORDS_KEY: &str = "memory-stop-words";

/// One way to write a word, in lower case.
struct Spelling {
    text: String,
    /// A stop word has none.
    id: Option<usize>,
}

/// The alternatives that a message lists, with the usual one first.
fn alternatives(key: &'static str, language: Language) -> Vec<String> {
    message!(key).in_language(language).split('/').map(|spelling| spelling.trim().to_owned()).collect()
}

/// Each word's usual spelling in the reader's language, by its id.
pub fn vocabulary() -> Vec<String> {
    WORD_KEYS.iter().map(|key| alternatives(key, Language::current()).swap_remove(0)).collect()
}

/// Every spelling in the reader's language, and in English, which is always understood.
fn known_spellings() -> Vec<Spelling> {
    let mut spellings = Vec::new();
    for language in [Language::current(), Language::English] {
        for id in (0..VOCABULARY_SIZE).map(Some).chain([None]) {
            let key = id.map_or(STOP_WORDS_KEY, |id| WORD_KEYS[id]);
            for text in alternatives(key, language) {
                spellings.push(Spelling { text: text.to_lowercase(), id });
            }
        }
    }
    spellings
}

impl Spelling {
    /// Whether a run of letters begins with this word. An English word must not go on into more English letters.
    fn begins(&self, run: &str) -> bool {
        let Some(rest) = run.strip_prefix(&self.text) else { return false };
        !self.text.is_ascii() || !rest.starts_with(|letter: char| letter.is_ascii())
    }
}

/// The ids of a sentence's words, without its stop words. An unknown word is an error.
pub fn tokenize(sentence: &str) -> Result<Vec<usize>> {
    let spellings = known_spellings();
    let mut ids = Vec::new();
    for mut run in sentence.to_lowercase().split(|letter: char| !letter.is_alphanumeric()) {
        // Chinese has no spaces, so a run of letters may hold several words. The longest that fits is taken.
        while !run.is_empty() {
            let candidates = spellings.iter().filter(|spelling| spelling.begins(run));
            let Some(word) = candidates.max_by_key(|spelling| spelling.text.len()) else {
                return Err(error!(Input, "error-unknown-word", word = excerpt(run), words = vocabulary().join(", ")));
            };
            if let Some(id) = word.id {
                ids.push(id);
            }
            run = &run[word.text.len()..];
        }
    }
    Ok(ids)
}
