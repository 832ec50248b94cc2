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

impl FileReader<'_> {
    fn attributes(&self, element: &BytesStart) -> Result<Attributes> {
        let mut attributes = element.attributes();
        let attributes = attributes.with_checks(false).map(|attribute| {
            let attribute = attribute.map_err(|cause| self.damaged_error(cause))?;
            Ok((
                lower_case_name(attribute.key.local_name().as_ref()),
                unescaped(&String::from_utf8_lossy(&attribute.value)),
            ))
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

    pub(super) fn read_xml(&mut self, text: &str) -> Result<GivenGraph> {
        let mut events = quick_xml::Reader::from_str(text);
        events.config_mut().expand_empty_elements = true;
        let mut elements = GraphElements::default();
        let mut declarations = AttributeDeclarations::default();
        let mut open: Vec<OpenElement> = Vec::new();
        let mut depth = 0_usize;
        let mut graphs = 0_usize;
        let mut hyperedges = 0_usize;
        loop {
            match events.read_event().map_err(|cause| self.damaged_error(cause))? {
                Event::Start(element) => {
                    let mut attributes = self.attributes(&element)?;
                    depth += 1;
                    ensure!(depth <= MAX_DEPTH, Limit, "error-too-deep", file = self.file, most = MAX_DEPTH);
                    match &*lower_case_name(element.local_name().as_ref()) {
                        "graph" if open.is_empty() => {
                            let default = attributes.get("edgedefault").or(attributes.get("defaultedgetype"));
                            elements.builder.directed = default.map(|default| default.eq_ignore_ascii_case("directed"));
                            graphs += 1;
                        }
                        "attributes" => {
                            declarations.domain = attributes.remove("class").unwrap_or_default().to_lowercase();
                        }
                        "attribute" => declarations.declare(&attributes),
                        "key" => {
                            declarations.domain =
                                attributes.remove("for").map_or("all".into(), |name| name.to_lowercase());
                            declarations.declare(&attributes);
                        }
                        "default" => {
                            let value = self.element_text(&mut events, &element, text)?;
                            depth -= 1;
                            if ["edge", "all"].contains(&&*declarations.domain) {
                                declarations.edge_defaults.insert(declarations.latest.clone(), value);
                            }
                        }
                        "node" => open.push(OpenElement { domain: "node", attributes }),
                        "edge" => open.push(OpenElement { domain: "edge", attributes }),
                        "hyperedge" => hyperedges += 1,
                        "data" => {
                            let value = self.element_text(&mut events, &element, text)?;
                            depth -= 1;
                            if let Some(holder) = open.last_mut() {
                                holder.add(&mut declarations, attributes.get("key"), value);
                            }
                        }
                        "attvalue" => {
                            if let Some((holder, value)) = open.last_mut().zip(attributes.remove("value")) {
                                holder.add(&mut declarations, attributes.get("for").or(attributes.get("id")), value);
                            }
                        }
                        _ => {}
                    }
                }
                Event::End(element) => {
                    depth = depth.saturating_sub(1);
                    let name = lower_case_name(element.local_name().as_ref());
                    match open.pop_if(|last| last.domain == name) {
                        Some(OpenElement { domain: "node", attributes }) => self.add_node(&mut elements, attributes)?,
                        Some(OpenElement { attributes, .. }) => self.add_edge(&mut elements, attributes)?,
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
        if hyperedges > 0 {
            self.note_left_out([t!("hyperedges", count = hyperedges)]);
        }
        if !declarations.repeated.is_empty() {
            self.note(t!("note-changing-values", names = join_names(declarations.repeated)));
        }
        elements.records.defaults = elements.records.register_attributes(declarations.edge_defaults);
        self.graph_of_elements(elements)
    }
}
