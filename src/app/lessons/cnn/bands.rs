//! The `lightweight` step: three matrices, and which of their weights move when one word is swapped.

use yew::prelude::*;

use crate::app::lessons::sentence::{Sentence, chosen_word};
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::cnn::SequenceConvolutions;
use crate::experiments::words::embed;
use crate::ui::hooks::use_noted_experiment;
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::text::token;
use crate::ui::views::tiles::{caption, controls, row, share, tile};
use crate::{rich, t};

const PARTS: [[&str; 3]; 2] =
    [["lightweight", "dynamic", "self"], ["lightweight-change change", "dynamic-change change", "self-change change"]];

#[component]
pub fn Bands(props: &StepProps) -> Html {
    let params = props.params();
    let sentence = Sentence::read(&params);
    let reach = params.number("reach", 1..=3_usize, 1);
    let swapped = chosen_word(&params, sentence.words.as_ref().map_or(0, Vec::len));
    let wanted = sentence.words.map(|words| {
        let mut other = words.clone();
        other[swapped.value].push('*');
        Some((
            SequenceConvolutions { sentences: [embed(&words, false), embed(&other, false)], taps: 2 * reach.value + 1 },
            (words, swapped.value),
        ))
    });
    let found = use_noted_experiment(&props.worker, wanted);

    let shown = found.latest.map(|trial| {
        let (words, word) = &trial.note;
        let n = trial.note.0.len();
        let cell = (share(props.width - Cells::label_room(words), 3) / n as f32).min(30.0);
        let changes = [0, 1, 2].map(|kind| {
            MaskedMatrix::from_fn(n, n, |row, column| {
                Some(trial[1][kind].get(row, column)? - trial[0][kind].get(row, column)?)
            })
        });
        let counts =
            changes.each_ref().map(|change| change.cells().flatten().filter(|change| change.abs() > 1e-6).count());
        let labelled = |kind: usize, cells: Cells| {
            let cells =
                cells.row(*word).on_point(t!("hint-word"), swapped.set.reform(|pointed: PointedCell| pointed.cell[0]));
            if kind == 0 { cells.rows(words) } else { cells }
        };
        let names = [t!("tile-lightweight"), t!("tile-dynamic"), t!("tile-self-attention")];
        let weights = (0..3).map(|kind| {
            tile(
                PARTS[0][kind],
                &names[kind],
                labelled(kind, Cells::weights_up_to(trial[0][kind].clone(), 0.8, cell).columns(words)),
            )
        });
        let moved = (0..3).map(|kind| {
            tile(
                PARTS[1][kind],
                t!("tile-changed", count = counts[kind]),
                labelled(kind, Cells::signed(changes[kind].clone(), 0.15, cell)),
            )
        });
        Shown::new([row(weights), row(moved), caption(rich!("caption-swap", word = token("query", &words[*word])))])
            .value("lightweight", counts[0])
            .value("dynamic", counts[1])
            .value("self", counts[2])
    });
    props.show(&params, found.status, controls([sentence.text_box, reach.buttons(t!("reach"))]), shown)
}
