//! The reader's sentence, which several figures share.

use yew::prelude::*;

use crate::base::error::Result;
use crate::experiments::words::split;
use crate::t;
use crate::ui::views::params::{Param, Params, RangeParam};

pub struct Sentence {
    pub words: Result<Vec<String>>,
    pub text_box: Html,
}

impl Sentence {
    pub fn read(params: &Params) -> Self {
        let text: Param<String> = params.parsed("text", || t!("example-sentence"));
        Self { words: split(&text.value), text_box: text.text_box(t!("text-label")) }
    }
}

/// The word that a figure talks about. At first it is two thirds of the way along.
pub fn chosen_word(params: &Params, count: usize) -> RangeParam<usize> {
    params.index("query", count, 2 * count / 3)
}
