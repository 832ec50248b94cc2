//! Finds which version of a file a revision means. Answers are shared for a while, and kept for use offline.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use axum::http::StatusCode;

use super::blocks::write_atomically;
use super::failure::Failure;
use super::names::{FileName, is_commit};
use super::upstream::{RemoteFile, Upstream};

const FRESH_FOR: Duration = Duration::from_secs(300);
const ABSENT: &str = "absent";
/// A model runs without these, and so a cache may hold a model for which no client ever asked for them.
const OPTIONAL_FILES: [&str; 7] = [
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "generation_config.json",
    "processor_config.json",
    "chat_template.jinja",
    "chat_template.json",
];
const WEIGHT_FILES: [&str; 2] = ["model.safetensors", "model.safetensors.index.json"];

type Answer = Result<RemoteFile, Failure>;
/// Locked while the hub is asked, so that thirty clients ask once.
type Slot = Arc<Mutex<Option<RecentAnswer>>>;

struct RecentAnswer {
    answered_at: Instant,
    answer: Answer,
}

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

    /// Finds a file's version and size, from a recent answer if there is one.
    pub fn resolve(&self, upstream: &Upstream, name: FileName) -> Answer {
        let slot = self.recent.lock().expect("no holder panics").entry(name.clone()).or_default().clone();
        let asked_at = Instant::now();
        let mut slot = slot.lock().expect("no holder panics");
        if let Some(RecentAnswer { answered_at, answer }) = &*slot {
            let is_usable = match answer {
                // A transient failure is shared only with the clients that were already waiting for it. Otherwise
                // each of them would wait for the hub in turn.
                Err(failure) if failure.is_transient() => *answered_at > asked_at,
                _ => answered_at.elapsed() < FRESH_FOR,
            };
            if is_usable {
                return answer.clone();
            }
        }
        let answer = self.look_up(upstream, &name);
        *slot = Some(RecentAnswer { answered_at: Instant::now(), answer: answer.clone() });
        answer
    }

    /// Asks the hub. If the hub is out of reach, it gives the answer that is recorded on disk.
    fn look_up(&self, upstream: &Upstream, name: &FileName) -> Answer {
        let record = self.folder.join(name.disk_path(&name.revision));
        let recorded = read_record(&record, name);
        // A commit never changes, so the hub need not be asked about one again.
        if let Some(Ok(file)) = &recorded
            && file.version == name.revision
        {
            return Ok(file.clone());
        }
        match upstream.describe(name) {
            Err(failure) if failure.is_transient() => match recorded {
                Some(answer) => answer,
                None if self.can_do_without(name) => Err(Failure::from_hub_status(StatusCode::NOT_FOUND)),
                None => Err(failure),
            },
            answer => {
                write_record(&record, &answer);
                answer
            }
        }
    }
}

/// A record holds the file's version and size, or `ABSENT`. Other failures are not recorded.
fn write_record(record: &Path, answer: &Answer) {
    let text = match answer {
        Ok(file) => format!("{} {}", file.version, file.size),
        Err(failure) if failure.status == StatusCode::NOT_FOUND => ABSENT.to_owned(),
        Err(_) => return,
    };
    if let Err(cause) = write_atomically(record, text.as_bytes()) {
        eprintln!("mirror: cannot write {}: {cause}", record.display());
    }
}

fn read_record(record: &Path, name: &FileName) -> Option<Answer> {
    let text = fs::read_to_string(record).ok()?;
    if text == ABSENT {
        return Some(Err(Failure::from_hub_status(StatusCode::NOT_FOUND)));
    }
    let (version, size) = text.split_once(' ')?;
    let revision = if is_commit(version) { version } else { &name.revision };
    Some(Ok(RemoteFile {
        name: FileName { revision: revision.into(), ..name.clone() },
        version: version.into(),
        size: size.parse().ok()?,
    }))
}
