//! What every other module builds on: errors, translations, tensors, random numbers and text.

#[cfg(feature = "browser")]
pub mod cancellation;
pub mod decode;
pub mod error;
pub mod labels;
pub mod markup;
pub mod random;
pub mod sort;
pub mod strings;
pub mod tensor;
