//! What a stage shows once it is opened: its matrices, and the arithmetic of one chosen cell.

mod arithmetic;
mod ends;
mod linear;
mod matrix;
mod scores;
mod weighted_sum;

use std::rc::Rc;

use yew::prelude::*;

use self::matrix::{Props as Matrix, with_subscripts};
use super::scene::Scene;
use super::session::Shown;
use super::stage::Stage;
use super::stage_facts::{parameters_text, shape_text};
use super::state::ModelState;
use crate::base::tensor::Tensor;
use crate::data::architecture::Module;
use crate::state::{SettingsPatch, change};
use crate::ui::hooks::PtrEq;
use crate::ui::views::params::RangeParam;
use crate::ui::views::text::token;
use crate::{rich, t};

/// The room that the arithmetic takes, with its gap, where it stands beside the matrices.
const ARITHMETIC_WIDTH: f32 = 330.0;
const MIN_WIDTH_FOR_BOTH: f32 = 800.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub stage: Stage,
    pub shown: Shown,
    pub state: ModelState,
    pub width: f32,
    pub on_patch: Callback<SettingsPatch>,
}

impl Props {
    fn scene(&self) -> &PtrEq<Scene> {
        &self.shown.scene
    }

    /// The room that is left for the matrices.
    fn matrices_width(&self) -> f32 {
        if self.width >= MIN_WIDTH_FOR_BOTH { self.width - ARITHMETIC_WIDTH } else { self.width }
    }

    /// The height of a matrix with a row for each of this many tokens.
    fn rows_height(rows: usize) -> f32 {
        rows as f32 * (150.0 / rows as f32).clamp(13.0, 24.0)
    }

    /// A matrix with a row for each lane, with the chosen token's row marked.
    fn lanes_matrix(&self, name: impl Into<AttrValue>, values: Tensor, width: f32) -> Matrix {
        let scene = self.scene();
        Matrix {
            row_labels: Rc::new(scene.lane_labels()),
            row: Some(scene.query - scene.lanes.start),
            ..Matrix::of(name, values, [width, Self::rows_height(scene.lanes.len())])
        }
    }

    /// Chooses the token and the dimension of a click on a matrix of lanes.
    fn on_cell(&self) -> Callback<[usize; 2]> {
        let scene = self.scene().clone();
        self.on_patch.reform(move |[row, column]: [usize; 2]| {
            [scene.choose_query(scene.lanes.start + row), vec![change("dimension", column)]].concat()
        })
    }

    /// The chosen one of `count` dimensions.
    fn dimension(&self, count: usize) -> RangeParam<usize> {
        let set = self.on_patch.reform(|dimension| vec![change("dimension", dimension)]);
        RangeParam { name: "dimension", value: self.state.dimension.min(count - 1), set, range: 0..=count - 1 }
    }

    /// Names the chosen token's cell in a dimension.
    fn cell_title(&self, dimension: usize) -> Html {
        let scene = self.scene();
        let label = token("query", &scene.tokens[scene.query].label);
        rich!("model-cell", token = label, dimension = dimension.to_string())
    }
}

/// A stage's formula, and a few sentences on what it does.
fn explanation(formula: String, text: String) -> Html {
    html! {
        <p class="model-explanation">
            <span class="model-formula">{ with_subscripts(&formula) }</span>
            <span>{ text }</span>
        </p>
    }
}

/// Two factors and their product. The first's row and the second's column lead to the cell that they make.
fn product(left: Matrix, right: Matrix, result: Matrix, remark: String) -> Html {
    html! {
        <div class="model-product">
            { Html::from(right) }
            <p class="note hint">{ t!("model-product-hint") }<small>{ remark }</small></p>
            { Html::from(Matrix { shows_row_labels: true, ..left }) }
            { Html::from(Matrix { is_product: true, ..result }) }
        </div>
    }
}

fn module_list(modules: &[&Module]) -> Html {
    // GPT-2 keeps W_Q, W_K and W_V side by side in one module.
    let joined = modules.chunk_by(|a, b| a.name == b.name).map(|parts| {
        let mut module = Module { parameters: parts.iter().map(|part| part.parameters).sum(), ..parts[0].clone() };
        if let Some(outputs) = module.shape.last_mut() {
            *outputs *= parts.len();
        }
        module
    });
    let item = |module: Module| {
        let shape = if module.shape.is_empty() { String::new() } else { format!("{} · ", shape_text(&module.shape)) };
        html! {
            <li>
                <code>{ &module.name }</code>
                { format!(" {shape}{}", parameters_text(&[&module])) }
            </li>
        }
    };
    html! { <ul class="model-modules" aria-label={t!("model-modules")}>{ for joined.map(item) }</ul> }
}

#[component]
pub fn Detail(props: &Props) -> Html {
    let scene = props.scene();
    let content = match props.stage {
        Stage::Tokens => Some(ends::tokens(props)),
        Stage::Embedding => ends::embedding(props),
        Stage::EarlierLayers | Stage::LaterLayers => ends::layers(props),
        Stage::Qkv | Stage::Projection | Stage::Mlp => linear::linear(props),
        Stage::Scores => scores::scores(props),
        Stage::WeightedSum => weighted_sum::weighted_sum(props),
        Stage::Output => Some(ends::output(props)),
        Stage::OtherAttention => None,
    };
    let waiting = if scene.traces.is_some() { t!("model-loading") } else { t!("model-caption-no-numbers") };
    // A stack of layers has too many modules to list, and each layer's are a step away.
    let is_stack = matches!(props.stage, Stage::EarlierLayers | Stage::LaterLayers)
        || (props.stage == Stage::Output && scene.feeds_decoder() && scene.vision().is_none());
    let modules = if is_stack { Vec::new() } else { props.stage.modules(scene) };
    let has_signs = !is_stack && !matches!(props.stage, Stage::Tokens | Stage::Output);
    html! {
        <div class="model-detail">
            { content.unwrap_or_else(|| html! { <p class="placeholder">{ waiting }</p> }) }
            <div class="model-detail-foot note">
                if !modules.is_empty() {
                    { module_list(&modules) }
                }
                if has_signs {
                    <p>{ t!("model-signs") }</p>
                }
            </div>
        </div>
    }
}
