//! The stages outside the chosen layer: the tokens, their embedding, the stack of layers, and the output.

use std::rc::Rc;

use yew::prelude::*;

use super::super::tokens::{Patches, patched_photo};
use super::arithmetic::Arithmetic;
use super::matrix::{Colouring, LABEL_WIDTH};
use super::{Matrix, Props, explanation};
use crate::data::architecture::{AttentionPositions, InputKind};
use crate::data::model_info::Task;
use crate::data::token::image_token_range;
use crate::data::trace::EmbeddingKind;
use crate::state::change;
use crate::t;
use crate::ui::views::text::{number, token, with_thousands};

pub fn tokens(props: &Props) -> Html {
    let scene = props.scene();
    let count = scene.tokens.len();
    let text = match scene.stack().input {
        InputKind::Tokens { vocab_size, .. } => {
            t!("model-explain-tokens", count = count, vocabulary = with_thousands(vocab_size))
        }
        InputKind::Patches { size } if scene.vision().is_some() => {
            t!("model-explain-vision-patches", count = count, size = size)
        }
        InputKind::Patches { size } => t!("model-explain-patches", count = count, size = size),
        InputKind::Backbone => t!("model-explain-backbone", count = count),
        InputKind::ObjectQueries { count } => t!("model-explain-object-queries", count = count),
    };
    let content = match patched_photo(scene) {
        Some((photo, grid)) => {
            let side = (props.width / grid.columns as f32).min(400.0 / grid.rows as f32);
            let [width, height] = [grid.columns, grid.rows].map(|count| format!("{:.1}", side * count as f32));
            let cell = |token: usize| {
                let [row, column] = grid.row_and_column(token)?;
                let [x, y, side] = [side * column as f32, side * row as f32, side].map(|at| format!("{at:.1}"));
                let class = classes!(scene.lanes.contains(&token).then_some("has-lane"));
                let scene = scene.clone();
                let onclick = props.on_patch.reform(move |_| scene.choose_query(token));
                Some(html! { <rect {class} {x} {y} width={side.clone()} height={side} {onclick} /> })
            };
            html! {
                <div class="model-cells model-photo">
                    <Patches {photo} {grid} patch={None::<[usize; 2]>} />
                    <svg {width} {height} aria-hidden="true">{ for (0..count).filter_map(cell) }</svg>
                </div>
            }
        }
        None => {
            let row = |position: usize| {
                html! {
                    <tr>
                        <td>{ position }</td>
                        <th scope="row">{ token("plain", &scene.tokens[position].label) }</th>
                        <td>{ scene.tokens[position].id }</td>
                    </tr>
                }
            };
            let headings = [t!("model-position"), t!("model-token"), t!("model-id")];
            html! {
                <table class="model-ids">
                    <thead>
                        <tr>{ for headings.map(|heading| html! { <th scope="col">{ heading }</th> }) }</tr>
                    </thead>
                    <tbody>{ for scene.lanes.clone().map(row) }</tbody>
                </table>
            }
        }
    };
    html! {
        <>
            <div class="model-intro">{ explanation(String::new(), text) }</div>
            { content }
        </>
    }
}

fn embedding_name(kind: EmbeddingKind) -> String {
    match kind {
        EmbeddingKind::Token => t!("model-embedding-token"),
        EmbeddingKind::TokenType => t!("model-embedding-type"),
        EmbeddingKind::Patch => t!("model-embedding-patch"),
        EmbeddingKind::Position => t!("model-embedding-position"),
    }
}

pub fn embedding(props: &Props) -> Option<Html> {
    let scene = props.scene();
    let stack = &scene.traces.as_ref()?.stack;
    let dimension = props.dimension(stack.resid_pre.columns());
    let column = dimension.value;
    let row = scene.query - stack.window.start;
    let height = (300.0 / (stack.embeddings.len() + 1) as f32).clamp(10.0 * scene.lanes.len() as f32, 160.0);
    let matrix = |name: String, values| {
        Html::from(Matrix {
            size: [props.matrices_width() - LABEL_WIDTH, height],
            shows_row_labels: true,
            column: Some(column),
            on_cell: Some(props.on_cell()),
            ..props.lanes_matrix(name, scene.lane_rows(values, stack.window.start), 0.0)
        })
    };

    let mut arithmetic = Arithmetic::default();
    let mut matrices = Vec::new();
    for (index, (kind, values)) in stack.embeddings.iter().enumerate() {
        let name = format!("{}{}", if index > 0 { "+ " } else { "" }, embedding_name(*kind));
        arithmetic.term("embedding", name.clone(), values.slice(row)[column].into());
        matrices.push(matrix(name, values));
    }
    if stack.embeddings.len() > 1 {
        arithmetic.sum(t!("model-line-sum"));
    }
    let result = t!("model-embedding-result", normed = usize::from(scene.stack().has_embedding_norm));
    arithmetic.result("resid_pre", result.clone(), stack.resid_pre.slice(row)[column]);
    matrices.push(matrix(if matrices.is_empty() { result } else { format!("→ {result}") }, &stack.resid_pre));

    let d = stack.resid_pre.columns();
    let mut text = match (scene.stack().input, scene.stack().layers[0].self_attention.positions) {
        (InputKind::Tokens { .. }, AttentionPositions::Rope { .. }) => t!("model-explain-embedding-rope", d = d),
        (InputKind::Tokens { .. }, AttentionPositions::RelativeBias) => t!("model-explain-embedding-bias", d = d),
        (InputKind::Tokens { .. }, _) => t!("model-explain-embedding", d = d),
        (InputKind::Patches { .. }, _) if scene.vision().is_some() => t!("model-explain-embedding-vision", d = d),
        (InputKind::Patches { .. }, _) => t!("model-explain-embedding-patches", d = d),
        (InputKind::Backbone, _) => t!("model-explain-embedding-backbone", d = d),
        (InputKind::ObjectQueries { .. }, _) => t!("model-explain-embedding-object-queries"),
    };
    if let InputKind::Tokens { scale: Some(scale), .. } = scene.stack().input {
        text = format!("{text} {}", t!("model-explain-embedding-scale", d = d, scale = number(scale.into())));
    }
    if image_token_range(&scene.tokens).is_some() {
        text = format!("{text} {}", t!("model-explain-image-tokens"));
    }
    Some(html! {
        <>
            <div class="model-intro">{ explanation(String::new(), text) }</div>
            <div class="model-working">
                <div class="model-matrices stacked">{ for matrices }</div>
                { arithmetic.view(props.cell_title(column), dimension.slider(t!("model-dimension"), 1), None) }
            </div>
        </>
    })
}

pub fn layers(props: &Props) -> Option<Html> {
    let scene = props.scene();
    let stack = &scene.traces.as_ref()?.stack;
    let layers = scene.stack().layers.len();
    let side = ((props.width - LABEL_WIDTH - 20.0) / (layers + 1) as f32).min(56.0);
    let labels = [t!("model-layers-input")].into_iter().chain((0..layers).map(|layer| layer.to_string()));
    let on_cell = props.on_patch.reform({
        let scene = scene.clone();
        move |[row, column]: [usize; 2]| {
            [scene.choose_query(scene.lanes.start + row), vec![change("layer", column.saturating_sub(1))]].concat()
        }
    });
    let norms = Matrix {
        size: [side * (layers + 1) as f32, side.clamp(16.0, 36.0) * scene.lanes.len() as f32],
        colouring: Colouring::Log,
        shows_row_labels: true,
        column_labels: Rc::new(labels.collect()),
        column: Some(scene.layer + 1),
        on_cell: Some(on_cell),
        ..props.lanes_matrix(t!("model-layers-norms"), scene.lane_rows(&stack.residual_norms, stack.window.start), 0.0)
    };
    let is_pre_norm = scene.layer_architecture().is_pre_norm;
    let mlp = &scene.layer_architecture().mlp;
    let formula = match is_pre_norm {
        true if mlp.is_parallel => "x ← x + attention(norm(x)) + MLP(norm(x))",
        true if mlp.output_norm.is_some() => "x ← x + norm(f(norm(x)))",
        true => "x ← x + f(norm(x))",
        false => "x ← norm(x + f(x))",
    };
    let text = t!("model-explain-layers", layers = layers, pre = usize::from(is_pre_norm));
    Some(html! {
        <>
            <div class="model-intro">{ explanation(formula.to_owned(), text) }</div>
            { Html::from(norms) }
        </>
    })
}

pub fn output(props: &Props) -> Html {
    let scene = props.scene();
    let text = match scene.architecture().task {
        _ if scene.vision().is_some() => t!("model-explain-connector"),
        _ if scene.architecture().pools_by_mean => t!("model-explain-mean"),
        _ if scene.feeds_decoder() => t!("model-explain-decoder"),
        _ if scene.architecture().generates => t!("model-explain-sampling"),
        Some(Task::ObjectDetection) => t!("model-explain-objects"),
        Some(_) => t!("model-explain-logits"),
        None => t!("model-explain-hidden-state"),
    };
    html! { <div class="model-intro">{ explanation(String::new(), text) }</div> }
}
