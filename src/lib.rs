//! Attention Atlas. Each module imports only from those above it; `docs/architecture.md` has the map.

pub mod strings;

pub mod error;

pub mod decode;

pub mod markup;

pub mod labels;

pub mod order;

pub mod tensor;

pub mod random;

pub mod facts;

pub mod reading;

pub mod analysis;

pub mod table;

pub mod graph;

#[cfg(feature = "compute")]
pub mod compute;

#[cfg(feature = "compute")]
pub mod attention;

#[cfg(feature = "compute")]
pub mod checkpoint;

#[cfg(feature = "compute")]
pub mod models;

#[cfg(feature = "compute")]
pub mod training;

#[cfg(feature = "compute")]
pub mod formats;

pub mod experiments;

#[cfg(feature = "compute")]
pub mod lab;

pub mod state;

#[cfg(feature = "browser")]
pub mod protocol;

#[cfg(feature = "browser")]
pub mod cancellation;

#[cfg(feature = "worker")]
pub mod engine;

#[cfg(feature = "page")]
pub mod browser;

#[cfg(feature = "page")]
pub mod export;

#[cfg(feature = "page")]
pub mod views;

#[cfg(feature = "page")]
pub mod desk;

#[cfg(feature = "page")]
pub mod shell;

#[cfg(feature = "page")]
pub mod scene;

#[cfg(feature = "page")]
pub mod explorer;

#[cfg(feature = "page")]
pub mod viewer;

#[cfg(feature = "page")]
pub mod graph_explorer;

#[cfg(feature = "page")]
pub mod lessons;

#[cfg(feature = "page")]
pub mod pages;

#[cfg(feature = "page")]
pub mod embed;
