//! Adds an object detector's detections to its run.

use yew::prelude::*;

use crate::app::explorer::run_view::{RunView, object_queries};
use crate::base::error::Error;
use crate::data::model_info::Task;
use crate::data::prediction::Detection;
use crate::protocol::{Job, Reply};
use crate::ui::hooks::{PtrEq, use_job};

/// Gives a detector's run its object queries as the decoder's tokens, and its detections once they are known. The run
/// of any other model passes through unchanged.
#[hook]
pub fn use_detections(run: Option<RunView>, is_downloaded: bool) -> (Option<RunView>, Option<Error>) {
    let job = run
        .as_ref()
        .filter(|run| is_downloaded && run.is_complete() && run.info.task == Some(Task::ObjectDetection))
        .map(|run| Job::Detect { run: run.id });
    let detect_job = use_job(job, 0, |detections: &mut Option<PtrEq<Vec<Detection>>>, reply| {
        if let Reply::Detections(list) = reply {
            *detections = Some(PtrEq::new(list));
        }
    });
    let query_count = run.as_ref().and_then(|run| run.info.decoder?.object_queries);
    let queries = use_memo((query_count, detect_job.value.clone()), |(query_count, detections)| {
        let detections: &[Detection] = detections.as_ref().map_or(&[], |list| list);
        query_count.map(|count| PtrEq::new(object_queries(count, detections)))
    });
    let run = run.map(|mut run| {
        if let Some(queries) = &*queries {
            let [_, decoder_tokens] = &mut run.tokens;
            *decoder_tokens = queries.clone();
        }
        RunView { detections: detect_job.value, ..run }
    });
    (run, detect_job.error)
}
