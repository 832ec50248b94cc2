//! The `it` step: what a pronoun looks at in BERT.

use yew::prelude::*;

use crate::app::lessons::answers::use_answers;
use crate::app::lessons::head_view::HeadView;
use crate::app::lessons::parts::text_with_examples;
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::token::TokenKind;
use crate::experiments::recorded::{PRONOUN_LAYER, pronoun};
use crate::state::View;
use crate::t;
use crate::ui::views::stage::place;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, tile};

#[component]
pub fn Pronoun(props: &StepProps) -> Html {
    let params = props.params();
    let (text, text_box) =
        text_with_examples(&params, "text", t!("example-pronouns"), &["tired", "wide"].map(str::to_owned));
    let answers = use_answers(props, &params, vec![pronoun(&text)]);
    let head = params.index("head", 12, 10);
    let shown = answers.first().map(|heard| {
        let tokens = &heard.tokens[0];
        let choice = HeadChoice::One(head.value);
        let it = tokens.iter().position(|token| token.label.eq_ignore_ascii_case("it")).unwrap_or(tokens.len() / 2);
        let view = HeadView {
            view: View::Arcs,
            ..HeadView::new(heard, &heard.maps[0], choice, place(PRONOUN_LAYER, choice), &params)
        }
        .resting_on(it);
        let query = view.query();
        let own = &heard.maps[0].slice(head.value)[view.query() * tokens.len()..][..tokens.len()];
        let words = (0..tokens.len()).filter(|&key| tokens[key].kind != TokenKind::Special && key != query);
        let best = words.max_by(|&a, &b| own[a].total_cmp(&own[b])).unwrap_or(0);
        Shown::new([tile("arcs", "", view)])
            .value("word", token("query", &tokens[query].label))
            .value("best", token("key", &tokens[best].label))
            .value("weight", weight(own[best]))
            .value("layer", PRONOUN_LAYER)
            .value("head", head.value)
    });
    answers.show(props, &params, html! { <>{ text_box }{ controls([head.slider(t!("head"), 1)]) }</> }, shown)
}
