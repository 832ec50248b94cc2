//! The `fine-tuning` step: each head of DistilBERT before and after it learned sentiment.

use yew::prelude::*;

use crate::app::lessons::answers::use_answers;
use crate::app::lessons::parts::{chosen_head, guesses, head_map, head_scores, text_with_examples, word_matrix};
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::recorded::fine_tuning;
use crate::t;
use crate::ui::hooks::PtrEq;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{row, share, tile};

#[component]
pub fn FineTuning(props: &StepProps) -> Html {
    let params = props.params();
    let (text, text_box) =
        text_with_examples(&params, "text", t!("example-reviews"), &[t!("tuning-praise"), t!("tuning-blame")]);
    let answers = use_answers(props, &params, fine_tuning(&text));
    let shown = answers.latest.as_ref().map(|both| {
        let before = &both[0].maps;
        let after = &both[1].maps;
        let words = both[0].labels();
        // Half the absolute difference of two rows is the share of the weight that has moved.
        let moved = MaskedMatrix::from_fn(before.len(), before[0].rows(), |layer, head| {
            Some(
                before[layer].slice(head).iter().zip(after[layer].slice(head)).map(|(a, b)| (a - b).abs()).sum::<f32>()
                    / (2 * words.len()) as f32,
            )
        });
        let chosen @ [layer, head] = chosen_head(&moved, &params);
        let query = params.index("query", words.len(), 0).value;
        let of_layer = |layer: usize| {
            weight((0..moved.columns).filter_map(|head| moved.get(layer, head)).sum::<f32>() / moved.columns as f32)
        };
        let matrix = |maps: &[PtrEq<Tensor>]| {
            word_matrix(
                head_map(&maps[layer], head, |_, _| true),
                &words,
                share(props.width, 2).min(250.0),
                query,
                &params,
            )
        };
        Shown::new([
            row([
                tile("moved", t!("tuning-moved"), head_scores(moved.clone(), chosen, props.width.min(380.0), &params)),
                tile("sentiment", t!("tuning-sentiment"), guesses(&both[1].guesses[0])),
            ]),
            row([
                tile("before maps", t!("tuning-before", layer = layer, head = head), matrix(before)),
                tile("after maps", t!("tuning-after"), matrix(after)),
            ]),
        ])
        .value("first", of_layer(0))
        .value("last", of_layer(moved.rows - 1))
        .value("sentiment", token("plain", &both[1].guesses[0][0].0))
    });
    answers.show(props, &params, text_box, shown)
}
