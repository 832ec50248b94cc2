//! Attention Atlas. `docs/architecture.md` is the guide to this code, and `ml/layers/block.rs` is the forward pass.
//!
//! Each module may import only from those above it. `tests/native/imports.rs` has the exact rules.

// On both threads.

pub mod base;

pub mod data;

pub mod state;

// In the worker. These two know no browser, so they also build natively.

#[cfg(feature = "compute")]
pub mod ml;

#[cfg(feature = "compute")]
pub mod formats;

// Between the threads: what the page asks for, and what the worker replies.

pub mod experiments;

#[cfg(feature = "browser")]
pub mod protocol;

// The worker itself.

#[cfg(feature = "worker")]
pub mod worker;

// On the page. These never import from `ml`, `formats` or `worker`.

#[cfg(feature = "page")]
pub mod ui;

#[cfg(feature = "page")]
pub mod app;
