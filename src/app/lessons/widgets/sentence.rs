//! The sentence that the reader types, for figures that split it into words and need no trained model.

use yew::prelude::*;

use crate::base::error::Result;
use crate::experiments::words::split_words;
use crate::t;
use crate::ui::views::params::{Param, Params, RangeParam};

/// The setting `text`, with its text box.
pub struct Sentence {
    /// An error if the sentence has too few words or too many.
    pub words: Result<Vec<String>>,
    pub text_box: Html,
}

impl Sentence {
    pub fn read(params: &Params) -> Self {
        let text: Param<String> = params.parsed("text", || t!("example-sentence"));
        Self { words: split_words(&text.value), text_box: text.text_box(t!("text-label")) }
    }
}

/// The setting `query`: the index of the word that a figure talks about. Its default is two thirds of the way along.
pub fn selected_word(params: &Params, word_count: usize) -> RangeParam<usize> {
    params.index("query", word_count, 2 * word_count / 3)
}
