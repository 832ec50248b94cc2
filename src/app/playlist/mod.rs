//! A playlist: any figures and steps, in a teacher's order and under their titles, stepped by a clicker.
//!
//! `#/playlist` and `<attn-playlist>` wrap it, and own its settings. `builder.rs` makes one from the Share dialog.

mod builder;

use std::rc::Rc;

use yew::prelude::*;

pub use self::builder::PlaylistBuilder;
use super::figures::{FigureCallbacks, control_names, figure, page_name};
use super::lessons::{StepKeys, show_from_top, use_step_keys};
use crate::base::strings::{Message, excerpt};
use crate::state::{
    ENVIRONMENT_SETTINGS, ExplorerAction, Link, Page, Playlist, Settings, SettingsPatch, Slide, change,
};
use crate::t;
use crate::ui::figure_bar::{Frame, with_absolute_urls};
use crate::ui::hooks::{BarDialog, EmitSome, FrameContext, Status, use_report_status};
use crate::ui::views::params::Params;
use crate::ui::views::worker_status;

/// The names that `controls` may list for a playlist: its own header's, and those of all its figures.
pub fn playlist_control_names(settings: &Settings) -> String {
    let slides = Playlist::in_settings(settings).slides;
    let lists: Vec<_> = slides.iter().filter_map(|slide| control_names(&slide.link()?.page)).collect();
    let mut names = vec!["slides"];
    for name in lists.iter().flat_map(|list| list.split(' ')) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names.join(" ")
}

/// The link with the addresses in its slides made absolute, so that it can be shared from any page.
pub fn shareable(link: &Link) -> Link {
    let mut playlist = Playlist::in_settings(&link.settings);
    let mut is_changed = false;
    let mut shared = link.clone();
    for slide in &mut playlist.slides {
        let Some(figure) = slide.link() else { continue };
        let absolute = with_absolute_urls(&figure);
        if absolute != figure {
            *slide = Slide::new(&absolute, &slide.title);
            is_changed = true;
        }
    }
    if is_changed {
        Rc::make_mut(&mut shared.settings).apply(vec![change("slides", playlist)]);
    }
    shared
}

/// Gives a slide's figure those of the playlist's settings that say where models are read from and run.
fn with_environment(mut link: Link, settings: &Settings) -> Link {
    let value = |name: &str| Some(change(name, settings.get(name)?));
    let patch: SettingsPatch = ENVIRONMENT_SETTINGS.into_iter().filter_map(value).collect();
    if link.page == Page::Explore {
        let problems = patch.iter().filter_map(|(name, value)| link.explorer.set(name, value.as_deref()).err());
        link.notices.extend(problems);
    } else {
        Rc::make_mut(&mut link.settings).apply(patch);
    }
    link
}

/// The teacher's title, or else the name of the slide's page.
fn slide_title(slide: &Slide) -> String {
    let fallback = || slide.link().and_then(|link| page_name(&link.page)).unwrap_or_default();
    if slide.title.is_empty() { fallback() } else { slide.title.clone() }
}

/// A slide's figure as the reader has changed it. The playlist itself never changes.
struct SlideState(Link);

enum SlideAction {
    Explorer(ExplorerAction),
    Patch(SettingsPatch),
}

impl Reducible for SlideState {
    type Action = SlideAction;

    fn reduce(self: Rc<Self>, action: SlideAction) -> Rc<Self> {
        let mut link = Link { notices: Vec::new(), ..self.0.clone() };
        match action {
            SlideAction::Explorer(action) => link.explorer.apply(action),
            SlideAction::Patch(patch) => Rc::make_mut(&mut link.settings).apply(patch),
        }
        Rc::new(Self(link))
    }
}

#[derive(PartialEq, Properties)]
struct SlideProps {
    link: Link,
    on_status: Callback<Status>,
}

#[component]
fn SlideFigure(SlideProps { link, on_status }: &SlideProps) -> Html {
    let outer = use_context::<FrameContext>().unwrap_or_default();
    let state = use_reducer(|| SlideState(link.clone()));
    let dispatch = use_callback(state.dispatcher(), |action, to| to.dispatch(SlideAction::Explorer(action)));
    let on_patch = use_callback(state.dispatcher(), |patch, to| to.dispatch(SlideAction::Patch(patch)));
    let controls = if outer.controls.is_all() { link.controls.clone() } else { outer.controls.clone() };
    // Share is about the whole playlist, but Export is about this figure.
    let slot = outer.slot.clone().filter(|slot| slot.dialog == BarDialog::Export);
    html! {
        <Frame context={FrameContext { controls, is_in_playlist: true, slot, ..outer }}>
            { figure(&state.0, FigureCallbacks { dispatch, on_patch, on_status: on_status.clone() }, None) }
        </Frame>
    }
}

#[derive(PartialEq, Properties)]
struct PlaceholderProps {
    text: String,
    on_status: Callback<Status>,
}

/// Stands where there is no figure to draw.
#[component]
fn Placeholder(PlaceholderProps { text, on_status }: &PlaceholderProps) -> Html {
    use_report_status(Status::Ready, on_status);
    html! { <p class="placeholder">{ text }</p> }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    pub notices: Vec<Message>,
    /// An embedded playlist handles only the keys pressed inside it.
    pub is_embedded: bool,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
}

#[component]
pub fn PlaylistView(Props { settings, notices, is_embedded, on_patch, on_status }: &Props) -> Html {
    let root = use_node_ref();
    let params = Params::new(settings, on_patch);
    let Playlist { slides } = Playlist::in_settings(settings);
    let count = slides.len();
    let number = params.number("slide", 1..=count.max(1), 1);
    let stated_count = params.optional("count", |count| count.trim().parse().ok());
    let notices = [notices.clone(), params.notices(), Playlist::notices(settings, stated_count)].concat();

    let current = number.value;
    let is_readers_move = use_mut_ref(|| false);
    let step_by = number.set.emit_some({
        let is_readers_move = is_readers_move.clone();
        move |offset: isize| {
            let target = current.checked_add_signed(offset).filter(|target| (1..=count).contains(target));
            is_readers_move.replace(target.is_some());
            target
        }
    });
    let on_key = use_step_keys(Some(step_by.clone()), StepKeys { is_embedded: *is_embedded, hears_page_keys: true });
    use_effect_with((current, root.clone(), *is_embedded), move |(_, root, is_embedded)| {
        if let Some(root) = root.cast() {
            show_from_top(&root, *is_embedded, is_readers_move.take());
        }
    });

    let slide = slides.get(current - 1);
    let link = slide.and_then(Slide::link).map(|link| with_environment(link, settings));
    // A new key starts the figure afresh.
    let key = format!("{current} {}", link.as_ref().map(Link::fragment).unwrap_or_default());
    let content = match slide.map(|slide| (slide, link)) {
        Some((_, Some(link))) => html! { <SlideFigure {key} {link} {on_status} /> },
        Some((slide, None)) => {
            let text = t!("playlist-no-figure", address = excerpt(&slide.address));
            html! { <Placeholder {key} {text} {on_status} /> }
        }
        None => html! { <Placeholder {key} text={t!("playlist-empty")} {on_status} /> },
    };
    html! {
        <div ref={root} class="playlist" tabindex="-1" onkeydown={is_embedded.then_some(on_key)}>
            <header part="panel slides">
                <h1 dir="auto" aria-live="polite">{ slide.map_or_else(|| t!("playlist"), slide_title) }</h1>
                if count > 0 {
                    <nav class="stepper" aria-label={t!("playlist")}>
                        <button class="back" aria-label={t!("playlist-back")}
                            aria-disabled={(current == 1).to_string()} onclick={step_by.reform(|_| -1)} />
                        <output>{ format!("{current} / {count}") }</output>
                        <button class="forward" aria-label={t!("playlist-forward")}
                            aria-disabled={(current == count).to_string()} onclick={step_by.reform(|_| 1)} />
                    </nav>
                }
            </header>
            <div class="banners">{ worker_status::notices(&notices) }</div>
            <div class="playlist-slide">{ content }</div>
        </div>
    }
}
