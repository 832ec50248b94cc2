//! Compiles a lesson's Markdown and TeX to the tree of nodes that `src/lessons/prose.rs` shows, so that the page
//! needs no parser. `docs/lessons.md` describes the format.

use anyhow::{Context, Result, anyhow, bail, ensure};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use serde_json::{Map, Value, json};

/// `\query{…}` and its like mark their argument with a colour, which then gives way to a class.
const ROLES: [&str; 3] = ["query", "key", "value"];

#[derive(Clone)]
struct Element {
    tag: String,
    attributes: Vec<(String, String)>,
    children: Vec<Node>,
}

#[derive(Clone)]
enum Node {
    Text(String),
    /// A number that the figure supplies.
    Live(String),
    Element(Element),
}

impl Element {
    fn new(tag: &str, attributes: &[(&str, &str)], children: Vec<Node>) -> Self {
        let attributes = attributes.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        Self { tag: tag.into(), attributes, children }
    }

    fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| &**value)
    }

    fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|node| if let Node::Element(element) = node { Some(element) } else { None })
    }

    fn words(&self) -> Result<&str> {
        match &self.children[..] {
            [Node::Text(text)] => Ok(text),
            _ => bail!("a title must be plain words"),
        }
    }

    fn push(&mut self, node: Node) {
        match (self.children.last_mut(), node) {
            (Some(Node::Text(before)), Node::Text(text)) => before.push_str(&text),
            (_, node) => self.children.push(node),
        }
    }

    fn json(&self) -> Value {
        json!({ "tag": self.tag, "attributes": self.attributes, "children": self.children_json() })
    }

    fn children_json(&self) -> Value {
        let json = |node: &Node| match node {
            Node::Text(text) => json!(text),
            Node::Live(name) => json!({ "live": name }),
            Node::Element(element) => element.json(),
        };
        self.children.iter().map(json).collect()
    }
}

/// Puts its definition inside each term, which is written `[words](?id)`.
fn define(element: &mut Element, glossary: &Element, count: &mut usize) -> Result<()> {
    if let Some(term) = element.attribute("data-gloss") {
        let mut entry = glossary.elements().skip_while(|block| block.attribute("id") != Some(term));
        let definition = entry.nth(1).with_context(|| format!("the glossary has no “{term}”"))?.children.clone();
        *count += 1;
        let id = format!("definition-{count}");
        element.attributes.push(("aria-describedby".into(), id.clone()));
        element.push(Node::Element(Element::new("span", &[("id", &id), ("role", "tooltip")], definition)));
        return Ok(());
    }
    element
        .children
        .iter_mut()
        .try_for_each(|node| if let Node::Element(child) = node { define(child, glossary, count) } else { Ok(()) })
}

/// The glossary is written as a lesson is, with a step for each term.
pub fn compile(markdown: &str, glossary: &str) -> Result<Value> {
    let mut document = parse(markdown)?;
    define(&mut document, &parse(glossary)?, &mut 0)?;
    let blocks: Vec<&Element> = document.elements().collect();
    let mut sections = blocks.chunk_by(|_, next| next.tag != "h2");
    let Some([title]) = sections.next() else { bail!("a lesson begins with its title, and then its first step") };
    Ok(json!({ "title": title.words()?, "steps": sections.map(step).collect::<Result<Vec<_>>>()? }))
}

fn all_json(blocks: &[&Element]) -> Value {
    blocks.iter().map(|block| block.json()).collect()
}

fn step(blocks: &[&Element]) -> Result<Value> {
    let title = blocks[0].words()?;
    let id = blocks[0].attribute("id").with_context(|| format!("the step “{title}” has no {{#id}}"))?;
    ensure!(blocks.len() > 1, "the step “{title}” is empty");
    let is_question = |block: &&Element| block.tag == "h3" && block.attribute("class") == Some("question");
    let (body, asked) = blocks[2..].split_at(blocks[2..].iter().position(is_question).unwrap_or(blocks.len() - 2));
    let question = (!asked.is_empty()).then(|| question(asked)).transpose()?;
    let (body, sources) = body.split_at(body.iter().position(|block| block.tag == "h3").unwrap_or(body.len()));
    let lead = blocks[1].json();
    let body = all_json(body);
    let sources = all_json(sources);
    Ok(json!({ "id": id, "title": title, "lead": lead, "body": body, "question": question, "sources": sources }))
}

fn question(blocks: &[&Element]) -> Result<Value> {
    let [heading, list, explanation @ ..] = blocks else { bail!("a question needs a list of choices") };
    let choice = |item: &Element| {
        let term = item.elements().next().context("a choice is written [words](#id)")?;
        Ok(json!([term.attribute("data-term").context("a choice has no #id")?, term.children_json()]))
    };
    let settings = heading.attributes.iter().filter(|(name, _)| name != "class");
    if let Some((name, _)) = settings.clone().find(|(_, value)| value.is_empty()) {
        bail!("a question's “{name}” has no value; leave it out, since a question resets all that it does not set");
    }
    Ok(json!({
        "prompt": heading.children_json(),
        "settings": settings.map(|(name, value)| (name.clone(), json!(value))).collect::<Map<_, _>>(),
        "choices": list.elements().map(choice).collect::<Result<Vec<_>>>()?,
        "explanation": all_json(explanation),
    }))
}

fn parse(markdown: &str) -> Result<Element> {
    let macros = (1..).zip(ROLES).map(|(mark, role)| (role.to_owned(), format!(r"{{\color[RGB]{{0,0,{mark}}}#1}}")));
    let tex = LatexToMathML::new(MathCoreConfig { macros: macros.collect(), ..MathCoreConfig::default() })
        .map_err(|cause| anyhow!("a TeX macro is wrong: {cause:?}"))?;
    let formula = |source: &str, display| {
        let converted =
            tex.convert_with_local_state(source, display).map_err(|cause| anyhow!("in “{source}”: {cause}"))?;
        anyhow::Ok(mathml(roxmltree::Document::parse(&converted.mathml)?.root_element()))
    };

    let options = Options::ENABLE_MATH | Options::ENABLE_HEADING_ATTRIBUTES | Options::ENABLE_SMART_PUNCTUATION;
    let mut open = vec![Element::new("", &[], Vec::new())];
    for event in Parser::new_ext(markdown, options) {
        let node = match event {
            Event::Start(tag) => {
                open.push(opened(tag)?);
                continue;
            }
            Event::End(_) => Node::Element(open.pop().context("tags are balanced")?),
            Event::Text(text) => Node::Text(text.into_string()),
            Event::SoftBreak => Node::Text(" ".into()),
            Event::Code(code) => Node::Live(code.strip_prefix('=').context("code is written `=name`")?.into()),
            Event::InlineMath(source) => formula(&source, MathDisplay::Inline)?,
            Event::DisplayMath(source) => formula(&source, MathDisplay::Block)?,
            other => bail!("lessons do not support {other:?}"),
        };
        open.last_mut().context("tags are balanced")?.push(node);
    }
    open.pop().context("tags are balanced")
}

fn opened(tag: Tag) -> Result<Element> {
    let plain = |tag: &str| Element::new(tag, &[], Vec::new());
    Ok(match tag {
        Tag::Paragraph => plain("p"),
        Tag::BlockQuote(_) => plain("blockquote"),
        Tag::List(None) => plain("ul"),
        Tag::Item => plain("li"),
        Tag::Emphasis => plain("em"),
        Tag::Strong => plain("strong"),
        Tag::Link { dest_url, .. } if dest_url.starts_with('?') => {
            Element::new("span", &[("class", "gloss"), ("data-gloss", &dest_url[1..]), ("tabindex", "0")], Vec::new())
        }
        Tag::Link { dest_url, .. } => match dest_url.strip_prefix('#') {
            Some(route) if route.starts_with('/') => Element::new("a", &[("href", &dest_url)], Vec::new()),
            Some(term) => Element::new("span", &[("data-term", term), ("tabindex", "0")], Vec::new()),
            None => Element::new("a", &[("href", &dest_url), ("target", "_blank"), ("rel", "noreferrer")], Vec::new()),
        },
        Tag::Heading { level, id, classes, attrs } if level <= HeadingLevel::H3 => {
            let named =
                id.map(|id| ("id".into(), id)).into_iter().chain(classes.into_iter().map(|it| ("class".into(), it)));
            let attributes = named.chain(attrs.into_iter().map(|(name, value)| (name, value.unwrap_or("".into()))));
            let attributes = attributes.map(|(name, value)| (name.into_string(), value.into_string())).collect();
            Element { attributes, ..plain(&level.to_string()) }
        }
        other => bail!("lessons do not support {other:?}"),
    })
}

/// Without `style` attributes, which a strict Content-Security-Policy forbids.
fn mathml(node: roxmltree::Node) -> Node {
    if !node.is_element() {
        return Node::Text(node.text().unwrap_or_default().into());
    }
    let attributes = node.attributes().filter_map(|attribute| match (attribute.name(), attribute.value()) {
        ("style", style) => {
            let (_, role) = (1..).zip(ROLES).find(|(mark, _)| style.contains(&format!("color:#00000{mark}")))?;
            Some(("class", role))
        }
        plain => Some(plain),
    });
    Node::Element(Element::new(
        node.tag_name().name(),
        &attributes.collect::<Vec<_>>(),
        node.children().map(mathml).collect(),
    ))
}
