//! Guesses the character that separates a table's cells.

use super::comments::looks_like_comment;
use super::rows::{Row, SAMPLED_ROWS, most_common, split_rows};
use crate::formats::numbers::number;

/// The candidates in rising order of preference, since each is rarer inside a cell than the one before.
pub const SEPARATORS: [u8; 5] = [b' ', b',', b'|', b';', b'\t'];

/// How well a separator splits the start of a text.
struct SeparatorFit {
    separator: u8,
    /// How many rows it gives the usual width.
    rows: usize,
    score: usize,
}

fn measure_fit(text: &str, separator: u8) -> SeparatorFit {
    let is_content = |letter: char| !letter.is_whitespace() && !",;|".contains(letter);
    let sample = split_rows(text, separator).take(100 * SAMPLED_ROWS);
    let sample = sample.filter(|row| row.cells.as_slice().contains(is_content) && !looks_like_comment(row));
    let sample: Vec<_> = sample.take(SAMPLED_ROWS).collect();
    let width = |row: &Row| row.cells.iter().take_while(|cell| !cell.trim().starts_with('{')).count();
    let usual_width = most_common(sample.iter().map(width).filter(|&width| width > 1));
    // The commas in networkx's `a b {'weight': 4, 'color': 'red'}` separate no cells.
    let cuts_dictionary = |row: &Row| !row.cell(0).starts_with('{') && row.cell(0).contains("{'");
    let is_regular = |row: &&Row| usual_width > 1 && width(row) == usual_width && !cuts_dictionary(row);
    let regular_rows: Vec<_> = sample.iter().filter(is_regular).collect();
    // A row earns 100, up to 100 more for its share of numbers, and 110 more if the separator is unmistakable.
    let score = |row: &&Row| {
        let numbers = (1..usual_width).filter(|&column| !row.is_word(column)).count();
        // In `a;b;0,5` the comma also leaves a number, but it is a decimal comma.
        let explains_commas = row.cells.iter().all(|cell| !cell.contains(',') || number(cell).is_some());
        let is_sure = !b" ,".contains(&separator) && row.filled_len() > 1 && explains_commas;
        100 + 100 * numbers / (usual_width - 1) + if is_sure { 110 } else { 0 }
    };
    SeparatorFit { separator, rows: regular_rows.len(), score: regular_rows.iter().map(score).sum() }
}

pub struct SeparatorGuess {
    /// The separator that gives the most rows the same width, with the most numbers.
    pub separator: u8,
    /// Whether another separator gives as many rows the same width.
    pub is_doubtful: bool,
}

pub fn guess_separator(text: &str) -> SeparatorGuess {
    let fits = SEPARATORS.map(|separator| measure_fit(text, separator));
    let best = fits.iter().max_by_key(|fit| fit.score).expect("there are separators");
    // White space splits any file that tabs do, so it is no rival to them.
    let is_rival = |fit: &&SeparatorFit| fit.separator != best.separator && [best.separator, fit.separator] != *b"\t ";
    let is_doubtful = best.rows > 0 && fits.iter().filter(is_rival).any(|fit| fit.rows >= best.rows);
    SeparatorGuess { separator: best.separator, is_doubtful }
}
