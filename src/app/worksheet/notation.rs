//! The worksheet's symbols and formulas. They are HTML, and not MathML, so that an export can copy them.

use yew::prelude::*;

use super::bracketed::colour;
use crate::data::worksheet::{Block, Cell, Problem, Quantity, Step};
use crate::t;

/// Each letter is an element of its own, as the italics of a maths font require.
pub fn variable(letters: &str) -> Html {
    letters.chars().map(|letter| html! { <var>{ letter }</var> }).collect()
}

/// A matrix's letter, in its colour.
pub fn letter(quantity: Quantity) -> Html {
    let (base, subscript) = quantity.symbol().split_once('_').unwrap_or((quantity.symbol(), ""));
    html! {
        <span class={classes!(colour(quantity))}>
            { variable(base) }
            if !subscript.is_empty() { <sub>{ variable(subscript) }</sub> }
        </span>
    }
}

fn of_head(problem: &Problem, quantity: Quantity, head: usize) -> Html {
    html! { <>{ letter(quantity) } if problem.heads > 1 { <sup>{ format!("({head})") }</sup> }</> }
}

/// A matrix's letter, with its head's number if each head has its own.
pub fn symbol(problem: &Problem, Block { quantity, head }: Block) -> Html {
    if quantity.is_per_head() { of_head(problem, quantity, head) } else { letter(quantity) }
}

fn transposed(symbol: Html) -> Html {
    html! { <>{ symbol }<sup class="key">{ "T" }</sup></> }
}

/// The symbol of a matrix as a head's step uses it: only that head's columns of Q, K and V, and K transposed.
pub fn operand_symbol(problem: &Problem, quantity: Quantity, head: usize) -> Html {
    match quantity {
        Quantity::Q | Quantity::V => of_head(problem, quantity, head),
        Quantity::K => transposed(of_head(problem, quantity, head)),
        _ => symbol(problem, quantity.of_head(head)),
    }
}

/// A matrix's name in words.
pub fn matrix_name(problem: &Problem, Block { quantity, head }: Block) -> String {
    let name = match quantity {
        Quantity::Scores => t!("worksheet-name-scores"),
        Quantity::Scaled => t!("worksheet-name-scaled"),
        Quantity::Masked => t!("worksheet-name-masked"),
        Quantity::Shifted => t!("worksheet-name-shifted"),
        Quantity::Exponentials => t!("worksheet-name-exponentials"),
        Quantity::Sums => t!("worksheet-name-sums"),
        Quantity::Weights => t!("worksheet-name-weights"),
        Quantity::Output => t!("worksheet-name-output"),
        Quantity::Concat => t!("worksheet-name-concat"),
        Quantity::Projected => t!("worksheet-name-projected"),
        _ => quantity.symbol().to_owned(),
    };
    if problem.heads > 1 && quantity.is_per_head() { t!("worksheet-of-head", name = name, head = head) } else { name }
}

/// A matrix's letter with indices, which may be numbers or letters.
pub fn indexed(quantity: Quantity, indices: &[String]) -> Html {
    let index = |index: &String| {
        if index.parse::<usize>().is_ok() {
            html! { { index } }
        } else {
            variable(index)
        }
    };
    let indices =
        indices.iter().enumerate().map(|(place, text)| html! { <>if place > 0 { { "," } }{ index(text) }</> });
    let base = if quantity.symbol().contains('_') {
        html! { <>{ "(" }{ letter(quantity) }{ ")" }</> }
    } else {
        letter(quantity)
    };
    html! { <>{ base }<sub>{ for indices }</sub></> }
}

pub fn cell_symbol(Cell { block: Block { quantity, .. }, row, column }: Cell) -> Html {
    let indices = [row, column].map(|index| index.to_string());
    indexed(quantity, if quantity == Quantity::Sums { &indices[..1] } else { &indices })
}

pub fn fraction(numerator: Html, denominator: Html) -> Html {
    html! {
        <span class="fraction">
            <span>{ numerator }</span>
            <span class="rule"><span class="unseen">{ "/" }</span></span>
            <span>{ denominator }</span>
        </span>
    }
}

pub fn root(radicand: Html) -> Html {
    html! { <>{ "√" }<span class="radicand">{ radicand }</span></> }
}

/// A sum over `index`, or with another `operator`, a maximum.
pub fn over(operator: &'static str, index: &str, term: Html) -> Html {
    html! { <>{ operator }<sub>{ variable(index) }</sub>{ "\u{a0}" }{ term }</> }
}

fn query_times_key() -> Html {
    html! { <>{ letter(Quantity::Q) }{ transposed(letter(Quantity::K)) }</> }
}

/// The formula of the whole sheet.
pub fn attention(is_causal: bool) -> Html {
    let [query, key, value] = [Quantity::Q, Quantity::K, Quantity::V].map(letter);
    let scaled = fraction(query_times_key(), root(variable("d")));
    let parenthesis = |text: &'static str| html! { <span class="tall">{ text }</span> };
    let parenthesised = |inside: Html| html! { <>{ parenthesis("(") }{ inside }{ parenthesis(")") }</> };
    let scores = if is_causal {
        html! { <>{ "mask" }{ parenthesised(scaled) }</> }
    } else {
        scaled
    };
    html! {
        <>
            <span class="term">{ "Attention(" }{ query }{ ", " }{ key }{ ", " }{ value.clone() }{ ") =" }</span>
            { " " }
            <span class="term">{ "softmax" }{ parenthesised(scores) }{ value }</span>
        </>
    }
}

/// The formula of a step.
pub fn step_formula(problem: &Problem, step: Step) -> Html {
    let at = |quantity, indices: &str| indexed(quantity, &indices.chars().map(String::from).collect::<Vec<_>>());
    let product = |left, right| html! { <>{ letter(left) }{ "\u{2009}" }{ letter(right) }</> };
    let equation = |left: Html, right: Html| html! { <><span class="term">{ left }{ " = " }{ right }</span>{ " " }</> };
    let define = |&quantity: &Quantity| {
        let scores = problem.scores_before(quantity);
        let whole = |right: Html| equation(letter(quantity), right);
        match quantity {
            Quantity::Q => whole(product(Quantity::X, Quantity::Wq)),
            Quantity::K => whole(product(Quantity::X, Quantity::Wk)),
            Quantity::V => whole(product(Quantity::X, Quantity::Wv)),
            Quantity::Scores => whole(query_times_key()),
            Quantity::Scaled => whole(html! { <>{ letter(Quantity::Scores) }{ " / " }{ root(variable("d")) }</> }),
            Quantity::Masked => whole(html! { <>{ "mask(" }{ letter(scores) }{ ")" }</> }),
            Quantity::Shifted => equation(
                at(quantity, "ij"),
                html! { <>{ at(scores, "ij") }{ " − " }{ over("max", "k", at(scores, "ik")) }</> },
            ),
            Quantity::Exponentials => whole(html! { <>{ "exp(" }{ letter(scores) }{ ")" }</> }),
            Quantity::Sums => equation(at(quantity, "i"), over("∑", "j", at(Quantity::Exponentials, "ij"))),
            Quantity::Weights => equation(
                at(quantity, "ij"),
                html! { <>{ at(Quantity::Exponentials, "ij") }{ " / " }{ at(Quantity::Sums, "i") }</> },
            ),
            Quantity::Output => whole(product(Quantity::Weights, Quantity::V)),
            Quantity::Concat => {
                let [first, second] = [0, 1].map(|head| symbol(problem, Quantity::Output.of_head(head)));
                whole(html! { <>{ "concat(" }{ first }{ ", " }{ second }{ ")" }</> })
            }
            _ => whole(product(Quantity::Concat, Quantity::Wo)),
        }
    };
    step.quantities().iter().map(define).collect()
}
