//! A lesson's text, as `xtask/src/prose.rs` compiles it from Markdown, and its rendering as HTML.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;
use yew::prelude::*;
use yew::virtual_dom::{AttributeOrProperty, VTag};

use crate::base::decode::parse_json;
use crate::base::error::Result;
use crate::base::strings::Language;
use crate::ui::hooks::{evict_asset, read_asset, site_url, use_loaded};

/// The text of one lesson, or of the glossary, whose terms are its steps.
#[derive(PartialEq, Deserialize)]
pub struct Prose {
    pub title: String,
    pub steps: Vec<Rc<Step>>,
}

/// The text of one step.
#[derive(PartialEq, Eq, Deserialize)]
pub struct Step {
    pub id: String,
    pub title: String,
    /// The one sentence that a slide shows in place of the text.
    pub claim: Vec<Node>,
    /// The slide's formula.
    pub formula: Option<Node>,
    /// The first paragraph. On a phone, the figure comes between it and the body.
    pub lead: Node,
    pub body: Vec<Node>,
    pub question: Option<Question>,
    pub sources: Vec<Node>,
}

/// A multiple-choice question that asks the reader to predict what the figure will show.
#[derive(PartialEq, Eq, Deserialize)]
pub struct Question {
    pub prompt: Vec<Node>,
    /// The settings that are applied to check the answer. All others go back to the step's example.
    pub settings: BTreeMap<String, String>,
    /// Each choice's id and text.
    pub choices: Vec<(String, Vec<Node>)>,
    pub explanation: Vec<Node>,
}

/// A piece of the text's HTML tree. `Live` stands for the value of that name which the figure supplies.
#[derive(PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum Node {
    Text(String),
    Live { live: String },
    Element { tag: String, attributes: Vec<(String, String)>, children: Vec<Node> },
}

impl Prose {
    /// The index of a step, given its id or its number counted from 1.
    pub fn find(&self, step: &str) -> Option<usize> {
        let step = step.trim();
        let by_number = || step.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < self.steps.len());
        self.steps.iter().position(|known| known.id.eq_ignore_ascii_case(step)).or_else(by_number)
    }
}

/// Loads the prose whose path within the current language's folder is `name`. Gives `None` while it loads.
#[hook]
pub fn use_prose(name: Option<String>, attempt: u32) -> Option<Result<Rc<Prose>>> {
    let load = async |(name, _)| {
        let path = format!("locales/{}/{name}.json", Language::current().tag());
        parse_json(&path, &read_asset(&path).await?).inspect_err(|_| evict_asset(&path))
    };
    use_loaded(name.map(|name| (name, attempt)), load)
}

/// Renders prose as HTML, filling in the figure's values.
#[derive(Clone, PartialEq)]
pub struct Reader {
    /// The values that the figure supplies, by name.
    pub values: Vec<(&'static str, Html)>,
    /// In an embedded lesson, links to the site open in a new tab.
    pub is_embedded: bool,
}

impl Reader {
    pub fn all(&self, nodes: &[Node]) -> Html {
        nodes.iter().map(|node| self.one(node)).collect()
    }

    pub fn one(&self, node: &Node) -> Html {
        match node {
            Node::Text(text) => text.into(),
            Node::Live { live } => match self.values.iter().find(|(name, _)| name == live) {
                Some((_, value)) => html! { <b class="live" data-live={live.clone()}>{ value.clone() }</b> },
                None => html! { <b class="live awaited">{ "…" }</b> },
            },
            Node::Element { tag, attributes, children } => self.element(tag, attributes, children),
        }
    }

    fn element(&self, tag: &str, attributes: &[(String, String)], children: &[Node]) -> Html {
        let mut element = VTag::new(tag.to_owned());
        let attribute_map = element.attributes.get_mut_index_map();
        let mut set_attribute = |name: &str, value: String| {
            attribute_map.insert(name.to_owned().into(), AttributeOrProperty::Attribute(value.into()))
        };
        for (name, value) in attributes {
            // A bare fragment would point into the host's page rather than into the site.
            let needs_site_url = self.is_embedded && name == "href" && value.starts_with('#');
            if !needs_site_url {
                set_attribute(name, value.clone());
            } else if let Some(site) = site_url() {
                set_attribute(name, format!("{site}index.html{value}"));
                set_attribute("target", "_blank".into());
            }
        }
        element.add_children(children.iter().map(|child| self.one(child)));
        element.into()
    }
}

#[cfg(test)]
impl Prose {
    /// Prose whose steps have these ids and no text.
    pub fn with_step_ids(ids: &[&str]) -> Self {
        let step = |&id: &&str| Step {
            id: id.to_owned(),
            title: String::new(),
            claim: Vec::new(),
            formula: None,
            lead: Node::Text(String::new()),
            body: Vec::new(),
            question: None,
            sources: Vec::new(),
        };
        Self { title: String::new(), steps: ids.iter().map(step).map(Rc::new).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_found_by_its_id_or_its_number() {
        let prose = Prose::with_step_ids(&["kernel", "heads"]);
        assert_eq!(prose.find(" Heads "), Some(1));
        assert_eq!(prose.find("1"), Some(0));
        assert_eq!(prose.find("2"), Some(1));
        for unknown in ["0", "3", "head", ""] {
            assert_eq!(prose.find(unknown), None, "{unknown}");
        }
    }
}
