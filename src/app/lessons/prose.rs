//! A lesson's words, as `xtask/src/prose.rs` compiles them.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;
use yew::prelude::*;
use yew::virtual_dom::{AttributeOrProperty, VTag};

use crate::base::decode::parse_json;
use crate::base::error::Result;
use crate::base::strings::Language;
use crate::ui::hooks::{forget_asset, read_asset, site, use_loaded};

#[derive(PartialEq, Deserialize)]
pub struct Prose {
    pub title: String,
    pub steps: Vec<Rc<Step>>,
}

#[derive(PartialEq, Eq, Deserialize)]
pub struct Step {
    pub id: String,
    pub title: String,
    /// On a phone, the figure comes between this and the body.
    pub lead: Node,
    pub body: Vec<Node>,
    pub question: Option<Question>,
    pub sources: Vec<Node>,
}

#[derive(PartialEq, Eq, Deserialize)]
pub struct Question {
    pub prompt: Vec<Node>,
    /// What checking it sets. All else goes back to the step's example.
    pub settings: BTreeMap<String, String>,
    /// Each with its id.
    pub choices: Vec<(String, Vec<Node>)>,
    pub explanation: Vec<Node>,
}

#[derive(PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum Node {
    Text(String),
    Live { live: String },
    Element { tag: String, attributes: Vec<(String, String)>, children: Vec<Node> },
}

impl Prose {
    /// By its id, or by its number from 1.
    pub fn find(&self, step: &str) -> Option<usize> {
        let numbered = || step.trim().parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < self.steps.len());
        self.steps.iter().position(|known| known.id.eq_ignore_ascii_case(step.trim())).or_else(numbered)
    }
}

/// By its path in the language's folder. `None` while it loads.
#[hook]
pub fn use_prose(name: Option<String>, attempt: u32) -> Option<Result<Rc<Prose>>> {
    let load = async |(name, _)| {
        let path = format!("locales/{}/{name}.json", Language::current().tag());
        parse_json(&path, &read_asset(&path).await?).inspect_err(|_| forget_asset(&path))
    };
    use_loaded(name.map(|name| (name, attempt)), load)
}

#[derive(Clone, PartialEq)]
pub struct Reader {
    /// The figure's numbers, by name.
    pub values: Vec<(&'static str, Html)>,
    /// Links to the site then open beside the host's page.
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
            Node::Element { tag, attributes, children } => {
                let mut element = VTag::new(tag.clone());
                let set = element.attributes.get_mut_index_map();
                let mut add = |name: &str, value: String| {
                    set.insert(name.to_owned().into(), AttributeOrProperty::Attribute(value.into()))
                };
                for (name, value) in attributes {
                    if !(self.is_embedded && name == "href" && value.starts_with('#')) {
                        add(name, value.clone());
                    } else if let Some(site) = site() {
                        add(name, format!("{site}index.html{value}"));
                        add("target", "_blank".into());
                    }
                }
                element.add_children(children.iter().map(|child| self.one(child)));
                element.into()
            }
        }
    }
}
