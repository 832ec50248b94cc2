//! Reads a run's settings, and draws the controls that change them.

use yew::prelude::*;

use crate::data::sequence_task::SequenceTask;
use crate::data::sequence_training::{Mixer, PositionEmbedding, TrainingConfig};
use crate::state::{Named, change, reset};
use crate::t;
use crate::ui::views::controls::{advanced, advanced_switch, named};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::{Param, Params, RangeParam, field};
use crate::ui::views::tiles::controls;

/// The lengths of run that the reader can choose.
const RUN_LENGTHS: [usize; 3] = [500, 1000, TrainingConfig::MAX_STEPS];

impl Named for SequenceTask {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Shift, "shift"),
        (Self::Reverse, "reverse"),
        (Self::Induction, "induction"),
        (Self::Recall { pairs: Self::DEFAULT_PAIRS }, "recall"),
    ];

    fn name(self) -> &'static str {
        let is_same_task = |(task, _): &&(Self, _)| std::mem::discriminant(task) == std::mem::discriminant(&self);
        Self::NAMES.iter().find(is_same_task).map_or("", |(_, name)| name)
    }
}

impl Named for Mixer {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Attention, "attention"),
        (Self::Convolution, "convolution"),
        (Self::Graph, "graph"),
        (Self::Recurrent, "recurrent"),
    ];
}

impl Named for PositionEmbedding {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Learned, "learned"), (Self::Sinusoidal, "sinusoidal"), (Self::None, "none")];
}

pub fn task_label(task: SequenceTask) -> String {
    match task {
        SequenceTask::Shift => t!("train-task-shift"),
        SequenceTask::Reverse => t!("train-task-reverse"),
        SequenceTask::Induction => t!("train-task-induction"),
        SequenceTask::Recall { .. } => t!("train-task-recall"),
    }
}

pub fn mixer_label(mixer: Mixer) -> String {
    match mixer {
        Mixer::Attention => t!("train-mixer-attention"),
        Mixer::Convolution => t!("train-mixer-convolution"),
        Mixer::Graph => t!("train-mixer-graph"),
        Mixer::Recurrent => t!("train-mixer-recurrent"),
    }
}

/// What an export records about a run.
pub fn describe(config: &TrainingConfig) -> String {
    let about = t!(
        "about-training",
        task = config.task.name(),
        mixer = config.mixer.name(),
        layers = config.layers,
        heads = config.heads,
        positions = config.positions.name(),
        rate = config.learning_rate.to_string(),
        seed = config.seed.to_string()
    );
    if let SequenceTask::Recall { pairs } = config.task { format!("{about}, pairs={pairs}") } else { about }
}

/// A run as the settings give it. Its numbers may be past a limit, which `TrainingConfig::check` then names.
pub struct RunSettings {
    pub config: TrainingConfig,
    /// The step to show. Its range is the whole run.
    pub step: RangeParam<usize>,
    pub controls: Html,
}

/// A button for each of `choices`.
fn number_buttons(param: &Param<usize>, label: String, choices: impl IntoIterator<Item = usize>) -> Html {
    let buttons = choices.into_iter().map(|number| {
        let onclick = param.set.reform(move |_| number);
        html! { <button aria-pressed={(number == param.value).to_string()} {onclick}>{ number }</button> }
    });
    let group = html! { <div class="segmented" role="group" aria-label={label.clone()}>{ for buttons }</div> };
    named(param.name, field(label, group))
}

fn number_box(name: &str, label: String, value: f64, on_number: Callback<f64>) -> Html {
    named(name, field(label.clone(), html! { <NumberBox {label} {value} {on_number} /> }))
}

/// Reads `step` and `steps`, and gives the step with the control for the run's length.
fn read_steps(params: &Params, task: SequenceTask) -> (RangeParam<usize>, Html) {
    let step = params.parsed("step", || 0).value;
    let asked_length = params.number("steps", 1..=TrainingConfig::MAX_STEPS, task.default_steps()).value;
    // A step past the end lengthens the run. Moving the slider writes that length down, so that it does not shrink.
    let length = match RUN_LENGTHS.into_iter().find(|&length| length >= step) {
        Some(length) if step > asked_length => length,
        _ => asked_length,
    };
    let set_step = params.on_patch.reform(move |step| {
        let mut patch = vec![change("step", step)];
        patch.extend((length != asked_length).then(|| change("steps", length)));
        patch
    });
    let set_length =
        params.on_patch.reform(move |length| vec![change("steps", length), change("step", step.min(length))]);
    let buttons =
        number_buttons(&Param { name: "steps", value: length, set: set_length }, t!("train-length"), RUN_LENGTHS);
    let control = advanced(length != task.default_steps(), t!("train-length-tip"), buttons);
    (RangeParam { name: "step", value: step, set: set_step, range: 0..=length }, control)
}

pub fn read_settings(params: &Params) -> RunSettings {
    // Another task has other symbols and another length, so the reader's sequence does not carry over.
    let clearing_sequence = params.on_patch.reform(|setting| vec![setting, reset("sequence"), reset("query")]);
    let mut task_choice = params.choice("task", SequenceTask::Induction);
    task_choice.set = clearing_sequence.reform(|task: SequenceTask| change("task", task.name()));
    let (task, pairs_slider) = match task_choice.value {
        SequenceTask::Recall { pairs } => {
            let pairs = params.parsed("pairs", || pairs).value;
            let set = clearing_sequence.reform(|pairs| change("pairs", pairs));
            let param = RangeParam { name: "pairs", value: pairs, set, range: 2..=SequenceTask::MAX_PAIRS };
            (SequenceTask::Recall { pairs }, param.slider(t!("train-pairs"), 1))
        }
        task => (task, Html::default()),
    };

    let mixer = params.choice("mixer", Mixer::Attention);
    let defaults = TrainingConfig::new(task, mixer.value);
    let layers = params.parsed("layers", || defaults.layers);
    let heads = params.parsed("heads", || defaults.heads);
    let positions = params.choice("positions", defaults.positions);
    let rate = params.parsed("learning-rate", || defaults.learning_rate);
    let seed = params.parsed("seed", || defaults.seed);
    let (step, length_control) = read_steps(params, task);

    let position_choices = vec![
        (PositionEmbedding::Learned, t!("train-positions-learned")),
        (PositionEmbedding::Sinusoidal, t!("train-positions-sinusoidal")),
        (PositionEmbedding::None, t!("train-positions-none")),
    ];
    let positions_menu = positions.menu(t!("train-positions"), position_choices);
    let rate_box = number_box(rate.name, t!("train-rate"), rate.value, rate.set);
    // A seed that is not a whole number gets a notice when it is read back.
    let on_seed = params.on_patch.reform(|seed: f64| vec![change("seed", seed)]);
    let seed_box = number_box(seed.name, t!("seed"), seed.value as f64, on_seed);
    let task_buttons =
        task_choice.buttons(t!("train-task"), SequenceTask::ALL.map(|task| (task, task_label(task))).into());
    let mixer_buttons = mixer.buttons(t!("train-mixer"), Mixer::ALL.map(|mixer| (mixer, mixer_label(mixer))).into());
    let main_controls = controls([
        task_buttons,
        mixer_buttons,
        number_buttons(&layers, t!("train-layers"), 1..=TrainingConfig::MAX_LAYERS),
        number_buttons(&heads, t!("head-count"), TrainingConfig::HEAD_COUNTS),
        pairs_slider,
        advanced_switch(),
    ]);
    let advanced_controls = controls([
        advanced(positions.value != defaults.positions, t!("train-positions-tip"), positions_menu),
        advanced(rate.value != defaults.learning_rate, t!("train-rate-tip"), rate_box),
        advanced(seed.value != defaults.seed, t!("train-seed-tip"), seed_box),
        length_control,
    ]);
    let config = TrainingConfig {
        layers: layers.value,
        heads: heads.value,
        positions: positions.value,
        learning_rate: rate.value,
        seed: seed.value,
        ..defaults
    };
    RunSettings { config, step, controls: html! { <>{ main_controls }{ advanced_controls }</> } }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::state::Link;

    fn read(query: &str) -> RunSettings {
        let settings: Rc<_> = Link::parse(&format!("#/train?{query}")).settings;
        read_settings(&Params::new(&settings, &Callback::noop()))
    }

    #[test]
    fn a_step_past_the_end_lengthens_the_run() {
        let lengths = ["", "step=500", "step=501", "task=recall", "steps=100&step=1500"];
        assert_eq!(lengths.map(|query| *read(query).step.range.end()), [500, 500, 1000, 1000, 2000]);
    }

    #[test]
    fn recall_keeps_its_name_with_any_number_of_pairs() {
        let task = read("task=recall&pairs=3").config.task;
        assert_eq!((task, task.name()), (SequenceTask::Recall { pairs: 3 }, "recall"));
    }
}
