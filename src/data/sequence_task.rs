//! The tasks of the training page: their symbols, their random sequences, and the right answers.

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::random::Random;
use crate::{ensure, error};

/// Every task's first symbols are this many letters.
const LETTERS: usize = 16;
/// In the reverse task, the id of the blank, which follows the letters.
const BLANK: usize = LETTERS;
/// In the recall task, the values are this many digits, which follow the letters.
const DIGITS: usize = 10;
const SHIFT_DISTANCE: usize = 2;
const REVERSED_LETTERS: usize = 8;
const RECALL_QUERIES: usize = 8;

/// What a model is trained to output. A token is an index into the task's `symbols`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SequenceTask {
    /// Output the letter two positions back.
    Shift,
    /// Read 8 letters, and then output them backwards at 8 blanks.
    Reverse,
    /// Output the next letter of a cycle of 3 to 10 distinct letters.
    Induction,
    /// Read pairs of a letter and a digit, and then output the digit of each of 8 letters.
    Recall { pairs: usize },
}

impl SequenceTask {
    pub const MAX_PAIRS: usize = LETTERS;
    pub const DEFAULT_PAIRS: usize = 8;
    pub const ALL: [Self; 4] =
        [Self::Shift, Self::Reverse, Self::Induction, Self::Recall { pairs: Self::DEFAULT_PAIRS }];

    /// The vocabulary, in which each character is a token.
    pub fn symbols(self) -> &'static str {
        match self {
            Self::Shift | Self::Induction => "abcdefghijklmnop",
            Self::Reverse => "abcdefghijklmnop_",
            Self::Recall { .. } => "abcdefghijklmnop0123456789",
        }
    }

    /// The number of tokens in a training sequence, which is also the most that a model takes.
    pub fn length(self) -> usize {
        match self {
            Self::Shift => 16,
            Self::Reverse => 2 * REVERSED_LETTERS,
            Self::Induction => 24,
            Self::Recall { pairs } => 2 * pairs + RECALL_QUERIES,
        }
    }

    /// The length of a run, in steps, unless the reader asks for another.
    pub const fn default_steps(self) -> usize {
        if let Self::Recall { .. } = self { 1000 } else { 500 }
    }

    /// Draws one sequence.
    pub fn sample(self, random: &mut Random) -> Vec<usize> {
        let positions = 0..self.length();
        match self {
            Self::Shift => positions.map(|_| random.index_below(LETTERS)).collect(),
            Self::Reverse => {
                let letters = (0..REVERSED_LETTERS).map(|_| random.index_below(LETTERS));
                letters.chain([BLANK; REVERSED_LETTERS]).collect()
            }
            Self::Induction => {
                let period = 3 + random.index_below(8);
                let cycle = random.permutation(LETTERS);
                positions.map(|position| cycle[position % period]).collect()
            }
            Self::Recall { pairs } => {
                let keys = &random.permutation(LETTERS)[..pairs];
                let mut tokens: Vec<_> =
                    keys.iter().flat_map(|&key| [key, LETTERS + random.index_below(DIGITS)]).collect();
                // A key may be asked for twice, so that no answer can be found by elimination.
                tokens.extend((0..RECALL_QUERIES).map(|_| keys[random.index_below(pairs)]));
                tokens
            }
        }
    }

    /// The right output at each position of any sequence, or `None` where the tokens so far do not decide it.
    pub fn targets(self, tokens: &[usize]) -> Vec<Option<usize>> {
        (1..=tokens.len()).map(|length| self.last_target(&tokens[..length])).collect()
    }

    fn last_target(self, tokens: &[usize]) -> Option<usize> {
        let (&last, earlier) = tokens.split_last()?;
        let mut neighbours = tokens.windows(2);
        match self {
            Self::Shift => tokens.iter().rev().nth(SHIFT_DISTANCE).copied(),
            Self::Reverse if last == BLANK => {
                let earlier_blanks = earlier.iter().filter(|&&token| token == BLANK).count();
                earlier.iter().copied().filter(|&token| token != BLANK).rev().nth(earlier_blanks)
            }
            Self::Induction => neighbours.rfind(|pair| pair[0] == last).map(|pair| pair[1]),
            Self::Recall { .. } if last < LETTERS => {
                neighbours.rfind(|pair| pair[0] == last && pair[1] >= LETTERS).map(|pair| pair[1])
            }
            Self::Reverse | Self::Recall { .. } => None,
        }
    }

    /// The tokens of a reader's text. Spaces only separate symbols, and capitals are the same as small letters.
    pub fn tokenize(self, text: &str) -> Result<Vec<usize>> {
        let symbols = self.symbols();
        let letters = text.chars().filter(|letter| !letter.is_whitespace());
        let count = letters.clone().count();
        ensure!(count > 0, Input, "error-sequence-empty", symbols = symbols);
        ensure!(count <= self.length(), Limit, "error-sequence-long", count = count, most = self.length());
        let token_of = |letter: char| {
            let unknown = || error!(Input, "error-sequence-symbol", symbol = letter.to_string(), symbols = symbols);
            symbols.find(letter.to_ascii_lowercase()).ok_or_else(unknown)
        };
        letters.map(token_of).collect()
    }

    pub fn symbol(self, token: usize) -> &'static str {
        &self.symbols()[token..=token]
    }

    /// The sequence that a figure shows until the reader types one.
    pub fn example(self) -> String {
        match self {
            Self::Shift => "pineapplemilkjam".to_owned(),
            Self::Reverse => "flamingo________".to_owned(),
            Self::Induction => "medical".chars().cycle().take(self.length()).collect(),
            Self::Recall { .. } => {
                self.sample(&mut Random::seeded(0)).into_iter().map(|token| self.symbol(token)).collect()
            }
        }
    }
}
