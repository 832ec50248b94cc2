//! Conversations: which tokens are whose, when a reply ends, and what is refused. `models.rs` holds their token ids and
//! attention to transformers'.

use std::rc::Rc;

use attention_atlas::base::error::{Code, Result};
use attention_atlas::data::chat::{ChatMessage, Role, Transcript};
use attention_atlas::data::model_info::AttentionKind::{SelfAttention, Vision};
use attention_atlas::data::sampling::Sampling;
use attention_atlas::data::token::TokenKind;
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::checkpoint::MemoryFiles;
use attention_atlas::ml::inference::{Input, Model, Run};
use serde_json::json;

use super::ids;
use crate::support::{JINJA, assert_close, assert_refused, block_on, edited, open, read_photo, start, tiny};

const CAT: &str = "tests/reference/photos/chelsea-224.png";
const ASTRONAUT: &str = "tests/reference/photos/astronaut-256.png";

fn chat(model: &Rc<Model>, messages: &[ChatMessage], photo: Option<&str>) -> Result<Run> {
    let image = photo.map(|path| block_on(model.preprocess_image(&read_photo(path), false, &NoPause))).transpose()?;
    let chat = Some(block_on(model.render_chat(messages, image.is_some(), &JINJA))?);
    start(model, Input { chat, image, ..Input::text("") })
}

fn ask(model: &Rc<Model>, question: &str, photo: Option<&str>) -> Result<Run> {
    chat(model, &[ChatMessage::user(question)], photo)
}

fn prompt(files: MemoryFiles, message: &str) -> Result<String> {
    Ok(block_on(open(files)?.render_chat(&[ChatMessage::user(message)], false, &JINJA))?.text)
}

fn with_template(template: impl Into<Vec<u8>>) -> MemoryFiles {
    let mut files = tiny("qwen2");
    files.0.insert("chat_template.jinja".into(), template.into());
    files
}

fn reply(run: &Run, count: usize) -> Vec<u32> {
    let generate = |index| block_on(run.generate_token(index, Sampling::default())).unwrap();
    (0..count).map_while(generate).map(|generated| generated.token.id).collect()
}

#[test]
fn a_message_is_never_run_as_a_template() {
    let message = "{{ 6 * 7 }} {% for x in range(9) %}{# a #} {{ raise_exception('no') }}";
    assert_eq!(prompt(with_template("[{{ messages[0].content }}]"), message).unwrap(), format!("[{message}]"));
}

#[test]
fn each_turn_has_its_messages_tokens_even_if_it_repeats_the_templates_words() {
    let said = [(Role::User, "user"), (Role::Assistant, "assistant model"), (Role::User, "ASK the 猫 user")];
    let messages = said.map(|(role, content)| ChatMessage { role, content: content.to_owned() });
    for name in ["qwen2", "qwen3", "mistral", "gemma3", "idefics3"] {
        let run = chat(&open(tiny(name)).unwrap(), &messages, (name == "idefics3").then_some(CAT)).unwrap();
        let mut transcript = Transcript::default();
        run.update_transcript(&mut transcript);
        let generated = reply(&run, 3).len();
        run.update_transcript(&mut transcript);
        assert_eq!(transcript.texts.len(), transcript.tokens.len(), "{name}");
        assert_eq!(transcript.turns.len(), said.len(), "{name}");
        for (turn, (role, content)) in transcript.turns.iter().zip(said) {
            assert_eq!((turn.role, transcript.texts[turn.tokens.clone()].concat().trim()), (role, content), "{name}");
        }
        assert_eq!(transcript.reply, transcript.tokens.len() - generated..transcript.tokens.len(), "{name}");
        for position in [0, transcript.reply.start - 1] {
            assert_eq!(transcript.source_of(position), TokenKind::Special, "{name}");
        }
    }
}

#[test]
fn a_reply_stops_at_any_end_token_of_generation_config() {
    let reply_with = |end_tokens: Vec<u32>| {
        let files = edited(tiny("qwen2"), "generation_config.json", &json!({ "eos_token_id": end_tokens }));
        reply(&ask(&open(files).unwrap(), "Who is it?", None).unwrap(), 8)
    };
    let whole = reply_with(vec![0]);
    let end = whole.iter().position(|id| *id == whole[4]).unwrap();
    assert_eq!(reply_with(vec![0, whole[4]]), whole[..end]);
}

#[test]
fn a_template_reads_alike_wherever_and_however_it_was_saved() {
    let template = "{% for message in messages %}\né {{ message.content }}\n{% endfor %}\n";
    let in_config = |field| {
        let mut files = edited(tiny("qwen2"), "tokenizer_config.json", &json!({ "chat_template": field }));
        files.0.remove("chat_template.jinja");
        files
    };
    let utf16: Vec<u8> = format!("\u{FEFF}{template}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ways = [
        with_template(template),
        with_template(format!("\u{FEFF}{}", template.replace('\n', "\r\n"))),
        with_template(utf16),
        in_config(json!(template)),
        in_config(json!([{ "name": "tool_use", "template": "no" }, { "name": "default", "template": template }])),
    ];
    for (way, files) in ways.into_iter().enumerate() {
        assert_eq!(prompt(files, "Hi").unwrap(), "é Hi\n", "way {way}");
    }
}

#[test]
fn a_bad_template_is_named_and_leaves_the_model_usable() {
    let endless = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}";
    let cases: [(&[u8], _, _); 4] = [
        (b"{% if %}", Code::Input, "chat template failed"),
        (endless.as_bytes(), Code::Limit, "ran too long"),
        (b" \n", Code::Input, "no chat template"),
        (b"caf\xE9 {{ messages }}", Code::Input, "chat_template.jinja"),
    ];
    for (template, code, words) in cases {
        assert_refused(prompt(with_template(template), "Hi"), code, &[words]);
        let run = start(&open(with_template(template)).unwrap(), Input::text("Hi")).unwrap();
        assert_eq!(reply(&run, 1).len(), 1);
    }
}

#[test]
fn what_a_conversation_cannot_be_is_named() {
    let mistral = open(tiny("mistral")).unwrap();
    let hello = ChatMessage::user("Hello");
    assert_refused(chat(&mistral, &[], None), Code::Input, &["no message"]);
    assert_refused(chat(&mistral, &vec![hello.clone(); 2], None), Code::Input, &["must take turns"]);
    assert_refused(chat(&mistral, &vec![hello; 1001], None), Code::Limit, &["1000 messages"]);
    assert_refused(ask(&mistral, &"~".repeat(5000), None), Code::Limit, &["at most", "new conversation"]);
    assert_refused(ask(&mistral, "Hello", Some(CAT)), Code::Input, &["only text"]);
    for name in ["gpt2", "bert", "vit"] {
        assert_refused(ask(&open(tiny(name)).unwrap(), "Hello", None), Code::Input, &["no chat template"]);
    }

    let idefics3 = open(tiny("idefics3")).unwrap();
    assert_refused(ask(&idefics3, "What is <image>?", Some(CAT)), Code::Input, &["<image>", "is 2"]);
    assert_refused(ask(&idefics3, "What is <image>?", None), Code::Input, &["<image>", "is 1"]);
    assert_refused(block_on(ask(&idefics3, "Who?", Some(CAT)).unwrap().token_losses()), Code::Input, &["no loss"]);
    let rules = ChatMessage { role: Role::System, content: "Be brief.".into() };
    assert_refused(chat(&idefics3, &[rules], Some(CAT)), Code::Input, &["Add a question"]);
    assert_refused(block_on(ask(&mistral, "Hello", None).unwrap().attention(Vision, 0)), Code::Input, &["vision"]);
}

/// Two photos give the same token ids, so a cache that went by those alone would answer about the wrong one.
#[test]
fn what_a_model_keeps_of_one_photo_is_not_used_for_another() {
    let maps = |model: &Rc<Model>, question: &str, photo: &str| {
        let run = ask(model, question, Some(photo)).unwrap();
        reply(&run, 2);
        let last = model.info().layers - 1;
        (ids(&run.tokens()), block_on(run.attention(SelfAttention, last)).unwrap(), block_on(run.attention(Vision, 0)))
    };
    let model = open(tiny("idefics3")).unwrap();
    for (question, photo) in [("What is it?", CAT), ("What is it?", ASTRONAUT), ("Who?", ASTRONAUT), ("Who?", CAT)] {
        let (found_ids, found, found_vision) = maps(&model, question, photo);
        let (ids, expected, vision) = maps(&open(tiny("idefics3")).unwrap(), question, photo);
        assert_eq!((found_ids, found_vision), (ids, vision));
        assert_close(found.data(), expected.data(), 1e-5, photo);
    }
}
