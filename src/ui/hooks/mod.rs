//! Hooks that tie components to the browser and to the worker.

mod assets;
mod basic;
mod clicker;
mod double_click;
mod dropping;
mod experiment;
mod files;
mod jobs;
mod language;
mod motion;
mod pacing;
mod status;
mod storage;
mod turns;

pub use self::assets::{fetch_asset, forget_asset, read_asset, site};
pub use self::basic::{EmitSome, PtrEq, Size, select_all, use_latest, use_loaded, use_size, window};
pub use self::clicker::{PresentationMode, capture_keys, use_clicker};
pub use self::double_click::use_double_click_guard;
pub use self::dropping::{picked_file, use_dropped_file};
pub use self::experiment::{ExperimentResult, ExperimentState, WorkerContext, use_experiment, use_noted_experiment};
pub use self::files::{bytes_of, context_of, fetch_blob, new_canvas};
pub use self::jobs::{JobState, RunningJob, WorkerClient, ask, connect, gpu_fault, use_job};
pub use self::motion::{PartPositions, use_glide};
pub use self::pacing::{YieldTimer, painted};
pub use self::status::{Status, StatusRelay, use_reported};
pub use self::storage::{recall, remember};
pub use self::turns::use_in_turn;
