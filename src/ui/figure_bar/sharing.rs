//! The link and the two snippets, each ready to copy.

use std::rc::Rc;

use web_sys::{Element, Url};
use yew::prelude::*;

use super::Copyable;
use crate::data::photos::SamplePhoto;
use crate::state::{FILE_PREFIX, FOLDER_PREFIX, Link, Named};
use crate::t;
use crate::ui::hooks::{site, window};

/// A link that means the same anywhere and in any release: its step is an id, and its `src` and `image` are whole addresses.
fn lasting(link: &Link, figure: &NodeRef) -> Link {
    let step = figure
        .cast::<Element>()
        .and_then(|figure| figure.query_selector("[data-step-id]").ok()??.get_attribute("data-step-id"));
    let whole = |address: &str| {
        let is_address = SamplePhoto::named(address).is_none() && !address.starts_with(FILE_PREFIX);
        Some(Url::new_with_base(is_address.then_some(address)?, &window().document()?.base_uri().ok()??).ok()?.href())
    };
    let [source, image] = ["src", "image"].map(|name| (name, link.settings.get(name).and_then(whole)));
    let mut link = link.clone();
    let named = [("step", step), source, image];
    for image in [&mut link.explorer.image, &mut link.explorer.versus.image] {
        *image = image.take().map(|image| whole(&image).unwrap_or(image));
    }
    Rc::make_mut(&mut link.settings).apply(
        named.into_iter().filter(|(_, value)| value.is_some()).map(|(name, value)| (name.into(), value)).collect(),
    );
    link
}

fn is_on_this_machine(site: &str) -> bool {
    Url::new(site).is_ok_and(|url| matches!(&*url.hostname(), "localhost" | "127.0.0.1" | "[::1]"))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub link: Link,
    pub is_too_large: bool,
    pub figure: NodeRef,
}

#[component]
pub fn Sharing(Props { link, is_too_large, figure }: &Props) -> Html {
    if *is_too_large {
        return html! { <p>{ t!("share-too-large") }</p> };
    }
    let link = lasting(link, figure);
    let site = site();
    let uses_folder =
        link.parameters().iter().any(|(name, value)| name.ends_with("model") && value.starts_with(FOLDER_PREFIX));
    let notes = [
        uses_folder.then(|| t!("share-folder")),
        link.parameters()
            .iter()
            .any(|(name, value)| (name.ends_with("image") || name == "src") && value.starts_with(FILE_PREFIX))
            .then(|| t!("share-photo")),
        site.is_none().then(|| t!("share-no-site")),
        site.as_deref().is_some_and(is_on_this_machine).then(|| t!("share-local")),
    ];
    html! {
        <>
            if let Some(site) = &site { <Copyable label={t!("share-link")} hint={t!("share-link-hint")} text={link.address(site)} rows="2" /> }
            <Copyable label={t!("share-element")} hint={t!("share-element-hint")} text={link.element(site.as_deref())} rows="4" />
            if let Some(site) = &site { <Copyable label={t!("share-iframe")} hint={t!("share-iframe-hint")} text={link.iframe(site)} rows="3" /> }
            { for notes.into_iter().flatten().map(|note| html! { <p class="note">{ note }</p> }) }
        </>
    }
}
