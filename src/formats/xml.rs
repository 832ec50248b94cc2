//! GraphML and GEXF, which differ little in what is read here.

use std::collections::{BTreeMap, BTreeSet};

use quick_xml::events::{BytesStart, Event};

use super::choices::listed;
use super::edge_records::EdgeRecords;
use super::links::Links;
use super::{MAX_DEPTH, Reader};
use crate::base::error::Result;
use crate::data::graph::GivenGraph;
use crate::{ensure, t};

pub type Attributes = BTreeMap<String, String>;

/// Also reads GML's, which are HTML's.
pub fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).map_or_else(|_| text.to_owned(), Into::into)
}

/// In lower case, without a namespace.
fn plain_name(name: &[u8]) -> String {
    String::from_utf8_lossy(name).to_lowercase()
}

/// Both formats declare their nodes' and edges' attributes first, and then refer to them by id.
#[derive(Default)]
struct Declarations {
    /// By domain and id. The domain is `node`, `edge` or `all`.
    names: BTreeMap<[String; 2], String>,
    /// Of the edges' attributes, by name.
    edge_defaults: Attributes,
    /// The domain of GEXF's `<attributes>` that is open, or of GraphML's `<key>`.
    domain: String,
    latest: String,
    /// The attributes that some node or edge has more than once, as in a dynamic GEXF.
    repeated: BTreeSet<String>,
}

impl Declarations {
    fn declare(&mut self, declaration: &Attributes) {
        let Some(id) = declaration.get("id") else { return };
        self.latest = declaration.get("attr.name").or(declaration.get("title")).unwrap_or(id).to_lowercase();
        self.names.insert([self.domain.clone(), id.clone()], self.latest.clone());
    }

    fn name(&self, domain: &str, id: &str) -> String {
        let declared = [domain, "all"].into_iter().find_map(|domain| self.names.get(&[domain.into(), id.into()]));
        declared.cloned().unwrap_or_else(|| id.to_lowercase())
    }
}

/// A node or an edge whose end has not come yet.
struct Open {
    domain: &'static str,
    attributes: Attributes,
}

impl Open {
    fn add(&mut self, declarations: &mut Declarations, id: Option<&String>, value: String) {
        let name = declarations.name(self.domain, id.map_or("", String::as_str));
        match self.attributes.get(&name) {
            None => _ = self.attributes.insert(name, value),
            Some(first) if *first != value => _ = declarations.repeated.insert(name),
            Some(_) => {}
        }
    }
}

/// An edge may overrule the graph's default.
fn take_direction(edge: &mut Attributes) -> Option<bool> {
    ["directed", "type"].into_iter().find_map(|name| {
        let is_directed = match &*edge.get(name)?.to_lowercase() {
            "true" | "directed" => true,
            "false" | "undirected" | "mutual" => false,
            _ => return None,
        };
        edge.remove(name);
        Some(is_directed)
    })
}

/// What GraphML, GEXF and GML all come down to.
#[derive(Default)]
pub struct Elements {
    pub links: Links,
    records: EdgeRecords,
    node_attributes: BTreeSet<String>,
}

impl Reader<'_> {
    pub(super) fn add_node(&self, elements: &mut Elements, mut node: Attributes) -> Result<()> {
        let id = node.remove("id").ok_or_else(|| self.damaged(t!("cause-node-id")))?;
        let label = node.remove("label").or_else(|| node.remove("name"));
        elements.node_attributes.extend(node.into_keys());
        elements.links.node(&id, label.as_deref()).map(drop)
    }

    pub(super) fn add_edge(&self, elements: &mut Elements, mut edge: Attributes) -> Result<()> {
        let ends = edge.remove("source").zip(edge.remove("target"));
        let ends = ends.ok_or_else(|| self.damaged(t!("cause-edge-ends", edge = elements.records.edges.len())))?;
        let is_directed = take_direction(&mut edge);
        edge.remove("id");
        elements.records.push(ends.into(), is_directed, edge.into_iter().collect());
        Ok(())
    }

    pub(super) fn graph_of_elements(&mut self, elements: Elements) -> Result<GivenGraph> {
        self.note_node_attributes(elements.node_attributes);
        self.graph_of_attributes(elements.links, &elements.records)
    }

    fn attributes(&self, element: &BytesStart) -> Result<Attributes> {
        let mut attributes = element.attributes();
        let attributes = attributes.with_checks(false).map(|attribute| {
            let attribute = attribute.map_err(|cause| self.damaged(cause))?;
            Ok((plain_name(attribute.key.local_name().as_ref()), unescaped(&String::from_utf8_lossy(&attribute.value))))
        });
        attributes.collect()
    }

    /// Reads on to the element's end.
    fn text_of(&self, events: &mut quick_xml::Reader<&[u8]>, element: &BytesStart, file: &str) -> Result<String> {
        let span = events.read_to_end(element.name()).map_err(|cause| self.damaged(cause))?;
        let text = file.get(span.start as usize..span.end as usize).unwrap_or_default().trim();
        let verbatim = text.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
        Ok(verbatim.map_or_else(|| unescaped(text), str::to_owned))
    }

    pub(super) fn xml(&mut self, text: &str) -> Result<GivenGraph> {
        let mut events = quick_xml::Reader::from_str(text);
        events.config_mut().expand_empty_elements = true;
        let mut elements = Elements::default();
        let mut declarations = Declarations::default();
        let mut open: Vec<Open> = Vec::new();
        let mut depth = 0_usize;
        let mut graphs = 0_usize;
        let mut hyperedges = 0_usize;
        loop {
            match events.read_event().map_err(|cause| self.damaged(cause))? {
                Event::Start(element) => {
                    let mut own = self.attributes(&element)?;
                    depth += 1;
                    ensure!(depth <= MAX_DEPTH, Limit, "error-too-deep", file = self.file, most = MAX_DEPTH);
                    match &*plain_name(element.local_name().as_ref()) {
                        "graph" if open.is_empty() => {
                            let default = own.get("edgedefault").or(own.get("defaultedgetype"));
                            elements.links.directed = default.map(|default| default.eq_ignore_ascii_case("directed"));
                            graphs += 1;
                        }
                        "attributes" => declarations.domain = own.remove("class").unwrap_or_default().to_lowercase(),
                        "attribute" => declarations.declare(&own),
                        "key" => {
                            declarations.domain = own.remove("for").map_or("all".into(), |name| name.to_lowercase());
                            declarations.declare(&own);
                        }
                        "default" => {
                            let value = self.text_of(&mut events, &element, text)?;
                            depth -= 1;
                            if ["edge", "all"].contains(&&*declarations.domain) {
                                declarations.edge_defaults.insert(declarations.latest.clone(), value);
                            }
                        }
                        "node" => open.push(Open { domain: "node", attributes: own }),
                        "edge" => open.push(Open { domain: "edge", attributes: own }),
                        "hyperedge" => hyperedges += 1,
                        "data" => {
                            let value = self.text_of(&mut events, &element, text)?;
                            depth -= 1;
                            if let Some(holder) = open.last_mut() {
                                holder.add(&mut declarations, own.get("key"), value);
                            }
                        }
                        "attvalue" => {
                            if let Some((holder, value)) = open.last_mut().zip(own.remove("value")) {
                                holder.add(&mut declarations, own.get("for").or(own.get("id")), value);
                            }
                        }
                        _ => {}
                    }
                }
                Event::End(element) => {
                    depth = depth.saturating_sub(1);
                    let name = plain_name(element.local_name().as_ref());
                    match open.pop_if(|last| last.domain == name) {
                        Some(Open { domain: "node", attributes }) => self.add_node(&mut elements, attributes)?,
                        Some(Open { attributes, .. }) => self.add_edge(&mut elements, attributes)?,
                        None => {}
                    }
                }
                Event::Eof => break,
                _ => {}
            }
        }
        ensure!(depth == 0, Input, "error-cut-off", file = self.file);
        ensure!(graphs > 0, Unsupported, "error-unknown-format", file = self.file);
        ensure!(graphs == 1, Input, "error-several-graphs", file = self.file, count = graphs);
        self.note_left_out((hyperedges > 0).then(|| t!("hyperedges", count = hyperedges)));
        if !declarations.repeated.is_empty() {
            self.note(t!("note-changing-values", names = listed(declarations.repeated)));
        }
        elements.records.defaults = elements.records.attributes(declarations.edge_defaults);
        self.graph_of_elements(elements)
    }
}
