//! GML: keys and values, where a value may be a list in square brackets.

use std::collections::HashMap;

use super::links::{Links, weight_among};
use super::xml::unescaped;
use super::{MAX_DEPTH, Reader};
use crate::error::Result;
use crate::graph::GivenGraph;
use crate::{ensure, error, t};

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
    pub(super) fn gml(&self, text: &str) -> Result<GivenGraph> {
        let (mut words, mut path, mut links) = (words(text), Vec::<String>::new(), Links::default());
        let (mut fields, mut edges) = (HashMap::<String, String>::new(), Vec::new());
        links.directed = Some(false);
        while let Some(key) = words.next().map(str::to_lowercase) {
            if key == "]" {
                match (path.pop().as_deref(), path.len()) {
                    (Some("edge"), 1) => edges.push(std::mem::take(&mut fields)),
                    (Some("node"), 1) => {
                        let node = std::mem::take(&mut fields);
                        let id = node.get("id").ok_or_else(|| self.damaged(t!("cause-node-id")))?;
                        links.node(id, node.get("label").or(node.get("name")).map(String::as_str))?;
                    }
                    (_, 1) => fields.clear(),
                    _ => {}
                }
                continue;
            }
            match (words.next().ok_or_else(|| error!(Input, "error-cut-off", file = self.file))?, path.len()) {
                ("[", _) => path.push(key),
                (value, 1) if key == "directed" => links.directed = Some(value != "0"),
                (value, 2) => _ = fields.insert(key, unescaped(value.strip_prefix('"').unwrap_or(value))),
                _ => {}
            }
            ensure!(path.len() <= MAX_DEPTH, Limit, "error-too-deep", file = self.file, most = MAX_DEPTH);
        }
        ensure!(path.is_empty(), Input, "error-cut-off", file = self.file);
        for (place, edge) in edges.iter().enumerate() {
            let (source, target) = self.ends_of(edge, place)?;
            let weight = weight_among(edge);
            links.edge(source, target, weight.into_iter().collect())?;
        }
        Ok(links.finish())
    }
}
