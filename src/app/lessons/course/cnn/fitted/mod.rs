//! The `fitted-text` and `fitted-image` steps: which of a trained model's heads can a convolution stand in for?

mod figure;

use yew::prelude::*;

use self::figure::FitView;
use crate::app::lessons::framework::{StepProps, use_model_queries};
use crate::app::lessons::widgets::{Passage, TextModel, labelled_text_box, use_photo_setting};
use crate::experiments::model_query::ModelQuery;
use crate::experiments::recorded::{FITTED_PHOTO, image_convolutions, text_convolutions};
use crate::state::Named;
use crate::t;
use crate::ui::views::params::Params;
use crate::ui::views::tiles::controls;

/// The heads of GPT-2 and of ViT, for the slider's length until there is a result.
const USUAL_HEAD_COUNT: usize = 144;

/// What the layer-by-head map shows.
#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Explained,
    LossChange,
}

impl Named for Measure {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Explained, "explained"), (Self::LossChange, "loss")];
}

#[hook]
fn use_fitted_step(props: &StepProps, params: &Params, query: ModelQuery, input_controls: Html) -> Html {
    let measure = params.choice("measure", Measure::Explained);
    let model = use_model_queries(props, params, vec![query]);
    let found = model.first().and_then(|result| Some((result, result.fitted_convolutions.as_ref()?)));
    let head_count = found.map_or(USUAL_HEAD_COUNT, |(_, fit)| fit.head_count());
    let replaced = params.index("replaced", head_count + 1, 0);
    let figure = found.map(|(result, fit)| {
        FitView { result, fit, measure: measure.value, replaced: replaced.value }.draw(props, params)
    });
    let measures = vec![(Measure::Explained, t!("fit-explained")), (Measure::LossChange, t!("fit-loss-change"))];
    let inputs = html! {
        <>
            { input_controls }
            { controls([measure.buttons(t!("fit-measure"), measures), replaced.slider(t!("fit-replaced"), 1)]) }
        </>
    };
    model.render(props, params, inputs, figure)
}

#[component]
pub fn FittedText(props: &StepProps) -> Html {
    let params = props.params();
    let models = [TextModel::Gpt2, TextModel::SmolLm2, TextModel::Bert];
    let passage = Passage::read_among(&params, &models, t!("fit-test-text"));
    let fitting = params.parsed("fit-text", || t!("example-fitting"));
    let query = text_convolutions(passage.model, &fitting.value, &passage.text);
    let fitting_box = controls([labelled_text_box(&fitting, t!("fit-fitting-text"))]);
    let inputs = html! { <>{ passage.controls }{ fitting_box }</> };
    use_fitted_step(props, &params, query, inputs)
}

#[component]
pub fn FittedImage(props: &StepProps) -> Html {
    let params = props.params();
    let photo = use_photo_setting(&params, "vit-image", FITTED_PHOTO);
    use_fitted_step(props, &params, image_convolutions(&photo.name), controls([photo.picker]))
}
