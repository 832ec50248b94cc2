//! Parts a table into rows and cells, whatever its separator.

use csv::StringRecord;

use super::comments::looks_like_comment;
use crate::order::Arrange;

/// The separator is chosen on this many rows.
const SAMPLED_ROWS: usize = 40;

/// A row that is not empty.
pub struct Row {
    /// Counted from 1.
    pub line: usize,
    pub cells: StringRecord,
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
}

/// With a decimal point or comma, any minus sign, or a per cent sign.
pub fn number(cell: &str) -> Option<f32> {
    let cell = cell.trim();
    cell.parse::<f64>().ok().map(|number| number as f32).or_else(|| {
        let (digits, unit) = cell.strip_suffix('%').map_or((cell, 1.0), |digits| (digits.trim_end(), 0.01));
        let is_numeric = digits.contains(|letter: char| letter.is_ascii_digit()) && digits.len() < 60;
        let number: f64 = is_numeric.then(|| digits.replace('−', "-").replace(',', "."))?.parse().ok()?;
        Some((number * unit) as f32)
    })
}

/// The commonest of some counts, and of equally common ones, the largest.
pub fn commonest(counts: impl Iterator<Item = usize>) -> usize {
    let mut counts: Vec<usize> = counts.collect();
    counts.arrange(Ord::cmp);
    counts.chunk_by(|a, b| a == b).max_by_key(|alike| alike.len()).map_or(0, |alike| alike[0])
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// A space stands for any run of white space.
pub fn rows(text: &str, separator: u8) -> Box<dyn Iterator<Item = Row> + '_> {
    let all: Box<dyn Iterator<Item = Row>> = if separator == b' ' {
        Box::new((1..).zip(lines(text)).map(|(line, words)| Row { line, cells: words.split_whitespace().collect() }))
    } else {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text.as_bytes());
        // The reader counts the bytes up to a row, less any line ends that it skipped.
        let (mut line, mut counted) = (1, 0);
        Box::new(reader.into_records().map_while(std::result::Result::ok).map(move |cells| {
            let start = cells.position().map_or(counted, |position| position.byte() as usize);
            let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
            line += lines(&text[counted..start]).count();
            counted = start;
            Row { line, cells }
        }))
    };
    Box::new(all.filter(|row| row.filled() > 0))
}

/// The one that gives most rows one width, with the most numbers. Ties go to the separator that is rarer in cells.
pub fn separator(text: &str) -> u8 {
    let score = |&separator: &u8| {
        let sample: Vec<_> = rows(text, separator).filter(|row| !looks_like_comment(row)).take(SAMPLED_ROWS).collect();
        let width = |row: &Row| row.cells.iter().take_while(|cell| !cell.trim().starts_with('{')).count();
        let usual = commonest(sample.iter().map(width).filter(|&width| width > 1));
        let alike = sample.iter().filter(|row| usual > 1 && width(row) == usual);
        let share = |row: &Row| {
            let numbers =
                row.cells.iter().take(usual).skip(1).filter(|cell| cell.trim().is_empty() || number(cell).is_some());
            100 + 100 * numbers.count() / (usual - 1)
        };
        alike.map(share).sum::<usize>()
    };
    [b' ', b',', b'|', b';', b'\t'].into_iter().max_by_key(score).unwrap_or(b',')
}
