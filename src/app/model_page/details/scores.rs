//! From queries and keys to attention weights: the dot products, the scaling, the mask and the softmax, side by side.

use std::rc::Rc;

use yew::prelude::*;

use super::super::scene::Scene;
use super::arithmetic::Arithmetic;
use super::matrix::{Colouring, LABEL_WIDTH, MIN_PRINTED_CELL};
use super::{MIN_WIDTH_FOR_BOTH, Matrix, Props, explanation};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::architecture::{AttentionPositions, Projection};
use crate::data::attention_mask::AttentionMask;
use crate::state::change;
use crate::ui::hooks::PtrEq;
use crate::ui::views::params::RangeParam;
use crate::ui::views::raster::Raster;
use crate::ui::views::text::{number, token, weight};
use crate::{rich, t};

const STEP_GAP: f32 = 22.0;
const MAX_CELL: f32 = 34.0;

/// One query and one key at each step.
#[derive(Clone, Copy)]
struct Steps {
    dot_product: f32,
    /// With any position bias.
    scaled: f32,
    masked: f32,
    weight: f32,
}

type ReadStep = fn(&Steps) -> f32;

/// The forward pass does the first three steps in one kernel, so they are worked out here from its `q` and `k`.
fn steps(scene: &Scene, query: usize, key: usize) -> Option<Steps> {
    let q = scene.head_vector(Projection::Query, query)?;
    let k = scene.head_vector(Projection::Key, key)?;
    let dot_product = q.iter().zip(k).map(|(&q, &k)| f64::from(q) * f64::from(k)).sum::<f64>() as f32;
    let scaled = dot_product * scene.attention().scale + scene.position_bias(query, key).unwrap_or(0.0);
    let masked = if scene.visible_keys(query).contains(&key) { scaled } else { f32::NEG_INFINITY };
    Some(Steps { dot_product, scaled, masked, weight: scene.weight(query, key)? })
}

/// Such as `÷ √64`. T5 does not scale its scores, and adds a position bias.
fn scaling_text(scene: &Scene) -> String {
    let attention = scene.attention();
    let d_head = attention.d_head();
    let scaling = match attention.scale {
        scale if scale == 1.0 / (d_head as f32).sqrt() => format!("÷ √{d_head}"),
        1.0 => "× 1".to_owned(),
        scale => format!("× {}", number(scale.into())),
    };
    if attention.positions == AttentionPositions::RelativeBias {
        t!("model-step-bias", scaling = scaling)
    } else {
        scaling
    }
}

/// Every head's weights in small, to choose from. Heads that share their keys and values stand together.
fn heads(props: &Props) -> Html {
    let scene = props.scene();
    let attention = scene.attention();
    let button = |head: usize| {
        let weight = |row: usize, column: usize| {
            let [query, key] = [scene.lanes.start + row, scene.keys[column]];
            scene.weight_in(head, query, key).filter(|_| scene.visible_keys(query).contains(&key))
        };
        let positions = PtrEq::new(MaskedMatrix::from_fn(scene.lanes.len(), scene.keys.len(), weight));
        html! {
            <button aria-pressed={(head == scene.head).to_string()}
                aria-label={t!("head-name", layer = scene.layer, head = head)}
                onclick={props.on_patch.reform(move |_| vec![change("head", head)])}>
                <Raster {positions} />
                <span>{ head }</span>
            </button>
        }
    };
    let size = attention.heads / attention.kv_heads;
    let group = |kv_head: usize| {
        let buttons = (kv_head * size..).take(size).map(button);
        html! { <div class={classes!((size > 1).then_some("shared"))}>{ for buttons }</div> }
    };
    html! {
        <div class="controls model-heads" part="control head">
            <p class="note">{ t!("model-all-heads", heads = attention.heads, group = size) }</p>
            { for (0..attention.kv_heads).map(group) }
        </div>
    }
}

pub fn scores(props: &Props) -> Option<Html> {
    let scene = props.scene();
    let key = scene.chosen_key();
    let key_count = scene.keys.len();
    let column = scene.keys.iter().position(|&other| other == key)?;
    let cells = scene.lanes.clone().flat_map(|query| scene.keys.iter().map(move |&key| steps(scene, query, key)));
    let cells: Vec<Steps> = cells.collect::<Option<_>>()?;

    // On a wide screen the four steps stand in one row. On a narrow one, as many do as can print their numbers.
    let cell_side = |per_row: usize| {
        let room = props.width - LABEL_WIDTH - STEP_GAP * (per_row - 1) as f32;
        (room / (per_row * key_count) as f32).min(MAX_CELL)
    };
    let per_row = match [4, 2].into_iter().find(|&count| cell_side(count) >= MIN_PRINTED_CELL) {
        _ if props.width >= MIN_WIDTH_FOR_BOTH => 4,
        fitting => fitting.unwrap_or(1),
    };
    let side = cell_side(per_row).floor();
    let on_cell = props.on_patch.reform({
        let scene = scene.clone();
        move |[row, column]: [usize; 2]| {
            [scene.choose_query(scene.lanes.start + row), vec![change("key", scene.keys[column])]].concat()
        }
    });
    let mask_name = match scene.attention().mask {
        AttentionMask::Full => t!("model-step-no-mask"),
        AttentionMask::Causal => t!("model-step-causal-mask"),
        AttentionMask::Window { size, .. } => t!("model-step-window-mask", size = size),
    };
    let scaling = scaling_text(scene);
    let all: [(String, ReadStep); 4] = [
        ("Q Kᵀ".to_owned(), |steps| steps.dot_product),
        (scaling.clone(), |steps| steps.scaled),
        (mask_name.clone(), |steps| steps.masked),
        ("softmax".to_owned(), |steps| steps.weight),
    ];
    let grid = |(index, (name, value)): (usize, (String, ReadStep))| {
        let values = Tensor::new([scene.lanes.len(), key_count], cells.iter().map(value).collect());
        Html::from(Matrix {
            size: [key_count, scene.lanes.len()].map(|count| side * count as f32),
            colouring: if index == 3 { Colouring::Weight } else { Colouring::Signed },
            shows_row_labels: index % per_row == 0,
            column_labels: Rc::new(scene.key_labels()),
            column: Some(column),
            on_cell: Some(on_cell.clone()),
            ..props.lanes_matrix(format!("{}. {name}", index + 1), values, 0.0)
        })
    };

    let chosen = steps(scene, scene.query, key)?;
    let mut arithmetic = Arithmetic::default();
    arithmetic
        .dot_product(scene.head_vector(Projection::Query, scene.query)?, scene.head_vector(Projection::Key, key)?);
    arithmetic.end_table();
    arithmetic.sum("1. q · k".to_owned());
    arithmetic.given("scaled", format!("2. {scaling}"), chosen.scaled);
    arithmetic.given("scores", format!("3. {mask_name}"), chosen.masked);
    arithmetic.result("pattern", "4. softmax".to_owned(), chosen.weight);
    let title = rich!(
        "model-score-cell",
        query = token("query", &scene.tokens[scene.query].label),
        key = token("key", &scene.key_tokens[key].label)
    );
    let keys = scene.keys.clone();
    let set = props.on_patch.reform(move |column: usize| vec![change("key", keys[column])]);
    let key_slider = RangeParam { name: "key", value: column, set, range: 0..=key_count - 1 };
    let others = scene.weight_on_others(scene.query).map(weight);
    let note = others.map(|weight| t!("model-weight-on-others", weight = weight));
    let text = match scene.attention().mask {
        AttentionMask::Window { size, causal } => {
            t!("model-explain-window", causal = usize::from(causal), reach = size - 1)
        }
        mask => t!("model-explain-scores", causal = usize::from(mask.is_causal())),
    };
    Some(html! {
        <>
            <div class="model-intro">
                { explanation(format!("A = softmax(Q Kᵀ {scaling})"), text) }
            </div>
            <div class="model-steps" data-per-row={per_row.to_string()}>
                { for all.into_iter().enumerate().map(grid) }
            </div>
            <div class="model-working under-steps">
                { arithmetic.view(title, key_slider.slider(t!("model-key"), 1), note) }
                { heads(props) }
            </div>
        </>
    })
}
