//! The settings that elements with the same `link` attribute share. `www/js/links.js` passes them on.

use crate::state::{Link, SettingsPatch};

/// The input, with what decides the tokens that are generated from it, and then the selection.
const SHARED_SETTINGS: [&str; 15] = [
    "text",
    "text-pair",
    "target",
    "image",
    "generate",
    "temperature",
    "top-k",
    "top-p",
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
///
/// A file's first change writes down the head that it opened on. That is no change, so `shown_head` says which it was.
pub fn shared_changes(before: &Link, after: &Link, shown_head: Option<&str>) -> SettingsPatch {
    let [before, after] = [before, after].map(Link::parameters);
    let value = |all: &[(String, String)], name: &str| Some(all.iter().find(|(known, _)| known == name)?.1.clone());
    let differs = |name: &str| value(&before, name) != value(&after, name);
    // A head's number means nothing without its layer, so the two go together.
    let head = ["layer", "head"].map(|name| value(&after, name).unwrap_or_default()).join(".");
    let is_new_head = (differs("layer") || differs("head")) && shown_head != Some(&head);
    let is_changed = |name: &&str| if matches!(*name, "layer" | "head") { is_new_head } else { differs(name) };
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
        assert_eq!(shared_changes(&before, &after, None), [change("text", "b"), reset("query")]);
        let next_head = Link::parse("#/explore?text=a&layer=1&head=3&query=2");
        assert_eq!(shared_changes(&before, &next_head, None), [change("layer", 1), change("head", 3)]);

        let clicked = Link::parse("#/heatmap?layer=4&head=11&query=2");
        assert_eq!(shared_changes(&Link::parse("#/heatmap"), &clicked, Some("4.11")), [change("query", 2)]);
    }
}
