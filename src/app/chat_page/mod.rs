//! The chat page, where a reader talks to a model, or asks it about a photo, and sees what each word draws on.
//!
//! `#/chat` and `<attn-chat>` wrap it, and own its settings. `session.rs` gets the reply from the worker, and
//! `conversation.rs` draws it.

mod chosen;
mod conversation;
mod encoder;
mod message_box;
mod progress;
mod session;
mod state;

use std::rc::Rc;

use yew::prelude::*;

use self::chosen::use_conversation;
use self::conversation::Conversation;
use self::encoder::EncoderMaps;
use self::message_box::MessageBox;
use self::progress::{explorer_link, progress};
use self::session::use_chat_session;
pub use self::state::model_of;
use self::state::{PHOTO_MODEL, example_message, patch_for, read_state, send, start_again};
use super::explorer::banner::Banner;
use super::explorer::catalogue::{describe_revision, display_name};
use super::explorer::folder::{FolderOwner, use_folder};
use super::explorer::generation_controls::sampling_controls;
use super::explorer::photo_input::{PhotoInput, choose_image};
use super::explorer::picker::{ModelPicker, Offered};
use super::explorer::session::DownloadState;
use super::explorer::session::model::{ModelStatus, use_model_status};
use super::page_props::PageProps;
use crate::data::model_info::AttentionKind;
use crate::state::{ExplorerAction, Named, change, reset};
use crate::ui::hooks::{Status, use_report_status};
use crate::ui::open_files::{OpenFiles, use_image_handler};
use crate::ui::views::controls::{advanced, advanced_switch, named, segmented};
use crate::ui::views::params::Params;
use crate::ui::views::worker_status::{backend_switch, fallback_notice};
use crate::{error, t};

/// The names of the page's controls and panels.
pub const CONTROLS: &str =
    "model image text generation backend temperature top-k top-p kind fold pool sink span readers photo layer head";

#[component]
pub fn ChatPage(props: &PageProps) -> Html {
    let PageProps { settings, notices, on_patch, on_status } = props;
    let params = Params::new(settings, on_patch);
    let mut notices = notices.clone();
    let state = Rc::new(read_state(settings, &mut notices));
    let dispatch = use_callback((state.clone(), on_patch.clone()), |action, (state, on_patch)| {
        on_patch.emit(patch_for(action, state));
    });
    let (folder, on_folder) = use_folder(&state.model, FolderOwner::FirstRun);
    let attempt = use_state(|| 0);
    let on_retry = use_callback((attempt.setter(), *attempt), |(), (setter, attempt)| setter.set(attempt + 1));

    let model = use_model_status(Some(&state), folder.as_deref(), *attempt);
    let cannot_chat = model.info.as_ref().is_some_and(|info| !info.has_chat_template || !info.generates);
    let model = ModelStatus { may_download: model.may_download && !cannot_chat, ..model };
    let session = use_chat_session(&state, &model, *attempt);
    let fold = params.switch("fold", true);
    let (conversation, conversation_status) = use_conversation(&session, fold.value, &params, props);
    let vision = model.info.as_ref().and_then(|info| info.vision);
    let on_photo = use_callback(dispatch.clone(), |name: String, dispatch| dispatch.emit(choose_image(&name)));
    use_image_handler(vision.map(|_| on_photo));

    let encoder = vision.zip(session.photo.clone()).filter(|_| state.kind == AttentionKind::Vision);
    let encoder_status = use_state_eq(|| Status::Loading);
    let on_encoder_status = use_callback(encoder_status.setter(), |status, setter| setter.set(status));
    let download = model.download_state();
    let errors = [
        model.open_error.clone(),
        session.error.clone(),
        cannot_chat.then(|| error!(Input, "error-no-chat-template")),
        model.download_error.clone(),
    ];
    let status = match errors.into_iter().flatten().next() {
        Some(error) => Status::Failed(error),
        None if matches!(download, DownloadState::Starting | DownloadState::Running(_)) => Status::Loading,
        None if encoder.is_some() => conversation_status.and((*encoder_status).clone()),
        None => conversation_status,
    };
    use_report_status(status.clone(), on_status);

    let has_message = !state.text.trim().is_empty();
    let transcript = session.reply.transcript.clone();
    // A message that was refused goes back into the box, to be changed.
    let is_refused = transcript.is_none() && matches!(status, Status::Failed(_));
    let on_send = on_patch.reform({
        let state = state.clone();
        let reply = transcript.as_ref().map(|transcript| transcript.reply_text.clone()).unwrap_or_default();
        move |message| send(&state, (!is_refused).then_some(&reply), message)
    });
    let kinds = vec![(AttentionKind::SelfAttention, t!("chat-answer")), (AttentionKind::Vision, t!("kind-vision"))];
    let on_kind = on_patch
        .reform(|kind: AttentionKind| vec![change("kind", kind.name()), reset("query"), reset("span"), reset("key")]);
    let shown_kind = if encoder.is_some() { AttentionKind::Vision } else { AttentionKind::SelfAttention };
    let is_site = use_context::<OpenFiles>().is_some_and(|open_files| open_files.is_site);
    let running_backend = model.info.as_ref().map(|info| info.backend);
    let backend = backend_switch(state.backend, running_backend, dispatch.reform(ExplorerAction::Backend));
    let about = model.info.as_ref().map(|info| describe_revision(&state.model, info.revision.as_deref()));
    let placeholder =
        if matches!(status, Status::Failed(_)) { t!("placeholder-failed") } else { t!("chat-invitation") };
    let suggestion = match has_message {
        true if is_refused => state.text.clone(),
        true => String::new(),
        false => example_message(&state.model),
    };
    let on_photo_model = dispatch.reform(|_| ExplorerAction::PickModel(PHOTO_MODEL.to_owned(), None));
    let new_chat = start_again(&state);
    let on_new_chat = has_message.then(|| on_patch.reform(move |()| new_chat.clone()));
    // A model that fails must not seem to have written another's reply.
    let conversation =
        conversation.filter(|shown| model.info.is_some() && !cannot_chat && (has_message || shown.photo.is_some()));
    notices.extend(params.notices());
    html! {
        <div class="chat-page">
            <div class="inputs optional">
                <ModelPicker state={&state} offered={Offered::Chat} dispatch={&dispatch} {on_folder} />
                if vision.is_some() {
                    <PhotoInput image={state.image_or_sample().to_owned()} size={None} dispatch={&dispatch} />
                }
                <MessageBox {suggestion} {on_send} {on_new_chat} />
                { advanced(state.backend != Default::default(), t!("backend-hint"), backend) }
                { advanced_switch() }
            </div>
            <div class={classes!("controls", "optional", (state.sampling == Default::default()).then_some("folded"))}>
                { sampling_controls(state.sampling, &dispatch) }
            </div>
            <Banner {status} {download} model={state.model.clone()} storage_fault={model.storage_fault}
                fallback={fallback_notice(state.backend, running_backend)} live_layers=0
                reason={t!("chat-download", name = display_name(&state.model))} {notices} {dispatch} {on_retry} />
            <section class="panel chat-figure" part="figure" data-about={about}>
                <div class="toolbar chat-toolbar">
                    if vision.is_some() {
                        { named("kind", segmented(t!("kind"), shown_kind, kinds, on_kind)) }
                    }
                    if has_message && encoder.is_none() {
                        { fold.checkbox(t!("chat-fold")) }
                    }
                    { progress(&state, &session, &model, &params) }
                    if let Some(transcript) = transcript.as_ref().filter(|_| is_site && has_message) {
                        { explorer_link(&state, transcript) }
                    }
                </div>
                if let Some((info, photo)) = encoder {
                    <EncoderMaps run={session.run.filter(|_| model.is_downloaded)} {info} {photo} {settings} {on_patch}
                        on_status={on_encoder_status} />
                } else if let Some(conversation) = conversation {
                    <Conversation ..conversation />
                } else {
                    <p class="placeholder">{ placeholder }</p>
                    if vision.is_none() && !has_message {
                        <div class="controls chat-photo-offer" part="control model">
                            <button onclick={on_photo_model}>{ t!("chat-ask-about-photo") }</button>
                        </div>
                    }
                }
            </section>
            <p class="unseen" aria-live="polite">
                { transcript.filter(|_| session.reply.is_finished).map(|transcript| transcript.reply_text.clone()) }
            </p>
        </div>
    }
}
