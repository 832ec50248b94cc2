//! The Share dialog: a choice of controls with its preview, and a link and two snippets, each ready to copy.

use std::rc::Rc;

use web_sys::{Element, Url};
use yew::prelude::*;

use super::Copyable;
use super::control_picker::{control_picker, optional_parts};
use super::preview::Preview;
use super::slot::Slot;
use crate::data::photos::SamplePhoto;
use crate::state::{Controls, FILE_PREFIX, FOLDER_PREFIX, Link, Named, Page, change};
use crate::t;
use crate::ui::hooks::{BarDialog, DialogSlot, site_url, window};

/// Resolves a URL against the page. It returns `None` for the name of a sample photo or of the reader's own file.
fn absolute_url(address: &str) -> Option<String> {
    if SamplePhoto::from_name(address).is_some() || address.starts_with(FILE_PREFIX) {
        return None;
    }
    let base = window().document()?.base_uri().ok()??;
    Some(Url::new_with_base(address, &base).ok()?.href())
}

/// The id of the lesson's step that `figure` shows, if it is a lesson.
fn step_id(figure: &NodeRef) -> Option<String> {
    figure.cast::<Element>()?.query_selector("[data-step-id]").ok()??.get_attribute("data-step-id")
}

/// A link that means the same on any page and in any release: it names its step by id, and its URLs are absolute.
fn permalink(link: &Link, figure: &NodeRef) -> Link {
    let mut link = with_absolute_urls(link);
    if let Page::Lesson(_) = link.page
        && let Some(step) = step_id(figure)
    {
        Rc::make_mut(&mut link.settings).apply(vec![change("step", step)]);
    }
    link
}

/// The link with the addresses of its files and images resolved against this page.
pub fn with_absolute_urls(link: &Link) -> Link {
    let mut patch = Vec::new();
    for name in ["src", "image", "resnet-image", "vit-image"] {
        if let Some(url) = link.settings.get(name).and_then(absolute_url) {
            patch.push((name.into(), Some(url)));
        }
    }
    let mut link = link.clone();
    Rc::make_mut(&mut link.settings).apply(patch);
    for image in [&mut link.explorer.image, &mut link.explorer.second_run.image] {
        if let Some(url) = image.as_deref().and_then(absolute_url) {
            *image = Some(url);
        }
    }
    link
}

fn is_localhost(site: &str) -> bool {
    Url::new(site).is_ok_and(|url| matches!(&*url.hostname(), "localhost" | "127.0.0.1" | "[::1]"))
}

/// Whether the link names a model in a folder on the reader's disk.
fn uses_local_model(link: &Link) -> bool {
    link.parameters().iter().any(|(name, value)| name.ends_with("model") && value.starts_with(FOLDER_PREFIX))
}

/// Whether the link names an image or a data file on the reader's disk.
fn uses_local_file(link: &Link) -> bool {
    let names_file = |name: &str| name.ends_with("image") || name == "src";
    link.parameters().iter().any(|(name, value)| names_file(name) && value.starts_with(FILE_PREFIX))
}

/// Sentences on why the link may not work for someone else.
fn warnings(link: &Link, site: Option<&str>) -> Vec<String> {
    let mut warnings = Vec::new();
    if uses_local_model(link) {
        warnings.push(t!("share-folder"));
    }
    if uses_local_file(link) {
        warnings.push(t!("share-photo"));
    }
    match site {
        None => warnings.push(t!("share-no-site")),
        Some(site) if is_localhost(site) => warnings.push(t!("share-local")),
        Some(_) => {}
    }
    warnings
}

/// The link with the chosen controls. A lesson that shows neither text nor steps says so, and then holds no text.
fn with_controls(link: &Link, controls: &Controls) -> Link {
    let mut link = Link { controls: controls.clone(), ..link.clone() };
    if matches!(link.page, Page::Lesson(_)) && !controls.shows("prose") && !controls.shows("steps") {
        Rc::make_mut(&mut link.settings).apply(vec![change("prose", false)]);
    }
    link
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub link: Link,
    /// Whether the figure's data is too large for a link.
    pub is_too_large: bool,
    pub figure: NodeRef,
    pub on_slot: Callback<Option<DialogSlot>>,
}

#[component]
pub fn ShareDialog(Props { link, is_too_large, figure, on_slot }: &Props) -> Html {
    // Each slide of a playlist has chosen its own controls.
    let is_playlist = link.page == Page::Playlist;
    let controls =
        use_state(|| if link.controls.is_all() && !is_playlist { Controls::none() } else { link.controls.clone() });
    let previewed_height = use_state_eq(|| 0);
    let set_height = previewed_height.setter();
    if *is_too_large {
        return html! { <p>{ t!("share-too-large") }</p> };
    }
    let link = with_controls(&permalink(link, figure), &controls);
    let parts = figure.cast().map_or(Vec::new(), |figure| optional_parts(&figure));
    let set_controls = controls.setter();
    let on_controls = Callback::from(move |controls| set_controls.set(controls));
    let site = site_url();
    let element = link.element(site.as_deref());
    let warnings = warnings(&link, site.as_deref());
    html! {
        <div class="sharing">
            if !is_playlist {
                { control_picker(&parts, &controls, &on_controls) }
                <Preview link={link.clone()} {figure} on_height={move |height| set_height.set(height)} />
            }
            <div class="snippets">
                if let Some(site) = &site {
                    <Copyable label={t!("share-link")} hint={t!("share-link-hint")} text={link.url(site)} rows="2" />
                }
                <Copyable label={t!("share-element")} hint={t!("share-element-hint")} text={element} rows="4" />
                if let Some(site) = &site {
                    <Copyable label={t!("share-iframe")} hint={t!("share-iframe-hint")} rows="2"
                        text={link.iframe(site, *previewed_height)} />
                }
                { for warnings.into_iter().map(|warning| html! { <p class="note">{ warning }</p> }) }
                <Slot dialog={BarDialog::Share} {link} {on_slot} />
            </div>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_readers_own_files_and_folders_count_as_local() {
        assert!(uses_local_model(&Link::parse("#/explore?model=folder:mine")));
        assert!(!uses_local_model(&Link::parse("#/explore?model=gpt2&text=folder:mine")));
        assert!(uses_local_file(&Link::parse("#/heatmap?src=file:maps.npy")));
        assert!(uses_local_file(&Link::parse("#/heatmap?src=maps.npy&image=file:cat.png")));
        assert!(!uses_local_file(&Link::parse("#/heatmap?src=maps.npy")));
    }
}
