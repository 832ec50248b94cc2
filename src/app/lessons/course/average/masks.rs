//! The `masks` step: self-attention over a padded sentence, with a causal mask, a padding mask or neither.

use yew::prelude::*;

use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::{Sentence, head_map, word_matrix};
use crate::base::tensor::Tensor;
use crate::experiments::average::SingleHead;
use crate::experiments::words::{Qkv, embed};
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{ExperimentResult, use_experiment_with_note};
use crate::ui::views::params::Params;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, row, tile};

const PADDING_TOKENS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum MaskChoice {
    Full,
    Causal,
    Padding,
}

impl Named for MaskChoice {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Full, "full"), (Self::Causal, "causal"), (Self::Padding, "padding")];
}

/// The last `PADDING_TOKENS` of `words` are padding.
fn setup(words: &[String], mask: MaskChoice) -> SingleHead {
    let is_visible = |query, key| match mask {
        MaskChoice::Full => true,
        MaskChoice::Causal => key <= query,
        MaskChoice::Padding => key < words.len() - PADDING_TOKENS,
    };
    let inputs = Qkv::project(&embed(words, true));
    let allowed = Tensor::from_fn(words.len(), words.len(), |query, key| is_visible(query, key).into());
    SingleHead { scale: inputs.scale(), inputs, mask: Some(allowed) }
}

fn draw(result: &ExperimentResult<SingleHead, Vec<String>>, width: f32, params: &Params) -> StepFigure {
    let words = &result.note;
    let allowed = result.setup.mask.as_ref();
    let query = params.index("query", words.len(), words.len() / 3).value;
    let map = head_map(&result.weights, 0, |query, key| allowed.is_none_or(|allowed| allowed.slice(query)[key] > 0.0));
    let weights = result.weights.slice(query);
    let visible_keys = (0..words.len()).filter_map(|key| map.get(query, key)).count();
    let matrix = word_matrix(map, words, width, query, params).with_legend();
    StepFigure::new([row([tile("matrix query", t!("masks-matrix"), matrix)])])
        .value("word", token("query", &words[query]))
        .value("seen", visible_keys)
        .value("padding", weight(weights[words.len() - PADDING_TOKENS..].iter().sum()))
        .value("total", weight(weights.iter().sum()))
}

#[component]
pub fn Masks(props: &StepProps) -> Html {
    let params = props.params();
    let sentence = Sentence::read(&params);
    let mask = params.choice("mask", MaskChoice::Full);
    let request = sentence.words.map(|mut words| {
        words.resize(words.len() + PADDING_TOKENS, "[PAD]".to_owned());
        Some((setup(&words, mask.value), words))
    });
    let experiment = use_experiment_with_note(&props.worker, request);
    let figure = experiment.latest.map(|result| draw(&result, props.width, &params));
    let choices = vec![
        (MaskChoice::Full, t!("mask-full")),
        (MaskChoice::Padding, t!("masks-padding")),
        (MaskChoice::Causal, t!("mask-causal")),
    ];
    props.render(&params, experiment.status, controls([sentence.text_box, mask.buttons(t!("mask"), choices)]), figure)
}
