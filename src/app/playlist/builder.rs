//! The section of the Share dialog in which a teacher adds the figure to their playlist, and puts that in order.
//!
//! The playlist that is being built is kept in the browser's storage, so that it outlasts the move to the next figure.

use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::slide_title;
use crate::base::strings::Language;
use crate::state::{Controls, Link, MAX_SLIDES, Page, Playlist, Slide};
use crate::t;
use crate::ui::figure_bar::Copyable;
use crate::ui::hooks::{
    BarDialog, focus_without_scrolling, load_preference, reveal, site_url, store_preference, use_dialog_slot,
};
use crate::ui::views::controls::checkbox;

const STORAGE_KEY: &str = "playlist";

fn stored_playlist() -> Playlist {
    Playlist::parse(&load_preference(STORAGE_KEY).unwrap_or_default())
}

#[derive(Clone)]
enum Edit {
    Add(Vec<Slide>),
    Retitle(usize, String),
    /// Swaps the slide at this index with the one before it.
    MoveUp(usize),
    Remove(usize),
}

/// Whether `slides` already end with these figures, and `added` brings no new title.
fn is_repeat(slides: &[Slide], added: &[Slide]) -> bool {
    let is_same = |(old, new): (&Slide, &Slide)| old.address == new.address && (new.title.is_empty() || old == new);
    slides.len() >= added.len() && slides.iter().rev().zip(added.iter().rev()).all(is_same)
}

fn edited(mut playlist: Playlist, edit: Edit) -> Playlist {
    let slides = &mut playlist.slides;
    match edit {
        // The second click of a double click would add the same again, without its title.
        Edit::Add(added) if is_repeat(slides, &added) => {}
        Edit::Add(added) => slides.extend(added),
        Edit::Retitle(index, title) if index < slides.len() => slides[index].title = title,
        Edit::MoveUp(index) if (1..slides.len()).contains(&index) => slides.swap(index - 1, index),
        Edit::Remove(index) if index < slides.len() => _ = slides.remove(index),
        _ => {}
    }
    playlist
}

fn slide_row(index: usize, slide: &Slide, count: usize, on_edit: &Callback<Edit>) -> Html {
    let number = index + 1;
    let oninput = on_edit.reform(move |event: InputEvent| {
        Edit::Retitle(index, event.target_unchecked_into::<HtmlInputElement>().value())
    });
    let button = |sign: &'static str, label: String, is_enabled: bool, edit: Edit| {
        let onclick = on_edit.reform(move |_| edit.clone());
        html! {
            <button aria-label={label.clone()} title={label} aria-disabled={(!is_enabled).to_string()} {onclick}>
                { sign }
            </button>
        }
    };
    let untitled = slide_title(&Slide { title: String::new(), ..slide.clone() });
    html! {
        <li key={index}>
            <span>{ number }</span>
            <input dir="auto" aria-label={t!("playlist-title-of", number = number)} placeholder={untitled}
                value={slide.title.clone()} {oninput} />
            { button("↑", t!("playlist-earlier", number = number), index > 0, Edit::MoveUp(index)) }
            { button("↓", t!("playlist-later", number = number), number < count, Edit::MoveUp(number)) }
            { button("×", t!("playlist-remove", number = number), true, Edit::Remove(index)) }
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct SectionProps {
    /// The figure to add. If that is a playlist, all its slides are added.
    link: Link,
}

#[component]
fn BuilderSection(SectionProps { link }: &SectionProps) -> Html {
    let title_box = use_node_ref();
    let add_button = use_node_ref();
    let playlist = use_state(stored_playlist);
    let on_edit = {
        let playlist = playlist.clone();
        let add_button = add_button.clone();
        Callback::from(move |edit: Edit| {
            // The last row's button is about to go, and would take the focus with it.
            if matches!(edit, Edit::Remove(index) if index + 1 == playlist.slides.len())
                && let Some(add_button) = add_button.cast()
            {
                focus_without_scrolling(&add_button);
            }
            let edited = edited((*playlist).clone(), edit);
            store_preference(STORAGE_KEY, &edited.to_string());
            playlist.set(edited);
        })
    };

    // Share opens on the bare figure, but a slide usually wants its claim and its controls.
    let chosen_ticks = use_state(|| None);
    let keeps_ticks = chosen_ticks.unwrap_or(link.controls != Controls::none());
    let on_keeps_ticks = Callback::from(move |keeps| chosen_ticks.set(Some(keeps)));
    let is_playlist = link.page == Page::Playlist;
    let open_slides = is_playlist.then(|| Playlist::in_settings(&link.settings).slides);
    let count = playlist.slides.len();
    // The section is at the foot of the dialog, where a new slide and the playlist's link would be out of sight.
    let section = use_node_ref();
    use_effect_with((count, section.clone()), |(_, section)| {
        if let Some(section) = section.cast::<Element>().filter(|section| section.has_attribute("open")) {
            reveal(&section);
        }
    });
    let is_full = count + open_slides.as_ref().map_or(1, Vec::len) > MAX_SLIDES;
    let onsubmit = {
        let link = if keeps_ticks { link.clone() } else { link.with_everything() };
        let title_box = title_box.clone();
        on_edit.reform(move |event: SubmitEvent| {
            event.prevent_default();
            let title_box = title_box.cast::<HtmlInputElement>();
            let title = title_box.as_ref().map(HtmlInputElement::value).unwrap_or_default();
            if let Some(title_box) = title_box {
                title_box.set_value("");
            }
            Edit::Add(open_slides.clone().unwrap_or_else(|| vec![Slide::new(&link, title.trim())]))
        })
    };
    let shared = Link { language: Language::current_translation(), theme: link.theme, ..playlist.link() };
    let site = site_url();
    let rows = playlist.slides.iter().enumerate().map(|(index, slide)| slide_row(index, slide, count, &on_edit));
    html! {
        <details ref={section} class="section builder">
            <summary>{ t!("playlist-section", count = count) }</summary>
            <p class="note">{ if is_playlist { t!("playlist-copy-hint") } else { t!("playlist-hint") } }</p>
            if !is_playlist {
                { checkbox(t!("playlist-ticks"), String::new(), keeps_ticks, on_keeps_ticks) }
            }
            <form {onsubmit}>
                if !is_playlist {
                    <input ref={title_box} dir="auto" aria-label={t!("playlist-title")}
                        placeholder={t!("playlist-title")} />
                }
                <button ref={add_button} class="primary" disabled={is_full}>
                    { if is_playlist { t!("playlist-add-all") } else { t!("playlist-add") } }
                </button>
            </form>
            if is_full {
                <p class="refusal" role="status">{ t!("playlist-full", most = MAX_SLIDES) }</p>
            }
            if count > 0 {
                <ol>{ for rows }</ol>
                if let Some(site) = &site {
                    <Copyable label={t!("playlist-link")} hint={t!("playlist-link-hint")}
                        text={shared.url(site)} rows="2" />
                    <a class="button" href={shared.url(site)} target="_blank">{ t!("playlist-open") }</a>
                } else {
                    <Copyable label={t!("playlist")} hint={t!("share-element-hint")}
                        text={shared.element(None)} rows="2" />
                }
            }
        </details>
    }
}

/// Adds the section to the Share dialog of the figure that it is rendered beside.
#[component]
pub fn PlaylistBuilder() -> Html {
    let Some(slot) = use_dialog_slot(BarDialog::Share) else { return Html::default() };
    slot.fill(html! { <BuilderSection link={slot.link.clone()} /> })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slides_are_moved_and_removed_and_an_edit_past_either_end_does_nothing() {
        let titles = |edit| {
            let playlist = edited(Playlist::parse("#/graph a\n#/graph b\n#/graph c"), edit);
            playlist.slides.into_iter().map(|slide| slide.title).collect::<String>()
        };
        assert_eq!(titles(Edit::MoveUp(2)), "acb");
        assert_eq!(titles(Edit::Remove(0)), "bc");
        assert_eq!(titles(Edit::Retitle(1, "x".into())), "axc");
        let add = |line| Edit::Add(Playlist::parse(line).slides);
        assert_eq!(titles(add("#/graph d")), "abcd");
        assert_eq!(edited(Playlist::parse("#/graph a"), add("#/graph")).slides.len(), 1);
        for edit in [Edit::MoveUp(0), Edit::MoveUp(3), Edit::Remove(3)] {
            assert_eq!(titles(edit), "abc");
        }
    }
}
