//! Which of a figure's controls and panels are shown, as the attribute `controls` says.

use crate::base::strings::{Message, excerpt};
use crate::message;

/// The names of the buttons in every figure's bar.
pub const BAR_CONTROLS: [&str; 4] = ["share", "export", "table", "present"];
const NONE: &str = "none";

/// Either every control, which is the default, or only those that are named.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Controls(Option<String>);

impl Controls {
    /// The figure, its legend and its caption alone.
    pub fn none() -> Self {
        Self::only([])
    }

    pub fn only<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let list = names.into_iter().collect::<Vec<_>>().join(" ");
        Self(Some(if list.is_empty() { NONE.to_owned() } else { list }))
    }

    /// Reads names that are separated by spaces or commas. As on a `<video>`, a bare `controls` means all of them.
    pub fn parse(text: &str) -> Self {
        let text = text.to_ascii_lowercase();
        let names: Vec<_> = text.split([' ', ',', '\t', '\r', '\n']).filter(|name| !name.is_empty()).collect();
        match names[..] {
            [] | ["all"] => Self::default(),
            _ => Self::only(names.into_iter().filter(|&name| name != NONE)),
        }
    }

    /// The value of the attribute, which is absent if every control is shown.
    pub fn value(&self) -> Option<&str> {
        self.0.as_deref()
    }

    pub fn is_all(&self) -> bool {
        self.0.is_none()
    }

    /// The names that the attribute lists.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.value().unwrap_or(NONE).split(' ').filter(|&name| name != NONE)
    }

    pub fn shows(&self, name: &str) -> bool {
        self.is_all() || self.names().any(|shown| shown == name)
    }

    /// These controls, and also those in `more`.
    pub fn and(&self, more: &[&str]) -> Self {
        let added = more.iter().copied().filter(|name| !self.shows(name));
        if self.is_all() { Self::default() } else { Self::only(self.names().chain(added)) }
    }

    /// A notice about any names that are not among `known`, which is a figure's own names with spaces between them.
    pub fn unknown_notice(&self, known: &str) -> Option<Message> {
        let is_known = |name: &str| BAR_CONTROLS.contains(&name) || known.split(' ').any(|known| known == name);
        let unknown = self.names().filter(|name| !is_known(name)).collect::<Vec<_>>().join(" ");
        let known = format!("{known} {}", BAR_CONTROLS.join(" "));
        (!unknown.is_empty()).then(|| message!("notice-controls", unknown = excerpt(&unknown), known = known))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_however_they_are_separated() {
        let controls = Controls::parse(" Text,\n head ");
        assert_eq!(controls.value(), Some("text head"));
        assert!(controls.shows("head") && !controls.shows("heads"));
        assert_eq!(Controls::parse("NONE"), Controls::none());
        assert_eq!(Controls::parse("none text").value(), Some("text"));
    }

    #[test]
    fn a_bare_attribute_shows_everything() {
        assert!(Controls::parse("").is_all() && Controls::parse("all").is_all());
        assert!(Controls::default().and(&["text"]).is_all());
        assert_eq!(Controls::parse("head").and(&["text", "head"]).value(), Some("head text"));
    }

    #[test]
    fn an_unknown_name_is_quoted_beside_the_known_ones() {
        assert_eq!(Controls::parse("text share").unknown_notice("text head"), None);
        let notice = Controls::parse("txt head").unknown_notice("text head").unwrap().to_string();
        assert!(notice.contains("“txt”") && notice.contains("text head share"), "{notice}");
    }
}
