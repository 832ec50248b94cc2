//! The settings that elements with the same `link` attribute share. `www/js/links.js` passes them on.

use crate::state::{Link, SettingsPatch};

/// The input, with what decides the tokens that are generated from it, and then the selection.
const SHARED_SETTINGS: [&str; 14] = [
    "text",
    "text-pair",
    "target",
    "image",
    "generate",
    "temperature",
    "top-k",
    "seed",
    "kind",
    "layer",
    "head",
    "query",
    "key",
    "node",
];

pub fn is_shared(name: &str) -> bool {
    SHARED_SETTINGS.contains(&name)
}

/// The patch that makes the same change to the shared settings as that from `before` to `after`.
pub fn shared_changes(before: &Link, after: &Link) -> SettingsPatch {
    let [before, after] = [before, after].map(Link::parameters);
    let value = |all: &[(String, String)], name: &str| Some(all.iter().find(|(known, _)| known == name)?.1.clone());
    let differs = |name: &str| value(&before, name) != value(&after, name);
    // A head's number means nothing without its layer, so the two go together.
    let is_new_head = differs("layer") || differs("head");
    let is_changed = |name: &&str| differs(name) || (is_new_head && matches!(*name, "layer" | "head"));
    SHARED_SETTINGS.into_iter().filter(is_changed).map(|name| (name.to_owned(), value(&after, name))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::{change, reset};

    #[test]
    fn only_what_changed_in_the_input_or_the_selection_is_shared() {
        let before = Link::parse("#/explore?text=a&layer=1&query=2");
        let after = Link::parse("#/explore?text=b&layer=1&view=arcs");
        assert_eq!(shared_changes(&before, &after), [change("text", "b"), reset("query")]);
        let next_head = Link::parse("#/explore?text=a&layer=1&head=3&query=2");
        assert_eq!(shared_changes(&before, &next_head), [change("layer", 1), change("head", 3)]);
    }
}
