//! The `cross` step: T5's decoder reads its encoder as it translates.

use yew::prelude::*;

use crate::app::lessons::answers::use_answers;
use crate::app::lessons::head_view::HeadView;
use crate::app::lessons::parts::text_with_examples;
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::analysis::focus::Selection;
use crate::data::analysis::grouping::{HeadChoice, head_weights};
use crate::data::token::Token;
use crate::experiments::recorded::translation;
use crate::t;
use crate::ui::views::stage::place;
use crate::ui::views::text::token;
use crate::ui::views::tiles::{controls, tile};

/// The decoder's tokens as a sentence, less its start token.
fn written(tokens: &[Token]) -> String {
    let spaced = |token: &Token| {
        let starts_word = token.word.is_some() && !token.label.starts_with(['.', ',', '!', '?', ':', ';']);
        format!("{}{}", if starts_word { " " } else { "" }, token.label.replace('␣', ""))
    };
    tokens.iter().skip(1).map(spaced).collect::<String>().trim().to_owned()
}

#[component]
pub fn Cross(props: &StepProps) -> Html {
    let params = props.params();
    let (text, text_box) =
        text_with_examples(&params, "text", t!("example-translations"), &[t!("cross-german"), t!("cross-french")]);
    let answers = use_answers(props, &params, vec![translation(&text)]);
    let layer = params.index("layer", 6, 4);
    let shown = answers.first().map(|heard| {
        let [source, target] = &heard.tokens;
        let weights = &heard.maps[layer.value];
        let view = HeadView::new(heard, weights, HeadChoice::Mean, place(layer.value, HeadChoice::Mean), &params);
        // It opens on the row that is surest of one word.
        let surest = |row: usize| {
            head_weights(weights, HeadChoice::Mean)[row * source.len()..][..source.len()]
                .iter()
                .copied()
                .fold(0.0, f32::max)
        };
        let pinned = Selection {
            query: view.pinned.query.or((0..target.len()).max_by(|&a, &b| surest(a).total_cmp(&surest(b)))),
            ..view.pinned
        };
        Shown::new([tile("matrix", "", HeadView { tokens: [target.clone(), source.clone()], pinned, ..view })])
            .value("translation", html! { <span class="wrapping">{ token("plain", &written(target)) }</span> })
            .value("rows", target.len())
            .value("columns", source.len())
    });
    answers.show(props, &params, html! { <>{ text_box }{ controls([layer.buttons(t!("layer"))]) }</> }, shown)
}
