//! The chosen token's strongest links, and the chosen cell's arithmetic.

use yew::prelude::*;

use super::run_view::RunView;
use crate::data::analysis::arithmetic::HeadVectors;
use crate::data::analysis::focus::Direction;
use crate::protocol::{Job, Reply};
use crate::ui::attention_panel::AttentionPanel;
use crate::ui::hooks::{PtrEq, painted, use_job, use_latest, use_loaded};
use crate::ui::views::arithmetic;
use crate::ui::views::arithmetic::CellArithmetic;
use crate::ui::views::controls::bar;
use crate::ui::views::figure::{PointerHandlers, roles};
use crate::ui::views::text::token;
use crate::{rich, t};

const LISTED_LINKS: usize = 5;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub panel: AttentionPanel,
    pub run: RunView,
    /// The worker has this very run, and is not adding to it.
    pub is_settled: bool,
}

#[component]
pub fn Inspector(Props { panel, run, is_settled }: &Props) -> Html {
    let (row, column) = panel.focus.cell();
    let (layer, head) = panel.chosen();
    let kind = panel.maps.kind;
    let source = panel.drawn.as_ref().map(|drawn| panel.grouping.strongest_source(&drawn.weights, head, row, column));
    // The values' weights are a further download, which should not hold up the first map.
    let is_painted = use_loaded(source.map(drop), async |()| painted().await).is_some();
    let job = source.filter(|_| *is_settled && is_painted).map(|(source, _)| Job::Vectors {
        run: run.id,
        kind,
        layer,
        head: source.head,
    });
    let vectors = use_job(job, run.revision, |vectors: &mut Option<PtrEq<HeadVectors>>, reply| {
        if let Reply::Vectors { q, k, v, bias, scale } = reply {
            *vectors = Some(PtrEq::new(HeadVectors {
                q: q.into(),
                k: k.into(),
                v: v.into(),
                bias: bias.map(Into::into),
                scale,
            }));
        }
    });
    let labelled = |side: usize, token: usize| (token, panel.maps.tokens[side][token].label.clone().into());
    let (working, is_stale) = use_latest(vectors.value.zip(source).map(|(vectors, (source, _))| arithmetic::Props {
        vectors,
        mask: panel.maps.masks[layer],
        query: labelled(0, source.query),
        key_token: labelled(1, source.key),
    }));
    let Some((source, combined)) = source else { return Html::default() };
    let shared_by = panel.maps.counts[1] / panel.maps.kv_heads;

    html! {
        <div class="inspector">
            { strongest_links(panel) }
            <section class={classes!("panel", "working", is_stale.then_some("stale"))}>
                <h2>{ t!("arithmetic-title") }</h2>
                if let Some(error) = vectors.error {
                    <p class="note">{ error.to_string() }</p>
                } else if let Some(props) = working {
                    <CellArithmetic ..props />
                }
                if run.info.layer(kind, layer).uses_rope { <p class="note">{ t!("arithmetic-rotary") }</p> }
                if shared_by > 1 {
                    <p class="note">{ t!("arithmetic-group", group = source.head / shared_by, count = shared_by) }</p>
                }
                if combined > 1 {
                    <p class="note">{ t!("arithmetic-combined", count = combined, head = source.head) }</p>
                }
                if panel.grouping.renormalised {
                    <p class="note">{ t!("arithmetic-renormalised") }</p>
                }
            </section>
        </div>
    }
}

fn strongest_links(panel: &AttentionPanel) -> Html {
    let focus = &panel.focus;
    let (subjects, partners) = focus.direction.order(&panel.grouping.queries, &panel.grouping.keys);
    let (subject_role, partner_role) = roles(focus.direction);
    let subject = token(subject_role, &subjects[focus.subject].label);
    let title = match focus.direction {
        Direction::LooksAt => rich!("links-looks-at", token = subject),
        Direction::LookedAtBy => rich!("links-looked-at-by", token = subject),
    };
    let rows = focus.links.iter().take(LISTED_LINKS).map(|link| {
        let pointing = PointerHandlers::new(&panel.on_gesture, focus.with_partner(link.partner));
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
