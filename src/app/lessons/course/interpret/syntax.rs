//! The `syntax` step: heads of BERT that follow a grammatical relation.

use yew::prelude::*;

use crate::app::lessons::framework::{ModelResult, StepFigure, StepProps, use_model_queries};
use crate::app::lessons::widgets::{HeadView, TextInput};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::token::TokenKind;
use crate::experiments::recorded::{SYNTAX_LAYERS, examples, syntax};
use crate::state::{Named, View, change, reset};
use crate::t;
use crate::ui::views::map_view::head_description;
use crate::ui::views::params::{Param, Params};
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, tile};

/// One of the heads that Clark et al. found, with its layer and head counted from 0.
#[derive(Clone, Copy, PartialEq)]
struct SyntaxHead {
    layer: usize,
    head: usize,
}

const DEFAULT_HEAD: SyntaxHead = SyntaxHead { layer: 7, head: 9 };

/// Each head is named after its relation. The sentences of `example-relations` are in the same order.
impl Named for SyntaxHead {
    const NAMES: &'static [(Self, &'static str)] = &[
        (DEFAULT_HEAD, "objects"),
        (Self { layer: 7, head: 10 }, "determiners"),
        (Self { layer: 8, head: 5 }, "prepositions"),
        (Self { layer: 4, head: 3 }, "coreference"),
    ];
}

/// A query, a key, and the weight between them.
struct WordLink {
    query: usize,
    key: usize,
    weight: f32,
}

fn draw(result: &ModelResult, SyntaxHead { layer, head }: SyntaxHead, params: &Params) -> StepFigure {
    let tokens = &result.tokens;
    let n = tokens.len();
    let weights = &result.maps[SYNTAX_LAYERS.partition_point(|&other| other < layer)];

    // Special tokens and punctuation draw much weight and show no grammar, so only links between words count.
    let is_word = |&index: &usize| {
        tokens[index].kind != TokenKind::Special && tokens[index].label.contains(char::is_alphanumeric)
    };
    let link = |query: usize, key: usize| WordLink { query, key, weight: weights.slice(head)[query * n + key] };
    let strongest_from = |query: usize| {
        let other_words = (0..n).filter(is_word).filter(|&key| key != query);
        other_words.map(|key| link(query, key)).max_by(|a, b| a.weight.total_cmp(&b.weight))
    };
    let strongest = (0..n).filter(is_word).filter_map(strongest_from).max_by(|a, b| a.weight.total_cmp(&b.weight));

    let choice = HeadChoice::One(head);
    let mut view = HeadView::new(result, weights, choice, head_description(layer, choice), params)
        .with_default_query(strongest.map_or(0, |link| link.query));
    let selected = strongest_from(view.query()).unwrap_or_else(|| link(view.query(), 0));
    view.pinned.key = view.pinned.key.or(Some(selected.key));
    view.view = View::Arcs;
    StepFigure::new([tile("arcs", "", view)])
        .value("word", token("query", &tokens[selected.query].label))
        .value("best", token("key", &tokens[selected.key].label))
        .value("weight", weight(selected.weight))
        .value("layer", layer)
        .value("head", head)
}

fn relation_menu(selected: SyntaxHead, params: &Params) -> Html {
    let titles =
        [t!("relation-objects"), t!("relation-determiners"), t!("relation-prepositions"), t!("relation-coreference")];
    let choices = SyntaxHead::NAMES.iter().map(|&(head, _)| head).zip(titles).collect();
    let set =
        params.on_patch.reform(|head: SyntaxHead| vec![change("relation", head.name()), reset("query"), reset("key")]);
    Param { name: "relation", value: selected, set }.menu(t!("relation"), choices)
}

#[component]
pub fn Syntax(props: &StepProps) -> Html {
    let params = props.params();
    let head = params.choice("relation", DEFAULT_HEAD).value;
    let index = SyntaxHead::NAMES.iter().position(|&(known, _)| known == head).unwrap_or(0);
    let example = examples(t!("example-relations")).into_iter().nth(index).unwrap_or_default();
    let input = TextInput::read(&params, example, &[]);
    let model = use_model_queries(props, &params, vec![syntax(&input.text)]);
    let figure = model.first().map(|result| draw(result, head, &params));
    let menu = controls([relation_menu(head, &params)]);
    model.render(props, &params, html! { <>{ menu }{ input.controls }</> }, figure)
}
