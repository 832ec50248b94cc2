//! The run of GPT-2 that the model page opens on. `cargo xtask record` writes it to `www/recordings/model`.
//!
//! It goes on for a few sampled tokens. GPT-2 is causal, so the traces of the whole text serve each shorter one too.
//! Each file holds one `Trace`, so that the page downloads only what it shows.

#[cfg(feature = "compute")]
mod record;

#[cfg(feature = "compute")]
pub use self::record::record;
use crate::data::architecture::Projection;
use crate::data::head_id::HeadId;
use crate::data::sampling::Sampling;

pub const MODEL: &str = "openai-community/gpt2";
pub const TEXT: &str = "The tired dog rested on its";
/// The head that the page opens on. The recording has all of its weights, and of other heads only the first column.
pub const HEAD: HeadId = HeadId { layer: 4, head: 3 };
/// The page's default settings, with which the recorded tokens were drawn.
pub const SAMPLING: Sampling = Sampling { temperature: 1.0, top_k: 0, top_p: 1.0, seed: 0 };
pub const SAMPLED_TOKENS: usize = 2;

/// A file of the recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecordedFile {
    Outline,
    Stack,
    Block { layer: usize },
    Weights { layer: usize, projection: Projection },
    Output { position: usize },
}

impl RecordedFile {
    /// Its path from the site's root.
    pub fn path(self) -> String {
        let name = match self {
            Self::Outline => "outline".to_owned(),
            Self::Stack => "stack".to_owned(),
            Self::Block { layer } => format!("block-{layer}"),
            Self::Weights { layer, projection } => format!("weights-{layer}-{projection:?}").to_ascii_lowercase(),
            Self::Output { position } => format!("output-{position}"),
        };
        format!("recordings/model/{name}.bin")
    }
}
