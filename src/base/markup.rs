//! Escapes text for HTML and XML, and recognises the characters that could hide in it.

/// Escapes a text for use as content, or as an attribute in double quotes. What XML cannot hold becomes U+FFFD.
pub fn escape(text: &str) -> String {
    let mut markup = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => markup.push_str("&amp;"),
            '<' => markup.push_str("&lt;"),
            '>' => markup.push_str("&gt;"),
            '"' => markup.push_str("&quot;"),
            // Markdown and template engines around a pasted snippet would act on the last three.
            '\t' | '\n' | '\r' | '`' | '{' | '}' => markup.push_str(&format!("&#{};", u32::from(letter))),
            '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => markup.push('\u{FFFD}'),
            _ => markup.push(letter),
        }
    }
    markup
}

/// Writes ` name="value"` for each pair. Names are not escaped, so they must be the program's own, or checked.
pub fn attributes<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    pairs.into_iter().map(|(name, value)| format!(" {name}=\"{}\"", escape(value))).collect()
}

/// Whether a character is invisible formatting, such as a soft hyphen or a mark that reverses the text around it.
pub fn is_formatting(character: char) -> bool {
    matches!(
        character,
        '\u{AD}'
            | '\u{61C}'
            | '\u{200B}'
            | '\u{200E}'
            | '\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2060}'..='\u{2069}'
            | '\u{FEFF}'
    )
}

/// A character's name in the form `U+202E`.
pub fn code_point(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}
