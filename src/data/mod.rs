//! Plain types that both threads share, and the analysis of attention maps and graphs.

pub mod analysis;
pub mod architecture;
pub mod attention_mask;
pub mod backend;
pub mod graph;
pub mod head_id;
pub mod loss;
pub mod model_info;
pub mod pairwise;
pub mod patch_grid;
pub mod photos;
pub mod prediction;
pub mod reading;
pub mod recording;
pub mod run_tokens;
pub mod sampling;
pub mod sequence_task;
pub mod sequence_training;
pub mod site;
pub mod storage;
pub mod swap;
pub mod table;
pub mod token;
pub mod trace;
pub mod worksheet;
