//! A model in a folder on the reader's device. The state can only name it, so its files are kept with the page's others.

use js_sys::Reflect;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::desk::{keep, kept};
use crate::protocol::{FolderFile, to_js};
use crate::state::FOLDER_PREFIX;

/// The name that the model goes by, and its files.
pub type Folder = (String, Vec<FolderFile>);

pub fn picked_folder(input: &HtmlInputElement) -> Option<Folder> {
    let list = input.files()?;
    let files = (0..list.length()).filter_map(|index| list.get(index)).map(|file| {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        FolderFile { path: path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file }
    });
    let files: Vec<_> = files.collect();
    // So that picking the same folder again is also a change.
    input.set_value("");
    Some((format!("{FOLDER_PREFIX}{}", files.first()?.path.split('/').next()?), files))
}

/// The files of `model`, if it is a folder that has been handed to such a callback.
#[hook]
pub fn use_folder(model: &str) -> (Option<Vec<FolderFile>>, Callback<Folder>) {
    let redraw = use_force_update();
    let on_folder = use_callback((), move |(name, files): Folder, ()| {
        keep(&name, &to_js(&files));
        redraw.force_update();
    });
    let files = kept(model).filter(|_| model.starts_with(FOLDER_PREFIX));
    (files.and_then(|files| serde_wasm_bindgen::from_value(files).ok()), on_folder)
}
