//! Says how a file was read, and lets the reader read it another way.

use std::rc::Rc;

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::Desk;
use crate::browser::{EmitSome, picked_file, use_latest};
use crate::order::Arrange;
use crate::reading::{Form, Reading, Takes};
use crate::state::{Link, Page, Patch, Settings, change, reset};
use crate::t;
use crate::views::knobs::field;
use crate::views::number_box::NumberBox;

/// What belongs to one file, and must not outlast it.
const OF_ONE_FILE: [&str; 20] = [
    "json", "item", "axes", "kind", "layer", "head", "query", "key", "view", "weights", "image", "grid", "crop",
    "graph", "edits", "node", "epoch", "directed", "train", "rank",
];

/// Shows the file of this name.
pub fn opening(name: String) -> Patch {
    OF_ONE_FILE.into_iter().map(reset).chain([change("src", name)]).collect()
}

pub fn page_of(form: Form, source: String) -> Link {
    let mut settings = Settings::default();
    settings.apply(opening(source));
    Link::to_page(if form == Form::Map { Page::Heatmap } else { Page::Graph }, Rc::new(settings))
}

#[derive(PartialEq, Properties)]
pub struct PickProps {
    pub label: String,
    pub takes: Takes,
    #[prop_or_default]
    pub class: Classes,
}

#[component]
pub fn Pick(PickProps { label, takes, class }: &PickProps) -> Html {
    let (Some(desk), takes) = (use_context::<Desk>(), *takes) else { return Html::default() };
    let onchange = desk.open.emit_some(move |event| Some((picked_file(event)?, takes)));
    html! { <label class={classes!("button", class.clone())}>{ label }<input type="file" accept={(takes == Takes::Image).then_some("image/*")} {onchange} /></label> }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub file: Option<(String, Reading)>,
    pub settings: Rc<Settings>,
    pub on_patch: Callback<Patch>,
    /// The figure's own controls for its file.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn FileBar(Props { file, settings, on_patch, children }: &Props) -> Html {
    let is_site = use_context::<Desk>().is_some_and(|desk| desk.is_site);
    // It stays while the file is read another way, or if that fails, so that the choice can be undone.
    let source = settings.get("src").map(str::to_owned);
    let file = use_latest(file.clone().zip(source.clone())).0.filter(|(_, read)| Some(read) == source.as_ref());
    let choices = file.map(|((name, Reading { other, axes, batch, notes, .. }), source)| {
        let onchange = on_patch.reform(|event: Event| {
            vec![change("axes", event.target_unchecked_into::<HtmlSelectElement>().value()), reset("item"), reset("layer"), reset("head")]
        });
        let mut sorted = axes.clone();
        sorted.arrange(Ord::cmp);
        let options = sorted.into_iter().map(|name| {
            let text = t!("file-axes-are", axes = name.replace('-', ", "));
            html! { <option key={format!("{name} {}", axes[0])} selected={name == axes[0]} value={name.clone()}>{ text }</option> }
        });
        let item = settings.get("item").and_then(|item| item.trim().parse().ok()).unwrap_or(0.0);
        let on_number = on_patch.reform(move |item: f64| vec![change("item", (item as usize).min(batch.saturating_sub(1)))]);
        let label = t!("file-item", last = batch.saturating_sub(1));
        html! {
            <>
                if is_site { <b class="file-name">{ name }</b> }
                if axes.len() > 1 { { field(t!("file-axes"), html! { <select aria-label={t!("file-axes")} {onchange}>{ for options }</select> }) } }
                if batch > 1 { { field(label.clone(), html! { <NumberBox {label} value={item} {on_number} /> }) } }
                if let Some(other) = other.filter(|_| is_site) {
                    <a href={page_of(other, source).fragment()}>{ if other == Form::Graph { t!("file-as-graph") } else { t!("file-as-map") } }</a>
                }
                if !notes.is_empty() { <p class="note">{ notes.join(" ") }</p> }
            </>
        }
    });
    html! {
        <div class="controls file-bar">
            if is_site { <Pick label={t!("file-open")} takes={Takes::Data} /> }
            { choices }{ children.clone() }
        </div>
    }
}
