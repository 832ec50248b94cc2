//! A model in a folder on the reader's device. The state can only name it, so its files are held here.

use js_sys::Reflect;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::protocol::{FolderFile, to_js};
use crate::state::FOLDER_PREFIX;
use crate::ui::open_files::OpenFiles;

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

/// Who holds a folder. Two runs may each have one of the same name, such as `checkpoint-500`.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    FirstRun,
    /// It may only be sharing the first run's model, and then an earlier folder of that name is not meant.
    SecondRun {
        has_own_model: bool,
    },
}

/// The files of `model`, if it is the folder that this holder was last handed through the callback.
#[hook]
pub fn use_folder(model: &str, holder: Holder) -> (Option<Vec<FolderFile>>, Callback<Folder>) {
    let held = use_state(|| None::<Folder>);
    let kept = use_context::<OpenFiles>().map(|open_files| open_files.kept);
    let key = if holder == Holder::FirstRun { "first folder" } else { "second folder" };
    let on_folder = use_callback((held.setter(), kept.clone(), key), |folder: Folder, (hold, kept, key)| {
        kept.iter().for_each(|kept| kept.keep(key, &to_js(&folder)));
        hold.set(Some(folder));
    });
    let may_recall = model.starts_with(FOLDER_PREFIX) && holder != Holder::SecondRun { has_own_model: false };
    let recalled = || serde_wasm_bindgen::from_value(kept?.get(key).filter(|_| may_recall)?).ok();
    let folder: Option<Folder> = (*held).clone().or_else(recalled);
    (folder.filter(|(name, _)| name == model).map(|(_, files)| files), on_folder)
}
