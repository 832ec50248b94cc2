//! The chosen token's strongest links, and the chosen cell's arithmetic.

use yew::prelude::*;

use super::run_view::RunView;
use crate::data::analysis::arithmetic::HeadVectors;
use crate::data::analysis::focus::Direction;
use crate::data::analysis::grouping::HeadSelection;
use crate::data::head_id::HeadId;
use crate::data::model_info::AttentionKind;
use crate::data::swap::Swap;
use crate::data::token::Token;
use crate::protocol::{Job, Reply};
use crate::ui::attention_panel::AttentionPanel;
use crate::ui::hooks::{PtrEq, next_paint, use_job, use_latest, use_loaded};
use crate::ui::views::arithmetic;
use crate::ui::views::arithmetic::{CellArithmetic, IndexedToken};
use crate::ui::views::controls::bar;
use crate::ui::views::figure::{PointerHandlers, role_classes};
use crate::ui::views::text::token;
use crate::{rich, t};

const LISTED_LINKS: usize = 5;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub panel: AttentionPanel,
    pub run: RunView,
    /// As `Session::is_settled` gives it.
    pub is_settled: bool,
}

#[component]
pub fn Inspector(Props { panel, run, is_settled }: &Props) -> Html {
    let (row, column) = panel.focus.cell();
    let HeadSelection { layer, head } = panel.chosen();
    let kind = panel.maps.kind;
    // A cell may combine several heads or tokens. The arithmetic is that of the strongest weight among them.
    let strongest =
        panel.drawn.as_ref().map(|drawn| panel.grouping.strongest_source(&drawn.weights, head, row, column));
    let (source, combined_count) = strongest.unzip();

    // The value projection's weights are a further download, which should not hold up the first map.
    let is_painted = use_loaded(source.map(drop), async |()| next_paint().await).is_some();
    let job = match source {
        Some(source) if *is_settled && is_painted => {
            Some(Job::HeadVectors { run: run.id, kind, layer, head: source.head })
        }
        _ => None,
    };
    let vectors_job = use_job(job, run.tokens_version, |vectors: &mut Option<PtrEq<HeadVectors>>, reply| {
        if let Reply::HeadVectors { q, k, v, bias, scale } = reply {
            let bias = bias.map(Into::into);
            *vectors = Some(PtrEq::new(HeadVectors { q: q.into(), k: k.into(), v: v.into(), bias, scale }));
        }
    });
    let [query_tokens, key_tokens] = &panel.maps.tokens;
    let with_label = |tokens: &[Token], index: usize| IndexedToken { index, label: tokens[index].label.clone().into() };
    let swaps = if kind == AttentionKind::SelfAttention { &panel.state.swaps[..] } else { &[] };
    let arithmetic_props = vectors_job.value.zip(source).map(|(vectors, source)| arithmetic::Props {
        vectors,
        mask: panel.maps.masks[layer],
        rule: Swap::in_force(swaps, HeadId { layer, head: source.head }).map(|swap| swap.rule),
        query: with_label(query_tokens, source.query),
        key_token: with_label(key_tokens, source.key),
    });
    let (arithmetic_props, is_stale) = use_latest(arithmetic_props);

    let Some((source, combined_count)) = source.zip(combined_count) else { return Html::default() };
    let [_, heads] = panel.maps.counts;
    let heads_per_kv_head = heads / panel.maps.kv_heads;
    html! {
        <div class="inspector optional">
            { strongest_links(panel) }
            <section class={classes!("panel", "working", is_stale.then_some("stale"))} part="panel arithmetic">
                <h2>{ t!("arithmetic-title") }</h2>
                if let Some(error) = vectors_job.error {
                    <p class="note">{ error.to_string() }</p>
                } else if let Some(props) = arithmetic_props {
                    <CellArithmetic ..props />
                }
                if run.info.layer(kind, layer).uses_rope {
                    <p class="note">{ t!("arithmetic-rotary") }</p>
                }
                if heads_per_kv_head > 1 {
                    <p class="note">
                        { t!("arithmetic-group", group = source.head / heads_per_kv_head, count = heads_per_kv_head) }
                    </p>
                }
                if combined_count > 1 {
                    <p class="note">{ t!("arithmetic-combined", count = combined_count, head = source.head) }</p>
                }
                if panel.grouping.renormalised {
                    <p class="note">{ t!("arithmetic-renormalised") }</p>
                }
            </section>
        </div>
    }
}

/// Lists the tokens that the chosen token attends to most, or that attend to it most.
pub fn strongest_links(panel: &AttentionPanel) -> Html {
    let focus = &panel.focus;
    let (subjects, partners) = focus.direction.order(&panel.grouping.queries, &panel.grouping.keys);
    let (subject_role, partner_role) = role_classes(focus.direction);
    let subject = token(subject_role, &subjects[focus.subject].label);
    let title = match focus.direction {
        Direction::LooksAt => rich!("links-looks-at", token = subject),
        Direction::LookedAtBy => rich!("links-looked-at-by", token = subject),
    };
    let rows = focus.links.iter().take(LISTED_LINKS).map(|link| {
        let handlers = PointerHandlers::new(&panel.on_gesture, focus.with_partner(link.partner));
        html! {
            <li>
                <button class={classes!("bar-row", (link.partner == focus.partner).then_some("chosen"))}
                    onpointerenter={handlers.enter} onpointerleave={handlers.leave} onclick={handlers.click}>
                    { bar(token(partner_role, &partners[link.partner].label), link.weight) }
                </button>
            </li>
        }
    });
    html! {
        <section class="panel links" part="panel links">
            <h2>{ title }</h2>
            <ol>{ for rows }</ol>
        </section>
    }
}
