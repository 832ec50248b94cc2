//! Compiles a lesson's Markdown and TeX to the tree of nodes that `src/app/lessons/prose.rs` shows, so that the page
//! needs no parser. `docs/lessons.md` describes the format.

use anyhow::{Context, Result, anyhow, bail, ensure};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use serde_json::{Map, Value, json};

/// The TeX macros `\query{…}`, `\key{…}` and `\value{…}` give their argument a CSS class. The converter cannot set a
/// class, so each macro sets a marker colour (`#000001` for the first), which [`mathml`] replaces with the class.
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

    fn plain_text(&self) -> Result<&str> {
        match &self.children[..] {
            [Node::Text(text)] => Ok(text),
            _ => bail!("a title must be plain words"),
        }
    }

    /// Adds a child, and joins text to any text just before it.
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

/// Puts a tooltip with the glossary's definition inside each term, which is written `[words](?id)`.
/// `count` numbers the tooltips, to give each its own id.
fn add_definitions(element: &mut Element, glossary: &Element, count: &mut usize) -> Result<()> {
    if let Some(term) = element.attribute("data-gloss") {
        // An entry is a heading with the term's id, and then a paragraph.
        let mut entry = glossary.elements().skip_while(|block| block.attribute("id") != Some(term));
        let definition = entry.nth(1).with_context(|| format!("the glossary has no “{term}”"))?.children.clone();
        *count += 1;
        let id = format!("definition-{count}");
        element.attributes.push(("aria-describedby".into(), id.clone()));
        element.push(Node::Element(Element::new("span", &[("id", &id), ("role", "tooltip")], definition)));
        return Ok(());
    }
    for node in &mut element.children {
        if let Node::Element(child) = node {
            add_definitions(child, glossary, count)?;
        }
    }
    Ok(())
}

/// Compiles a lesson to its title and its steps. The glossary is written as a lesson is, with a step for each term.
pub fn compile(markdown: &str, glossary: &str) -> Result<Value> {
    let mut document = parse(markdown)?;
    add_definitions(&mut document, &parse(glossary)?, &mut 0)?;
    let blocks: Vec<&Element> = document.elements().collect();
    let mut sections = blocks.chunk_by(|_, next| next.tag != "h2");
    let Some([title]) = sections.next() else { bail!("a lesson begins with its title, and then its first step") };
    Ok(json!({ "title": title.plain_text()?, "steps": sections.map(step).collect::<Result<Vec<_>>>()? }))
}

fn blocks_json(blocks: &[&Element]) -> Value {
    blocks.iter().map(|block| block.json()).collect()
}

/// The first display formula in `element`.
fn first_formula(element: &Element) -> Option<&Element> {
    if element.tag == "math" && element.attribute("display") == Some("block") {
        return Some(element);
    }
    element.elements().find_map(first_formula)
}

/// Compiles one step: its heading, what its slide says, its lead paragraph, its body, any sources under a subheading,
/// and any question.
fn step(blocks: &[&Element]) -> Result<Value> {
    let (slide, blocks): (Vec<&Element>, Vec<&Element>) = blocks.iter().partition(|block| block.tag == "h4");
    let title = blocks[0].plain_text()?;
    let id = blocks[0].attribute("id").with_context(|| format!("the step “{title}” has no {{#id}}"))?;
    ensure!(blocks.len() > 1, "the step “{title}” is empty");
    let is_question = |block: &&Element| block.tag == "h3" && block.attribute("class") == Some("question");
    let after_lead = &blocks[2..];
    let question_start = after_lead.iter().position(is_question).unwrap_or(after_lead.len());
    let (before_question, question_blocks) = after_lead.split_at(question_start);
    let question = if question_blocks.is_empty() { None } else { Some(question(question_blocks)?) };
    let sources_start = before_question.iter().position(|block| block.tag == "h3").unwrap_or(before_question.len());
    let (body, sources) = before_question.split_at(sources_start);
    let lead = blocks[1].json();
    let body = blocks_json(body);
    let sources = blocks_json(sources);
    let claim = slide.first().map_or(json!([]), |claim| claim.children_json());
    let formula = slide.iter().chain(&blocks[..2 + question_start]).find_map(|block| first_formula(block));
    Ok(json!({
        "id": id,
        "title": title,
        "claim": claim,
        "formula": formula.map(Element::json),
        "lead": lead,
        "body": body,
        "question": question,
        "sources": sources,
    }))
}

/// Compiles a question: a heading whose attributes are the figure's settings, a list of choices, and an explanation.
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
        "explanation": blocks_json(explanation),
    }))
}

/// Parses Markdown into a tree, whose root has no tag.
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
    // This is the stack of elements that have begun and not yet ended.
    let mut open = vec![Element::new("", &[], Vec::new())];
    for event in Parser::new_ext(markdown, options) {
        let node = match event {
            Event::Start(tag) => {
                open.push(start_element(tag)?);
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

/// The empty element that a Markdown tag begins.
fn start_element(tag: Tag) -> Result<Element> {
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
        Tag::Heading { level, id, classes, attrs } if level <= HeadingLevel::H4 => {
            let mut attributes = Vec::new();
            if let Some(id) = &id {
                attributes.push(("id", &**id));
            }
            for class in &classes {
                attributes.push(("class", class));
            }
            for (name, value) in &attrs {
                attributes.push((name, value.as_deref().unwrap_or_default()));
            }
            Element::new(&level.to_string(), &attributes, Vec::new())
        }
        other => bail!("lessons do not support {other:?}"),
    })
}

/// Converts MathML to nodes. It leaves out `style` attributes, which a strict Content-Security-Policy forbids.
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
    let attributes: Vec<_> = attributes.collect();
    let children = node.children().map(mathml).collect();
    Node::Element(Element::new(node.tag_name().name(), &attributes, children))
}
