//! A model in a folder on the reader's device. The state can only name it, so its files are held here.

use js_sys::Reflect;
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use crate::protocol::{FolderFile, to_js};
use crate::state::FOLDER_PREFIX;
use crate::ui::open_files::OpenFiles;

/// A folder that the reader has picked.
#[derive(Clone)]
pub struct PickedFolder {
    /// The model's name in the state: `FOLDER_PREFIX`, and then the folder's name.
    pub model: String,
    pub files: Vec<FolderFile>,
}

impl PickedFolder {
    /// Takes the files of an `<input webkitdirectory>`. `None` if it has none.
    pub fn from_input(input: &HtmlInputElement) -> Option<Self> {
        let list = input.files()?;
        let files: Vec<_> = (0..list.length()).filter_map(|index| list.get(index)).map(with_path).collect();
        // The input is emptied, so that picking the same folder again is also a change.
        input.set_value("");
        let folder_name = files.first()?.path.split('/').next()?;
        Some(Self { model: format!("{FOLDER_PREFIX}{folder_name}"), files })
    }
}

fn with_path(file: File) -> FolderFile {
    let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
    FolderFile { path: path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file }
}

/// The run that a folder belongs to. Two compared runs may each have a folder of one name, such as `checkpoint-500`.
#[derive(Clone, Copy, PartialEq)]
pub enum FolderOwner {
    FirstRun,
    SecondRun {
        /// If not, it shares the first run's model, and must not recall an earlier folder of that name.
        has_own_model: bool,
    },
}

/// The files of `model`, if that names the folder that `owner` last picked, and the callback that takes a new folder.
///
/// The folder is also kept in `OpenFiles`, which outlives the component.
#[hook]
pub fn use_folder(model: &str, owner: FolderOwner) -> (Option<Vec<FolderFile>>, Callback<PickedFolder>) {
    let picked = use_state(|| None::<PickedFolder>);
    let store = use_context::<OpenFiles>().map(|open_files| open_files.store);
    let key = if owner == FolderOwner::FirstRun { "first folder" } else { "second folder" };
    let dependencies = (picked.setter(), store.clone(), key);
    let on_folder = use_callback(dependencies, |folder: PickedFolder, (setter, store, key)| {
        if let Some(store) = store {
            store.insert(key, &to_js(&(&folder.model, &folder.files)));
        }
        setter.set(Some(folder));
    });

    let may_recall = model.starts_with(FOLDER_PREFIX) && owner != FolderOwner::SecondRun { has_own_model: false };
    let recall = || {
        if !may_recall {
            return None;
        }
        let (model, files) = serde_wasm_bindgen::from_value(store?.get(key)?).ok()?;
        Some(PickedFolder { model, files })
    };
    let folder = (*picked).clone().or_else(recall);
    let files = folder.filter(|folder| folder.model == model).map(|folder| folder.files);
    (files, on_folder)
}
