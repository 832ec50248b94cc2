//! Readable labels for tokens, whose spellings in a vocabulary (`Ġ`, `▁`, `çĮ«`) few can read.

use unicode_width::UnicodeWidthStr;

use super::markup::{code_point, is_formatting};

/// Drops the space that leads a word, and shows whatever else would be invisible.
pub fn make_visible(text: &str) -> String {
    spell_out(without_leading_space(text))
}

/// The text without its leading spaces, unless it is only white space.
pub fn without_leading_space(text: &str) -> &str {
    match text.trim_start_matches(' ') {
        rest if rest.trim().is_empty() => text,
        rest => rest,
    }
}

/// Replaces each invisible character with a symbol or its code point.
fn spell_out(text: &str) -> String {
    let stands_alone = text.width() == 0;
    let mut visible = String::new();
    for character in text.chars() {
        // Joiners and variation selectors shape their neighbours, so they show only when they have none.
        let is_joiner = matches!(character, '\u{200C}' | '\u{200D}' | '\u{FE00}'..='\u{FE0F}');
        let is_invisible = character.is_control()
            || character.is_whitespace()
            || is_formatting(character)
            || (is_joiner && stands_alone);
        match character {
            ' ' => visible.push('␣'),
            '\n' => visible.push('↵'),
            '\t' => visible.push('⇥'),
            _ if is_invisible => visible.push_str(&code_point(character)),
            // A combining mark needs something to sit on.
            _ if stands_alone && visible.is_empty() => visible.extend(['◌', character]),
            _ => visible.push(character),
        }
    }
    visible
}

/// A character that a token holds, wholly or in part.
#[derive(Clone, Copy)]
pub struct CharacterPart {
    pub character: char,
    /// Which of the character's parts this token holds, counted from 1.
    pub part: usize,
    /// How many tokens share the character.
    pub parts: usize,
}

/// The label of a token with these characters. A character that is split among tokens reads `猫[1/3]`.
pub fn label_with_parts(characters: &[CharacterPart]) -> String {
    let runs = characters.chunk_by(|a, b| a.parts == 1 && b.parts == 1);
    runs.map(|run| {
        let text = spell_out(&run.iter().map(|part| part.character).collect::<String>());
        match run[0] {
            CharacterPart { parts: 1, .. } => text,
            CharacterPart { part, parts, .. } => format!("{text}[{part}/{parts}]"),
        }
    })
    .collect()
}

/// The byte that a letter of GPT-2's byte-level alphabet stands for. Printable bytes stand for themselves, and the
/// other 68 are moved, in order, to U+0100 and up.
pub fn byte_level_byte(letter: char) -> Option<u8> {
    match u32::from(letter) {
        code @ (0x21..=0x7E | 0xA1..=0xAC | 0xAE..=0xFF) => Some(code as u8),
        code @ 0x100..=0x120 => Some((code - 0x100) as u8),
        code @ 0x121..=0x142 => Some((code - 0x121 + 0x7F) as u8),
        0x143 => Some(0xAD),
        _ => None,
    }
}

/// The bytes of a SentencePiece token, in which `▁` is a space and `<0xE5>` is one byte.
pub fn sentence_piece_bytes(token: &str) -> Vec<u8> {
    fallback_byte(token).map_or_else(|| token.replace('▁', " ").into_bytes(), |byte| vec![byte])
}

/// The byte that a SentencePiece token such as `<0xE5>` stands for.
fn fallback_byte(token: &str) -> Option<u8> {
    let digits = token.strip_prefix("<0x")?.strip_suffix('>').filter(|digits| digits.len() == 2)?;
    u8::from_str_radix(digits, 16).ok()
}

/// Labels the tokens of one text, from the UTF-8 bytes of each. A byte that is part of no character reads `<0xE5>`.
pub fn label_bytes(tokens: &[Vec<u8>]) -> Vec<String> {
    let bytes = tokens.concat();
    // The index of the token that each byte came from.
    let owners: Vec<usize> =
        tokens.iter().enumerate().flat_map(|(index, token)| std::iter::repeat_n(index, token.len())).collect();
    let mut characters: Vec<Vec<CharacterPart>> = vec![Vec::new(); tokens.len()];
    let mut offset = 0;
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let mut sharing_tokens = owners[offset..][..character.len_utf8()].to_vec();
            sharing_tokens.dedup();
            for (part, &token) in (1..).zip(&sharing_tokens) {
                characters[token].push(CharacterPart { character, part, parts: sharing_tokens.len() });
            }
            offset += character.len_utf8();
        }
        for byte in chunk.invalid() {
            let name = format!("<0x{byte:02X}>");
            let whole = |character| CharacterPart { character, part: 1, parts: 1 };
            characters[owners[offset]].extend(name.chars().map(whole));
            offset += 1;
        }
    }
    let label = |parts: &Vec<CharacterPart>| {
        let text: String = parts.iter().map(|part| part.character).collect();
        let leading_spaces = text.len() - without_leading_space(&text).len();
        label_with_parts(&parts[leading_spaces..])
    };
    characters.iter().map(label).collect()
}

/// The bytes of each token, if the list is spelt in the byte-level alphabet. Plain words such as `Größe` use some of
/// the same letters, so the list must also mark a space or a line end, or make characters of several bytes.
fn byte_level_bytes(tokens: &[String]) -> Option<Vec<Vec<u8>>> {
    let bytes_of = |token: &String| {
        let is_special = token.starts_with('<') && token.ends_with('>');
        let bytes: Option<Vec<u8>> = token.chars().map(byte_level_byte).collect();
        bytes.or_else(|| is_special.then(|| token.clone().into_bytes()))
    };
    let bytes: Vec<Vec<u8>> = tokens.iter().map(bytes_of).collect::<Option<_>>()?;
    let marks_space = tokens.iter().any(|token| token.starts_with(['Ġ', 'Ċ']));
    let whole = bytes.concat();
    let makes_characters = std::str::from_utf8(&whole).is_ok_and(|text| !text.is_ascii() && text != tokens.concat());
    (marks_space || makes_characters).then_some(bytes)
}

/// Labels for tokens as `convert_ids_to_tokens` gives them: byte-level, SentencePiece or plain.
pub fn label_vocabulary_tokens(tokens: &[String]) -> Vec<String> {
    let is_sentence_piece = tokens.iter().any(|token| token.starts_with('▁') || fallback_byte(token).is_some());
    let bytes = if is_sentence_piece {
        Some(tokens.iter().map(|token| sentence_piece_bytes(token)).collect())
    } else {
        byte_level_bytes(tokens)
    };
    match bytes {
        Some(bytes) => label_bytes(&bytes),
        None => tokens.iter().map(|token| label_plain(token)).collect(),
    }
}

/// The label of a token that is ordinary text. Control characters get a symbol, and so does a token of only spaces.
fn label_plain(token: &str) -> String {
    let picture = |letter: char| match letter {
        ' ' if token.trim().is_empty() => '␣'.into(),
        '\0'..' ' => char::from_u32(0x2400 + u32::from(letter)).unwrap_or(letter).into(),
        _ if is_formatting(letter) => code_point(letter),
        _ => letter.into(),
    };
    token.chars().map(picture).collect()
}
