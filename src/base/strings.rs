//! Translates messages. Every text that a user sees is a Fluent message in `www/locales`.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt;

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};
use serde::{Deserialize, Serialize};

/// The English messages that every WebAssembly module has. Other languages are loaded when they are needed.
const ENGLISH: [&str; 5] = [
    include_str!("../../www/locales/en/errors.ftl"),
    include_str!("../../www/locales/en/interface.ftl"),
    include_str!("../../www/locales/en/sharing.ftl"),
    include_str!("../../www/locales/en/export.ftl"),
    include_str!("../../www/locales/en/files.ftl"),
];

/// The English messages of the worker's errors, which the page shows too. Both load them as they start.
pub const WORKER_MESSAGES: &str = concat!(
    include_str!("../../www/locales/en/engine.ftl"),
    include_str!("../../www/locales/en/graph-errors.ftl"),
    include_str!("../../www/locales/en/lesson-errors.ftl"),
    include_str!("../../www/locales/en/loading.ftl"),
    include_str!("../../www/locales/en/readers.ftl"),
);

/// The English messages of the figures that the small viewer lacks. `src/bin` adds those of the site's pages.
pub const FIGURE_MESSAGES: &str = concat!(
    include_str!("../../www/locales/en/explorer.ftl"),
    include_str!("../../www/locales/en/figures.ftl"),
    include_str!("../../www/locales/en/graph.ftl"),
);

/// A Fluent key with its arguments. It is translated only when it is shown, so it can be sent from the worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub key: Cow<'static, str>,
    pub arguments: Vec<(Cow<'static, str>, Argument)>,
}

/// The value of a message's variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    /// A number, which can choose among plural forms.
    Count(f64),
    Text(String),
}

impl From<usize> for Argument {
    fn from(count: usize) -> Self {
        Self::Count(count as f64)
    }
}

impl From<u64> for Argument {
    fn from(count: u64) -> Self {
        Self::Count(count as f64)
    }
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&String> for Argument {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// Builds a `Message`: `message!("key", name = value, …)`.
#[macro_export]
macro_rules! message {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::base::strings::Message {
            key: $key.into(),
            arguments: vec![$((stringify!($name).into(), $value.into())),*],
        }
    };
}

/// Translates a `message!` into the current language at once.
#[macro_export]
macro_rules! t {
    ($($message:tt)*) => { $crate::message!($($message)*).to_string() };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

thread_local! {
    static CURRENT: Cell<Language> = const { Cell::new(Language::English) };
    static BUNDLES: RefCell<[FluentBundle<FluentResource>; 2]> = RefCell::new(Language::ALL.map(|language| {
        let mut bundle = FluentBundle::new(vec![language.tag().parse().expect("a language tag")]);
        // Isolation marks would end up in API errors. The interface isolates tokens with <bdi> instead.
        bundle.set_use_isolating(false);
        if language == Language::English {
            // Native builds have no download to keep small, and so begin with all the messages.
            let mut source = ENGLISH.concat();
            if cfg!(not(target_arch = "wasm32")) {
                source.extend([WORKER_MESSAGES, FIGURE_MESSAGES]);
            }
            add_messages(&mut bundle, source);
        }
        bundle
    }));
}

/// Adds a Fluent file to a bundle. If the file has syntax errors, the messages that did parse are still added.
fn add_messages(bundle: &mut FluentBundle<FluentResource>, source: String) {
    bundle.add_resource_overriding(FluentResource::try_new(source).unwrap_or_else(|(parsed, _)| parsed));
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Chinese];

    /// The language's BCP 47 tag, which also names its folder in `www/locales`.
    pub fn tag(self) -> &'static str {
        ["en", "zh"][self as usize]
    }

    /// The language of a tag, ignoring any region, as in `zh-CN`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let base = tag.trim().split(['-', '_']).next()?;
        Self::ALL.into_iter().find(|language| language.tag().eq_ignore_ascii_case(base))
    }

    pub fn current() -> Self {
        CURRENT.get()
    }

    /// The current language, or `None` if that is English, which a link need not name.
    pub fn current_translation() -> Option<Self> {
        Some(Self::current()).filter(|&language| language != Self::English)
    }

    /// Makes this the current language.
    pub fn make_current(self) {
        CURRENT.set(self);
    }

    /// Adds the messages of a Fluent file.
    pub fn add_messages(self, source: String) {
        BUNDLES.with_borrow_mut(|bundles| add_messages(&mut bundles[self as usize], source));
    }
}

impl Message {
    /// The message's text in a language. It falls back to English, and then to the key itself.
    pub fn in_language(&self, language: Language) -> String {
        let mut arguments = FluentArgs::new();
        for (name, value) in &self.arguments {
            match value {
                Argument::Count(count) => arguments.set(name.as_ref(), *count),
                Argument::Text(text) => arguments.set(name.as_ref(), text.as_str()),
            }
        }
        BUNDLES.with_borrow(|bundles| {
            let translated = [language, Language::English].into_iter().find_map(|language| {
                let bundle = &bundles[language as usize];
                let pattern = bundle.get_message(&self.key)?.value()?;
                Some(bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned())
            });
            translated.unwrap_or_else(|| self.key.to_string())
        })
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.in_language(Language::current()))
    }
}

/// A size in decimal megabytes, as hubs state them.
pub fn megabytes(bytes: u64) -> String {
    let size = bytes as f64 / 1e6;
    t!("megabytes", size = if size < 9.95 { format!("{size:.1}") } else { format!("{size:.0}") })
}

/// A text for quoting in a message, cut short if it is long.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 160;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
