//! Text that stays text inside HTML or XML, and hides nothing.

/// For content, or for an attribute in double quotes. What XML cannot hold becomes U+FFFD.
pub fn escaped(text: &str) -> String {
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

/// ` name="value"` for each. The names must be the program's own, or checked.
pub fn attributes<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    pairs.into_iter().map(|(name, value)| format!(" {name}=\"{}\"", escaped(value))).collect()
}

/// It cannot be seen, and may turn the text around it.
pub fn is_formatting(character: char) -> bool {
    matches!(character, '\u{AD}' | '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}')
}

pub fn code_point(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}
