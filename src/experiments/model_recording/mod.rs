//! The run of GPT-2 that the model page opens on. `cargo xtask record` writes it to `www/recordings/model`.
//!
//! Each of the text's traces is a file, so that the page downloads only what it shows. Each of the likeliest next
//! tokens has one more file, so that the reader can sample a token and feed it back.

#[cfg(feature = "compute")]
mod record;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

#[cfg(feature = "compute")]
pub use self::record::record;
use crate::base::tensor::Tensor;
use crate::data::architecture::Projection;
use crate::data::head_id::HeadId;
use crate::data::sampling::Sampling;
use crate::data::trace::{BlockTrace, Outline, OutputTrace, StackTrace, Trace, Values};

pub const MODEL: &str = "openai-community/gpt2";
pub const TEXT: &str = "The tired dog rested on its";
/// The head that the page opens on. The recording has all of its weights, and of other heads only the first column.
pub const HEAD: HeadId = HeadId { layer: 4, head: 3 };
/// How many of the likeliest next tokens the recording goes on with.
pub const CONTINUATIONS: usize = 6;
/// The page's default settings. At any temperature, they draw one of the `CONTINUATIONS`.
pub const SAMPLING: Sampling = Sampling { temperature: 1.0, top_k: 5, top_p: 1.0, seed: 0 };

/// A file of the recording that holds one `Trace`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecordedFile {
    Outline,
    Stack,
    Block { layer: usize },
    Weights { layer: usize, projection: Projection },
    Output,
}

impl RecordedFile {
    /// Its path from the site's root.
    pub fn path(self) -> String {
        let name = match self {
            Self::Outline => "outline".to_owned(),
            Self::Stack => "stack".to_owned(),
            Self::Block { layer } => format!("block-{layer}"),
            Self::Weights { layer, projection } => format!("weights-{layer}-{projection:?}").to_ascii_lowercase(),
            Self::Output => "output".to_owned(),
        };
        format!("recordings/model/{name}.bin")
    }
}

/// The traces of the text with one more token.
#[derive(Serialize, Deserialize)]
pub struct RecordedContinuation {
    pub outline: Rc<Outline>,
    pub stack: Rc<StackTrace>,
    /// Each has rows only for the new token. GPT-2 is causal, so the rows before it are the text's own.
    pub blocks: Vec<BlockTrace>,
    pub output: Rc<OutputTrace>,
}

impl RecordedContinuation {
    /// The path of the one for the token with this id.
    pub fn path(id: u32) -> String {
        format!("recordings/model/after-{id}.bin")
    }

    /// What the `trace` in one of the text's files becomes with this token.
    pub fn extend(self, file: RecordedFile, trace: Trace) -> Trace {
        match (file, trace) {
            (RecordedFile::Outline, _) => Trace::Outline(self.outline),
            (RecordedFile::Stack, _) => Trace::Stack(self.stack),
            (RecordedFile::Output, _) => Trace::Output(self.output),
            (RecordedFile::Block { layer }, Trace::Block(text)) => {
                Trace::Block(append(&text, &self.blocks[layer]).into())
            }
            (_, trace) => trace,
        }
    }
}

fn append(text: &BlockTrace, token: &BlockTrace) -> BlockTrace {
    let tokens = text.window.len() + 1;
    let rows = |matrix: fn(&BlockTrace) -> &Values| {
        Values(Tensor::new([tokens, matrix(text).columns()], [matrix(text).data(), matrix(token).data()].concat()))
    };
    let weight = |row: usize, key: usize| {
        let [head, query] = [row / tokens, row % tokens];
        if query == tokens - 1 {
            token.pattern.slice(head)[key]
        } else {
            text.pattern.slice(head * (tokens - 1) + query).get(key).copied().unwrap_or(0.0)
        }
    };
    BlockTrace {
        window: 0..tokens,
        keys: (0..tokens).collect(),
        resid_pre: rows(|block| &block.resid_pre),
        q_input: rows(|block| &block.q_input),
        k_input: None,
        v_input: None,
        q: rows(|block| &block.q),
        k: rows(|block| &block.k),
        v: rows(|block| &block.v),
        bias: None,
        pattern: Values(Tensor::from_fn(token.pattern.rows() * tokens, tokens, weight)),
        z: rows(|block| &block.z),
        attn_out: rows(|block| &block.attn_out),
        resid_mid: rows(|block| &block.resid_mid),
        resid_after_cross: None,
        mlp_input: rows(|block| &block.mlp_input),
        mlp_hidden: rows(|block| &block.mlp_hidden),
        mlp_out: rows(|block| &block.mlp_out),
        resid_post: rows(|block| &block.resid_post),
    }
}
