//! The cards of the three walkthroughs, each with a picture of both sides of its equivalence.

use std::f32::consts::TAU;

use yew::prelude::*;

use crate::app::lessons::LessonListing;
use crate::base::error::Result;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::photos::{PICTURE_SIDE, Picture};
use crate::experiments::Agreement;
use crate::experiments::equivalences::{ConvolutionSides, Equivalences, GraphSides, RecurrenceSides, WORDS};
use crate::t;
use crate::ui::hooks::{PtrEq, Status, read_recording, use_loaded};
use crate::ui::views::cells::Cells;
use crate::ui::views::figure::px;
use crate::ui::views::text::scientific;

/// The height of each side's picture, in CSS pixels.
const SIDE: f32 = 108.0;
const NODE_RADIUS: f32 = 14.0;

async fn load((): ()) -> Result<PtrEq<Equivalences>> {
    read_recording(Equivalences::RECORDING).await.map(PtrEq::new)
}

#[hook]
pub fn use_equivalences() -> (Option<PtrEq<Equivalences>>, Status) {
    match use_loaded(Some(()), load) {
        None => (None, Status::Loading),
        Some(Ok(equivalences)) => (Some(equivalences), Status::Ready),
        Some(Err(error)) => (None, Status::Failed(error)),
    }
}

fn side(title: String, picture: Html) -> Html {
    html! {
        <div class="side">
            <div class="pictures">{ picture }</div>
            <span>{ title }</span>
        </div>
    }
}

/// Two sides with an equals sign between them, and how far apart their outputs are.
fn equation(attention: Html, other: Html, agreement: Agreement) -> Html {
    let difference = match agreement.relative() {
        0.0 => t!("home-identical"),
        relative => t!("home-difference", difference = scientific(relative.into())),
    };
    html! {
        <>
            <div class="equation">{ attention }<b>{ "=" }</b>{ other }</div>
            <span class="difference">{ difference }</span>
        </>
    }
}

fn convolution(ConvolutionSides { heads, by_attention, by_sliding, agreement }: &ConvolutionSides) -> Html {
    let photo = |pixels: &[[u8; 3]]| Cells::picture(Picture(pixels.to_vec()).tensor(), SIDE / PICTURE_SIDE as f32);
    let heads = heads.iter().map(|head| Html::from(Cells::weights_up_to(head.clone(), 1.0, 6.0)));
    let attention = html! { <><div class="nine-heads">{ for heads }</div>{ Html::from(photo(by_attention)) }</> };
    equation(side(t!("home-cnn-heads"), attention), side(t!("home-cnn-kernel"), photo(by_sliding).into()), *agreement)
}

fn word_matrix(weights: &MaskedMatrix) -> Html {
    Cells::weights(weights.clone(), SIDE / WORDS.len() as f32).row_labels(&WORDS.map(str::to_owned)).into()
}

fn message_passing(GraphSides { weights, edges, agreement }: &GraphSides) -> Html {
    let width = 1.25 * SIDE;
    let position = |word: usize| {
        let (sin, cos) = (TAU * (word as f32 - 1.0) / WORDS.len() as f32).sin_cos();
        [width / 2.0 + sin * (width / 2.0 - NODE_RADIUS), SIDE / 2.0 - cos * (SIDE / 2.0 - NODE_RADIUS)]
    };
    // An edge bends to its own side, so that it does not hide the one that runs back.
    let edges = edges.iter().filter(|edge| edge.source != edge.target).map(|edge| {
        let [from_x, from_y] = position(edge.source);
        let [to_x, to_y] = position(edge.target);
        let bend_x = (from_x + to_x) / 2.0 + 0.14 * (to_y - from_y);
        let bend_y = (from_y + to_y) / 2.0 - 0.14 * (to_x - from_x);
        let d = format!("M{}Q{}", [from_x, from_y].map(px).join(" "), [bend_x, bend_y, to_x, to_y].map(px).join(" "));
        html! { <path {d} stroke-width={px(0.5 + 7.0 * edge.weight)} /> }
    });
    let nodes = WORDS.iter().enumerate().map(|(index, &word)| {
        let [x, y] = position(index).map(px);
        html! { <><circle cx={x.clone()} cy={y.clone()} r={px(NODE_RADIUS)} /><text {x} {y}>{ word }</text></> }
    });
    let graph = html! {
        <svg class="word-graph" aria-hidden="true" width={px(width)} height={px(SIDE)}>{ for edges }{ for nodes }</svg>
    };
    equation(side(t!("home-gnn-matrix"), word_matrix(weights)), side(t!("home-gnn-graph"), graph), *agreement)
}

fn recurrence(RecurrenceSides { weights, states, agreement }: &RecurrenceSides) -> Html {
    // The states share one colour scale, so that they are seen to fill up.
    let high = states.iter().map(|state| state.largest_magnitude()).fold(0.0, f32::max);
    let states = states.iter().zip(WORDS).map(|(state, word)| {
        html! { <div class="state">{ Html::from(Cells::signed(state, 0.7 * high, 4.5)) }{ word }</div> }
    });
    let states = html! { <div class="states">{ for states }</div> };
    equation(side(t!("home-rnn-matrix"), word_matrix(weights)), side(t!("home-rnn-states"), states), *agreement)
}

fn card(lesson: &str, network: &'static str, picture: Option<Html>) -> Html {
    let Some(lesson) = LessonListing::find(lesson) else { return Html::default() };
    html! {
        <li>
            <a class="card" href={format!("#/learn/{}", lesson.name)}>
                <strong>{ t!(lesson.title) }</strong>
                <span class="network-name">{ network }</span>
                <div class="sides">{ picture.unwrap_or_default() }</div>
                <span class="about">{ t!(lesson.about) }</span>
            </a>
        </li>
    }
}

/// Until the recording has arrived, the cards keep room for their pictures.
pub fn equivalence_cards(recorded: Option<&Equivalences>) -> Html {
    html! {
        <ul class="cards equivalences">
            { card("cnn", "CNN", recorded.map(|recorded| convolution(&recorded.convolution))) }
            { card("gnn", "GNN", recorded.map(|recorded| message_passing(&recorded.message_passing))) }
            { card("rnn", "RNN", recorded.map(|recorded| recurrence(&recorded.recurrence))) }
        </ul>
    }
}
