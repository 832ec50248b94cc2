//! The `late-edit` step: which tokens' outputs hear of a change further on.

use yew::prelude::*;

use crate::app::lessons::answers::use_answers;
use crate::app::lessons::model_result::ModelResult;
use crate::app::lessons::parts::text_from_example;
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::token::TokenKind;
use crate::experiments::Agreement;
use crate::experiments::recorded::{editing, examples};
use crate::t;
use crate::ui::views::controls::bar_of;
use crate::ui::views::params::Param;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, row, tile};

/// How far each token's output moved, as a share of its length, up to the first token that differs.
fn changes(before: &ModelResult, after: &ModelResult) -> Vec<(String, f32, bool)> {
    let (Some(old), Some(new)) = (&before.outputs, &after.outputs) else { return Vec::new() };
    let pairs = || before.tokens[0].iter().zip(after.tokens[0].iter());
    let shared = pairs().take_while(|(a, b)| a.id == b.id).count();
    let length = |numbers: &mut dyn Iterator<Item = f32>| numbers.map(|x| x * x).sum::<f32>().sqrt();
    let change = |at: usize| {
        length(&mut old.slice(at).iter().zip(new.slice(at)).map(|(a, b)| a - b))
            / length(&mut old.slice(at).iter().copied())
    };
    let listed = pairs().enumerate().take(shared + 1).filter(|(_, (_, token))| token.kind != TokenKind::Special);
    listed.map(|(at, (_, token))| (token.label.clone(), change(at), at == shared)).collect()
}

#[component]
pub fn LateEdit(props: &StepProps) -> Html {
    let params = props.params();
    let listed = examples(t!("example-edits"));
    let last_word = |text: &String| text.trim_end_matches('.').rsplit(' ').next().unwrap_or_default().to_owned();
    let names: Vec<_> = listed.iter().map(last_word).collect();
    let original: Param<String> = params.parsed("text", || listed[0].clone());
    // A question's settings hold no spaces, so it names an example by its ending.
    let ending = params.optional("ending", |ending| names.iter().position(|name| name == ending)).unwrap_or(0);
    let (edited, edit_box) = text_from_example(&params, "edited", listed, ending, &names);
    let answers = use_answers(props, &params, editing([&original.value, &edited]));
    let shown = answers.latest.as_ref().map(|all| {
        let both = [changes(&all[0], &all[1]), changes(&all[2], &all[3])];
        let earlier = both.each_ref().map(|changes| changes.iter().filter(|change| !change.2).map(|change| change.1).fold(0.0, f32::max));
        let list = |changes: &[(String, f32, bool)]| {
            let rows = changes.iter().map(|(label, change, is_edited)| html! {
                <li class={classes!("bar-row", is_edited.then_some("chosen"))}>{ bar_of(token(if *is_edited { "key" } else { "plain" }, label), *change, weight(*change)) }</li>
            });
            html! { <ol class="bars paired">{ for rows }</ol> }
        };
        let outcome = match earlier.map(|change| change > Agreement::TOLERANCE) {
            [true, true] => "both",
            [true, false] => "bert",
            [false, true] => "gpt",
            [false, false] => "neither",
        };
        let shown = Shown::new([row([tile("bert", t!("edit-bert"), list(&both[0])), tile("gpt", t!("edit-gpt"), list(&both[1]))])]);
        Shown { outcome: Some(outcome), ..shown }.value("bert", weight(earlier[0])).value("gpt", weight(earlier[1]))
    });
    answers.show(
        props,
        &params,
        html! { <div class="stack"><p class="note">{ t!("edit-original") }</p>{ controls([original.text_box(t!("edit-original"))]) }<p class="note">{ t!("edit-copy") }</p>{ edit_box }</div> },
        shown,
    )
}
