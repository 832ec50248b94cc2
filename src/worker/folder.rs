//! A checkpoint in a folder that the reader picked. Its files are read in place and never leave the device.

use std::collections::HashMap;
use std::ops::Range;

use async_trait::async_trait;
use web_sys::File;

use super::fetch::read_chunks;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::strings::excerpt;
use crate::ml::checkpoint::{CheckpointFiles, FileStream};
use crate::protocol::FolderFile;
use crate::{ensure, error};

/// A checkpoint's files, each under its lower-case path from the folder that holds `config.json`.
pub struct CheckpointFolder(HashMap<String, File>);

impl CheckpointFolder {
    pub fn new(mut files: Vec<FolderFile>) -> Result<Self> {
        for entry in &mut files {
            entry.path = entry.path.replace('\\', "/").to_lowercase();
        }
        let root = model_root(&files)?;
        let inside_root = files.iter().filter_map(|FolderFile { path, file }| {
            let relative_path = path.strip_prefix(root)?;
            Some((relative_path.to_owned(), file.clone()))
        });
        Ok(Self(inside_root.collect()))
    }
}

/// The folder of the shallowest `config.json`. Deeper ones belong to training checkpoints or pooling layers.
fn model_root(files: &[FolderFile]) -> Result<&str> {
    let mut roots: Vec<&str> = files
        .iter()
        .filter_map(|entry| entry.path.strip_suffix("config.json"))
        .filter(|root| root.is_empty() || root.ends_with('/'))
        .collect();
    let depth = |root: &&str| root.matches('/').count();
    let Some(min_depth) = roots.iter().map(depth).min() else {
        let is_adapter = files.iter().any(|entry| entry.path.ends_with("adapter_config.json"));
        ensure!(!is_adapter, Unsupported, "error-adapter");
        return Err(error!(Input, "error-folder-empty"));
    };
    roots.retain(|root| depth(root) == min_depth);
    roots.stable_sort_by(Ord::cmp);
    ensure!(roots.len() == 1, Input, "error-folder-ambiguous", folders = excerpt(&roots.join(", ")));
    Ok(roots[0])
}

#[async_trait(?Send)]
impl CheckpointFiles for CheckpointFolder {
    async fn open(&self, name: &str, range: Option<Range<u64>>) -> Result<Option<FileStream>> {
        let Some(file) = self.0.get(&name.to_lowercase()) else { return Ok(None) };
        let size = file.size() as u64;
        let unreadable = error!(Input, "error-folder-unreadable", file = name);
        let range = range.unwrap_or(0..size);
        let part = file.slice_with_f64_and_f64(range.start as f64, range.end as f64).map_err(|_| unreadable.clone())?;
        let chunks = read_chunks(&part.stream(), unreadable.clone(), unreadable);
        Ok(Some(FileStream { start: range.start, file_size: Some(size), chunks }))
    }

    fn is_remote(&self) -> bool {
        false
    }
}
