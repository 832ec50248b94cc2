//! The vision encoder's own maps. One layer of them is 50 MB in SmolVLM, so only the chosen layer is fetched.

use std::rc::Rc;

use yew::prelude::*;

use super::session::{ChatPhoto, use_weights};
use crate::app::lessons::widgets::HeadView;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::model_info::{AttentionKind, VisionInfo};
use crate::protocol::{Job, JobId};
use crate::state::{Settings, SettingsPatch, View};
use crate::t;
use crate::ui::hooks::{PtrEq, Status, use_latest, use_report_status};
use crate::ui::views::map_view::head_description;
use crate::ui::views::params::Params;
use crate::ui::views::tiles::controls;
use crate::ui::views::worker_status::notices;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// `None` until the model is downloaded.
    pub run: Option<JobId>,
    pub info: VisionInfo,
    pub photo: ChatPhoto,
    pub settings: Rc<Settings>,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
}

#[component]
pub fn EncoderMaps(Props { run, info, photo, settings, on_patch, on_status }: &Props) -> Html {
    let params = Params::new(settings, on_patch);
    let layer = params.index("layer", info.layers, 0);
    let head = params.index("head", info.heads, 0);
    let job = use_weights(run.map(|run| Job::Layer { run, layer: layer.value, kind: Some(AttentionKind::Vision) }));
    let (shown, is_stale) = use_latest(job.value.map(|weights| (layer.value, weights, photo.by_patch.clone())));
    let is_waiting = run.is_some() && (is_stale || shown.is_none());
    let status = if is_waiting { Status::Loading } else { Status::Ready };
    use_report_status(job.error.map_or(status, Status::Failed), on_status);

    let grid = photo.by_patch.grid;
    let patches = use_memo(grid.columns, |_| PtrEq::new(grid.labels()));
    let view = shown.map(|(layer, weights, photo)| {
        let head = HeadChoice::One(head.value);
        let heatmap = HeadView::of_tokens(&patches, &weights, head, head_description(layer, head), &params);
        let middle = grid.rows / 2 * grid.columns + grid.columns / 2;
        Html::from(HeadView { view: View::Image, patched_photo: Some(photo), ..heatmap }.with_default_query(middle))
    });
    let note = t!("chat-encoder-is", patches = grid.token_count(), tokens = photo.image_token_grid.token_count());
    let placeholder = if run.is_some() { t!("placeholder-working") } else { t!("chat-needs-download") };
    html! {
        <div class={classes!("encoder-maps", is_stale.then_some("behind"))}>
            <p class="note">{ note }</p>
            { controls([layer.slider(t!("layer"), 1), head.slider(t!("head"), 1)]) }
            <div class="banners">{ notices(&params.notices()) }</div>
            { view.unwrap_or_else(|| html! { <p class="placeholder">{ placeholder }</p> }) }
        </div>
    }
}
