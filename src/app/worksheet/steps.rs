//! The numbered steps: each with its formula, its matrices and a chosen cell's arithmetic.

use yew::prelude::*;

use super::copies::Tabled;
use super::feedback::feedback;
use super::notation::{fraction, matrix_name, root, step_formula};
use super::setup::hide;
use super::view::SheetView;
use super::working::working;
use crate::data::worksheet::{Block, Formula, Problem, Quantity, Step};
use crate::t;

/// A step's title and its explanation.
fn words(problem: &Problem, step: Step) -> [String; 2] {
    match step {
        Step::Qkv => [t!("worksheet-step-qkv"), t!("worksheet-why-qkv")],
        Step::Scores if problem.heads > 1 => [t!("worksheet-step-scores"), t!("worksheet-why-scores-heads")],
        Step::Scores => [t!("worksheet-step-scores"), t!("worksheet-why-scores")],
        Step::Scaled => [t!("worksheet-step-scaled"), t!("worksheet-why-scaled", dimension = problem.head_dimension())],
        Step::Masked => [t!("worksheet-step-masked"), t!("worksheet-why-masked")],
        Step::Shifted => [t!("worksheet-step-shifted"), t!("worksheet-why-shifted")],
        Step::Exponentials => [t!("worksheet-step-exponentials"), t!("worksheet-why-exponentials")],
        Step::Weights => [t!("worksheet-step-weights"), t!("worksheet-why-weights")],
        Step::Output => [t!("worksheet-step-output"), t!("worksheet-why-output")],
        Step::Concat => [t!("worksheet-step-concat"), t!("worksheet-why-concat")],
        Step::Projected => [t!("worksheet-step-projected"), t!("worksheet-why-projected")],
    }
}

fn operator(symbol: impl Into<Html>) -> Html {
    html! { <span class="operator">{ symbol.into() }</span> }
}

/// What stands before the equals sign. A screen reader has met these matrices already.
fn left_side(view: &SheetView, block: Block) -> Html {
    let problem = view.sheet.problem();
    let operand = |quantity| view.operand(quantity, block);
    let product = |left, right| html! { <>{ operand(left) }{ operand(right) }</> };
    let scores = || operand(problem.scores_before(block.quantity));
    match block.quantity {
        Quantity::Q => product(Quantity::X, Quantity::Wq),
        Quantity::K => product(Quantity::X, Quantity::Wk),
        Quantity::V => product(Quantity::X, Quantity::Wv),
        Quantity::Scores => product(Quantity::Q, Quantity::K),
        Quantity::Output => product(Quantity::Weights, Quantity::V),
        Quantity::Projected => product(Quantity::Concat, Quantity::Wo),
        Quantity::Scaled => {
            let factor = fraction("1".into(), root(problem.head_dimension().into()));
            html! { <>{ operator(factor) }{ operand(Quantity::Scores) }</> }
        }
        Quantity::Masked => html! { <>{ operator("mask") }{ scores() }</> },
        Quantity::Shifted => html! { <>{ scores() }{ operator("− max") }</> },
        Quantity::Exponentials => html! { <>{ operator("exp") }{ scores() }</> },
        Quantity::Weights => {
            html! { <>{ operand(Quantity::Exponentials) }{ operator("÷") }{ operand(Quantity::Sums) }</> }
        }
        _ => {
            let head = |head| view.operand_of_head(Quantity::Output, head, block);
            html! { <>{ operator("concat") }{ for (0..problem.heads).map(head) }</> }
        }
    }
}

/// One equation with its arithmetic. Exponentials have their sums as a second result.
fn equation(view: &SheetView, blocks: &[Block]) -> Html {
    let problem = view.sheet.problem();
    let first = blocks[0];
    let result = |&block: &Block| {
        let source = format!("{} · {}", matrix_name(problem, block), view.about);
        let labels = view.table_labels(block);
        html! { <Tabled sheet={view.sheet.clone()} {block} {source} {labels}>{ view.result(block) }</Tabled> }
    };
    // Where there is little room, only a product of matrices keeps its left side.
    let is_product = matches!(problem.formula(first.cell(0, 0)), Formula::Dot(_));
    let repeated = (!is_product).then_some("repeated");
    let is_of_head = problem.heads > 1 && first.quantity.is_per_head();
    html! {
        <div class={classes!("worksheet-part", is_of_head.then_some("of-head"))}>
            if is_of_head {
                <h4>{ t!("worksheet-head", head = first.head) }</h4>
            }
            <div class="worksheet-equation">
                <div class={classes!("operands", repeated)} aria-hidden="true">{ left_side(view, first) }</div>
                <div class="results">
                    <span class={classes!("operator", repeated)} aria-hidden="true">{ "=" }</span>
                    <>{ for blocks.iter().map(result) }</>
                </div>
            </div>
            <div class="worksheet-aside">
                <>{ for blocks.iter().map(|&block| working(view, block)) }</>
                if view.sheet.is_hidden(first.quantity) {
                    { feedback(view, blocks) }
                }
            </div>
        </div>
    }
}

fn hide_button(view: &SheetView, step: Step, title: &str) -> Html {
    let mut toggled = view.setup.hidden.clone();
    let is_hidden = toggled.remove(&step);
    toggled.extend((!is_hidden).then_some(step));
    let text = if is_hidden { t!("worksheet-show") } else { t!("worksheet-hide") };
    let label = t!("worksheet-toggle", action = &text, step = title);
    let onclick = view.on_patch.reform(move |_| hide(&toggled));
    html! { <button part="control hide" aria-label={label} {onclick}>{ text }</button> }
}

/// A later step that is shown may give a hidden one away, as the scaled scores give the scores.
fn hide_later_button(view: &SheetView, step: Step) -> Html {
    let hidden = &view.setup.hidden;
    let later: Vec<Step> = view.sheet.problem().steps().filter(|&other| other > step).collect();
    let is_given_away = hidden.contains(&step) && later.first().is_some_and(|next| !hidden.contains(next));
    let with_later = hidden.iter().copied().chain(later).collect();
    let onclick = view.on_patch.reform(move |_| hide(&with_later));
    html! {
        if is_given_away {
            <p class="controls note worksheet-warning" part="control hide">
                { t!("worksheet-given-away") }
                <button {onclick}>{ t!("worksheet-hide-later") }</button>
            </p>
        }
    }
}

fn step_section(view: &SheetView, step: Step, number: usize) -> Html {
    let problem = view.sheet.problem();
    let [title, explanation] = words(problem, step);
    let blocks = problem.blocks_of(step);
    let results_per_equation = if step == Step::Exponentials { 2 } else { 1 };
    let equations = blocks.chunks(results_per_equation).map(|blocks| equation(view, blocks));
    // The reader did not ask for this step, so it always says why it is there.
    let explanation = if step == Step::Shifted {
        html! { <p class="note">{ explanation }</p> }
    } else {
        html! { <p class="note" part="panel explanations">{ explanation }</p> }
    };
    html! {
        <section key={step.name()} class="worksheet-step" data-step={step.name()}>
            <header>
                <h3><span class="note">{ number }</span>{ " " }{ &title }</h3>
                { hide_button(view, step, &title) }
                <p class="worksheet-maths">{ step_formula(problem, step) }</p>
                { explanation }
            </header>
            <div class="worksheet-parts">{ for equations }</div>
            { hide_later_button(view, step) }
        </section>
    }
}

pub fn steps(view: &SheetView) -> Html {
    view.sheet.problem().steps().enumerate().map(|(index, step)| step_section(view, step, index + 1)).collect()
}
