//! Errors, notices, and the offer and progress of a download.

use yew::prelude::*;

use super::catalogue::display_name;
use super::session::{Download, Work};
use crate::base::error::Code;
use crate::base::strings::{Message, megabytes};
use crate::data::storage::{DownloadProgress, StorageFault};
use crate::protocol::UNASKED_DOWNLOAD_BYTES;
use crate::state::{BUILTIN, ExplorerAction};
use crate::t;
use crate::ui::hooks::Status;
use crate::ui::views::worker_status;
use crate::ui::views::worker_status::RecoveryActions;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub status: Status,
    pub download: Download,
    pub model: AttrValue,
    /// Why it runs on the CPU after all.
    #[prop_or_default]
    pub fallback: Option<String>,
    #[prop_or_default]
    pub storage_fault: Option<StorageFault>,
    pub live_layers: usize,
    pub notices: Vec<Message>,
    pub dispatch: Callback<ExplorerAction>,
    pub on_retry: Callback<()>,
}

#[component]
pub fn Banner(props: &Props) -> Html {
    let Props { status, download, model, fallback, storage_fault, live_layers, notices, dispatch, on_retry } = props;
    let action = |action: ExplorerAction| dispatch.reform(move |_| action.clone());
    let name = display_name(model);
    // An offer stays up while each new text's first map is computed, so that the page does not jump.
    let last_offer = use_mut_ref(|| None::<(AttrValue, u64, usize)>);
    let offer = match *download {
        Download::Offered(bytes) => Some((model.clone(), bytes, *live_layers)),
        Download::Starting => last_offer.take().filter(|(offered, ..)| offered == model),
        Download::Running(_) | Download::Done => None,
    };
    last_offer.replace(offer.clone());

    // Memory that other figures hold may have been freed since.
    let awaits_memory = matches!(status, Status::Failed(error)
        if matches!(&*error.message.key, "error-no-room-for-model" | "error-no-room-for-run"));
    let suggests_built_in = *model != BUILTIN
        && matches!(status, Status::Failed(error) if matches!(error.code, Code::Network | Code::Unsupported));
    let remedy = html! {
        if awaits_memory {
            <button onclick={on_retry.reform(drop)}>{ t!("retry") }</button>
        } else if suggests_built_in {
            <button onclick={action(ExplorerAction::PickModel(BUILTIN.to_owned(), None))}>{ t!("use-built-in") }</button>
        }
    };
    let is_storage_full = *storage_fault == Some(StorageFault::Full) && !matches!(status, Status::Failed(_));
    let offer_text =
        |live: usize| t!("download-offer", live = live, name = name, kept = usize::from(storage_fault.is_none()));
    let main = match (status, *download, offer) {
        (Status::Failed(_), ..) => Html::default(),
        (_, _, Some((_, bytes, live))) => html! {
            <div class="banner offer" role="status">
                <p>{ offer_text(live) }</p>
                <button class="primary" onclick={action(ExplorerAction::Download(true))}>{ t!("download", size = megabytes(bytes)) }</button>
            </div>
        },
        (_, Download::Running(DownloadProgress { loaded, total }), _) if total > UNASKED_DOWNLOAD_BYTES => html! {
            <div class="banner loading">
                <p>{ t!("download-progress", name = name, loaded = megabytes(loaded), total = megabytes(total)) }</p>
                <progress aria-label={t!("download-label")} max={total.to_string()} value={loaded.to_string()} />
                <button onclick={action(ExplorerAction::Download(false))}>{ t!("cancel") }</button>
            </div>
        },
        _ => Html::default(),
    };
    html! {
        <div class="banners">
            { worker_status::notices(notices) }
            { RecoveryActions { on_retry: on_retry.clone(), notice: fallback.clone() }.banner(status, remedy) }
            if is_storage_full {
                <div class="banner unkept" role="status"><p>{ t!("storage-full", name = name) }</p></div>
            }
            { main }
        </div>
    }
}

/// Floats over the figure, and fades in only if the wait is long.
pub fn progress(Work { backbone, layers, is_stopped, toggle }: &Work) -> Html {
    let [done, total] = backbone.unwrap_or(*layers);
    let text = match (is_stopped, backbone) {
        (true, _) => t!("work-stopped", done = layers[0], total = layers[1]),
        (_, Some(_)) => t!("work-backbone", step = done + 1, total = total),
        (_, None) => t!("work-layer", step = done + 1, total = total),
    };
    html! {
        <div class={classes!("banners", "work", is_stopped.then_some("stopped"))}>
            <div class="banner">
                <p>{ text }</p>
                <progress aria-label={t!("work-label")} max={total.to_string()} value={done.to_string()} />
                <button onclick={toggle.reform(drop)}>{ if *is_stopped { t!("work-resume") } else { t!("work-stop") } }</button>
            </div>
        </div>
    }
}
