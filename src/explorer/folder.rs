//! A model in a folder on the reader's device. The state can only name it, so its files are held here.

use js_sys::Reflect;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::protocol::FolderFile;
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

/// The files of `model`, if it is the folder that was last handed to the callback.
#[hook]
pub fn use_folder(model: &str) -> (Option<Vec<FolderFile>>, Callback<Folder>) {
    let held = use_state(|| None::<Folder>);
    let on_folder = use_callback(held.setter(), |folder, hold| hold.set(Some(folder)));
    (held.as_ref().filter(|(name, _)| name == model).map(|(_, files)| files.clone()), on_folder)
}
