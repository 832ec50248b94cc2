//! Every lesson, in the course's order.

use yew::prelude::*;

use super::course::{
    average, bert, cnn, gat, gnn, interpret, memory, mixing, non_local, rnn, transformer, variants, vision,
};
use super::framework::{KeptSettings, StepProps};

/// A lesson's entry in the course: how it is listed, and the code that draws its figures.
pub struct Lesson {
    /// The name appears in links, so it never changes.
    pub name: &'static str,
    /// The Fluent key of the title.
    pub title: &'static str,
    /// The Fluent key of the summary.
    pub about: &'static str,
    /// Whether a cell of the little matrix on the lesson's card is filled, given its row and column.
    pub emblem: fn(usize, usize) -> bool,
    /// The names of the controls in its figures, with spaces between them.
    controls: &'static str,
    pub(super) kept_settings: KeptSettings,
    /// Whether some step runs the built-in model, which is then fetched as the lesson opens.
    pub(super) uses_builtin_model: bool,
    /// The ids of the steps that `figure` can draw.
    step_ids: &'static [&'static str],
    pub(super) figure: fn(StepProps) -> Html,
}

/// How many of `LESSONS` are numbered chapters. They come first, and the walkthroughs follow.
pub const CHAPTERS: usize = 9;

pub static LESSONS: [Lesson; 13] = [
    Lesson {
        name: "memory",
        controls: "story question hop hops seed forget-order",
        title: "lesson-memory",
        about: "about-memory",
        emblem: |row, column| [(1, 1), (4, 3), (2, 5)].contains(&(row, column)),
        kept_settings: memory::KEPT_SETTINGS,
        uses_builtin_model: false,
        step_ids: memory::Step::IDS,
        figure: memory::figure,
    },
    Lesson {
        name: "average",
        controls: "search width scaled text mask heads examples head heat",
        title: "lesson-average",
        about: "about-average",
        emblem: |row, column| row >= [5, 3, 6, 0, 4, 6, 5][column],
        kept_settings: average::KEPT_SETTINGS,
        uses_builtin_model: false,
        step_ids: average::Step::IDS,
        figure: average::figure,
    },
    Lesson {
        name: "transformer",
        controls: "text layer position scheme start head tokens width kernel examples",
        title: "lesson-transformer",
        about: "about-transformer",
        emblem: |row, column| {
            column == 1 || (column > 1 && column < 6 && row % 4 != 3 && (row % 2 == 0 || column == 5))
        },
        kept_settings: KeptSettings::NONE,
        uses_builtin_model: true,
        step_ids: transformer::Step::IDS,
        figure: transformer::figure,
    },
    Lesson {
        name: "bert",
        controls: "text text-pair examples edited",
        title: "lesson-bert",
        about: "about-bert-and-gpt",
        emblem: |row, column| row != 3 && column != 3,
        kept_settings: KeptSettings::NONE,
        uses_builtin_model: false,
        step_ids: bert::Step::IDS,
        figure: bert::figure,
    },
    Lesson {
        name: "non-local",
        controls: "image layers sharpness noise pairwise",
        title: "lesson-non-local",
        about: "about-non-local",
        emblem: |row, column| (row < 3 && column < 3) || (row * 3 + column * 2) % 11 == 8,
        kept_settings: non_local::KEPT_SETTINGS,
        uses_builtin_model: false,
        step_ids: non_local::Step::IDS,
        figure: non_local::figure,
    },
    Lesson {
        name: "vision",
        controls: "image patch misread layer query threshold twins",
        title: "lesson-vision",
        about: "about-vision",
        emblem: |row, column| (row / 2 + column / 2) % 2 == 0,
        kept_settings: vision::KEPT_SETTINGS,
        uses_builtin_model: false,
        step_ids: vision::Step::IDS,
        figure: vision::figure,
    },
    Lesson {
        name: "gat",
        controls: "vector heads head epoch seed graph node steps",
        title: "lesson-gat",
        about: "about-gat",
        emblem: |row, column| row == column || row == 3 || column == 3,
        kept_settings: KeptSettings::NONE,
        uses_builtin_model: false,
        step_ids: gat::Step::IDS,
        figure: gat::figure,
    },
    Lesson {
        name: "interpret",
        controls: "relation text image head keep layer effects",
        title: "lesson-interpret",
        about: "about-interpret",
        emblem: |row, column| if row < 4 { column == 0 } else { column + 3 == row },
        kept_settings: KeptSettings::NONE,
        uses_builtin_model: true,
        step_ids: interpret::Step::IDS,
        figure: interpret::figure,
    },
    Lesson {
        name: "variants",
        controls: "image variant reach shift draws buckets rounds rank block measure groups",
        title: "lesson-variants",
        about: "about-variants",
        emblem: |row, column| (row + 1) / 3 == (column + 1) / 3,
        kept_settings: variants::KEPT_SETTINGS,
        uses_builtin_model: false,
        step_ids: variants::Step::IDS,
        figure: variants::figure,
    },
    Lesson {
        name: "mixing",
        controls: "text mixer head erase",
        title: "lesson-mixing",
        about: "about-mixing",
        emblem: |row, column| if row < 3 { row.abs_diff(column) <= 1 } else { row > 4 || column <= row },
        kept_settings: mixing::KEPT_SETTINGS,
        uses_builtin_model: false,
        step_ids: mixing::Step::IDS,
        figure: mixing::figure,
    },
    Lesson {
        name: "cnn",
        controls: "image kernel size alpha stride dilation padding across down absolute remove-head no-padding \
            mend seed steps text reach beta stage channel model passage fit-text measure replaced",
        title: "lesson-cnn",
        about: "about-cnn",
        emblem: |row, column| row.abs_diff(column) <= 1,
        kept_settings: cnn::KEPT_SETTINGS,
        uses_builtin_model: false,
        step_ids: cnn::Step::IDS,
        figure: cnn::figure,
    },
    Lesson {
        name: "gnn",
        controls: "edits arrived aggregation layers text graph model layer head mask reach shuffle positions \
            cut multiply neighbours sharpness passage k window sink",
        title: "lesson-gnn",
        about: "about-gnn",
        emblem: |row, column| row == column || (row * column) % 5 == 1 || row + column == 2,
        kept_settings: gnn::KEPT_SETTINGS,
        uses_builtin_model: true,
        step_ids: gnn::Step::IDS,
        figure: gnn::figure,
    },
    Lesson {
        name: "rnn",
        controls: "text similarity first tokens features token chunk measure softmax no-mask pairs rule gain \
            strength model passage head sequence clear-state live training-page",
        title: "lesson-rnn",
        about: "about-rnn",
        emblem: |row, column| column <= row,
        kept_settings: rnn::KEPT_SETTINGS,
        uses_builtin_model: false,
        step_ids: rnn::Step::IDS,
        figure: rnn::figure,
    },
];

/// What it takes to name a lesson and link to it. A WebAssembly module that uses only this carries no lesson's figures.
#[derive(Clone, Copy)]
pub struct LessonListing {
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
}

/// Copied from `LESSONS` as the program is compiled.
const LISTINGS: [LessonListing; LESSONS.len()] = {
    let mut listings = [LessonListing { name: "", title: "", about: "" }; LESSONS.len()];
    let mut index = 0;
    while index < listings.len() {
        let Lesson { name, title, about, .. } = LESSONS[index];
        listings[index] = LessonListing { name, title, about };
        index += 1;
    }
    listings
};

impl LessonListing {
    pub fn find(name: &str) -> Option<Self> {
        LISTINGS.into_iter().find(|listing| listing.name.eq_ignore_ascii_case(name.trim()))
    }
}

impl Lesson {
    /// Finds a lesson by its name, ignoring case and surrounding spaces.
    pub fn find(name: &str) -> Option<&'static Self> {
        LESSONS.iter().find(|lesson| lesson.name.eq_ignore_ascii_case(name.trim()))
    }

    /// The names that the attribute `controls` may list, with spaces between them.
    pub fn control_names(&self) -> String {
        format!("prose steps backend reset {}", self.controls)
    }

    /// Whether a setting that has this value lasts from step to step.
    pub fn carries(&self, setting: &str, value: &str) -> bool {
        self.kept_settings.includes(setting, value)
    }

    /// The lesson that is `offset` places later in the course, or earlier if `offset` is negative.
    pub fn neighbour(&self, offset: isize) -> Option<&'static Self> {
        let index = LESSONS.iter().position(|lesson| lesson.name == self.name)?;
        LESSONS.get(index.checked_add_signed(offset)?)
    }

    pub fn step_count(&self) -> usize {
        self.step_ids.len()
    }

    /// The URL fragment of the lesson's page.
    pub fn route(&self) -> String {
        format!("#/learn/{}", self.name)
    }

    /// The position of a step in the lesson's `steps!` list, or `None` if no figure has this id.
    pub(super) fn figure_index(&self, step_id: &str) -> Option<usize> {
        self.step_ids.iter().position(|&id| id == step_id)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const LOCALES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/www/locales");

    /// The id of each heading of the form `## Title {#id}`.
    fn ids_in(markdown: &str) -> Vec<&str> {
        let mut ids = Vec::new();
        for heading in markdown.lines().filter(|line| line.starts_with("## ")) {
            let (_, id) = heading.rsplit_once("{#").expect("every step has an id");
            ids.push(id.trim_end_matches('}'));
        }
        ids
    }

    #[test]
    fn every_lesson_has_the_steps_of_its_markdown_in_order() {
        for language in ["en", "zh"] {
            let folder = format!("{LOCALES}/{language}/lessons");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), LESSONS.len(), "{folder}");
            for lesson in &LESSONS {
                let path = format!("{folder}/{}.md", lesson.name);
                assert_eq!(ids_in(&fs::read_to_string(&path).unwrap()), lesson.step_ids, "{path}");
            }
        }
    }

    #[test]
    fn a_mistyped_step_has_no_figure() {
        let lesson = Lesson::find(" CNN ").unwrap();
        assert_eq!(lesson.figure_index("sharpen"), Some(2));
        assert_eq!(lesson.figure_index("sharpn"), None);
    }

    #[test]
    fn the_course_has_two_ends() {
        let neighbour = |name: &str, offset| Lesson::find(name).unwrap().neighbour(offset).map(|lesson| lesson.name);
        assert_eq!(neighbour("memory", -1), None);
        assert_eq!(neighbour("memory", 1), Some("average"));
        assert_eq!(neighbour("rnn", -1), Some("gnn"));
        assert_eq!(neighbour("rnn", 1), None);
    }
}
