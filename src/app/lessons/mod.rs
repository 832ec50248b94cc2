//! The lessons. Each is Markdown in `www/locales`, a folder in `course`, and an entry in `registry`.
//!
//! - `view` shows one lesson, and `navigation` moves between its steps.
//! - `registry` lists the lessons, and `routes` groups them.
//! - `course` has a folder for each lesson, which draws a figure for each of its steps.
//! - `diagram` and `exercises` are the two figures that a lesson's Markdown describes by itself.
//! - `widgets` has the controls and drawings that several lessons use.
//! - `framework` has what every figure stands on: its properties, its place beside the prose, and trained models.
//! - `prose` loads and renders a lesson's text.

mod course;
mod diagram;
mod exercises;
mod framework;
mod navigation;
pub mod prose;
mod registry;
pub mod routes;
mod view;
pub mod widgets;

pub use self::navigation::{StepKeys, show_from_top, use_step_keys};
pub use self::registry::{LESSONS, Lesson, LessonListing};
pub use self::view::LessonView;
