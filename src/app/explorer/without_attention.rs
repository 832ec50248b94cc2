//! What the explorer shows of a ResNet, which has no attention maps: the image, the predictions, and the way to the
//! lesson in which attention computes its convolutions.

use yew::prelude::*;

use super::predictions::{LISTED_PREDICTIONS, prediction_row, prediction_target};
use super::run_view::RunView;
use super::session::DownloadState;
use crate::base::tensor::Tensor;
use crate::data::patch_grid::PatchGrid;
use crate::data::prediction::Prediction;
use crate::protocol::{Job, Reply};
use crate::t;
use crate::ui::hooks::{Status, site_url, use_job, use_report_status};
use crate::ui::open_files::OpenFiles;
use crate::ui::views::cells::Cells;
use crate::ui::views::picture::PatchedPhoto;
use crate::ui::views::tiles::{row, tile};

const LESSON_STEP: &str = "#/learn/cnn?step=resnet";
/// In CSS pixels. It fits a phone.
const PHOTO_SIDE: usize = 300;

/// The part of a photo that the model was given, as a picture whose longer side is `side` pixels.
pub fn model_input_picture(PatchedPhoto { grid, photo, .. }: &PatchedPhoto, side: usize) -> Cells {
    let PatchGrid { frame: [left, top, right, bottom], image: [image_width, _], input, .. } = *grid;
    let [width, height] = input.map(|length| (length * side / input[0].max(input[1])).max(1));
    // The preview is smaller than the photo, in whose pixels the frame is measured.
    let scale = photo.width as f32 / image_width as f32;
    let nearest = |index: usize, count: usize, start: f32, end: f32| {
        (scale * (start + (end - start) * (index as f32 + 0.5) / count as f32)) as usize
    };
    let levels = Tensor::from_fn(3, height * width, |channel, pixel| {
        let row = nearest(pixel / width, height, top, bottom).min(photo.colours.len() / photo.width - 1);
        let column = nearest(pixel % width, width, left, right).min(photo.width - 1);
        f32::from(photo.colours[row * photo.width + column][channel]) / 255.0
    });
    Cells::picture(Tensor::new([3, height, width], levels.into_data()), 1.0)
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// `None` until the image has been prepared.
    pub run: Option<RunView>,
    pub download: DownloadState,
    pub on_status: Callback<Status>,
}

#[component]
pub fn WithoutAttention(Props { run, download, on_status }: &Props) -> Html {
    let target = run.as_ref().map(|run| prediction_target(run, *download == DownloadState::Done, 0, None));
    let ready_run = run.as_ref().filter(|_| matches!(target, Some(Ok(_))));
    let job = ready_run.map(|run| Job::Top { run: run.id, count: LISTED_PREDICTIONS, position: None, compares: None });
    let top = use_job(job, 0, |top: &mut Option<Vec<Prediction>>, reply| {
        if let Reply::Top(predictions) = reply {
            *top = Some(predictions);
        }
    });
    let is_computing = ready_run.is_some() && top.value.is_none();
    let is_preparing = run.is_none() || matches!(download, DownloadState::Starting | DownloadState::Running(_));
    let status = if is_preparing || is_computing { Status::Loading } else { Status::Ready };
    use_report_status(top.error.clone().map_or(status, Status::Failed), on_status);

    let photo = use_memo(run.as_ref().and_then(|run| run.patched_photo.clone()), |photo| {
        photo.as_ref().map(|photo| model_input_picture(photo, PHOTO_SIDE))
    });
    let is_site = use_context::<OpenFiles>().is_some_and(|open_files| open_files.is_site);
    let site = if is_site { Some(String::new()) } else { site_url().map(|site| format!("{site}index.html")) };
    let note = match (top.error, target) {
        (Some(error), _) => Some(error.to_string()),
        (None, Some(Err(reason))) => Some(reason),
        _ => is_computing.then(|| t!("resnet-predicting")),
    };
    html! {
        <>
            <section class="panel main without-attention" part="figure">
                { row((*photo).clone().map(|photo| tile("photo", t!("resnet-input"), photo))) }
                <p>{ t!("resnet-no-attention") }</p>
                if let Some(site) = site {
                    <a href={site + LESSON_STEP} target={(!is_site).then_some("_blank")}>{ t!("resnet-lesson") }</a>
                }
            </section>
            <div class="overview optional">
                <section class="panel predictions" part="panel predictions">
                    <h2>{ t!("predictions-image") }</h2>
                    <ol>{ for top.value.iter().flatten().map(prediction_row) }</ol>
                    if let Some(note) = note {
                        <p class="note">{ note }</p>
                    }
                </section>
            </div>
        </>
    }
}
