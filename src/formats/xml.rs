//! GraphML and GEXF, which differ little in what is read here.

use std::collections::HashMap;

use quick_xml::events::{BytesStart, Event};

use super::links::{Links, weight_among};
use super::{MAX_DEPTH, Reader};
use crate::error::Result;
use crate::graph::GivenGraph;
use crate::{ensure, t};

type Attributes = HashMap<String, String>;

/// Also reads GML's, which are HTML's.
pub fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).map_or_else(|_| text.to_owned(), Into::into)
}

/// In lower case, without a namespace.
fn plain_name(name: &[u8]) -> String {
    String::from_utf8_lossy(name).to_lowercase()
}

impl Reader<'_> {
    fn attributes(&self, element: &BytesStart) -> Result<Attributes> {
        let mut attributes = element.attributes();
        let attributes = attributes.with_checks(false).map(|attribute| {
            let attribute = attribute.map_err(|cause| self.damaged(cause))?;
            Ok((plain_name(attribute.key.local_name().as_ref()), unescaped(&String::from_utf8_lossy(&attribute.value))))
        });
        attributes.collect()
    }

    pub(super) fn xml(&self, text: &str) -> Result<GivenGraph> {
        let (mut events, mut links, mut depth) = (quick_xml::Reader::from_str(text), Links::default(), 0_usize);
        events.config_mut().expand_empty_elements = true;
        // GraphML keeps a node's or an edge's data in children, under keys that it declares first.
        let (mut keys, mut open, mut edges) = (Attributes::new(), Vec::<Attributes>::new(), Vec::new());
        let mut has_graph = false;
        loop {
            match events.read_event().map_err(|cause| self.damaged(cause))? {
                Event::Start(element) => {
                    let (mut own, name) = (self.attributes(&element)?, plain_name(element.local_name().as_ref()));
                    depth += 1;
                    ensure!(depth <= MAX_DEPTH, Limit, "error-too-deep", file = self.file, most = MAX_DEPTH);
                    match &*name {
                        "graph" if !has_graph => {
                            let default = own.get("edgedefault").or(own.get("defaultedgetype"));
                            (has_graph, links.directed) =
                                (true, default.map(|default| default.eq_ignore_ascii_case("directed")));
                        }
                        "key" => {
                            keys.extend(own.remove("id").zip(own.get("attr.name").map(|name| name.to_lowercase())));
                        }
                        "node" | "edge" => open.push(own),
                        "data" => {
                            let span = events.read_to_end(element.name()).map_err(|cause| self.damaged(cause))?;
                            let value =
                                unescaped(text.get(span.start as usize..span.end as usize).unwrap_or_default().trim());
                            depth -= 1;
                            if let Some((holder, name)) =
                                open.last_mut().zip(own.get("key").and_then(|key| keys.get(key)))
                            {
                                holder.entry(name.clone()).or_insert(value);
                            }
                        }
                        _ => {}
                    }
                }
                Event::End(element) => {
                    depth = depth.saturating_sub(1);
                    match &*plain_name(element.local_name().as_ref()) {
                        "edge" => edges.extend(open.pop()),
                        "node" => {
                            let node = open.pop().unwrap_or_default();
                            let id = node.get("id").ok_or_else(|| self.damaged(t!("cause-node-id")))?;
                            links.node(id, node.get("label").or(node.get("name")).map(String::as_str))?;
                        }
                        _ => {}
                    }
                }
                Event::Eof => break,
                _ => {}
            }
        }
        ensure!(depth == 0, Input, "error-cut-off", file = self.file);
        ensure!(has_graph, Unsupported, "error-unknown-format", file = self.file);

        // An edge may overrule the graph's default.
        let said = |edge: &Attributes| match &*edge.get("directed").or(edge.get("type"))?.to_lowercase() {
            "true" | "directed" => Some(true),
            "false" | "undirected" | "mutual" => Some(false),
            _ => None,
        };
        let default = links.directed;
        links.directed = edges.iter().map(|edge| said(edge).or(default)).max().unwrap_or(default);
        for (place, edge) in edges.iter().enumerate() {
            let (source, target) = self.ends_of(edge, place)?;
            let weight = weight_among(edge);
            let add = if said(edge).or(default) == Some(false) { Links::mutual_edge } else { Links::edge };
            add(&mut links, source, target, weight.into_iter().collect())?;
        }
        Ok(links.finish())
    }
}
