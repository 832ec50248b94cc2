//! Every lesson, in the course's order.

use yew::prelude::*;

use super::step::StepProps;
use super::{average, bert, cnn, gat, gnn, interpret, memory, non_local, rnn, transformer, variants, vision};

pub struct Lesson {
    /// In links, so it never changes.
    pub name: &'static str,
    /// Keys of strings.
    pub title: &'static str,
    pub about: &'static str,
    /// Which cells of its card's little matrix are filled, by row and column.
    pub emblem: fn(usize, usize) -> bool,
    /// The settings that last from step to step. The others go back to their defaults. One that is
    /// written `name=value` lasts only with that value.
    kept: &'static [&'static str],
    pub(super) uses_builtin: bool,
    pub(super) figure: fn(StepProps) -> Html,
}

/// So many come first, and the walkthroughs follow.
pub const CHAPTERS: usize = 9;

pub static LESSONS: [Lesson; 12] = [
    Lesson::new("memory", ["lesson-memory", "about-memory"], memory::KEPT, memory::figure, |row, column| {
        [(1, 1), (4, 3), (2, 5)].contains(&(row, column))
    }),
    Lesson::new("average", ["lesson-average", "about-average"], average::KEPT, average::figure, |row, column| {
        row >= [5, 3, 6, 0, 4, 6, 5][column]
    }),
    Lesson::new("transformer", ["lesson-transformer", "about-transformer"], &[], transformer::figure, |row, column| {
        column == 1 || (column > 1 && column < 6 && row % 4 != 3 && (row % 2 == 0 || column == 5))
    })
    .with_builtin(),
    Lesson::new("bert", ["lesson-bert", "about-bert-and-gpt"], &[], bert::figure, |row, column| {
        row != 3 && column != 3
    }),
    Lesson::new(
        "non-local",
        ["lesson-non-local", "about-non-local"],
        non_local::KEPT,
        non_local::figure,
        |row, column| (row < 3 && column < 3) || (row * 3 + column * 2) % 11 == 8,
    ),
    Lesson::new("vision", ["lesson-vision", "about-vision"], vision::KEPT, vision::figure, |row, column| {
        (row / 2 + column / 2) % 2 == 0
    }),
    Lesson::new("gat", ["lesson-gat", "about-gat"], &[], gat::figure, |row, column| {
        row == column || row == 3 || column == 3
    }),
    Lesson::new("interpret", ["lesson-interpret", "about-interpret"], &[], interpret::figure, |row, column| {
        if row < 4 { column == 0 } else { column + 3 == row }
    })
    .with_builtin(),
    Lesson::new("variants", ["lesson-variants", "about-variants"], variants::KEPT, variants::figure, |row, column| {
        (row + 1) / 3 == (column + 1) / 3
    }),
    Lesson::new("cnn", ["lesson-cnn", "about-cnn"], cnn::KEPT, cnn::figure, |row, column| row.abs_diff(column) <= 1),
    Lesson::new("gnn", ["lesson-gnn", "about-gnn"], gnn::KEPT, gnn::figure, |row, column| {
        row == column || (row * column) % 5 == 1 || row + column == 2
    })
    .with_builtin(),
    Lesson::new("rnn", ["lesson-rnn", "about-rnn"], rnn::KEPT, rnn::figure, |row, column| column <= row),
];

impl Lesson {
    const fn new(
        name: &'static str,
        [title, about]: [&'static str; 2],
        kept: &'static [&'static str],
        figure: fn(StepProps) -> Html,
        emblem: fn(usize, usize) -> bool,
    ) -> Self {
        Self { name, title, about, emblem, kept, uses_builtin: false, figure }
    }

    const fn with_builtin(self) -> Self {
        Self { uses_builtin: true, ..self }
    }

    /// Whether a setting lasts from step to step.
    pub fn keeps(&self, setting: &str) -> bool {
        ["name", "backend", "hub", "autoload"].contains(&setting) || self.kept.contains(&setting)
    }

    /// Whether a setting lasts from step to step with this value.
    pub fn carries(&self, setting: &str, value: &str) -> bool {
        self.keeps(setting) || self.kept.iter().any(|kept| kept.split_once('=') == Some((setting, value)))
    }

    pub fn find(name: &str) -> Option<&'static Self> {
        LESSONS.iter().find(|entry| entry.name.eq_ignore_ascii_case(name.trim()))
    }

    /// The one this many places on.
    pub fn neighbour(&self, by: isize) -> Option<&'static Self> {
        LESSONS.get(LESSONS.iter().position(|entry| entry.name == self.name)?.checked_add_signed(by)?)
    }

    pub fn route(&self) -> String {
        format!("#/learn/{}", self.name)
    }
}
