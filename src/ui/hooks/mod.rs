//! Hooks and small helpers that tie components to the browser and to the worker.

mod assets;
mod blobs;
mod callbacks;
mod clicker;
mod dom;
mod double_click;
mod experiment;
mod file_drop;
mod input_queue;
mod jobs;
mod language;
mod loading;
mod motion;
mod pacing;
mod ptr_eq;
mod size;
mod status;
mod storage;

pub use self::assets::{fetch_asset, forget_asset, read_asset, site};
pub use self::blobs::{bytes_of, fetch_blob};
pub use self::callbacks::EmitSome;
pub use self::clicker::{PresentationMode, capture_keys, use_clicker};
pub use self::dom::{context_of, new_canvas, select_all, window};
pub use self::double_click::use_double_click_guard;
pub use self::experiment::{ExperimentResult, ExperimentState, WorkerContext, use_experiment, use_noted_experiment};
pub use self::file_drop::{picked_file, use_dropped_file};
pub use self::input_queue::use_in_turn;
pub use self::jobs::{JobState, RunningJob, WorkerClient, ask, connect, gpu_fault, use_job};
pub use self::loading::{use_latest, use_loaded};
pub use self::motion::{PartPositions, use_glide};
pub use self::pacing::{YieldTimer, painted};
pub use self::ptr_eq::PtrEq;
pub use self::size::{Size, use_size};
pub use self::status::{Status, StatusRelay, use_reported};
pub use self::storage::{recall, remember};
