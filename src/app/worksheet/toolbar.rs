//! The controls that choose the kind of problem and its size.

use std::collections::BTreeSet;

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::edits::{Edits, InputEdit};
use super::setup::{Mask, Origin, Setup, Start, hide};
use crate::data::worksheet::{MAX_SIZE, ProblemSize, Step};
use crate::state::SettingsPatch;
use crate::t;
use crate::ui::hooks::EmitSome;
use crate::ui::views::controls::{checkbox, named};
use crate::ui::views::params::field;

/// A labelled menu of the numbers from 1 to `last`.
fn number_menu(label: String, chosen: usize, last: usize, on_choose: Callback<usize>) -> Html {
    let onchange =
        on_choose.emit_some(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value().parse().ok());
    // Once it has been used, a menu ignores its options' attributes. With these keys, a new choice replaces them.
    let option =
        |number| html! { <option key={format!("{number}-{chosen}")} selected={number == chosen}>{ number }</option> };
    field(label.clone(), html! { <select aria-label={label} {onchange}>{ for (1..=last).map(option) }</select> })
}

fn seed_controls(setup: &Setup, edits: &Edits) -> Html {
    let seed = if let Origin::Seed(seed) = setup.origin { seed.to_string() } else { String::new() };
    let onchange = edits.apply.emit_some(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let seed = input.value().trim().parse().ok();
        // The browser says what is wrong with anything but a whole number.
        input.report_validity();
        seed.map(InputEdit::Seed)
    });
    let seed_box = html! {
        <input class="number" aria-label={t!("worksheet-seed")} title={t!("worksheet-seed-hint")} inputmode="numeric"
            pattern=" *[0-9]{1,19} *" autocomplete="off" value={seed} {onchange} />
    };
    let on_undo = edits.apply.reform(|_| InputEdit::Undo);
    let undo = edits.can_undo.then(|| html! { <button onclick={on_undo}>{ t!("worksheet-undo") }</button> });
    html! {
        <div class="field" part="control seed" role="group" aria-label={t!("worksheet-new")}>
            <button onclick={edits.apply.reform(|_| InputEdit::NewProblem)}>{ t!("worksheet-new") }</button>
            { field(t!("worksheet-seed"), seed_box) }
            { undo.unwrap_or_default() }
        </div>
    }
}

pub fn toolbar(setup: &Setup, edits: &Edits, on_patch: &Callback<SettingsPatch>) -> Html {
    let starts = vec![(Start::Qkv, "Q, K, V".to_owned()), (Start::X, t!("worksheet-from-x"))];
    let on_mask = setup.mask.set.reform(|is_causal| if is_causal { Mask::Causal } else { Mask::None });
    let digits = &setup.digits;
    let digits_menu = number_menu(t!("worksheet-digits"), digits.value, *digits.range.end(), digits.set.clone());
    let hides_any = !setup.hidden.is_empty();
    let toggled = if hides_any { BTreeSet::new() } else { Step::ALL.into() };
    html! {
        <div class="controls">
            { setup.start.buttons(t!("worksheet-from"), starts) }
            { setup.heads.buttons(t!("worksheet-heads")) }
            { named("mask", checkbox(t!("worksheet-causal"), String::new(), setup.inputs.is_causal, on_mask)) }
            { named("digits", digits_menu) }
            { seed_controls(setup, edits) }
            <div class="field" part="control hide" role="group" aria-label={t!("worksheet-hiding")}>
                <button onclick={on_patch.reform(move |_| hide(&toggled))}>
                    { if hides_any { t!("worksheet-show-all") } else { t!("worksheet-hide-all") } }
                </button>
            </div>
        </div>
    }
}

/// The menus that resize the inputs, and the box for the tokens' names.
pub fn size_controls(setup: &Setup, edits: &Edits) -> Html {
    let size = setup.size();
    let menu = |label, length: fn(&mut ProblemSize) -> &mut usize| {
        let on_choose = edits.apply.reform(move |chosen| {
            let mut size = size;
            *length(&mut size) = chosen;
            InputEdit::Resize(size)
        });
        number_menu(label, *length(&mut size.clone()), MAX_SIZE, on_choose)
    };
    let x_menu = (setup.start.value == Start::X).then(|| menu(t!("worksheet-dim-x"), |size| &mut size.x_dimensions));
    let oninput =
        setup.labels.set.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    let labels = html! {
        <input aria-label={t!("worksheet-labels")} size="14" spellcheck="false" autocapitalize="off"
            value={setup.labels.value.clone()} {oninput} />
    };
    html! {
        <div class="controls" part="control matrices" role="group" aria-label={t!("worksheet-editing")}>
            { menu(t!("worksheet-tokens"), |size| &mut size.tokens) }
            { x_menu.unwrap_or_default() }
            { menu(t!("worksheet-dim-qk"), |size| &mut size.qk_dimensions) }
            { menu(t!("worksheet-dim-v"), |size| &mut size.v_dimensions) }
            { field(t!("worksheet-labels"), labels) }
        </div>
    }
}
