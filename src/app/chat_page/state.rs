//! The chat page's state, as its link or its element's attributes hold it.
//!
//! `messages` holds the earlier turns, and `text` the reader's latest message. The reply to that is never stored, since
//! the same settings always generate it again.

use crate::app::explorer::catalogue::CatalogueEntry;
use crate::app::explorer::session::input::earlier_messages;
use crate::base::strings::Message;
use crate::data::chat::{ChatMessage, Role};
use crate::state::{ENVIRONMENT_SETTINGS, ExplorerAction, ExplorerState, Settings, SettingsPatch, change, reset};
use crate::t;

const DEFAULT_MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
pub const PHOTO_MODEL: &str = "HuggingFaceTB/SmolVLM-256M-Instruct";
/// The most tokens of a reply, until the reader asks for more.
pub const REPLY_TOKENS: usize = 64;

/// The settings that mean what they do in the explorer, besides the `ENVIRONMENT_SETTINGS`.
const EXPLORER_SETTINGS: [&str; 10] =
    ["revision", "text", "messages", "image", "generate", "temperature", "top-k", "top-p", "seed", "kind"];
/// The settings that point into one reply, and mean nothing for another.
pub const SETTINGS_OF_REPLY: [&str; 4] = ["generate", "query", "span", "key"];
const SETTINGS_OF_MODEL: [&str; 9] =
    ["revision", "autoload", "messages", "text", "image", "pool", "kind", "layer", "head"];

pub fn model_of(settings: &Settings) -> &str {
    settings.get("model").map(str::trim).filter(|model| !model.is_empty()).unwrap_or(DEFAULT_MODEL)
}

/// The model and the conversation. It adds a notice for each setting that cannot be read.
pub fn read_state(settings: &Settings, notices: &mut Vec<Message>) -> ExplorerState {
    let model = model_of(settings).to_owned();
    let mut state = ExplorerState { model, text: String::new(), chat: true, ..ExplorerState::default() };
    for name in EXPLORER_SETTINGS.into_iter().chain(ENVIRONMENT_SETTINGS) {
        if let Some(value) = settings.get(name) {
            notices.extend(state.set(name, Some(value)).err());
        }
    }
    state
}

/// What the message box offers before the first message.
pub fn example_message(model: &str) -> String {
    let about_photo = CatalogueEntry::find(model).filter(|entry| entry.image.is_some());
    about_photo.and_then(CatalogueEntry::example).unwrap_or_else(|| t!("chat-example"))
}

fn change_messages(messages: &[ChatMessage]) -> (String, Option<String>) {
    change("messages", serde_json::to_string(messages).expect("messages serialise"))
}

/// The patch that sends a message. The latest one and its `reply` join the earlier turns.
///
/// Many templates refuse two user messages in a row, so one that has no reply yet is joined to the new one. `None`
/// means that the model refused it, and the new one then takes its place.
pub fn send(state: &ExplorerState, reply: Option<&str>, mut message: String) -> SettingsPatch {
    let mut patch = SETTINGS_OF_REPLY.map(reset).to_vec();
    match (earlier_messages(state), reply.map(str::trim)) {
        (_, Some("")) if !state.text.trim().is_empty() => message = format!("{}\n{message}", state.text),
        (Ok(mut messages), Some(reply)) if !reply.is_empty() => {
            messages.push(ChatMessage::user(&state.text));
            messages.push(ChatMessage { role: Role::Assistant, content: reply.to_owned() });
            patch.push(change_messages(&messages));
        }
        _ => {}
    }
    patch.extend([change("model", &state.model), change("text", message), reset("kind")]);
    patch
}

/// The patch that ends the conversation. A system message that a link or a page's author gave stays.
pub fn start_again(state: &ExplorerState) -> SettingsPatch {
    let mut patch: SettingsPatch = SETTINGS_OF_REPLY.into_iter().chain(["text", "messages"]).map(reset).collect();
    let mut kept = earlier_messages(state).unwrap_or_default();
    kept.retain(|message| message.role == Role::System);
    if !kept.is_empty() {
        patch.push(change_messages(&kept));
    }
    patch
}

/// The patch that does what one of the explorer's controls asks for.
pub fn patch_for(action: ExplorerAction, state: &ExplorerState) -> SettingsPatch {
    let new_reply = SETTINGS_OF_REPLY.map(reset).to_vec();
    match action {
        // A link cannot open a folder, so the reader picks it again. That must keep the rest of the link's state.
        ExplorerAction::PickModel(model, None) if model == state.model => Vec::new(),
        ExplorerAction::PickModel(model, _) => {
            [new_reply, SETTINGS_OF_MODEL.map(reset).to_vec(), vec![change("model", model)]].concat()
        }
        ExplorerAction::Set(patch) if patch.contains(&change("image", state.image_or_sample())) => Vec::new(),
        ExplorerAction::Set(mut patch) => {
            patch.retain(|(name, _)| matches!(&**name, "image" | "temperature" | "top-k" | "top-p" | "seed"));
            // The earlier answers were about another photo. The latest question is asked again, of this one.
            let has_new_photo = patch.iter().any(|(name, value)| name == "image" && value.is_some());
            let mut earlier = if has_new_photo { start_again(state) } else { Vec::new() };
            earlier.retain(|(name, _)| name != "text");
            [new_reply, earlier, patch].concat()
        }
        other => other.environment_patch(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(settings: &mut Settings, patch: impl Fn(&ExplorerState) -> SettingsPatch) -> ExplorerState {
        settings.apply(patch(&read_state(settings, &mut Vec::new())));
        read_state(settings, &mut Vec::new())
    }

    #[test]
    fn a_message_and_its_reply_join_the_earlier_turns_and_a_system_message_outlasts_them() {
        let settings = &mut Settings::default();
        settings.apply(vec![change("messages", r#"[{"role": "system", "content": "Be brief."}]"#)]);
        after(settings, |state| send(state, Some(""), "Refused".into()));
        after(settings, |state| send(state, None, "Hi".into()));
        after(settings, |state| send(state, Some(""), "\"you\"".into()));
        let state = after(settings, |state| send(state, Some(" Hello."), "And now?".into()));
        let contents: Vec<_> = earlier_messages(&state).unwrap().into_iter().map(|message| message.content).collect();
        assert_eq!(contents, ["Be brief.", "Hi\n\"you\"", "Hello."]);
        assert_eq!(state.text, "And now?");

        assert_eq!(patch_for(ExplorerAction::Set(vec![change("image", state.image_or_sample())]), &state), []);
        let state = after(settings, |state| patch_for(ExplorerAction::Set(vec![change("image", "coffee")]), state));
        assert_eq!((earlier_messages(&state).unwrap().len(), &*state.text), (1, "And now?"));
        let state = after(settings, start_again);
        assert_eq!((earlier_messages(&state).unwrap().len(), &*state.text), (1, ""));
    }
}
