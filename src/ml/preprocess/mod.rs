//! Turns a reader's text into token ids, and a photo into pixel values.

pub mod chat;
pub mod image;
pub mod image_placeholder;
pub mod text;
