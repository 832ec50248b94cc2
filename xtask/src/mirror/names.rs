//! Checks the paths that clients ask for. The mirror forwards and stores no others.

use std::path::PathBuf;

const MODEL_FILE_ENDINGS: [&str; 4] = [".json", ".txt", ".jinja", ".safetensors"];

/// Names a file on the hub. Every part is safe in a URL and in a path on disk.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileName {
    pub model: String,
    pub revision: String,
    pub file: String,
}

pub fn is_commit(revision: &str) -> bool {
    revision.len() == 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_safe(part: &str) -> bool {
    (1..=128).contains(&part.len())
        && !part.starts_with('.')
        && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

impl FileName {
    /// Parses `{model}/resolve/{revision}/{file}`, still percent-encoded.
    pub fn parse(path: &str) -> Option<Self> {
        let (model, rest) = path.split_once("/resolve/")?;
        let (revision, file) = rest.split_once('/')?;
        let are_parts_safe = model.split('/').chain(revision.split("%2F")).chain(file.split('/')).all(is_safe);
        let is_model_file = MODEL_FILE_ENDINGS.iter().any(|ending| file.ends_with(ending));
        if !are_parts_safe || !is_model_file || model.split('/').count() > 2 {
            return None;
        }
        Some(Self { model: model.into(), revision: revision.into(), file: file.into() })
    }

    pub fn url_path(&self) -> String {
        format!("{}/resolve/{}/{}", self.model, self.revision, self.file)
    }

    /// A relative path that is always three parts deep: model, version and file.
    pub fn disk_path(&self, version: &str) -> PathBuf {
        [&self.model.replace('/', "@"), version, &self.file.replace('/', "@")].iter().collect()
    }
}
