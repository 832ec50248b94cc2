//! How far the reader has come through the lessons.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// Stored as JSON. It names lessons and steps as links do, and a later release may add fields but not change these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CourseProgress {
    pub lessons: BTreeMap<String, Visits>,
    /// The lesson and the step that were opened last.
    pub latest: Option<[String; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Visits {
    pub seen: BTreeSet<String>,
    /// How many steps the lesson had at the latest visit.
    pub steps: usize,
}

impl CourseProgress {
    /// Its name in storage.
    pub const NAME: &str = "progress";

    pub fn read(stored: Option<String>) -> Self {
        stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    pub fn write(&self) -> String {
        serde_json::to_string(self).expect("progress serialises")
    }

    pub fn visit(&mut self, lesson: &str, step: &str, steps: usize) {
        let visits = self.lessons.entry(lesson.to_owned()).or_default();
        visits.seen.insert(step.to_owned());
        visits.steps = steps;
        self.latest = Some([lesson, step].map(str::to_owned));
    }
}
