//! Turns messages into a model's prompt with its own chat template, as transformers' `apply_chat_template` does.
//!
//! The template is the only text that is run. A message is given to it as a variable, and so stays text.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::image_placeholder::ImagePlaceholder;
use super::text::{ChatPrompt, MAX_CHARACTERS, MessageSpan, Tokenizer};
use crate::base::decode::{parse_json, parse_text};
use crate::base::error::{Code, Error, Result};
use crate::base::strings::excerpt;
use crate::data::chat::{ChatMessage, Role};
use crate::ml::checkpoint::CheckpointReader;
use crate::{ensure, error};

const JINJA_FILE: &str = "chat_template.jinja";
/// Where a processor kept its template before there was the file above.
const JSON_FILE: &str = "chat_template.json";
const MAX_MESSAGES: usize = 1_000;
/// Unicode's noncharacters, which no text is meant to hold. A message's index stands between them.
const MARKER_START: char = '\u{FDD0}';
const MARKER_END: char = '\u{FDD1}';

/// Renders a Jinja template. The library that does so is large, and the worker loads it only when it is first needed.
#[async_trait(?Send)]
pub trait Jinja {
    /// `variables` is a JSON object.
    async fn render(&self, template: &str, variables: &str) -> Result<String>;
}

/// Outside a browser, the library is linked in.
#[cfg(not(target_arch = "wasm32"))]
pub struct LinkedJinja {
    /// What a template that writes the date is told, as in `2025-03-14T09:26:53`.
    pub now: &'static str,
}

#[cfg(not(target_arch = "wasm32"))]
#[async_trait(?Send)]
impl Jinja for LinkedJinja {
    async fn render(&self, template: &str, variables: &str) -> Result<String> {
        jinja::render(template, variables, self.now).map_err(|fault| match fault {
            jinja::Fault::PastLimit => template_past_limit(),
            jinja::Fault::Failed(cause) => template_failed(&cause),
        })
    }
}

pub fn template_failed(cause: &str) -> Error {
    error!(Input, "error-chat-template", cause = excerpt(cause.trim_end_matches('.')))
}

pub fn template_past_limit() -> Error {
    error!(Limit, "error-chat-template-limit")
}

pub struct ChatTemplate {
    source: String,
    /// Such as `bos_token`. A template may use each as a variable.
    special_tokens: Value,
    /// A vision-language model's template takes each message as a list of parts.
    image_placeholder: Option<ImagePlaceholder>,
}

/// What a template is given.
#[derive(Serialize)]
struct Variables<'a> {
    messages: Vec<TemplateMessage>,
    #[serde(flatten)]
    special_tokens: &'a Value,
}

#[derive(Serialize)]
struct TemplateMessage {
    role: Role,
    content: Value,
}

/// The field `chat_template`, in `tokenizer_config.json` or `chat_template.json`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a template or a list of named ones")]
enum TemplateField {
    One(String),
    Named(Vec<NamedTemplate>),
}

#[derive(Deserialize)]
struct NamedTemplate {
    name: String,
    template: String,
}

/// The template in a file of its own, if there is one. A damaged file is the inner error, since the model can still
/// be used without it.
pub async fn read_template_file(reader: &CheckpointReader, has_processor: bool) -> Result<Result<Option<Value>>> {
    let as_text = |bytes: &[u8]| parse_text(JINJA_FILE, bytes).map(Value::String);
    let mut template = reader.read_optional_file(JINJA_FILE, as_text).await;
    if has_processor && template == Ok(None) {
        let field = |bytes: &[u8]| parse_json::<Value>(JSON_FILE, bytes).map(|file| file["chat_template"].clone());
        template = reader.read_optional_file(JSON_FILE, field).await;
    }
    match template {
        Err(error) if error.code == Code::Network => Err(error),
        template => Ok(template),
    }
}

impl ChatTemplate {
    /// The template from a file of its own, or else the tokenizer's. It is an error if there is neither.
    pub fn new(from_file: Option<Value>, tokenizer: &Tokenizer, image: Option<ImagePlaceholder>) -> Result<Self> {
        let field = from_file.as_ref().unwrap_or(&tokenizer.chat_template);
        let source = match TemplateField::deserialize(field) {
            Ok(TemplateField::One(source)) => Some(source),
            Ok(TemplateField::Named(all)) => all.into_iter().find(|one| one.name == "default").map(|one| one.template),
            Err(_) => None,
        };
        let source = source.filter(|source| !source.trim().is_empty());
        let source = source.ok_or_else(|| error!(Input, "error-no-chat-template"))?;
        Ok(Self { source, special_tokens: tokenizer.named_special_tokens.clone(), image_placeholder: image })
    }

    /// The prompt for the assistant's next message. An image goes before the text of the first user message.
    pub async fn render(&self, messages: &[ChatMessage], has_image: bool, jinja: &dyn Jinja) -> Result<ChatPrompt> {
        ensure!(!messages.is_empty(), Input, "error-no-messages");
        let characters: usize = messages.iter().map(|message| message.content.chars().count()).sum();
        let is_within_limits = messages.len() <= MAX_MESSAGES && characters <= MAX_CHARACTERS;
        ensure!(is_within_limits, Limit, "error-chat-too-long", messages = MAX_MESSAGES, characters = MAX_CHARACTERS);
        let has_question = messages.iter().any(|message| message.role == Role::User);
        ensure!(has_question || !has_image, Input, "error-image-without-question");

        let text = self.render_text(messages, has_image, jinja).await?;
        // To learn where the messages went, it is rendered once more with a marker at the end of each.
        let marked: Vec<_> = messages.iter().enumerate().map(with_marker).collect();
        let marked = self.render_text(&marked, has_image, jinja).await.unwrap_or_default();
        Ok(ChatPrompt { spans: message_spans(&text, &marked, messages), text })
    }

    async fn render_text(&self, messages: &[ChatMessage], has_image: bool, jinja: &dyn Jinja) -> Result<String> {
        let with_image = messages.iter().position(|message| has_image && message.role == Role::User);
        let for_template = |(index, ChatMessage { role, content }): (usize, &ChatMessage)| {
            let text = json!({ "type": "text", "text": content });
            let content = match &self.image_placeholder {
                None => json!(content),
                Some(_) if with_image == Some(index) => json!([{ "type": "image" }, text]),
                Some(_) => json!([text]),
            };
            TemplateMessage { role: *role, content }
        };
        let messages = messages.iter().enumerate().map(for_template).collect();
        let variables = serde_json::to_string(&Variables { messages, special_tokens: &self.special_tokens });
        let text = jinja.render(&self.source, &variables.expect("variables serialise")).await?;
        match &self.image_placeholder {
            Some(placeholder) => placeholder.expand(&text, has_image),
            None => Ok(text),
        }
    }
}

/// The marker goes before any white space at the end, which a template may trim.
fn with_marker((index, message): (usize, &ChatMessage)) -> ChatMessage {
    let (words, space) = message.content.split_at(message.content.trim_end().len());
    let marker = if words.is_empty() { String::new() } else { format!("{MARKER_START}{index}{MARKER_END}") };
    ChatMessage { role: message.role, content: format!("{words}{marker}{space}") }
}

/// A message ends at its marker, and reaches back as far as the text agrees with it. That allows for a template that
/// cuts off a message's start, as some do with the reasoning in earlier replies.
fn message_spans(text: &str, marked: &str, messages: &[ChatMessage]) -> Option<Vec<MessageSpan>> {
    let mut pieces = marked.split(MARKER_START);
    let mut before = pieces.next()?;
    let mut unmarked = before.to_owned();
    let mut spans = Vec::new();
    for piece in pieces {
        let (index, after) = piece.split_once(MARKER_END)?;
        let ChatMessage { role, content } = messages.get(index.parse::<usize>().ok()?)?;
        let agreeing = before.chars().rev().zip(content.trim_end().chars().rev()).take_while(|(a, b)| a == b);
        let length: usize = agreeing.map(|(letter, _)| letter.len_utf8()).sum();
        spans.push(MessageSpan { role: *role, bytes: unmarked.len() - length..unmarked.len() });
        unmarked.push_str(after);
        before = after;
    }
    (unmarked == text).then_some(spans)
}
