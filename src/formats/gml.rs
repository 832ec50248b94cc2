//! GML: keys and values, where a value may be a list in square brackets.

use super::xml::{Attributes, Elements, unescaped};
use super::{MAX_DEPTH, Reader};
use crate::base::error::Result;
use crate::data::graph::GivenGraph;
use crate::{ensure, error};

/// Words, brackets and strings. A string keeps its opening quote.
pub fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once(['\n', '\r']).map_or("", |(_, after)| after).trim_start();
        }
        let (length, skipped) = match rest.chars().next()? {
            '[' | ']' => (1, 0),
            '"' => (rest[1..].find('"')? + 1, 1),
            _ => (rest.find(|letter: char| letter.is_whitespace() || "[]".contains(letter)).unwrap_or(rest.len()), 0),
        };
        let word = &rest[..length];
        rest = &rest[length + skipped..];
        Some(word)
    })
}

impl Reader<'_> {
    pub(super) fn gml(&mut self, text: &str) -> Result<GivenGraph> {
        let mut words = words(text);
        let mut path = Vec::<String>::new();
        let mut fields = Attributes::new();
        let mut elements = Elements::default();
        let mut graphs = 0_usize;
        elements.links.directed = Some(false);
        while let Some(key) = words.next().map(str::to_lowercase) {
            if key == "]" {
                match (path.pop().as_deref(), path.len()) {
                    (Some("edge"), 1) => self.add_edge(&mut elements, std::mem::take(&mut fields))?,
                    (Some("node"), 1) => self.add_node(&mut elements, std::mem::take(&mut fields))?,
                    (Some("graph"), 0) => graphs += 1,
                    (_, 1) => fields.clear(),
                    _ => {}
                }
                continue;
            }
            match (words.next().ok_or_else(|| error!(Input, "error-cut-off", file = self.file))?, path.len()) {
                ("[", _) => path.push(key),
                (value, 1) if key == "directed" => elements.links.directed = Some(value != "0"),
                (value, 2) => add_field(&mut fields, key, unescaped(value.strip_prefix('"').unwrap_or(value))),
                _ => {}
            }
            ensure!(path.len() <= MAX_DEPTH, Limit, "error-too-deep", file = self.file, most = MAX_DEPTH);
        }
        ensure!(path.is_empty(), Input, "error-cut-off", file = self.file);
        ensure!(graphs <= 1, Input, "error-several-graphs", file = self.file, count = graphs);
        self.graph_of_elements(elements)
    }
}

/// networkx writes a list, such as one weight for each head, by repeating its key.
fn add_field(fields: &mut Attributes, key: String, value: String) {
    match fields.get_mut(&key) {
        Some(list) => {
            if list.starts_with('[') && list.ends_with(']') {
                list.pop();
            } else {
                list.insert(0, '[');
            }
            list.extend([", ", &value, "]"]);
        }
        None => _ = fields.insert(key, value),
    }
}
