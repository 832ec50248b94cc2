//! The chosen token's strongest links, and the chosen cell's arithmetic.

use yew::prelude::*;

use super::run_view::RunView;
use crate::analysis::arithmetic::HeadVectors;
use crate::analysis::focus::Direction;
use crate::browser::{Same, painted, use_job, use_latest, use_loaded};
use crate::protocol::{Job, Reply};
use crate::scene::Scene;
use crate::views::arithmetic::{self, CellArithmetic};
use crate::views::controls::bar;
use crate::views::figure::{Pointing, roles};
use crate::views::text::token;
use crate::{rich, t};

const LISTED_LINKS: usize = 5;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Scene,
    pub run: RunView,
    /// The worker has this very run, and is not adding to it.
    pub is_settled: bool,
}

#[component]
pub fn Inspector(Props { scene, run, is_settled }: &Props) -> Html {
    let (row, column) = scene.focus.cell();
    let ((layer, head), kind) = (scene.chosen(), scene.maps.kind);
    let source = scene.drawn.as_ref().map(|drawn| scene.grouping.strongest_source(&drawn.weights, head, row, column));
    // The values' weights are a further download, which should not hold up the first map.
    let is_painted = use_loaded(source.map(drop), async |()| painted().await).is_some();
    let job = source.filter(|_| *is_settled && is_painted).map(|(source, _)| Job::Vectors {
        run: run.id,
        kind,
        layer,
        head: source.head,
    });
    let vectors = use_job(job, run.revision, |vectors: &mut Option<Same<HeadVectors>>, reply| {
        if let Reply::Vectors { q, k, v, bias, scale } = reply {
            *vectors = Some(Same::new(HeadVectors {
                q: q.into(),
                k: k.into(),
                v: v.into(),
                bias: bias.map(Into::into),
                scale,
            }));
        }
    });
    let labelled = |side: usize, token: usize| (token, scene.maps.tokens[side][token].label.clone().into());
    let (working, is_stale) = use_latest(vectors.value.zip(source).map(|(vectors, (source, _))| arithmetic::Props {
        vectors,
        causal: scene.maps.causal,
        query: labelled(0, source.query),
        key_token: labelled(1, source.key),
    }));
    let Some((source, combined)) = source else { return Html::default() };
    let shared_by = scene.maps.counts[1] / scene.maps.groups;

    html! {
        <div class="inspector">
            { strongest_links(scene) }
            <section class={classes!("panel", "working", is_stale.then_some("stale"))}>
                <h2>{ t!("arithmetic-title") }</h2>
                if let Some(error) = vectors.error {
                    <p class="note">{ error.to_string() }</p>
                } else if let Some(props) = working {
                    <CellArithmetic ..props />
                }
                if run.info.rotary { <p class="note">{ t!("arithmetic-rotary") }</p> }
                if shared_by > 1 {
                    <p class="note">{ t!("arithmetic-group", group = source.head / shared_by, count = shared_by) }</p>
                }
                if combined > 1 {
                    <p class="note">{ t!("arithmetic-combined", count = combined, head = source.head) }</p>
                }
                if scene.grouping.renormalised {
                    <p class="note">{ t!("arithmetic-renormalised") }</p>
                }
            </section>
        </div>
    }
}

fn strongest_links(scene: &Scene) -> Html {
    let focus = &scene.focus;
    let (subjects, partners) = focus.direction.order(&scene.grouping.queries, &scene.grouping.keys);
    let (subject_role, partner_role) = roles(focus.direction);
    let subject = token(subject_role, &subjects[focus.subject].label);
    let title = match focus.direction {
        Direction::LooksAt => rich!("links-looks-at", token = subject),
        Direction::LookedAtBy => rich!("links-looked-at-by", token = subject),
    };
    let rows = focus.links.iter().take(LISTED_LINKS).map(|link| {
        let pointing = Pointing::new(&scene.on_gesture, focus.with_partner(link.partner));
        html! {
            <li>
                <button class={classes!("bar-row", (link.partner == focus.partner).then_some("chosen"))}
                    onpointerenter={pointing.enter} onpointerleave={pointing.leave} onclick={pointing.click}>
                    { bar(token(partner_role, &partners[link.partner].label), link.weight) }
                </button>
            </li>
        }
    });
    html! { <section class="panel links"><h2>{ title }</h2><ol>{ for rows }</ol></section> }
}
