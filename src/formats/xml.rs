//! Reads GraphML and GEXF, which differ little in what is read here.

use std::collections::{BTreeMap, BTreeSet};

use quick_xml::events::{BytesStart, Event};

use super::choices::join_names;
use super::graph_elements::{Attributes, GraphElements, unescaped};
use super::{FileReader, MAX_DEPTH};
use crate::base::error::Result;
use crate::data::graph::GivenGraph;
use crate::{ensure, t};

fn lower_case_name(name: &[u8]) -> String {
    String::from_utf8_lossy(name).to_lowercase()
}

/// The declared attributes. Both formats declare those of nodes and edges first, and then refer to them by id.
#[derive(Default)]
struct AttributeDeclarations {
    /// Each attribute's name, by its domain and id. The domain is `node`, `edge` or `all`.
    names: BTreeMap<[String; 2], String>,
    /// The default values of the edges' attributes, by name.
    edge_defaults: Attributes,
    /// The domain of GEXF's `<attributes>` that is open, or of GraphML's `<key>`.
    domain: String,
    /// The name of the attribute that was declared last, to which a `<default>` belongs.
    latest: String,
    /// The attributes that some node or edge has with more than one value, as in a dynamic GEXF.
    repeated: BTreeSet<String>,
}

impl AttributeDeclarations {
    fn declare(&mut self, declaration: &Attributes) {
        let Some(id) = declaration.get("id") else { return };
        self.latest = declaration.get("attr.name").or(declaration.get("title")).unwrap_or(id).to_lowercase();
        self.names.insert([self.domain.clone(), id.clone()], self.latest.clone());
    }

    /// Sets the default value of the attribute that was declared last, if that applies to edges.
    fn set_default(&mut self, value: String) {
        if ["edge", "all"].contains(&&*self.domain) {
            self.edge_defaults.insert(self.latest.clone(), value);
        }
    }

    /// The name of the attribute with this id. One that was never declared is named by its id.
    fn name(&self, domain: &str, id: &str) -> String {
        let declared = [domain, "all"].into_iter().find_map(|domain| self.names.get(&[domain.into(), id.into()]));
        declared.cloned().unwrap_or_else(|| id.to_lowercase())
    }
}

/// A node or an edge whose end tag has not come yet.
struct OpenElement {
    domain: &'static str,
    attributes: Attributes,
}

impl OpenElement {
    /// Adds a value of the attribute with this id. If it has several, the first counts.
    fn add(&mut self, declarations: &mut AttributeDeclarations, id: Option<&String>, value: String) {
        let name = declarations.name(self.domain, id.map_or("", String::as_str));
        match self.attributes.get(&name) {
            None => _ = self.attributes.insert(name, value),
            Some(first) if *first != value => _ = declarations.repeated.insert(name),
            Some(_) => {}
        }
    }
}

/// What has been read of a document so far.
#[derive(Default)]
struct XmlGraph {
    elements: GraphElements,
    declarations: AttributeDeclarations,
    /// The nodes and edges that are open, with the innermost last. A node may hold a graph of its own.
    open: Vec<OpenElement>,
    graph_count: usize,
    hyperedge_count: usize,
}

impl XmlGraph {
    /// Handles the start tag of an element whose text is not needed.
    fn start_element(&mut self, name: &str, mut attributes: Attributes) {
        let declarations = &mut self.declarations;
        match name {
            "graph" if self.open.is_empty() => {
                let default = attributes.get("edgedefault").or(attributes.get("defaultedgetype"));
                self.elements.builder.directed = default.map(|default| default.eq_ignore_ascii_case("directed"));
                self.graph_count += 1;
            }
            "node" => self.open.push(OpenElement { domain: "node", attributes }),
            "edge" => self.open.push(OpenElement { domain: "edge", attributes }),
            "hyperedge" => self.hyperedge_count += 1,
            // GraphML declares an attribute with this element.
            "key" => {
                declarations.domain = attributes.remove("for").map_or("all".into(), |name| name.to_lowercase());
                declarations.declare(&attributes);
            }
            // The remaining elements are GEXF's.
            "attributes" => declarations.domain = attributes.remove("class").unwrap_or_default().to_lowercase(),
            "attribute" => declarations.declare(&attributes),
            "attvalue" => {
                if let Some(value) = attributes.remove("value") {
                    self.add_value(attributes.get("for").or(attributes.get("id")), value);
                }
            }
            _ => {}
        }
    }

    /// Gives the open node or edge a value of the attribute with this id.
    fn add_value(&mut self, id: Option<&String>, value: String) {
        if let Some(element) = self.open.last_mut() {
            element.add(&mut self.declarations, id, value);
        }
    }
}

impl FileReader<'_> {
    fn parse_attributes(&self, element: &BytesStart) -> Result<Attributes> {
        let mut attributes = element.attributes();
        let attributes = attributes.with_checks(false).map(|attribute| {
            let attribute = attribute.map_err(|cause| self.damaged_error(cause))?;
            let name = lower_case_name(attribute.key.local_name().as_ref());
            let value = unescaped(&String::from_utf8_lossy(&attribute.value));
            Ok((name, value))
        });
        attributes.collect()
    }

    /// The text inside an element of `document`. This reads on past the element's end tag.
    fn element_text(
        &self,
        events: &mut quick_xml::Reader<&[u8]>,
        element: &BytesStart,
        document: &str,
    ) -> Result<String> {
        let span = events.read_to_end(element.name()).map_err(|cause| self.damaged_error(cause))?;
        let text = document.get(span.start as usize..span.end as usize).unwrap_or_default().trim();
        let verbatim = text.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
        Ok(verbatim.map_or_else(|| unescaped(text), str::to_owned))
    }

    fn parse_xml(&self, text: &str) -> Result<XmlGraph> {
        let mut events = quick_xml::Reader::from_str(text);
        events.config_mut().expand_empty_elements = true;
        let mut graph = XmlGraph::default();
        let mut depth = 0_usize;
        loop {
            match events.read_event().map_err(|cause| self.damaged_error(cause))? {
                Event::Start(element) => {
                    let attributes = self.parse_attributes(&element)?;
                    ensure!(depth < MAX_DEPTH, Limit, "error-too-deep", file = self.file, most = MAX_DEPTH);
                    // The first two are read up to their end tags, so they leave the depth as it is.
                    match &*lower_case_name(element.local_name().as_ref()) {
                        "default" => graph.declarations.set_default(self.element_text(&mut events, &element, text)?),
                        "data" => {
                            graph.add_value(attributes.get("key"), self.element_text(&mut events, &element, text)?);
                        }
                        name => {
                            depth += 1;
                            graph.start_element(name, attributes);
                        }
                    }
                }
                Event::End(element) => {
                    depth = depth.saturating_sub(1);
                    let name = lower_case_name(element.local_name().as_ref());
                    match graph.open.pop_if(|last| last.domain == name) {
                        Some(node) if node.domain == "node" => self.add_node(&mut graph.elements, node.attributes)?,
                        Some(edge) => self.add_edge(&mut graph.elements, edge.attributes)?,
                        None => {}
                    }
                }
                Event::Eof => break,
                _ => {}
            }
        }
        ensure!(depth == 0, Input, "error-cut-off", file = self.file);
        Ok(graph)
    }

    pub(super) fn read_xml(&mut self, text: &str) -> Result<GivenGraph> {
        let XmlGraph { mut elements, declarations, graph_count, hyperedge_count, .. } = self.parse_xml(text)?;
        ensure!(graph_count > 0, Unsupported, "error-unknown-format", file = self.file);
        ensure!(graph_count == 1, Input, "error-several-graphs", file = self.file, count = graph_count);
        if hyperedge_count > 0 {
            self.note_left_out([t!("hyperedges", count = hyperedge_count)]);
        }
        if !declarations.repeated.is_empty() {
            self.note(t!("note-changing-values", names = join_names(declarations.repeated)));
        }
        elements.records.defaults = elements.records.register_attributes(declarations.edge_defaults);
        self.graph_of_elements(elements)
    }
}
