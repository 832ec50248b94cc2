//! The reader's own files: receives what is dropped, pasted or picked, and holds it for the figure.
//!
//! A file replaces the figure's data only once it has been read, so a wrong file costs the reader nothing. The
//! figure's state never holds a file. It only names one, as `file:` followed by the file's name.

pub mod bar;
mod figure_data;
mod file_content;
mod file_store;
mod incoming;
mod photo;
mod provider;
mod reader;
mod recording;
mod supply;
mod switches;

use std::cell::RefCell;

use wasm_bindgen::JsCast;
use web_sys::File;
use yew::prelude::*;

pub use self::figure_data::FigureData;
pub use self::file_content::{FileContent, FileContentKind};
pub use self::file_store::FileStore;
pub use self::photo::{Previews, load_image, use_image, use_previews};
pub use self::provider::{NewlyOpenedFile, OpenFilesProvider};
pub use self::reader::read_file;
pub use self::recording::decode_photo;
pub use self::supply::{DataResult, DataState, DataSupply, SourceFile, use_figure_data};
use super::hooks::PtrEq;
use crate::data::reading::{AcceptedFiles, ReadOptions};
use crate::state::FILE_PREFIX;

/// A file that the reader has opened.
#[derive(Clone, PartialEq)]
pub struct LoadedFile {
    pub file: File,
    /// Only the most recent files keep their content. An older one is read again when it is needed.
    cached: Option<CachedRead>,
}

/// What a file held when it was opened, and the options with which it was read.
#[derive(Clone, PartialEq)]
struct CachedRead {
    options: ReadOptions,
    content: FileContent,
}

impl LoadedFile {
    fn content_kind(&self) -> Option<FileContentKind> {
        self.cached.as_ref().map(|cached| cached.content.kind())
    }
}

/// The name by which a figure's state refers to a file.
fn state_name(file: &File) -> String {
    format!("{FILE_PREFIX}{}", file.name().trim_end())
}

/// The Yew context through which a figure reaches the reader's files. `OpenFilesProvider` supplies it.
#[derive(Clone, PartialEq)]
pub struct OpenFiles {
    /// The files whose content is cached: a few images, newest first, and at most one file of maps or of a graph.
    recent: Vec<LoadedFile>,
    pub store: FileStore,
    /// Opens a file, if it is of an accepted kind.
    pub open: Callback<(File, AcceptedFiles)>,
    /// Whether this is the site and not a custom element. The site has pages for both maps and graphs.
    pub is_site: bool,
    /// The callback that `use_image_handler` has registered.
    image_handler: PtrEq<RefCell<Option<Callback<String>>>>,
}

/// The file that the figure's state calls `name`, if the page still has it.
#[hook]
fn use_loaded_file(name: Option<&str>) -> Option<LoadedFile> {
    let open_files = use_context::<OpenFiles>()?;
    let name = name?.trim();
    let recent = open_files.recent.into_iter().find(|recent| state_name(&recent.file) == name);
    recent.or_else(|| Some(LoadedFile { file: open_files.store.get(name)?.dyn_into().ok()?, cached: None }))
}

/// Registers `handler` to receive the name of each image that is opened, in place of the provider's `on_opened`.
#[hook]
pub fn use_image_handler(handler: Option<Callback<String>>) {
    let slot = use_context::<OpenFiles>().map(|open_files| open_files.image_handler);
    use_effect_with((slot, handler), |(slot, handler)| {
        if let Some(slot) = slot {
            slot.replace(handler.clone());
        }
        let slot = slot.clone();
        let own_handler = handler.clone();
        move || {
            // Another component may have registered its own handler since, and that one must stay.
            if let Some(slot) = slot {
                slot.borrow_mut().take_if(|current| Some(&*current) == own_handler.as_ref());
            }
        }
    });
}
