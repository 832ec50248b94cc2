//! The explorer's banners: errors, notices, the offer of a download, and the progress of a download or a run.

use yew::prelude::*;

use super::catalogue::display_name;
use super::session::{DownloadState, RunProgress, Session, StepCount};
use crate::base::error::Code;
use crate::base::strings::{Message, megabytes};
use crate::data::storage::{DownloadProgress, StorageFault};
use crate::protocol::MAX_UNASKED_DOWNLOAD_BYTES;
use crate::state::{BUILTIN, ExplorerAction};
use crate::t;
use crate::ui::hooks::Status;
use crate::ui::views::worker_status;
use crate::ui::views::worker_status::RecoveryActions;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub status: Status,
    pub download: DownloadState,
    pub model: AttrValue,
    /// Why the model has fallen back to the CPU, if it has.
    #[prop_or_default]
    pub fallback: Option<String>,
    #[prop_or_default]
    pub storage_fault: Option<StorageFault>,
    /// How many layers are shown without the download.
    pub live_layers: usize,
    /// Says what the download is for, in place of the sentence on live layers.
    #[prop_or_default]
    pub reason: Option<String>,
    pub notices: Vec<Message>,
    pub dispatch: Callback<ExplorerAction>,
    pub on_retry: Callback<()>,
}

/// A download that awaits the reader's agreement.
#[derive(Clone)]
struct DownloadOffer {
    model: AttrValue,
    bytes: u64,
    live_layers: usize,
}

#[component]
pub fn Banner(props: &Props) -> Html {
    let Props { status, download, model, fallback, storage_fault, live_layers, notices, dispatch, on_retry, .. } =
        props;
    // An offer stays up while each new text's first map is computed, so that the page does not jump.
    let last_offer = use_mut_ref(|| None::<DownloadOffer>);
    let offer = match *download {
        DownloadState::Offered(bytes) => Some(DownloadOffer { model: model.clone(), bytes, live_layers: *live_layers }),
        DownloadState::Starting => last_offer.take().filter(|offer| offer.model == *model),
        DownloadState::Running(_) | DownloadState::Done => None,
    };
    last_offer.replace(offer.clone());

    let name = display_name(model);
    let has_failed = matches!(status, Status::Failed(_));
    let is_storage_full = *storage_fault == Some(StorageFault::Full) && !has_failed;
    let download_banner = match (offer, *download) {
        _ if has_failed => Html::default(),
        (Some(offer), _) => offer_banner(&offer, name, props.reason.clone(), storage_fault.is_none(), dispatch),
        (None, DownloadState::Running(progress)) if progress.total > MAX_UNASKED_DOWNLOAD_BYTES => {
            download_progress_banner(progress, name, dispatch)
        }
        _ => Html::default(),
    };
    let recovery = RecoveryActions { on_retry: on_retry.clone(), notice: fallback.clone() };
    html! {
        <div class="banners">
            { worker_status::notices(notices) }
            { recovery.banner(status, recovery_button(props)) }
            if is_storage_full {
                <div class="banner unkept" role="status">
                    <p>{ t!("storage-full", name = name) }</p>
                </div>
            }
            { download_banner }
        </div>
    }
}

fn on_click(dispatch: &Callback<ExplorerAction>, action: ExplorerAction) -> Callback<MouseEvent> {
    dispatch.reform(move |_| action.clone())
}

/// A further way out of a failure, beside those that `RecoveryActions` offers for any figure.
fn recovery_button(Props { status, model, dispatch, on_retry, .. }: &Props) -> Html {
    let error = if let Status::Failed(error) = status { Some(error) } else { None };
    // A retry can succeed once other figures have freed their memory.
    let lacks_memory =
        error.is_some_and(|error| matches!(&*error.message.key, "error-no-room-for-model" | "error-no-room-for-run"));
    let suggests_built_in =
        *model != BUILTIN && error.is_some_and(|error| matches!(error.code, Code::Network | Code::Unsupported));
    html! {
        if lacks_memory {
            <button onclick={on_retry.reform(drop)}>{ t!("retry") }</button>
        } else if suggests_built_in {
            <button onclick={on_click(dispatch, ExplorerAction::PickModel(BUILTIN.to_owned(), None))}>
                { t!("use-built-in") }
            </button>
        }
    }
}

fn offer_banner(
    offer: &DownloadOffer,
    name: &str,
    reason: Option<String>,
    will_be_stored: bool,
    dispatch: &Callback<ExplorerAction>,
) -> Html {
    let reason = reason.unwrap_or_else(|| t!("download-layers", live = offer.live_layers, name = name));
    html! {
        <div class="banner offer" role="status">
            <p>{ t!("download-offer", reason = reason, kept = usize::from(will_be_stored)) }</p>
            <button class="primary" onclick={on_click(dispatch, ExplorerAction::AgreeToDownload(true))}>
                { t!("download", size = megabytes(offer.bytes)) }
            </button>
        </div>
    }
}

fn download_progress_banner(progress: DownloadProgress, name: &str, dispatch: &Callback<ExplorerAction>) -> Html {
    let DownloadProgress { loaded, total } = progress;
    html! {
        <div class="banner loading">
            <p>{ t!("download-progress", name = name, loaded = megabytes(loaded), total = megabytes(total)) }</p>
            <progress aria-label={t!("download-label")} max={total.to_string()} value={loaded.to_string()} />
            <button onclick={on_click(dispatch, ExplorerAction::AgreeToDownload(false))}>{ t!("cancel") }</button>
        </div>
    }
}

/// The progress of an unfinished run, once its model is downloaded. It floats over the figure, and fades in only if the
/// wait is long.
pub fn run_progress(session: &Session) -> Html {
    let Some(RunProgress { backbone, layers, is_stopped, toggle }) = &session.progress else { return Html::default() };
    if !session.is_downloaded() {
        return Html::default();
    }
    let StepCount { done, total } = backbone.unwrap_or(*layers);
    let text = if *is_stopped {
        t!("work-stopped", done = layers.done, total = layers.total)
    } else if backbone.is_some() {
        t!("work-backbone", step = done + 1, total = total)
    } else {
        t!("work-layer", step = done + 1, total = total)
    };
    let button_label = if *is_stopped { t!("work-resume") } else { t!("work-stop") };
    html! {
        <div class={classes!("banners", "work", is_stopped.then_some("stopped"))}>
            <div class="banner">
                <p>{ text }</p>
                <progress aria-label={t!("work-label")} max={total.to_string()} value={done.to_string()} />
                <button onclick={toggle.reform(drop)}>{ button_label }</button>
            </div>
        </div>
    }
}
