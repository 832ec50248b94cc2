//! What the explorer offers for a model with a chat template.

use yew::prelude::*;

use crate::data::model_info::ModelInfo;
use crate::state::{ENVIRONMENT_SETTINGS, ExplorerAction, ExplorerState, Link, Page, Settings, change, reset};
use crate::t;

/// A link to the chat page, with the same model and photo. A text that is already a message is asked there too.
fn chat_link(state: &ExplorerState, info: &ModelInfo) -> Html {
    let is_carried = |name: &str| match name {
        "model" | "revision" | "image" => true,
        "text" | "messages" => state.is_chat(info),
        _ => ENVIRONMENT_SETTINGS.contains(&name),
    };
    let mut settings = Settings::default();
    let carried = state.parameters().into_iter().filter(|(name, _)| is_carried(name));
    settings.apply(carried.map(|(name, value)| change(name, value)).collect());
    let href = Link::to_page(Page::Chat, settings.into()).fragment();
    html! { <a class="button" part="control chat" {href}>{ t!("chat-open") }</a> }
}

/// The button that makes the text a message, and on the site, a link to the chat page.
pub fn chat_controls(
    state: &ExplorerState,
    info: Option<&ModelInfo>,
    is_site: bool,
    dispatch: &Callback<ExplorerAction>,
) -> Html {
    // A link may turn `chat` on for a model without a template, and the reader must be able to turn it off.
    let Some(info) = info.filter(|info| info.has_chat_template || state.chat) else { return Html::default() };
    let switch = if state.chat { reset("chat") } else { change("chat", true) };
    let onclick = dispatch.reform(move |_| ExplorerAction::Set(vec![switch.clone(), reset("generate")]));
    html! {
        <>
            if info.vision.is_none() {
                <button part="control chat" aria-pressed={state.chat.to_string()} {onclick}
                    title={t!("chat-template-hint")}>
                    { t!("chat-template") }
                </button>
            }
            if is_site && info.has_chat_template {
                { chat_link(state, info) }
            }
        </>
    }
}
