//! A lesson is Markdown in `www/locales`, a module that draws a figure for each step, and a line in `registry.rs`.

mod answers;
mod assets;
mod average;
mod bert;
mod cnn;
mod example;
mod frame;
mod gat;
mod gnn;
mod head_view;
mod interpret;
mod live;
mod memory;
mod model_result;
mod non_local;
mod parts;
mod photo;
mod picture;
pub mod prose;
mod question;
mod registry;
mod rnn;
mod sentence;
mod step;
mod transformer;
mod variants;
mod vision;

pub use self::frame::LessonView;
pub use self::registry::{CHAPTERS, LESSONS, Lesson};
