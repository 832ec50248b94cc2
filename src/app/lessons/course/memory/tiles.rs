//! The tiles of the memory network's figure.

use yew::prelude::*;

use crate::app::lessons::widgets::{probability_bars, table_head, weight_bar};
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::experiments::memory::{HopResult, StoryAccuracy, StoryQuestion, vocabulary};
use crate::t;
use crate::ui::hooks::ExperimentResult;
use crate::ui::views::cells::Cells;
use crate::ui::views::controls::bar_with_text;
use crate::ui::views::text::{number, with_thousands};
use crate::ui::views::tiles::tile;

/// The network's answer. Its note holds the story's sentences as the reader wrote them.
pub type StoryResult = ExperimentResult<StoryQuestion, Vec<String>>;

/// A column of the table, with a weight for each sentence.
struct WeightColumn {
    title: String,
    weights: Vec<f32>,
}

fn weight_table(sentences: &[String], columns: &[WeightColumn]) -> Html {
    let mut titles = vec![t!("memory-sentence")];
    titles.extend(columns.iter().map(|column| column.title.clone()));
    let rows = sentences.iter().enumerate().map(|(index, sentence)| {
        let cells = columns.iter().map(|column| html! { <td>{ weight_bar(column.weights[index]) }</td> });
        html! {
            <tr>
                <th scope="row"><bdi>{ sentence }</bdi></th>
                { for cells }
            </tr>
        }
    });
    let table = html! {
        <table class="ledger sentences">
            { table_head(&titles) }
            <tbody>{ for rows }</tbody>
        </table>
    };
    tile("memory", t!("memory-weights"), table)
}

/// Each sentence, with the largest weight that any hop gives it.
pub fn largest_weights(result: &StoryResult) -> Html {
    let largest = |sentence: usize| result.hops.iter().map(|hop| hop.weights[sentence]).fold(0.0, f32::max);
    let weights = (0..result.note.len()).map(largest).collect();
    weight_table(&result.note, &[WeightColumn { title: t!("memory-read"), weights }])
}

/// Each sentence, with its weight in each hop.
pub fn weights_by_hop(result: &StoryResult) -> Html {
    let columns = result.hops.iter().enumerate().map(|(index, hop)| WeightColumn {
        title: t!("memory-hop-number", hop = index + 1),
        weights: hop.weights.clone(),
    });
    weight_table(&result.note, &columns.collect::<Vec<_>>())
}

/// The three likeliest answers.
pub fn answer(result: &StoryResult) -> Html {
    let mut predictions: Vec<_> = vocabulary().into_iter().zip(result.probabilities.data().iter().copied()).collect();
    predictions.stable_sort_by(|(_, a), (_, b)| b.total_cmp(a));
    tile("answer", t!("memory-answer"), probability_bars(&predictions[..3]))
}

/// One hop's query above each sentence's key, with the scores and weights that they give.
pub fn query_and_keys(hop: &HopResult, sentences: &[String], width: f32) -> Html {
    let strip_width = (width.min(520.0) - 230.0).max(80.0);
    let limit = hop.keys.largest_magnitude().max(hop.query.largest_magnitude());
    let strip = |vector: &[f32]| {
        let one_row = Tensor::new([1, vector.len()], vector.to_vec());
        Html::from(Cells::signed(&one_row, limit, 16.0).cell_width(strip_width / vector.len() as f32))
    };
    let rows = sentences.iter().enumerate().map(|(index, sentence)| {
        html! {
            <tr>
                <th scope="row">
                    <bdi>{ sentence }</bdi>
                    { strip(hop.keys.slice(index)) }
                </th>
                <td>{ number(hop.scores[index].into()) }</td>
                <td>{ weight_bar(hop.weights[index]) }</td>
            </tr>
        }
    });
    let table = html! {
        <table class="ledger sentences">
            <thead>
                <tr>
                    <th data-part="query">
                        <span class="query">{ t!("memory-query") }</span>
                        { strip(hop.query.data()) }
                    </th>
                    <th>{ t!("ledger-score") }</th>
                    <th>{ t!("ledger-weight") }</th>
                </tr>
            </thead>
            <tbody data-part="key">{ for rows }</tbody>
        </table>
    };
    tile("memory", t!("memory-matching"), table)
}

/// Formats an accuracy finely enough to show one story in a thousand.
pub fn format_accuracy(accuracy: f32) -> String {
    format!("{:.1}%", 100.0 * accuracy)
}

/// A bar for the accuracy with each number of hops, counted from 1.
pub fn accuracies(accuracies: &[f32], selected_hops: usize) -> Html {
    let rows = (1_usize..).zip(accuracies).map(|(hops, &accuracy)| {
        let label = html! { <span>{ t!("memory-hop-count", hops = hops) }</span> };
        html! {
            <li class={classes!("bar-row", (hops == selected_hops).then_some("chosen"))}>
                { bar_with_text(label, accuracy, format_accuracy(accuracy)) }
            </li>
        }
    });
    let title = t!("memory-accuracy", stories = with_thousands(StoryAccuracy::STORIES));
    tile("accuracy", title, html! { <ol class="bars">{ for rows }</ol> })
}
