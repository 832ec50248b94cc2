//! Parts a table into rows and cells, whatever its separator.

use csv::StringRecord;

use super::comments::looks_like_comment;
use crate::base::sort::StableSort;
use crate::formats::numbers::number;

/// Guesses are made on this many rows.
const SAMPLED_ROWS: usize = 40;

/// In rising order of preference, since each is rarer inside a cell than the one before.
pub const SEPARATORS: [u8; 5] = [b' ', b',', b'|', b';', b'\t'];

#[derive(Clone)]
pub struct Row {
    /// Counted from 1.
    pub line: usize,
    pub cells: StringRecord,
    /// White space parts its cells.
    pub is_spaced: bool,
}

impl Row {
    /// Without the empty cells at its end.
    pub fn filled(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }

    /// The filled cells before networkx's dictionary of attributes.
    pub fn width(&self) -> usize {
        self.cells.iter().take(self.filled()).take_while(|cell| !cell.trim().starts_with('{')).count()
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    pub fn is_blank(&self, column: usize) -> bool {
        self.cell(column).trim().is_empty()
    }

    pub fn number(&self, column: usize) -> Option<f32> {
        number(self.cell(column))
    }

    /// Text that is no number.
    pub fn is_word(&self, column: usize) -> bool {
        !self.is_blank(column) && self.number(column).is_none()
    }

    pub fn is_whole(&self, column: usize) -> bool {
        self.number(column).is_some_and(|number| number >= 0.0 && number.fract() == 0.0)
    }

    pub fn is_fraction(&self, column: usize) -> bool {
        self.number(column).is_some_and(|number| number.is_finite() && number.fract() != 0.0)
    }

    /// For a note.
    pub fn text(&self) -> String {
        self.cells.iter().map(str::trim).filter(|cell| !cell.is_empty()).take(40).collect::<Vec<_>>().join(" ")
    }
}

/// Whether these cells count up from 0 or 1, as the names that pandas and R give to rows and columns do.
pub fn counts_up(mut numbers: impl Iterator<Item = Option<f32>>) -> bool {
    let Some(first) = numbers.next().flatten().filter(|&first| first == 0.0 || first == 1.0) else { return false };
    let mut rest = (1..).zip(numbers).peekable();
    rest.peek().is_some() && rest.all(|(step, number)| number == Some(first + step as f32))
}

/// Whether every row's numbers sum to 1 from this column on, as attention's do.
pub fn sum_to_one(rows: &[&Row], from: usize) -> bool {
    let sum = |row: &Row| row.cells.iter().skip(from).filter_map(number).sum::<f32>();
    rows.iter().take(SAMPLED_ROWS).all(|row| (sum(row) - 1.0).abs() < 0.02)
}

pub fn have_fractions(rows: &[&Row], from: usize) -> bool {
    rows.iter().take(SAMPLED_ROWS).any(|row| (from..row.cells.len()).any(|column| row.is_fraction(column)))
}

/// The commonest of some counts, and of equally common ones, the largest.
pub fn commonest(counts: impl Iterator<Item = usize>) -> usize {
    let mut counts: Vec<usize> = counts.collect();
    counts.stable_sort_by(Ord::cmp);
    counts.chunk_by(|a, b| a == b).max_by_key(|alike| alike.len()).map_or(0, |alike| alike[0])
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// R and networkx put a name with spaces in double quotes. A quotation mark by itself is a token.
fn spaced_cells(line: &str) -> StringRecord {
    let mut cells = StringRecord::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let quoted = rest.strip_prefix('"').filter(|inside| !inside.starts_with(char::is_whitespace));
        let quoted = quoted.and_then(|inside| inside.split_once('"'));
        let is_closed = |(_, after): &(&str, &str)| after.is_empty() || after.starts_with(char::is_whitespace);
        let (cell, after) = quoted.filter(is_closed).or(rest.split_once(char::is_whitespace)).unwrap_or((rest, ""));
        cells.push_field(cell);
        rest = after.trim_start();
    }
    cells
}

/// Whether `"` is a token, in a table whose cells were joined with no quoting. Then every line has the same number of
/// separators, and some cell is a quotation mark alone.
fn has_bare_quotes(text: &str, separator: u8) -> bool {
    let separator = char::from(separator);
    let parted = || lines(text).filter(|line| line.contains(separator));
    let mut widths = parted().map(|line| line.matches(separator).count());
    let first = widths.next();
    let is_quoted_separator = |line: &str| line.contains(&format!("\"{separator}\""));
    text.contains('"')
        && widths.all(|width| Some(width) == first)
        && parted().any(|line| line.split(separator).any(|cell| cell == "\"") && !is_quoted_separator(line))
}

/// A space stands for any run of white space. Blank lines are skipped, but not rows of empty cells.
pub fn rows(text: &str, separator: u8) -> Box<dyn Iterator<Item = Row> + '_> {
    let all: Box<dyn Iterator<Item = Row>> = if separator == b' ' {
        let row = |(line, words): (usize, &str)| Row { line, cells: spaced_cells(words), is_spaced: true };
        Box::new((1..).zip(lines(text)).map(row))
    } else {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .quoting(!has_bare_quotes(text, separator))
            .from_reader(text.as_bytes());
        // The reader counts the bytes up to a row, less any line ends that it skipped.
        let mut line = 1;
        let mut counted = 0;
        Box::new(reader.into_records().map_while(std::result::Result::ok).map(move |cells| {
            let start = cells.position().map_or(counted, |position| position.byte() as usize);
            let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
            line += lines(&text[counted..start]).count();
            counted = start;
            Row { line, cells, is_spaced: false }
        }))
    };
    Box::new(all.filter(|row| row.filled() > 0 || row.cells.len() > 1))
}

/// How well a separator parts the start of a text.
struct Fit {
    separator: u8,
    /// How many rows get the same width.
    rows: usize,
    score: usize,
}

fn fit(text: &str, separator: u8) -> Fit {
    let is_content = |letter: char| !letter.is_whitespace() && !",;|".contains(letter);
    let sample = rows(text, separator).take(100 * SAMPLED_ROWS);
    let sample = sample.filter(|row| row.cells.as_slice().contains(is_content) && !looks_like_comment(row));
    let sample: Vec<_> = sample.take(SAMPLED_ROWS).collect();
    let width = |row: &Row| row.cells.iter().take_while(|cell| !cell.trim().starts_with('{')).count();
    let usual = commonest(sample.iter().map(width).filter(|&width| width > 1));
    // The commas in networkx's `a b {'weight': 4, 'color': 'red'}` part no cells.
    let cuts_dictionary = |row: &Row| !row.cell(0).starts_with('{') && row.cell(0).contains("{'");
    let alike: Vec<_> = sample.iter().filter(|row| usual > 1 && width(row) == usual && !cuts_dictionary(row)).collect();
    let score = |row: &&Row| {
        let numbers = (1..usual).filter(|&column| !row.is_word(column)).count();
        // In `a;b;0,5` the comma also leaves a number, but it is a decimal comma.
        let explains_commas = row.cells.iter().all(|cell| !cell.contains(',') || number(cell).is_some());
        let is_sure = !b" ,".contains(&separator) && row.filled() > 1 && explains_commas;
        100 + 100 * numbers / (usual - 1) + if is_sure { 110 } else { 0 }
    };
    Fit { separator, rows: alike.len(), score: alike.iter().map(score).sum() }
}

pub struct SeparatorGuess {
    /// The one that gives most rows one width, with the most numbers.
    pub separator: u8,
    /// Another gives as many rows one width.
    pub is_doubtful: bool,
}

pub fn guess_separator(text: &str) -> SeparatorGuess {
    let fits = SEPARATORS.map(|separator| fit(text, separator));
    let best = fits.iter().max_by_key(|fit| fit.score).expect("there are separators");
    // Any file that tabs part, white space parts too.
    let is_rival = |fit: &&Fit| fit.separator != best.separator && [best.separator, fit.separator] != *b"\t ";
    let is_doubtful = best.rows > 0 && fits.iter().filter(is_rival).any(|fit| fit.rows >= best.rows);
    SeparatorGuess { separator: best.separator, is_doubtful }
}
