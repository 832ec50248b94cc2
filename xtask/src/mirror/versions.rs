//! Which version of a file a revision means. Answers are shared for a while, and kept for use offline.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use axum::http::StatusCode;

use super::blocks::write_whole;
use super::names::{FileName, is_commit};
use super::upstream::{Failure, RemoteFile, Upstream};

const FRESH_FOR: Duration = Duration::from_secs(300);
const ABSENT: &str = "absent";
/// A model runs without these, and a cache may hold one whose readers never asked for them.
const OPTIONAL_FILES: [&str; 4] =
    ["tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "generation_config.json"];
const WEIGHT_FILES: [&str; 2] = ["model.safetensors", "model.safetensors.index.json"];

type Answer = Result<RemoteFile, Failure>;
/// Locked while the hub is asked, so that thirty clients ask once.
type Slot = Arc<Mutex<Option<(Instant, Answer)>>>;

pub struct Versions {
    folder: PathBuf,
    started: SystemTime,
    recent: Mutex<HashMap<FileName, Slot>>,
}

impl Versions {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, started: SystemTime::now(), recent: Mutex::default() }
    }

    /// Whether this is an optional file of a model that was in use before the mirror started. With the hub out of
    /// reach, that model must still open.
    fn can_do_without(&self, name: &FileName) -> bool {
        let is_old = |file: &str| {
            let record = self.folder.join(FileName { file: file.into(), ..name.clone() }.disk_path(&name.revision));
            fs::metadata(record).and_then(|record| record.modified()).is_ok_and(|written| written < self.started)
        };
        OPTIONAL_FILES.contains(&&*name.file) && WEIGHT_FILES.into_iter().any(is_old)
    }

    pub fn resolve(&self, upstream: &Upstream, name: FileName) -> Answer {
        let slot = self.recent.lock().expect("no holder panics").entry(name.clone()).or_default().clone();
        let asked = Instant::now();
        let mut slot = slot.lock().expect("no holder panics");
        // A passing failure serves only those who waited for it. Otherwise each would wait for the hub in turn.
        let serves = |(when, answer): &&(Instant, Answer)| match answer {
            Err(failure) if failure.is_passing() => *when > asked,
            _ => when.elapsed() < FRESH_FOR,
        };
        if let Some((_, answer)) = slot.as_ref().filter(serves) {
            return answer.clone();
        }
        let record = self.folder.join(name.disk_path(&name.revision));
        let answer = match recall(&record, &name) {
            // A commit never changes.
            Some(Ok(file)) if file.version == name.revision => Ok(file),
            kept => match upstream.describe(&name) {
                Err(failure) if failure.is_passing() => kept.unwrap_or_else(|| {
                    Err(if self.can_do_without(&name) { Failure::from_hub(StatusCode::NOT_FOUND) } else { failure })
                }),
                answer => {
                    keep(&record, &answer);
                    answer
                }
            },
        };
        slot.insert((Instant::now(), answer)).1.clone()
    }
}

fn keep(record: &Path, answer: &Answer) {
    let text = match answer {
        Ok(file) => format!("{} {}", file.version, file.size),
        Err(failure) if failure.status == StatusCode::NOT_FOUND => ABSENT.to_owned(),
        Err(_) => return,
    };
    if let Err(cause) = write_whole(record, text.as_bytes()) {
        eprintln!("mirror: cannot write {}: {cause}", record.display());
    }
}

fn recall(record: &Path, name: &FileName) -> Option<Answer> {
    let text = fs::read_to_string(record).ok()?;
    if text == ABSENT {
        return Some(Err(Failure::from_hub(StatusCode::NOT_FOUND)));
    }
    let (version, size) = text.split_once(' ')?;
    let revision = if is_commit(version) { version } else { &name.revision };
    Some(Ok(RemoteFile {
        name: FileName { revision: revision.into(), ..name.clone() },
        version: version.into(),
        size: size.parse().ok()?,
    }))
}
