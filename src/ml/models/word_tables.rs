//! The word embeddings going in, and the matrix that turns a hidden state back into logits over words.
//!
//! `tie_word_embeddings` only lets one stand in for another that is not stored. Whatever is stored is used, because
//! transformers does not tie two stored matrices that differ, and only reading both whole could show that they do not.

use std::cell::RefCell;
use std::rc::Rc;

use super::head::Output;
use crate::base::error::Result;
use crate::ml::checkpoint::config::Config;
use crate::ml::checkpoint::{Copies, EmbeddingTable, LoadStage, Scope};

pub struct TokenEmbeddings<'a> {
    pub input: Rc<EmbeddingTable>,
    /// The scope of the output layer, which may have a bias even when it has no weight.
    output: Scope<'a>,
    output_is_input: bool,
    /// Present where both are stored although tied, so that they are likely to be equal.
    copies: Option<Rc<Copies>>,
}

impl<'a> TokenEmbeddings<'a> {
    pub fn new(config: &Config, input: &Scope, output: Scope<'a>, words: usize, width: usize) -> Result<Self> {
        Self::tied_if(config.or("tie_word_embeddings", true)?, input, output, words, width)
    }

    pub fn tied_if(tied: bool, input: &Scope, output: Scope<'a>, words: usize, width: usize) -> Result<Self> {
        let both_are_stored = input.has("weight") && output.has("weight");
        let copies = (tied && both_are_stored).then(Rc::default);
        let input = match tied && !input.has("weight") && output.has("weight") {
            true => output.needed_for(LoadStage::Table).table("weight", words, width)?,
            false => input.table_among(copies.as_ref(), "weight", words, width)?,
        };
        Ok(Self { input, output, output_is_input: tied && !both_are_stored, copies })
    }

    /// The `bias` in `tied_bias` stands in for the output layer's own, if that is not stored.
    pub fn output(&self, tied_bias: Option<&Scope>) -> Result<Output> {
        let table = match self.output_is_input {
            true => self.input.clone(),
            false => self.output.table_among(self.copies.as_ref(), "weight", self.input.rows, self.input.width)?,
        };
        let bias = tied_bias.map(|tied| {
            let rows_per_slab = table.rows_per_slab;
            match self.output.has("bias") {
                true => self.output.vector_in_parts("bias", table.rows, rows_per_slab),
                false => tied.vector_in_parts("bias", table.rows, rows_per_slab),
            }
        });
        Ok(Output::Words { bias: bias.transpose()?, table })
    }
}

/// T5's `shared` table, which stands in for the encoder's embeddings, the decoder's and the `lm_head`.
pub struct SharedTable<'a> {
    /// Where the stand-in is stored: under "shared", or else under the first of the other three names.
    source: Scope<'a>,
    /// Made when first asked for, since it is not read if every user has a table of its own.
    stand_in: RefCell<Option<Rc<EmbeddingTable>>>,
    copies: Option<Rc<Copies>>,
    words: usize,
    pub width: usize,
}

impl<'a> SharedTable<'a> {
    pub fn new(body: &Scope<'a>, top: &Scope<'a>, words: usize, width: usize) -> Self {
        let names =
            [body.at("shared"), body.at("encoder.embed_tokens"), body.at("decoder.embed_tokens"), top.at("lm_head")];
        let mut stored = names.iter().filter(|scope| scope.has("weight"));
        let source = stored.next().unwrap_or(&names[0]).needed_for(LoadStage::Table);
        let copies = stored.next().map(|_| Rc::default());
        Self { source, stand_in: RefCell::default(), copies, words, width }
    }

    /// The table stored in `own`, or else the stand-in.
    pub fn table(&self, own: &Scope) -> Result<Rc<EmbeddingTable>> {
        if own.has("weight") && !own.is_at(&self.source) {
            return own.table_among(self.copies.as_ref(), "weight", self.words, self.width);
        }
        let mut stand_in = self.stand_in.borrow_mut();
        if let Some(table) = &*stand_in {
            return Ok(table.clone());
        }
        let table = self.source.table_among(self.copies.as_ref(), "weight", self.words, self.width)?;
        Ok(stand_in.insert(table).clone())
    }
}
