//! The weighted sum of the values, as the product of the attention weights and V.

use std::rc::Rc;

use yew::prelude::*;

use super::arithmetic::Arithmetic;
use super::matrix::{Colouring, LABEL_WIDTH};
use super::{Matrix, Props, explanation, product};
use crate::base::tensor::Tensor;
use crate::data::architecture::Projection;
use crate::t;
use crate::ui::views::text::token;

pub fn weighted_sum(props: &Props) -> Option<Html> {
    let scene = props.scene();
    let d_head = scene.attention().d_head();
    let lanes = scene.lanes.len();
    let keys = scene.keys.len();
    let stack = |rows: Vec<&[f32]>| Tensor::new([rows.len(), d_head], rows.concat());
    let values = stack(scene.keys.iter().map(|&key| scene.head_vector(Projection::Value, key)).collect::<Option<_>>()?);
    let sums = stack(scene.lanes.clone().map(|query| scene.head_output(query)).collect::<Option<_>>()?);
    let weights = scene.lanes.clone().flat_map(|query| scene.keys.iter().map(move |&key| scene.weight(query, key)));
    let weights = Tensor::new([lanes, keys], weights.collect::<Option<_>>()?);

    let dimension = props.dimension(d_head);
    let column = dimension.value;
    let row = scene.query - scene.lanes.start;
    let mut arithmetic = Arithmetic::default();
    for (index, key) in scene.keys.iter().enumerate().filter(|(_, key)| scene.visible_keys(scene.query).contains(key)) {
        let label = token("value", &scene.key_tokens[*key].label);
        arithmetic.product(label, weights.slice(row)[index], values.slice(index)[column]);
    }
    // What the other keys add is known only from the whole sum, which ablation has overwritten.
    let has_other_keys = scene.weight_on_others(scene.query).is_some();
    if has_other_keys && !scene.is_ablated {
        let rest = f64::from(sums.slice(row)[column]) - arithmetic.total();
        arithmetic.term("rest", t!("model-line-other-keys"), rest);
    }
    if !(has_other_keys && scene.is_ablated) {
        arithmetic.sum(t!("model-line-sum"));
    }
    if scene.is_ablated {
        arithmetic.result("z", t!("model-line-ablated"), sums.slice(row)[column]);
    }

    // Each token takes the same room in every direction.
    let room = props.matrices_width() - LABEL_WIDTH - 8.0;
    let side = (0.5 * room / keys as f32).min(330.0 / (lanes + keys) as f32).min(30.0).floor();
    let width = (room - side * keys as f32).min(360.0);
    let left = Matrix {
        size: [keys, lanes].map(|count| side * count as f32),
        colouring: Colouring::Weight,
        ..props.lanes_matrix("A", weights, 0.0)
    };
    let right = Matrix {
        role: "value",
        row_labels: Rc::new(scene.key_labels()),
        shows_row_labels: true,
        column: Some(column),
        ..Matrix::of("V", values, [width, side * keys as f32])
    };
    let result = Matrix {
        role: "value",
        size: [width, side * lanes as f32],
        column: Some(column),
        on_cell: Some(props.on_cell()),
        ..props.lanes_matrix("Z", sums, 0.0)
    };
    Some(html! {
        <>
            <div class="model-intro">{ explanation("Z = A V".to_owned(), t!("model-explain-weighted-sum")) }</div>
            <div class="model-working">
                <div class="model-matrices">{ product(left, right, result, String::new()) }</div>
                { arithmetic.view(props.cell_title(column), dimension.slider(t!("model-dimension"), 1), None) }
            </div>
        </>
    })
}
