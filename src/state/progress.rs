//! How far the reader has come through the lessons.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// The steps that the reader has opened, with lessons and steps named as in links. It is stored as JSON, so a later
/// release may add fields but must not change these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CourseProgress {
    pub lessons: BTreeMap<String, LessonVisits>,
    /// The lesson and the step that were opened last.
    pub latest: Option<[String; 2]>,
}

/// The reader's progress in one lesson.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LessonVisits {
    /// The ids of the steps that have been opened.
    pub seen: BTreeSet<String>,
    /// How many steps the lesson had at the latest visit.
    pub steps: usize,
}

impl CourseProgress {
    /// The key under which the progress is stored.
    pub const STORAGE_KEY: &str = "progress";

    /// Parses the stored JSON. If that is missing or damaged, the course starts afresh.
    pub fn from_json(stored: Option<String>) -> Self {
        stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("progress serialises")
    }

    /// Records that `step` was opened, in a lesson that has `steps` steps.
    pub fn visit(&mut self, lesson: &str, step: &str, steps: usize) {
        let visits = self.lessons.entry(lesson.to_owned()).or_default();
        visits.seen.insert(step.to_owned());
        visits.steps = steps;
        self.latest = Some([lesson, step].map(str::to_owned));
    }
}
