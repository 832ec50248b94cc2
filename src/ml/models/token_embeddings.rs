//! The token embeddings, and the unembedding that turns a hidden state back into logits over the vocabulary.
//!
//! A model with `tie_word_embeddings` uses one matrix for both. Some checkpoints still store it twice, and transformers
//! does not tie two stored matrices that differ. Only reading both whole could show that they are equal, so here a
//! stored matrix is always used, and tying only supplies one that is not stored.

use std::cell::RefCell;
use std::rc::Rc;

use crate::base::error::Result;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{Copies, EmbeddingTable, LoadStage, Parameter, Parts, Scope};

/// The output layer over the vocabulary, which transformers calls `lm_head`.
pub struct Unembedding {
    /// `[vocab_size, d_model]`
    pub table: Rc<EmbeddingTable>,
    /// In one part for each slab of the table.
    pub bias: Option<Rc<Parameter>>,
}

pub struct TokenEmbeddings<'a> {
    pub input: Rc<EmbeddingTable>,
    /// The scope of the output layer, which may have a bias even when it has no weight.
    output: Scope<'a>,
    output_is_input: bool,
    /// If the two are tied and yet both stored, they are probably equal, and this lets them share memory.
    copies: Option<Rc<Copies>>,
}

impl<'a> TokenEmbeddings<'a> {
    pub fn new(
        config: &ModelConfig,
        input: &Scope,
        output: Scope<'a>,
        vocab_size: usize,
        d_model: usize,
    ) -> Result<Self> {
        Self::tied_if(config.get_or("tie_word_embeddings", true)?, input, output, vocab_size, d_model)
    }

    pub fn tied_if(is_tied: bool, input: &Scope, output: Scope<'a>, vocab_size: usize, d_model: usize) -> Result<Self> {
        let both_are_stored = input.has("weight") && output.has("weight");
        let copies = (is_tied && both_are_stored).then(Rc::default);
        let input = if is_tied && !input.has("weight") && output.has("weight") {
            output.loaded_at(LoadStage::Table).table("weight", vocab_size, d_model)?
        } else {
            input.table_among(copies.as_ref(), "weight", vocab_size, d_model)?
        };
        Ok(Self { input, output, output_is_input: is_tied && !both_are_stored, copies })
    }

    /// The `bias` in `tied_bias` stands in for the output layer's own, if that is not stored.
    pub fn unembedding(&self, tied_bias: Option<&Scope>) -> Result<Unembedding> {
        let table = if self.output_is_input {
            self.input.clone()
        } else {
            self.output.table_among(self.copies.as_ref(), "weight", self.input.rows, self.input.d_model)?
        };
        let bias_scope = tied_bias.map(|tied| if self.output.has("bias") { &self.output } else { tied });
        let by_slab = Parts::Stacked { outputs: table.rows_per_slab };
        let bias = bias_scope.map(|scope| scope.vector_in_parts("bias", table.rows, by_slab));
        Ok(Unembedding { bias: bias.transpose()?, table })
    }
}

/// T5's `shared` table, which stands in for the encoder's embeddings, the decoder's and the `lm_head`.
pub struct T5SharedEmbeddings<'a> {
    /// Where the stand-in is stored: under "shared", or else under the first of the other three names.
    source: Scope<'a>,
    /// Made when first asked for, so that it is never downloaded if all three have a stored table of their own.
    stand_in: RefCell<Option<Rc<EmbeddingTable>>>,
    copies: Option<Rc<Copies>>,
    vocab_size: usize,
    pub d_model: usize,
}

impl<'a> T5SharedEmbeddings<'a> {
    pub fn new(body: &Scope<'a>, top: &Scope<'a>, vocab_size: usize, d_model: usize) -> Self {
        let names =
            [body.at("shared"), body.at("encoder.embed_tokens"), body.at("decoder.embed_tokens"), top.at("lm_head")];
        let mut stored = names.iter().filter(|scope| scope.has("weight"));
        let source = stored.next().unwrap_or(&names[0]).loaded_at(LoadStage::Table);
        let copies = stored.next().map(|_| Rc::default());
        Self { source, stand_in: RefCell::default(), copies, vocab_size, d_model }
    }

    /// The table stored in `own`, or else the stand-in.
    pub fn table(&self, own: &Scope) -> Result<Rc<EmbeddingTable>> {
        if own.has("weight") && !own.is_at(&self.source) {
            return own.table_among(self.copies.as_ref(), "weight", self.vocab_size, self.d_model);
        }
        let mut stand_in = self.stand_in.borrow_mut();
        if let Some(table) = &*stand_in {
            return Ok(table.clone());
        }
        let table = self.source.table_among(self.copies.as_ref(), "weight", self.vocab_size, self.d_model)?;
        Ok(stand_in.insert(table).clone())
    }
}
