//! Reads GML, a graph format of keys and values, in which a value may be a list in square brackets.

use super::graph_elements::{Attributes, GraphElements, unescaped};
use super::{FileReader, MAX_DEPTH};
use crate::base::error::Result;
use crate::data::graph::GivenGraph;
use crate::{ensure, error};

/// Splits GML into words, brackets and strings, and skips comments. A string keeps its opening quote.
pub fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once(['\n', '\r']).map_or("", |(_, after)| after).trim_start();
        }
        let first = rest.chars().next()?;
        let length = match first {
            '[' | ']' => 1,
            '"' => rest[1..].find('"')? + 1,
            _ => rest.find(|letter: char| letter.is_whitespace() || "[]".contains(letter)).unwrap_or(rest.len()),
        };
        let word = &rest[..length];
        let closing_quote = usize::from(first == '"');
        rest = &rest[length + closing_quote..];
        Some(word)
    })
}

impl FileReader<'_> {
    pub(super) fn read_gml(&mut self, text: &str) -> Result<GivenGraph> {
        let mut words = words(text);
        // The keys of the lists that are open, such as `["graph", "edge"]`.
        let mut path = Vec::<String>::new();
        // The fields of the node or edge that is open.
        let mut fields = Attributes::new();
        let mut elements = GraphElements::default();
        let mut graphs = 0_usize;
        elements.builder.directed = Some(false);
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
            let value = words.next().ok_or_else(|| error!(Input, "error-cut-off", file = self.file))?;
            match path.len() {
                _ if value == "[" => path.push(key),
                1 if key == "directed" => elements.builder.directed = Some(value != "0"),
                2 => add_field(&mut fields, key, unescaped(value.strip_prefix('"').unwrap_or(value))),
                _ => {}
            }
            ensure!(path.len() <= MAX_DEPTH, Limit, "error-too-deep", file = self.file, most = MAX_DEPTH);
        }
        ensure!(path.is_empty(), Input, "error-cut-off", file = self.file);
        ensure!(graphs <= 1, Input, "error-several-graphs", file = self.file, count = graphs);
        self.graph_of_elements(elements)
    }
}

/// Adds a field, or makes a list of it if its key comes again. That is how networkx writes one weight for each head.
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
