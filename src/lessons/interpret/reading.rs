//! The `syntax`, `objects` and `rollout` steps.

use yew::prelude::*;

use crate::analysis::focus::Selection;
use crate::analysis::grouping::HeadChoice;
use crate::analysis::patches::{Overlay, strongest};
use crate::analysis::weighting::rollout;
use crate::browser::{Same, Status, use_latest, use_loaded};
use crate::experiments::recorded::{
    DINO_PHOTOS, SYNTAX_LAYERS, UNLABELLED_LAYER, examples, mean_maps, syntax, unlabelled,
};
use crate::facts::TokenKind;
use crate::lessons::answers::use_answers;
use crate::lessons::head_view::HeadView;
use crate::lessons::heard::Heard;
use crate::lessons::parts::{cell_for, head_map, text_with_examples};
use crate::lessons::photo::{use_backdrop, use_photo_choice};
use crate::lessons::step::{Shown, StepProps};
use crate::state::{Named, View, change, reset};
use crate::t;
use crate::tensor::Tensor;
use crate::views::cells::{Cells, Pointed};
use crate::views::knobs::Knob;
use crate::views::stage::place;
use crate::views::text::{token, weight};
use crate::views::tiles::{controls, row, share, tile};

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
    let knobs = props.knobs();
    let relation @ Relation(layer, head) = knobs.choice("relation", Relation::NAMES[0].0).value;
    let example =
        Relation::NAMES.iter().zip(examples(t!("example-relations"))).find(|((known, _), _)| *known == relation);
    let (text, text_box) = text_with_examples(&knobs, "text", example.map(|(_, text)| text).unwrap_or_default(), &[]);
    let answers = use_answers(props, &knobs, vec![syntax(&text)]);
    let shown = answers.first().map(|heard| {
        let (tokens, weights) = (&heard.tokens[0], &heard.maps[SYNTAX_LAYERS.partition_point(|&other| other < layer)]);
        let (n, is_word) = (tokens.len(), |at: &usize| {
            tokens[*at].kind != TokenKind::Special && tokens[*at].label.contains(char::is_alphanumeric)
        });
        let of = |(query, key): (usize, usize)| weights.slice(head)[query * n + key];
        let best_from = |query: usize| {
            (0..n)
                .filter(is_word)
                .filter(|&key| key != query)
                .map(|key| (query, key))
                .max_by(|&a, &b| of(a).total_cmp(&of(b)))
        };
        let strongest = (0..n).filter(is_word).filter_map(best_from).max_by(|&a, &b| of(a).total_cmp(&of(b)));
        let view = HeadView::new(heard, weights, HeadChoice::One(head), place(layer, HeadChoice::One(head)), &knobs)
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
    let set = knobs
        .on_patch
        .reform(|relation: Relation| vec![change("relation", relation.name()), reset("query"), reset("key")]);
    let menu = Knob { value: relation, set }
        .menu(t!("relation"), Relation::NAMES.iter().map(|&(relation, _)| relation).zip(names).collect());
    answers.show(props, &knobs, html! { <>{ controls([menu]) }{ text_box }</> }, shown)
}

#[component]
pub fn Objects(props: &StepProps) -> Html {
    let knobs = props.knobs();
    let ((image, picker), keep) = (use_photo_choice(&knobs, DINO_PHOTOS[0]), knobs.number("keep", 10..=100, 60_u8));
    let (answers, head) = (use_answers(props, &knobs, vec![unlabelled(&image)]), knobs.index("head", 6, 2));
    let (backdrop, status) = use_backdrop(answers.first(), props.bench.attempt);
    let shown = answers.first().zip(backdrop).map(|(heard, backdrop)| {
        let kept = strongest(&heard.maps[0].slice(head.value)[backdrop.grid.leading..], keep.value);
        let view = HeadView::of_class_token(heard, 0, HeadChoice::One(head.value), UNLABELLED_LAYER, backdrop, &knobs);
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
        &knobs,
        controls([picker, head.buttons(t!("head")), keep.slider(t!("keep"), 5)]),
        shown,
    )
}

#[component]
pub fn Rollout(props: &StepProps) -> Html {
    let knobs = props.knobs();
    let ((text, text_box), layer) =
        (text_with_examples(&knobs, "text", t!("example-rollout"), &[]), knobs.index("layer", 12, 2));
    let answers = use_answers(props, &knobs, vec![mean_maps(&text)]);
    let rolled = use_loaded(answers.first().cloned(), async |heard: Same<Heard>| {
        let rolled = rollout(&heard.maps.iter().map(|layer| &**layer).collect::<Vec<_>>(), async || ()).await;
        (heard, Same::new(rolled))
    });
    let status = if answers.first().is_some() && rolled.is_none() { Status::Loading } else { Status::Ready };
    let shown = use_latest(rolled).0.map(|(heard, rolled)| {
        let words = heard.labels();
        let query = knobs.index("query", words.len(), words.len() / 2);
        let on_point = query.set.reform(|Pointed { cell: [query, _], .. }| query);
        let matrix = |weights: &Tensor| {
            let cells = Cells::weights(head_map(weights, 0, |_, _| true), cell_for(&words, share(props.width, 2)))
                .rows(&words)
                .columns(&words);
            cells.row(query.value).with_values().with_legend().on_point(t!("hint-word"), on_point.clone())
        };
        let own = |weights: &Tensor| weight(weights.data()[query.value * (words.len() + 1)]);
        let (mean, rolled) = (&heard.maps[layer.value], &rolled[layer.value]);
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
        &knobs,
        html! { <>{ text_box }{ controls([layer.slider(t!("layer"), 1)]) }</> },
        shown,
    )
}
