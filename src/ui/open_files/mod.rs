//! The reader's own files. A desk takes what is dropped, pasted or picked, and holds it for the figure inside.
//!
//! A file takes the figure's place only once it has been read, so a wrong one costs the reader nothing. State can only
//! name it, as `file:` and its name.

pub mod bar;
mod given;
mod kept;
mod offer;
mod photo;
mod reader;
mod switches;

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::File;
use yew::prelude::*;

pub use self::given::{DataResult, DataState, DataSupply, FigureData, SourceFile, use_given};
pub use self::kept::KeptFiles;
use self::offer::{AcceptedFile, IncomingFile, refusal_banner};
pub use self::photo::{image_named, use_image, use_previews};
use self::reader::Refusal;
pub use self::reader::{FileContent, FileContentKind, read};
use super::hooks::{PtrEq, use_dropped_file, use_loaded};
use crate::base::strings::excerpt;
use crate::data::reading::{AcceptedFiles, DataKind, ReadOptions};
use crate::state::{FILE_PREFIX, Link, Settings};
use crate::{error, t};

const HELD_IMAGES: usize = 4;

#[derive(Clone, PartialEq)]
pub struct LoadedFile {
    pub file: File,
    /// How it was read when it was opened, and what that gave. Only the latest files keep this.
    read: Option<(ReadOptions, FileContent)>,
}

impl LoadedFile {
    fn opened(&self) -> Option<FileContentKind> {
        self.read.as_ref().map(|(_, read)| read.opened())
    }
}

/// As the state has it.
fn name_of(file: &File) -> String {
    format!("{FILE_PREFIX}{}", file.name().trim_end())
}

/// A file that has been read, for a figure to show.
pub struct NewlyOpenedFile {
    pub opened: FileContentKind,
    /// As the state has it.
    pub name: String,
    /// The switches that it took to read it.
    pub settings: Rc<Settings>,
}

#[derive(Clone, PartialEq)]
pub struct OpenFiles {
    /// Newest first: at most one of maps or a graph, and a few images.
    held: Vec<LoadedFile>,
    pub kept: KeptFiles,
    pub open: Callback<(File, AcceptedFiles)>,
    /// Another page can then show a file in its other form.
    pub is_site: bool,
    photo_taker: PtrEq<RefCell<Option<Callback<String>>>>,
}

#[hook]
pub fn use_held(name: Option<&str>) -> Option<LoadedFile> {
    let open_files = use_context::<OpenFiles>()?;
    let name = name?.trim();
    let held = open_files.held.into_iter().find(|held| name_of(&held.file) == name);
    held.or_else(|| Some(LoadedFile { file: open_files.kept.get(name)?.dyn_into().ok()?, read: None }))
}

/// While there is a taker, it hears the name of each image that is opened, and the desk's own listener does not.
#[hook]
pub fn use_photo_taker(taker: Option<Callback<String>>) {
    let slot = use_context::<OpenFiles>().map(|open_files| open_files.photo_taker);
    use_effect_with((slot, taker), |(slot, taker)| {
        slot.iter().for_each(|slot| _ = slot.replace(taker.clone()));
        let slot = slot.clone();
        let own = taker.clone();
        move || slot.iter().for_each(|slot| _ = slot.borrow_mut().take_if(|taker| Some(&*taker) == own.as_ref()))
    });
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub takes: AcceptedFiles,
    /// The form that data must have.
    #[prop_or_default]
    pub form: Option<DataKind>,
    /// The figure's state, which may name a file that the page no longer has.
    pub link: Rc<Link>,
    pub kept: KeptFiles,
    /// It gives back `false` if it has no use for the file.
    pub on_opened: Callback<NewlyOpenedFile, bool>,
    pub children: Html,
}

/// `new` first, and then the latest of the others: one file of maps or a graph in all, and a few images.
fn with_latest(new: &LoadedFile, held: &[LoadedFile]) -> Vec<LoadedFile> {
    let others = held.iter().filter(|old| name_of(&old.file) != name_of(&new.file));
    let is_image = |held: &LoadedFile| held.opened() == Some(FileContentKind::Image);
    let (images, data): (Vec<_>, Vec<_>) = [new].into_iter().chain(others).cloned().partition(is_image);
    images.into_iter().take(HELD_IMAGES).chain(data.into_iter().take(1)).collect()
}

#[component]
pub fn DeskProvider(Props { takes, form, link, kept, on_opened, children }: &Props) -> Html {
    let root = use_node_ref();
    let held = use_state(Vec::<LoadedFile>::new);
    let offered = use_state(|| None::<IncomingFile>);
    let refused = use_state(|| None::<(IncomingFile, Refusal)>);
    let photo_taker = PtrEq::from(use_memo((), |()| RefCell::new(None::<Callback<String>>)));
    // In a cell, so that the desk stays the same while the figure's state changes.
    let latest_link = use_mut_ref(|| link.clone());
    latest_link.replace(link.clone());
    let known = kept.clone();
    let open =
        use_callback((offered.setter(), refused.setter(), *form), move |(file, takes), (offer, refuse, form)| {
            let name = name_of(&file);
            let link = latest_link.borrow().clone();
            let is_awaited =
                known.get(&name).is_none() && link.parameters().iter().any(|(_, value)| value.trim() == name);
            refuse.set(None);
            offer.set(Some(IncomingFile {
                file,
                takes,
                form: *form,
                settings: Rc::default(),
                awaited_by: is_awaited.then_some(link),
            }));
        });
    let takes = *takes;
    let is_dropping = use_dropped_file(&root, open.reform(move |file| (file, takes)));

    let outcome = use_loaded((*offered).clone(), async |offer: IncomingFile| (offer.clone(), offer.read().await));
    use_effect_with(outcome, {
        let held = held.clone();
        let kept = kept.clone();
        let offered = offered.setter();
        let refused = refused.setter();
        let photo_taker = photo_taker.clone();
        let on_opened = on_opened.clone();
        move |outcome| {
            let Some((offer, outcome)) = outcome.clone() else { return };
            offered.set(None);
            let taken = outcome.and_then(|AcceptedFile { held: new, is_awaited }| {
                let name = name_of(&new.file);
                let opened = new.opened().unwrap_or(FileContentKind::Maps);
                kept.keep(&name, &new.file);
                held.set(with_latest(&new, &held));
                let taker = photo_taker.borrow().clone().filter(|_| opened == FileContentKind::Image);
                let is_used = is_awaited
                    || taker.map(|taker| taker.emit(name.clone())).is_some()
                    || on_opened.emit(NewlyOpenedFile { opened, name, settings: offer.settings.clone() });
                let unused = || error!(Input, "error-file-unused", file = excerpt(&new.file.name()));
                if is_used { Ok(()) } else { Err(unused().into()) }
            });
            refused.set(taken.err().map(|refusal| (offer, refusal)));
        }
    });

    let open_files = OpenFiles {
        held: (*held).clone(),
        kept: kept.clone(),
        open,
        is_site: takes == AcceptedFiles::Either && form.is_none(),
        photo_taker,
    };
    let dismiss = Callback::from({
        let offered = offered.setter();
        let refused = refused.setter();
        move |_| {
            offered.set(None);
            refused.set(None);
        }
    });
    let offer_again = offered.setter();
    let on_offer = Callback::from(move |offer| offer_again.set(Some(offer)));
    html! {
        <div ref={root} class={classes!("desk", is_dropping.then_some("dropping"))}>
            <div class="banners">
                if let Some((offer, refusal)) = &*refused {
                    { refusal_banner(offer, refusal, *form, &on_offer, dismiss) }
                } else if let Some(offer) = &*offered {
                    <div class="banner opening" role="status">
                        <p>{ t!("file-opening", name = excerpt(&offer.file.name())) }</p>
                        <button onclick={dismiss}>{ t!("cancel") }</button>
                    </div>
                }
            </div>
            <ContextProvider<OpenFiles> context={open_files}>{ children.clone() }</ContextProvider<OpenFiles>>
        </div>
    }
}
