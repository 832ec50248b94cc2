//! Tells a beginner what the page and the task are, how the mixer works, and what to look for.

use yew::prelude::*;

use super::settings::{mixer_label, task_label};
use crate::data::sequence_task::SequenceTask;
use crate::data::sequence_training::{Mixer, TrainingConfig};
use crate::t;

pub fn introduction(&TrainingConfig { task, mixer, .. }: &TrainingConfig) -> Html {
    let (task_is, watch) = match task {
        SequenceTask::Shift => (t!("train-shift-is"), t!("train-shift-watch")),
        SequenceTask::Reverse => (t!("train-reverse-is"), t!("train-reverse-watch")),
        SequenceTask::Induction => (t!("train-induction-is"), t!("train-induction-watch")),
        SequenceTask::Recall { .. } => (t!("train-recall-is"), t!("train-recall-watch")),
    };
    let mixer_is = match mixer {
        Mixer::Attention => t!("train-attention-is"),
        Mixer::Convolution => t!("train-convolution-is"),
        Mixer::Graph => t!("train-graph-is"),
        Mixer::Recurrent => t!("train-recurrent-is"),
    };
    let entry = |term: String, text: String| html! { <div><dt>{ term }</dt><dd>{ text }</dd></div> };
    html! {
        <dl class="train-introduction" part="panel introduction">
            { entry(t!("train-title"), t!("train-model-is")) }
            { entry(t!("train-the-task", task = task_label(task)), task_is) }
            { entry(t!("train-the-mixer", mixer = mixer_label(mixer)), mixer_is) }
            { entry(t!("train-watch"), watch) }
        </dl>
    }
}
