//! The `syntax`, `objects` and `rollout` steps.

use yew::prelude::*;

use crate::app::lessons::answers::use_answers;
use crate::app::lessons::head_view::HeadView;
use crate::app::lessons::model_result::ModelResult;
use crate::app::lessons::parts::{cell_for, head_map, text_with_examples};
use crate::app::lessons::photo::{use_backdrop, use_photo_choice};
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::Selection;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::analysis::patches::{Overlay, strongest};
use crate::data::analysis::weighting::rollout;
use crate::data::token::TokenKind;
use crate::experiments::recorded::{
    DINO_PHOTOS, SYNTAX_LAYERS, UNLABELLED_LAYER, examples, mean_maps, syntax, unlabelled,
};
use crate::state::{Named, View, change, reset};
use crate::t;
use crate::ui::hooks::{PtrEq, Status, use_latest, use_loaded};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::params::Param;
use crate::ui::views::stage::place;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, row, share, tile};

/// One of Clark et al.'s heads, by its layer and its number from 0.
#[derive(Clone, Copy, PartialEq)]
struct Relation(usize, usize);

impl Named for Relation {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self(7, 9), "objects"),
        (Self(7, 10), "determiners"),
        (Self(8, 5), "prepositions"),
        (Self(4, 3), "coreference"),
    ];
}

#[component]
pub fn Syntax(props: &StepProps) -> Html {
    let params = props.params();
    let relation @ Relation(layer, head) = params.choice("relation", Relation::NAMES[0].0).value;
    let example =
        Relation::NAMES.iter().zip(examples(t!("example-relations"))).find(|((known, _), _)| *known == relation);
    let (text, text_box) = text_with_examples(&params, "text", example.map(|(_, text)| text).unwrap_or_default(), &[]);
    let answers = use_answers(props, &params, vec![syntax(&text)]);
    let shown = answers.first().map(|heard| {
        let tokens = &heard.tokens[0];
        let weights = &heard.maps[SYNTAX_LAYERS.partition_point(|&other| other < layer)];
        let n = tokens.len();
        let is_word =
            |at: &usize| tokens[*at].kind != TokenKind::Special && tokens[*at].label.contains(char::is_alphanumeric);
        let of = |(query, key): (usize, usize)| weights.slice(head)[query * n + key];
        let best_from = |query: usize| {
            (0..n)
                .filter(is_word)
                .filter(|&key| key != query)
                .map(|key| (query, key))
                .max_by(|&a, &b| of(a).total_cmp(&of(b)))
        };
        let strongest = (0..n).filter(is_word).filter_map(best_from).max_by(|&a, &b| of(a).total_cmp(&of(b)));
        let view = HeadView::new(heard, weights, HeadChoice::One(head), place(layer, HeadChoice::One(head)), &params)
            .resting_on(strongest.map_or(0, |(query, _)| query));
        let link @ (query, key) = best_from(view.query()).unwrap_or((view.query(), 0));
        let pinned = Selection { key: view.pinned.key.or(Some(key)), ..view.pinned };
        Shown::new([tile("arcs", "", HeadView { view: View::Arcs, pinned, ..view })])
            .value("word", token("query", &tokens[query].label))
            .value("best", token("key", &tokens[key].label))
            .value("weight", weight(of(link)))
            .value("layer", layer)
            .value("head", head)
    });
    let names =
        [t!("relation-objects"), t!("relation-determiners"), t!("relation-prepositions"), t!("relation-coreference")];
    let set = params
        .on_patch
        .reform(|relation: Relation| vec![change("relation", relation.name()), reset("query"), reset("key")]);
    let menu = Param { value: relation, set }
        .menu(t!("relation"), Relation::NAMES.iter().map(|&(relation, _)| relation).zip(names).collect());
    answers.show(props, &params, html! { <>{ controls([menu]) }{ text_box }</> }, shown)
}

#[component]
pub fn Objects(props: &StepProps) -> Html {
    let params = props.params();
    let (image, picker) = use_photo_choice(&params, DINO_PHOTOS[0]);
    let keep = params.number("keep", 10..=100, 60_u8);
    let answers = use_answers(props, &params, vec![unlabelled(&image)]);
    let head = params.index("head", 6, 2);
    let (backdrop, status) = use_backdrop(answers.first(), props.worker.attempt);
    let shown = answers.first().zip(backdrop).map(|(heard, backdrop)| {
        let kept = strongest(&heard.maps[0].slice(head.value)[backdrop.grid.leading..], keep.value);
        let view = HeadView::of_class_token(heard, 0, HeadChoice::One(head.value), UNLABELLED_LAYER, backdrop, &params);
        Shown::new([tile(
            "photo",
            "",
            HeadView { overlay: Overlay { keep: Some(keep.value), opacity: 75, ..Overlay::default() }, ..view },
        )])
        .value("kept", kept.iter().filter(|&&is_kept| is_kept).count())
        .value("patches", kept.len())
        .value("share", format!("{}%", keep.value))
    });
    answers.and(status).show(
        props,
        &params,
        controls([picker, head.buttons(t!("head")), keep.slider(t!("keep"), 5)]),
        shown,
    )
}

#[component]
pub fn Rollout(props: &StepProps) -> Html {
    let params = props.params();
    let (text, text_box) = text_with_examples(&params, "text", t!("example-rollout"), &[]);
    let layer = params.index("layer", 12, 2);
    let answers = use_answers(props, &params, vec![mean_maps(&text)]);
    let rolled = use_loaded(answers.first().cloned(), async |heard: PtrEq<ModelResult>| {
        let rolled = rollout(&heard.maps.iter().map(|layer| &**layer).collect::<Vec<_>>(), async || ()).await;
        (heard, PtrEq::new(rolled))
    });
    let status = if answers.first().is_some() && rolled.is_none() { Status::Loading } else { Status::Ready };
    let shown = use_latest(rolled).0.map(|(heard, rolled)| {
        let words = heard.labels();
        let query = params.index("query", words.len(), words.len() / 2);
        let on_point = query.set.reform(|PointedCell { cell: [query, _], .. }| query);
        let matrix = |weights: &Tensor| {
            let cells = Cells::weights(head_map(weights, 0, |_, _| true), cell_for(&words, share(props.width, 2)))
                .rows(&words)
                .columns(&words);
            cells.row(query.value).with_values().with_legend().on_point(t!("hint-word"), on_point.clone())
        };
        let own = |weights: &Tensor| weight(weights.data()[query.value * (words.len() + 1)]);
        let mean = &heard.maps[layer.value];
        let rolled = &rolled[layer.value];
        Shown::new([row([
            tile("raw", t!("rollout-raw", layer = layer.value), matrix(mean)),
            tile("rollout", t!("place-rollout", layer = layer.value), matrix(rolled)),
        ])])
        .value("word", token("query", &words[query.value]))
        .value("layer", layer.value)
        .value("own", own(rolled))
    });
    answers.and(status).show(
        props,
        &params,
        html! { <>{ text_box }{ controls([layer.slider(t!("layer"), 1)]) }</> },
        shown,
    )
}
