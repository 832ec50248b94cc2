//! The layers that every architecture is built from. Start with `block.rs`, which is the forward pass.

mod attention;
mod batch;
mod block;
mod convolution;
mod edit;
mod embeddings;
mod hooks;
mod kv_cache;
mod linear;
mod mlp;
mod norm;
mod positions;
mod site_layout;
mod stack;
mod swapped_pattern;

pub use self::attention::{Attention, AttentionType, Projections, QkNorms};
pub use self::block::{Block, BlockContext, BlockOutput, NormPosition};
pub use self::convolution::{BatchNormedScopes, Conv2d, FeatureMap};
pub use self::edit::{Edit, EditValue, Patch};
pub use self::embeddings::Embeddings;
pub use self::hooks::Hooks;
pub use self::kv_cache::KvCache;
pub use self::linear::Linear;
pub use self::mlp::{Mlp, MlpSublayer};
pub use self::norm::{FrozenNorm, Norm};
pub use self::positions::{AttentionInput, PositionEncoding, PositionTable, RelativePositionBias, Rope};
pub use self::site_layout::SiteLayout;
pub use self::stack::Stack;
