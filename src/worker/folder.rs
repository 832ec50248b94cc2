//! A checkpoint in a folder that the reader picked. Its files are read in place and never leave the device.

use std::collections::HashMap;
use std::ops::Range;

use async_trait::async_trait;
use web_sys::File;

use super::fetch::chunks_of;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::strings::excerpt;
use crate::ml::checkpoint::{Body, Files};
use crate::protocol::FolderFile;
use crate::{ensure, error};

/// By path from the folder of `config.json`, in lower case.
pub struct Folder(HashMap<String, File>);

impl Folder {
    /// The model is where the least deep `config.json` is: others belong to training checkpoints or pooling layers.
    pub fn new(files: Vec<FolderFile>) -> Result<Self> {
        let files: Vec<_> =
            files.into_iter().map(|entry| (entry.path.replace('\\', "/").to_lowercase(), entry.file)).collect();
        let roots = files.iter().filter_map(|(path, _)| path.strip_suffix("config.json"));
        let mut roots: Vec<&str> = roots.filter(|root| root.is_empty() || root.ends_with('/')).collect();
        let depth = |root: &&str| root.matches('/').count();
        let Some(least) = roots.iter().map(depth).min() else {
            ensure!(!files.iter().any(|(path, _)| path.ends_with("adapter_config.json")), Unsupported, "error-adapter");
            return Err(error!(Input, "error-folder-empty"));
        };
        roots.retain(|root| depth(root) == least);
        roots.stable_sort_by(Ord::cmp);
        ensure!(roots.len() == 1, Input, "error-folder-ambiguous", folders = excerpt(&roots.join(", ")));
        let inside =
            files.iter().filter_map(|(path, file)| Some((path.strip_prefix(roots[0])?.to_owned(), file.clone())));
        Ok(Self(inside.collect()))
    }
}

#[async_trait(?Send)]
impl Files for Folder {
    async fn open(&self, name: &str, range: Option<Range<u64>>) -> Result<Option<Body>> {
        let Some(file) = self.0.get(&name.to_lowercase()) else { return Ok(None) };
        let size = file.size() as u64;
        let unreadable = error!(Input, "error-folder-unreadable", file = name);
        let range = range.unwrap_or(0..size);
        let part = file.slice_with_f64_and_f64(range.start as f64, range.end as f64).map_err(|_| unreadable.clone())?;
        let chunks = chunks_of(&part.stream(), unreadable.clone(), unreadable);
        Ok(Some(Body { start: range.start, file_size: Some(size), chunks }))
    }

    fn is_remote(&self) -> bool {
        false
    }
}
