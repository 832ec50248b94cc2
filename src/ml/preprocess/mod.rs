//! Turns a reader's text into token ids, and a photo into pixel values.

pub mod image;
pub mod text;
