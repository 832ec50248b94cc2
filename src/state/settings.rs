//! The state of a lesson or of the graph page: named values, as a link or an element's attributes hold them.

use std::collections::BTreeMap;

/// Names with their new values. `None` goes back to the default.
pub type SettingsPatch = Vec<(String, Option<String>)>;

/// The entry of a `SettingsPatch` that sets `name`.
pub fn change(name: &str, value: impl ToString) -> (String, Option<String>) {
    (name.to_owned(), Some(value.to_string()))
}

/// The entry of a `SettingsPatch` that returns `name` to its default.
pub fn reset(name: &str) -> (String, Option<String>) {
    (name.to_owned(), None)
}

/// The settings that say where a model is read from and run, and not what a figure shows.
pub const ENVIRONMENT_SETTINGS: [&str; 4] = ["backend", "hub", "autoload", "read-rows"];

/// HTML's global attributes, and the names that links and elements keep for themselves.
const RESERVED_NAMES: [&str; 23] = [
    "accesskey",
    "autofocus",
    "class",
    "contenteditable",
    "dir",
    "draggable",
    "exportparts",
    "hidden",
    "id",
    "inert",
    "is",
    "lang",
    "nonce",
    "part",
    "popover",
    "role",
    "slot",
    "status",
    "style",
    "tabindex",
    "title",
    "translate",
    "v",
];

/// The prefixes of event handlers, and of the attributes that assistive technology and web frameworks act on.
const RESERVED_PREFIXES: [&str; 7] = ["on", "aria-", "data-", "hx-", "x-", "v-", "ng-"];

/// Whether `name` is allowed as a setting. A setting can become an attribute in a snippet, so a link must not be able
/// to name a handler or a style.
pub fn is_setting(name: &str) -> bool {
    let is_plain = name.starts_with(|letter: char| letter.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    let has_reserved_prefix = RESERVED_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    is_plain && !RESERVED_NAMES.contains(&name) && !has_reserved_prefix
}

/// Values by name, as text. `Params` parses them where they are used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings(BTreeMap<String, String>);

impl Settings {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    /// Applies the patch, skipping any name that `is_setting` refuses.
    pub fn apply(&mut self, patch: SettingsPatch) {
        for (name, value) in patch {
            if !is_setting(&name) {
                continue;
            }
            match value {
                Some(value) => self.0.insert(name, value),
                None => self.0.remove(&name),
            };
        }
    }
}
