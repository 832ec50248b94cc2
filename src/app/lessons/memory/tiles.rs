//! The parts of the memory network's figure.

use yew::prelude::*;

use crate::app::lessons::parts::{guesses, weighed};
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::experiments::memory::{StoryAccuracy, StoryQuestion, vocabulary};
use crate::t;
use crate::ui::hooks::ExperimentResult;
use crate::ui::views::cells::Cells;
use crate::ui::views::controls::bar_of;
use crate::ui::views::text::{number, whole};
use crate::ui::views::tiles::tile;

type Asked = ExperimentResult<StoryQuestion, Vec<String>>;

/// A column for each of this many hops. With none, one column has the most that any hop gives.
pub fn weights(trial: &Asked, hops: usize) -> Html {
    let columns: Vec<(String, Vec<f32>)> = match hops {
        0 => vec![(
            t!("memory-read"),
            (0..trial.note.len()).map(|at| trial.hops.iter().map(|hop| hop.weights[at]).fold(0.0, f32::max)).collect(),
        )],
        _ => trial
            .hops
            .iter()
            .enumerate()
            .map(|(index, hop)| (t!("memory-hop-number", hop = index + 1), hop.weights.clone()))
            .collect(),
    };
    let rows = trial.note.iter().enumerate().map(|(at, sentence)| html! {
        <tr><th scope="row"><bdi>{ sentence }</bdi></th>{ for columns.iter().map(|(_, weights)| html! { <td>{ weighed(weights[at]) }</td> }) }</tr>
    });
    let table = html! {
        <table class="ledger sentences">
            <thead><tr><th>{ t!("memory-sentence") }</th>{ for columns.iter().map(|(name, _)| html! { <th>{ name }</th> }) }</tr></thead>
            <tbody>{ for rows }</tbody>
        </table>
    };
    tile("memory", t!("memory-weights"), table)
}

pub fn answer(trial: &Asked) -> Html {
    let mut words: Vec<_> = vocabulary().into_iter().zip(trial.answer.data().iter().copied()).collect();
    words.stable_sort_by(|a, b| b.1.total_cmp(&a.1));
    tile("answer", t!("memory-answer"), guesses(&words[..3]))
}

/// One hop's query beside each sentence's key.
pub fn matching(trial: &Asked, hop: usize, width: f32) -> Html {
    let hop = &trial.hops[hop];
    let across = (width.min(520.0) - 230.0).max(80.0);
    let high = hop.keys.largest_magnitude().max(hop.query.largest_magnitude());
    let strip = |vector: &[f32]| {
        Html::from(
            Cells::signed(&Tensor::new([1, vector.len()], vector.to_vec()), high, 16.0)
                .cell_width(across / vector.len() as f32),
        )
    };
    let rows = trial.note.iter().enumerate().map(|(at, sentence)| {
        html! {
            <tr>
                <th scope="row"><bdi>{ sentence }</bdi>{ strip(hop.keys.slice(at)) }</th>
                <td>{ number(hop.scores[at].into()) }</td><td>{ weighed(hop.weights[at]) }</td>
            </tr>
        }
    });
    let table = html! {
        <table class="ledger sentences">
            <thead><tr><th data-part="query"><span class="query">{ t!("memory-query") }</span>{ strip(hop.query.data()) }</th><th>{ t!("ledger-score") }</th><th>{ t!("ledger-weight") }</th></tr></thead>
            <tbody data-part="key">{ for rows }</tbody>
        </table>
    };
    tile("memory", t!("memory-matching"), table)
}

/// To one story in a thousand.
pub fn accuracy(share: f32) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn accuracies(found: &[f32], chosen: usize) -> Html {
    let rows = (1..).zip(found).map(|(hops, &share): (usize, _)| html! {
        <li class={classes!("bar-row", (hops == chosen).then_some("chosen"))}>{ bar_of(html! { <span>{ t!("memory-hop-count", hops = hops) }</span> }, share, accuracy(share)) }</li>
    });
    tile(
        "accuracy",
        t!("memory-accuracy", stories = whole(StoryAccuracy::STORIES)),
        html! { <ol class="bars">{ for rows }</ol> },
    )
}
