//! The `similarity` step: three ways to compare a query with a key.

use yew::prelude::*;

use crate::app::lessons::sentence::{Sentence, chosen_word};
use crate::app::lessons::step::{Shown, StepProps};
use crate::experiments::rnn::{Similarity, SimilarityMatrix};
use crate::experiments::words::{Qkv, WIDTH, embed};
use crate::state::{Named, change};
use crate::ui::hooks::use_noted_experiment;
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::text::{number, token};
use crate::ui::views::tiles::{caption, controls, row, share, tile};
use crate::{rich, t};

impl Named for Similarity {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Exponential, "exponential"), (Self::Dot, "dot"), (Self::Features, "features")];
}

#[component]
pub fn Similarities(props: &StepProps) -> Html {
    let params = props.params();
    let sentence = Sentence::read(&params);
    let similarity = params.choice("similarity", Similarity::Exponential);
    let wanted = sentence.words.map(|words| {
        Some((SimilarityMatrix { inputs: Qkv::of(&embed(&words, true)), similarity: similarity.value }, words))
    });
    let found = use_noted_experiment(&props.worker, wanted);

    let shown = found.latest.map(|trial| {
        let words = &trial.note;
        let count = trial.note.len();
        let room = Cells::label_room(&trial.note);
        let query = chosen_word(&params, count).value;
        let key = params.index("key", count, 1).value;
        let across = ((share(props.width, 2) - room) / WIDTH as f32).min(26.0);
        let high = trial.queries.largest_magnitude().max(trial.keys.largest_magnitude());
        let vectors = |tensor| {
            Cells::signed(tensor, high, (150.0 / count as f32).clamp(11.0, 18.0)).cell_width(across).rows(words)
        };
        let names = match trial.setup.similarity {
            Similarity::Features => [t!("tile-query-features"), t!("tile-key-features")],
            Similarity::Exponential | Similarity::Dot => [t!("tile-queries"), t!("tile-keys")],
        };
        let on_point = params
            .on_patch
            .reform(|PointedCell { cell: [query, key], .. }| vec![change("query", query), change("key", key)]);
        let matrix = Cells::signed(
            &trial.similarities,
            trial.similarities.largest_magnitude(),
            ((props.width - room).min(230.0) / count as f32).clamp(11.0, 30.0),
        );
        let matrix = matrix
            .rows(words)
            .columns(words)
            .cursor("key", [query, key])
            .with_legend()
            .on_point(t!("hint-cell"), on_point);
        let value = html! { <b>{ number(trial.similarities.slice(query)[key].into()) }</b> };
        Shown::new([
            row([
                tile("query features", &names[0], vectors(&trial.queries).row(query)),
                tile(
                    "key features",
                    &names[1],
                    vectors(&trial.keys).outline("key", [key as f32, 0.0], [1.0, WIDTH as f32]),
                ),
            ]),
            row([tile("matrix", t!("tile-similarities"), matrix)]),
            caption(rich!(
                "caption-similarity",
                query = token("query", &words[query]),
                key = token("key", &words[key]),
                value = value
            )),
        ])
        .value("negative", trial.similarities.data().iter().filter(|&&value| value < 0.0).count())
        .value("pairs", count * count)
    });
    let names = vec![
        (Similarity::Exponential, t!("similarity-exponential")),
        (Similarity::Dot, t!("similarity-dot")),
        (Similarity::Features, t!("similarity-features")),
    ];
    props.show(&params, found.status, controls([sentence.text_box, similarity.buttons(t!("similarity"), names)]), shown)
}
