//! The bytes in which set-ups and results travel between the page and the worker.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("set-ups and results serialise")
}

/// Reads what `encode` wrote for the same type, and panics on anything else.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the page and the worker come from one build")
}
