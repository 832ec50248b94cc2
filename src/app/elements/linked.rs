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
    let change = |name: &&str| {
        let [old, new] =
            [&before, &after].map(|all| all.iter().find(|(known, _)| known == name).map(|(_, value)| value));
        (old != new).then(|| ((*name).to_owned(), new.cloned()))
    };
    SHARED_SETTINGS.iter().filter_map(change).collect()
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
    }
}
