//! The home page's figure: the picture of a head, under the names of its four parts, with its caption and its source.

use yew::prelude::*;

use super::mixing::Mixing;
use super::word_head::WordHead;
use crate::app::playlist::PlaylistBuilder;
use crate::state::Link;
use crate::ui::figure_bar::FigureShell;
use crate::ui::hooks::{BarDialog, PtrEq, Status, use_dialog_slot};
use crate::ui::views::text::weight;
use crate::{rich, t};

pub struct HeadFigure {
    pub head: Option<PtrEq<WordHead>>,
    /// Whether `head` is of an earlier text than the reader's.
    pub is_stale: bool,
    pub status: Status,
    pub query: usize,
    pub on_query: Callback<usize>,
    /// What Share offers.
    pub link: Link,
    /// What stands above the picture.
    pub heading: Html,
    /// A further sentence for the caption.
    pub remark: Html,
    /// Where the numbers came from.
    pub explanation: Html,
}

fn column_heading(role: &'static str, name: String, meaning: Html) -> Html {
    html! {
        <div>
            <dt class={role}>{ name }</dt>
            <dd class="note">{ meaning }</dd>
        </div>
    }
}

fn stage(head: &PtrEq<WordHead>, query: usize, on_query: Callback<usize>, remark: Html) -> Html {
    let word = || head.quote("query", query);
    let key = head.strongest_key(query);
    let largest = html! { <b>{ weight(head.weight(query, key)) }</b> };
    html! {
        <figure class="stage">
            <dl class="mixing-columns">
                { column_heading("query", t!("home-query"), rich!("home-query-about", word = word())) }
                { column_heading("key", t!("home-keys"), t!("home-keys-about").into()) }
                { column_heading("weights", t!("home-weights"), t!("home-weights-about").into()) }
                { column_heading("value", t!("home-values"), t!("home-values-about").into()) }
            </dl>
            <Mixing head={head.clone()} {query} {on_query} />
            <p class="caption" aria-live="polite">
                { rich!("home-caption", query = word(), weight = largest, key = head.quote("key", key)) }
                { " " }
                <span class="advice">{ remark }</span>
            </p>
        </figure>
    }
}

/// No link opens this picture, so the Share dialog says why its preview looks different.
#[component]
fn ShareNote() -> Html {
    let Some(slot) = use_dialog_slot(BarDialog::Share) else { return Html::default() };
    slot.fill(html! { <p class="note">{ t!("home-share-note") }</p> })
}

pub fn head_figure(figure: HeadFigure) -> Html {
    let HeadFigure { head, is_stale, status, query, on_query, link, heading, remark, explanation } = figure;
    let content = match (status, &head) {
        (Status::Failed(error), _) => html! { <p class="placeholder" role="alert">{ error.to_string() }</p> },
        (_, Some(head)) => stage(head, query, on_query, remark),
        (_, None) => html! { <p class="placeholder" /> },
    };
    html! {
        <div class="panel showcase">
            <FigureShell {link}>
                <section class={classes!("live-figure", is_stale.then_some("stale"))}
                    data-about={head.as_ref().map(|head| head.about())}>
                    <div class="figure-heading">{ heading }</div>
                    { content }
                    <div class="provenance" role="status">{ explanation }</div>
                </section>
                <PlaylistBuilder />
                <ShareNote />
            </FigureShell>
        </div>
    }
}
