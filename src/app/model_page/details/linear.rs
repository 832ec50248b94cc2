//! The stages that multiply by a weight matrix: Q, K and V, the output projection, and the MLP.

use std::rc::Rc;

use yew::prelude::*;

use super::super::numbers::rows_of;
use super::super::requests::WeightChoice;
use super::super::scene::Scene;
use super::arithmetic::Arithmetic;
use super::matrix::{LABEL_WIDTH, with_subscripts};
use super::{Matrix, Props, explanation, product};
use crate::base::tensor::Tensor;
use crate::data::architecture::{AttentionPositions, Projection};
use crate::data::trace::{BlockTrace, Values, WeightColumn};
use crate::experiments::model_recording;
use crate::state::{Named, change, reset};
use crate::ui::hooks::PtrEq;
use crate::ui::views::controls::{named, segmented};
use crate::ui::views::text::{number, token};
use crate::{rich, t};

/// The width of the enlarged part that belongs to one head.
const HEAD_WIDTH: f32 = 176.0;
const MAX_WEIGHTS_HEIGHT: f32 = 200.0;

/// One of the layer's matrix products.
struct Product<'a> {
    input: &'a Values,
    /// The hook point that follows, which comes after any RoPE, activation function or gate.
    output: &'a Values,
    /// The names of the input, the weights and the output.
    names: [&'static str; 3],
    role: &'static str,
}

impl<'a> Product<'a> {
    fn of(projection: Projection, block: &'a BlockTrace) -> Self {
        let new = |input, output, names, role| Self { input, output, names, role };
        match projection {
            Projection::Query => new(&block.q_input, &block.q, ["X", "W_Q", "Q"], "query"),
            Projection::Key => new(block.k_input(), &block.k, ["X", "W_K", "K"], "key"),
            Projection::Value => new(block.v_input(), &block.v, ["X", "W_V", "V"], "value"),
            Projection::Output => new(&block.z, &block.attn_out, ["Z", "W_O", "attn_out"], ""),
            Projection::Gate => new(&block.mlp_input, &block.mlp_hidden, ["X", "W_gate", "H"], ""),
            Projection::Up => new(&block.mlp_input, &block.mlp_hidden, ["X", "W_up", "H"], ""),
            Projection::Down => new(&block.mlp_hidden, &block.mlp_out, ["H", "W_down", "mlp_out"], ""),
        }
    }
}

fn tab_label(projection: Projection) -> String {
    match projection {
        Projection::Query => t!("model-tab-query"),
        Projection::Key => t!("model-tab-key"),
        Projection::Value => t!("model-tab-value"),
        Projection::Output => t!("model-stage-projection"),
        Projection::Gate => t!("model-tab-gate"),
        Projection::Up => t!("model-tab-up"),
        Projection::Down => t!("model-tab-down"),
    }
}

fn explain(scene: &Scene, projection: Projection) -> Html {
    let attention = scene.attention();
    let mlp = &scene.layer_architecture().mlp;
    let has_bias = scene.module_of(projection).is_some_and(|module| module.parameters > module.shape.iter().product());
    let bias = if has_bias { " + b" } else { "" };
    let activation = &mlp.activation;
    let cross = usize::from(scene.is_cross());
    let (formula, text) = match projection {
        Projection::Query => (format!("Q = X W_Q{bias}"), t!("model-explain-query", d = attention.d_head())),
        Projection::Key => (format!("K = X W_K{bias}"), t!("model-explain-key", cross = cross)),
        Projection::Value => (format!("V = X W_V{bias}"), t!("model-explain-value", cross = cross)),
        Projection::Output => (format!("attn_out = Z W_O{bias}"), t!("model-explain-output", heads = attention.heads)),
        Projection::Gate | Projection::Up if mlp.gate_proj.is_some() => {
            (format!("H = {activation}(X W_gate{bias}) ⊙ (X W_up{bias})"), t!("model-explain-gate", d = mlp.d_mlp()))
        }
        Projection::Gate | Projection::Up => (
            format!("H = {activation}(X W_up{bias})"),
            t!("model-explain-up", d = mlp.d_mlp(), activation = activation),
        ),
        Projection::Down => (format!("mlp_out = H W_down{bias}"), t!("model-explain-down", d = attention.d_model())),
    };
    let mut sentences = vec![text];
    if attention.positions == AttentionPositions::AddedToInput && scene.head_columns(projection).is_some() {
        sentences.push(t!("model-explain-added-positions"));
    }
    if matches!(projection, Projection::Query | Projection::Key) {
        sentences.extend(attention.qk_norms.as_ref().map(|_| t!("model-explain-qk-norm")));
        if let AttentionPositions::Rope { dimensions, attention_factor, .. } = attention.positions {
            let d = attention.d_head();
            sentences.extend((dimensions < d).then(|| t!("model-explain-partial-rope", rotated = dimensions, d = d)));
            let factor = number(attention_factor.into());
            sentences.extend((attention_factor != 1.0).then(|| t!("model-explain-yarn", factor = factor)));
        }
    }
    if mlp.is_parallel && matches!(projection, Projection::Gate | Projection::Up) {
        sentences.push(t!("model-explain-parallel"));
    }
    if !has_output_norm(scene, projection) {
        return explanation(formula, sentences.join(" "));
    }
    sentences.push(t!("model-explain-output-norm"));
    explanation(format!("{})", formula.replacen("= ", "= RMSNorm(", 1)), sentences.join(" "))
}

/// Whether a norm stands between this matrix and the residual stream.
fn has_output_norm(scene: &Scene, projection: Projection) -> bool {
    match projection {
        Projection::Output => scene.attention().output_norm.is_some(),
        Projection::Down => scene.layer_architecture().mlp.output_norm.is_some(),
        _ => false,
    }
}

/// The lines from the sum to the value at the hook point, and for a stage that ends there, on to the residual stream.
fn after_sum(arithmetic: &mut Arithmetic, scene: &Scene, choice: WeightChoice, output: f32) -> Option<()> {
    let layer = scene.layer_architecture();
    let at = |matrix: fn(&BlockTrace) -> &Values| Some(scene.row(scene.query, matrix)?[choice.column]);
    let attention = scene.attention();
    let is_rotated = match attention.positions {
        AttentionPositions::Rope { dimensions, .. } => choice.column % attention.d_head() < dimensions,
        _ => false,
    };
    let norm = if layer.is_rms_norm { "RMSNorm" } else { "LayerNorm" };
    let added = if layer.is_pre_norm { t!("model-line-added") } else { t!("model-line-added-normed", norm = norm) };
    if has_output_norm(scene, choice.projection) {
        arithmetic.given("normed", t!("model-line-normed"), output);
    }
    match choice.projection {
        Projection::Query | Projection::Key if attention.qk_norms.is_some() => {
            arithmetic.result("head", t!("model-line-qk-norm"), output);
        }
        Projection::Query | Projection::Key if is_rotated => arithmetic.result("head", t!("model-line-rope"), output),
        Projection::Query | Projection::Key | Projection::Value => {}
        Projection::Gate | Projection::Up => {
            let gated = usize::from(layer.mlp.gate_proj.is_some());
            let label = t!("model-line-hidden", activation = &layer.mlp.activation, gated = gated);
            arithmetic.result("mlp_hidden", label, output);
        }
        Projection::Output => {
            arithmetic.given("resid_pre", t!("model-line-residual"), at(|block| &block.resid_pre)?);
            arithmetic.result("resid_mid", added, at(|block| &block.resid_mid)?);
        }
        Projection::Down => {
            arithmetic.given("resid_mid", t!("model-line-residual"), at(BlockTrace::resid_before_mlp)?);
            arithmetic.result("resid_post", added, at(|block| &block.resid_post)?);
        }
    }
    Some(())
}

pub fn linear(props: &Props) -> Option<Html> {
    let scene = props.scene();
    let block = scene.block()?;
    let projections = scene.projections_of(props.stage);
    let (choice, weights) =
        props.shown.weights.clone().filter(|(choice, _)| projections.contains(&choice.projection))?;
    let WeightChoice { projection, column } = choice;
    let Product { input, output, names: [input_name, weights_name, output_name], role } =
        Product::of(projection, block);
    let [inputs, outputs] = [input.columns(), output.columns()];
    let head_columns = scene.head_columns(projection);
    let columns = head_columns.clone().unwrap_or(0..outputs);

    // The rows are the lanes, but for K and V, which have a row for each key.
    let is_by_key = matches!(projection, Projection::Key | Projection::Value);
    let tokens: Vec<usize> = if is_by_key { scene.keys.clone() } else { scene.lanes.clone().collect() };
    let labels = Rc::new(if is_by_key { scene.key_labels() } else { scene.lane_labels() });
    let chosen_token = if is_by_key { scene.chosen_key() } else { scene.query };
    let row = tokens.iter().position(|&token| token == chosen_token)?;
    let index_of = |&token: &usize| if is_by_key { scene.key_index(token) } else { Some(token - block.window.start) };
    let [input, output] = [input, output].map(|matrix| rows_of(matrix, tokens.iter().filter_map(index_of)));

    let mut arithmetic = Arithmetic::default();
    let label = token(role, &labels[row]);
    arithmetic.strip(rich!("model-strip-row", matrix = input_name, token = label.clone()), "plain", input.slice(row));
    let known_column = weights.columns.iter().find(|known| known.index == column);
    if let Some(WeightColumn { weights, bias, layer_scale, .. }) = known_column {
        arithmetic.strip(
            with_subscripts(&t!("model-strip-column", matrix = weights_name, column = column)),
            role,
            weights.data(),
        );
        arithmetic.dot_product(input.slice(row), weights.data());
        if let Some(bias) = *bias {
            arithmetic.term("bias", t!("model-line-bias"), bias.into());
        }
        arithmetic.sum(t!("model-line-sum"));
        if let Some(layer_scale) = *layer_scale {
            arithmetic.given("layer-scale", "× LayerScale".to_owned(), layer_scale);
        }
    } else {
        arithmetic.result("cell", output_name.to_owned(), output.slice(row)[column]);
    }
    after_sum(&mut arithmetic, scene, choice, output.slice(row)[column])?;
    let head = model_recording::HEAD;
    let note = known_column.is_none().then(|| t!("model-unrecorded-column", layer = head.layer, head = head.head));

    // The two sides of the weight matrix share one scale, so that it keeps its proportions.
    let head_is_beside = head_columns.is_some() && props.matrices_width() > 520.0;
    let room = props.matrices_width() - LABEL_WIDTH - 8.0 - if head_is_beside { HEAD_WIDTH + 28.0 } else { 0.0 };
    let scale = (room / (inputs + outputs) as f32).min(MAX_WEIGHTS_HEIGHT / inputs as f32);
    let [inputs_side, outputs_side] = [inputs, outputs].map(|count| scale * count as f32);
    let height = Props::rows_height(tokens.len());
    let of_tokens = |name: AttrValue, values, width| Matrix {
        row_labels: labels.clone(),
        row: Some(row),
        ..Matrix::of(name, values, [width, height])
    };
    let on_cell = |first_column: usize| {
        let scene = scene.clone();
        let tokens = tokens.clone();
        let d_head = head_columns.as_ref().map(ExactSizeIterator::len);
        props.on_patch.reform(move |[row, column]: [usize; 2]| {
            let column = first_column + column;
            let mut patch = if is_by_key { vec![change("key", tokens[row])] } else { scene.choose_query(tokens[row]) };
            patch.push(change("dimension", d_head.map_or(column, |d_head| column % d_head)));
            // A click on another head's columns goes to that head, or to the first of those that share them.
            let is_own = scene.head_columns(projection).is_none_or(|own| own.contains(&column));
            if let Some(d_head) = d_head.filter(|_| !is_own) {
                patch.push(change("head", column / d_head * (scene.attention().heads / (outputs / d_head))));
            }
            patch
        })
    };
    let head_part = head_columns.as_ref().map(|columns| {
        let values = Tensor::from_fn(tokens.len(), columns.len(), |row, at| output.slice(row)[columns.start + at]);
        let name = t!("model-head-part", matrix = output_name, head = scene.head);
        let width = if head_is_beside { HEAD_WIDTH } else { props.matrices_width() - LABEL_WIDTH };
        Html::from(Matrix {
            role,
            column: Some(column - columns.start),
            shows_row_labels: !head_is_beside,
            on_cell: Some(on_cell(columns.start)),
            ..of_tokens(name.into(), values, width)
        })
    });
    let remark = if weights.stride > 1 { t!("model-sampled-weights", stride = weights.stride) } else { String::new() };
    let weights = Matrix {
        name: weights_name.into(),
        role,
        shape: [inputs, outputs],
        values: Some(PtrEq::new(weights.sample.0.clone())),
        size: [outputs_side, inputs_side],
        column: Some(column),
        span: head_columns.clone(),
        ..Matrix::default()
    };
    let result = Matrix {
        role,
        column: Some(column),
        span: head_columns.clone(),
        on_cell: Some(on_cell(0)),
        ..of_tokens(output_name.into(), output, outputs_side)
    };

    let dimension = props.dimension(columns.len());
    let title = rich!("model-cell", token = label, dimension = (column - columns.start).to_string());
    let choices = projections.iter().map(|&other| (other, tab_label(other))).collect();
    let on_matrix =
        props.on_patch.reform(|matrix: Projection| vec![change("matrix", matrix.name()), reset("dimension")]);
    Some(html! {
        <>
            <div class="model-intro">
                if projections.len() > 1 {
                    { named("matrix", segmented(t!("model-matrix"), projection, choices, on_matrix)) }
                }
                { explain(scene, projection) }
            </div>
            <div class="model-working">
                <div class="model-matrices">
                    { product(of_tokens(input_name.into(), input, inputs_side), weights, result, remark) }
                    { head_part.unwrap_or_default() }
                </div>
                { arithmetic.view(title, dimension.slider(t!("model-dimension"), 1), note) }
            </div>
        </>
    })
}
