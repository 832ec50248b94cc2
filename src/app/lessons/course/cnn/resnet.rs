//! The `resnet` step: ResNet-50 with its own convolutions, beside the same weights run by attention heads.

use yew::prelude::*;

use super::setup::EXACT_ALPHA;
use crate::app::explorer::without_attention::model_input_picture;
use crate::app::lessons::framework::{ModelResult, StepFigure, StepProps, use_model_queries};
use crate::app::lessons::widgets::{use_patched_photo, use_photo_setting};
use crate::data::sampling::{softmax, top_k_ids};
use crate::experiments::Agreement;
use crate::experiments::model_query::{ResNetOutputs, StageOutput};
use crate::experiments::recorded::{RESNET_ALPHAS, RESNET_CHANNELS, RESNET_PHOTO, resnet};
use crate::t;
use crate::ui::hooks::{PtrEq, use_latest};
use crate::ui::views::cells::Cells;
use crate::ui::views::controls::bar_with_text;
use crate::ui::views::params::{RangeParam, SteppedParam};
use crate::ui::views::picture::PatchedPhoto;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, row, tile, tile_width, verdict};

const STAGES: usize = 4;
const LISTED_CLASSES: usize = 3;
/// A probability that moves by less than this counts as unchanged.
const SMALL_CHANGE: f32 = 0.05;

/// One of the two networks' results.
struct NetworkResult<'a> {
    outputs: &'a ResNetOutputs,
    /// The likeliest classes, with their probabilities.
    classes: &'a [(String, f32)],
}

impl<'a> NetworkResult<'a> {
    fn new(result: &'a ModelResult) -> Option<Self> {
        Some(Self { outputs: result.resnet.as_ref()?, classes: result.predictions.first()? })
    }

    fn best_class(&self) -> Html {
        token("plain", short_name(&self.classes[0].0))
    }

    fn class_bars(&self) -> Html {
        let rows = self.classes.iter().take(LISTED_CLASSES).map(|(label, probability)| {
            let bar = bar_with_text(token("plain", short_name(label)), *probability, weight(*probability));
            html! { <li class="bar-row" title={label.clone()}>{ bar }</li> }
        });
        html! { <ol class="bars classes">{ for rows }</ol> }
    }
}

/// An ImageNet label lists several names for its class, such as "tabby, tabby cat".
fn short_name(label: &str) -> &str {
    label.split(',').next().unwrap_or(label)
}

/// What happens, under attention, to the probability of the class that the convolutions find likeliest.
fn change_of_best_class(by_convolution: &[f32], by_attention: &[f32]) -> &'static str {
    let class = top_k_ids(by_convolution, 1)[0];
    match softmax(by_attention)[class] - softmax(by_convolution)[class] {
        change if change > SMALL_CHANGE => "rises",
        change if change < -SMALL_CHANGE => "falls",
        _ => "stays",
    }
}

/// Which feature map is shown, as indices into the stages and into `RESNET_CHANNELS`.
#[derive(Clone, Copy)]
struct FeatureChoice {
    stage: usize,
    channel: usize,
}

fn draw(
    props: &StepProps,
    results: &[PtrEq<ModelResult>; 2],
    photo: &PatchedPhoto,
    FeatureChoice { stage, channel }: FeatureChoice,
) -> Option<StepFigure> {
    let convolution = NetworkResult::new(&results[0])?;
    let attention = NetworkResult::new(&results[1])?;
    let side = tile_width(props.width, if props.is_narrow() { 2 } else { 3 }).min(200.0);

    // The two feature maps share one colour scale.
    let convolved = &convolution.outputs.stages.get(stage)?.feature_maps[channel];
    let StageOutput { feature_maps, head_weights } = attention.outputs.stages.get(stage)?;
    let attended = &feature_maps[channel];
    let high = convolved.largest_magnitude().max(attended.largest_magnitude());
    let [convolved, attended] =
        [convolved, attended].map(|map| Cells::weights_up_to((&map.0).into(), high, side / map.columns() as f32));
    let alpha = attention.outputs.request.alpha?;
    let title = t!("tile-convolution-features", stage = stage + 1, channel = RESNET_CHANNELS[channel]);
    let convolved = tile("convolution", title, convolved.with_legend());
    let attended = tile("attention", t!("tile-attention-features", alpha = alpha.to_string()), attended.with_legend());

    let head_weights = head_weights.as_ref()?;
    let query = StageOutput::HEAD_RADIUS;
    let head = Cells::weights(head_weights.into(), side.min(160.0) / head_weights.columns() as f32);
    let head = tile("heads", t!("tile-head-pattern"), head.cursor("query", [query; 2]).with_legend());
    let image = tile("image", t!("resnet-input"), model_input_picture(photo, side as usize));
    let convolution_classes = tile("classes convolution", t!("tile-convolution-classes"), convolution.class_bars());
    let attention_classes = tile("classes attention", t!("tile-attention-classes"), attention.class_bars());
    let rows = if props.is_narrow() {
        vec![row([convolution_classes, attention_classes]), row([convolved, attended]), row([image, head])]
    } else {
        vec![row([image, convolved, attended]), row([head, convolution_classes, attention_classes])]
    };
    let grid = html! { <div class="networks">{ for rows }</div> };

    let [by_convolution, by_attention] = [&convolution, &attention].map(|network| &network.outputs.logits);
    let heads = &attention.outputs.convolution_heads;
    let figure = StepFigure::new([grid, verdict(t!("sides-logits"), Agreement::between(by_convolution, by_attention))])
        .value("convolutions", heads.len())
        .value("heads", heads.iter().sum::<usize>())
        .value("alpha", alpha)
        // Head 0's target is one up and one left of the query.
        .value("weight", weight(head_weights.slice(query - 1)[query - 1]))
        .value("convolution-class", convolution.best_class())
        .value("convolution-probability", weight(convolution.classes[0].1))
        .value("attention-class", attention.best_class())
        .value("attention-probability", weight(attention.classes[0].1));
    Some(figure.outcome(change_of_best_class(by_convolution, by_attention)))
}

/// Whether two results are of one photo and one checkpoint. Each arrives by itself, and may still be the recording's.
fn are_comparable(a: &ModelResult, b: &ModelResult) -> bool {
    let class_count = |result: &ModelResult| result.resnet.as_ref().map(|outputs| outputs.logits.len());
    a.query.image == b.query.image && a.revision == b.revision && class_count(a) == class_count(b)
}

#[component]
pub fn TrainedResNet(props: &StepProps) -> Html {
    let params = props.params();
    // The earlier steps' `image` may be a drawing or a photo of 48 × 48 pixels, so this step has a setting of its own.
    let photo = use_photo_setting(&params, "resnet-image", RESNET_PHOTO);
    // A link may give any α between the slider's stops.
    let RangeParam { name, value, set, .. } = params.number("alpha", 0.0..=EXACT_ALPHA, EXACT_ALPHA);
    let alpha = SteppedParam { name, value, set, stops: &RESNET_ALPHAS };
    let stage = params.number("stage", 1..=STAGES, 2);
    let channel = params.one_of("channel", &RESNET_CHANNELS, RESNET_CHANNELS[1]);
    let choice = FeatureChoice { stage: stage.value - 1, channel: channel.index() };

    // The networks are asked for separately, so that a new α does not run the convolutions again.
    let by_convolution = use_model_queries(props, &params, vec![resnet(&photo.name, None)]);
    let by_attention = use_model_queries(props, &params, vec![resnet(&photo.name, Some(alpha.value))]);
    let results = by_convolution.first().zip(by_attention.first()).filter(|(a, b)| are_comparable(a, b));
    let (results, _) = use_latest(results.map(|(a, b)| [a.clone(), b.clone()]));
    let (patched_photo, photo_status) = use_patched_photo(results.as_ref().map(|[a, _]| a), props.worker.attempt);

    let figure = results.zip(patched_photo).and_then(|(results, photo)| draw(props, &results, &photo, choice));
    let choices = controls([alpha.slider(t!("alpha")), stage.buttons(t!("stage")), channel.slider(t!("channel"))]);
    let inputs = html! { <>{ controls([photo.picker]) }{ choices }</> };
    by_attention.and_status(by_convolution.status()).and_status(photo_status).render(props, &params, inputs, figure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outcome_follows_the_convolutions_class_even_where_attention_prefers_another() {
        let outcomes = [[3.0, 0.0], [1.0, 0.1], [0.0, 9.0]].map(|logits| change_of_best_class(&[1.0, 0.0], &logits));
        assert_eq!(outcomes, ["rises", "stays", "falls"]);
    }
}
