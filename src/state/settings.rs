//! The state of a lesson or of the graph page: named values, as a link or an element's attributes hold them.

use std::collections::BTreeMap;

/// Names with their new values. `None` goes back to the default.
pub type SettingsPatch = Vec<(String, Option<String>)>;

pub fn change(name: &str, value: impl ToString) -> (String, Option<String>) {
    (name.to_owned(), Some(value.to_string()))
}

pub fn reset(name: &str) -> (String, Option<String>) {
    (name.to_owned(), None)
}

/// HTML gives these a meaning on every element.
const NOT_SETTINGS: [&str; 23] = [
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

/// A setting can become an attribute in a snippet, so a link must not be able to name a handler or a style.
pub fn is_setting(name: &str) -> bool {
    let is_plain = name.starts_with(|letter: char| letter.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    is_plain
        && !NOT_SETTINGS.contains(&name)
        && !["on", "aria-", "data-", "hx-", "x-", "v-", "ng-"].iter().any(|start| name.starts_with(start))
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings(BTreeMap<String, String>);

impl Settings {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    pub fn apply(&mut self, patch: SettingsPatch) {
        for (name, value) in patch.into_iter().filter(|(name, _)| is_setting(name)) {
            match value {
                Some(value) => self.0.insert(name, value),
                None => self.0.remove(&name),
            };
        }
    }
}
