//! Numbers as people and spreadsheets write them: with a decimal point or comma, thousands marks, or a per cent sign.

use super::Reader;
use super::choices::alternative;
use crate::base::error::Result;
use crate::data::reading::Switch;
use crate::t;

const LONGEST_NUMBER: usize = 60;
/// These part thousands wherever they are used, and never fractions.
const THOUSANDS_ONLY: [char; 5] = [' ', '\u{A0}', '\u{202F}', '\'', '’'];

/// Which mark parts the thousands in a number such as `1,200` or `1.200`, which could be read either way.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    thousands_mark: Option<char>,
}

/// Whether `digits` is such as `12,500`: one to three digits, and then groups of three.
fn is_grouped(digits: &str, mark: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let Some((first, rest)) = digits.trim_start_matches(['-', '−', '+']).split_once(mark) else { return false };
    (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
}

fn is_ambiguous(digits: &str, mark: char) -> bool {
    digits.matches(mark).count() == 1 && is_grouped(digits, mark)
}

fn without_per_cent(cell: &str) -> &str {
    cell.trim().trim_end_matches('%').trim_end()
}

impl Notation {
    pub fn parse(self, cell: &str) -> Option<f32> {
        let cell = cell.trim();
        let plain = cell.parse::<f64>().ok().filter(|_| self.thousands_mark != Some('.') || !cell.contains('.'));
        plain.or_else(|| self.parse_written(cell)).map(|number| number as f32)
    }

    fn parse_written(self, cell: &str) -> Option<f64> {
        if cell.len() > LONGEST_NUMBER || !cell.contains(|letter: char| letter.is_ascii_digit()) {
            return ["-∞", "−∞", "−inf"].contains(&cell).then_some(f64::NEG_INFINITY);
        }
        let unit = if cell.ends_with('%') { 0.01 } else { 1.0 };
        let digits = without_per_cent(cell).replace('−', "-");
        let parts_thousands = |mark: char| {
            is_grouped(&digits, mark) && (self.thousands_mark == Some(mark) || !is_ambiguous(&digits, mark))
        };
        let point = digits.rfind([',', '.']).filter(|_| !parts_thousands(',') && !parts_thousands('.'));
        let (whole, fraction) = point.map_or((&*digits, ""), |point| (&digits[..point], &digits[point + 1..]));
        let mark = THOUSANDS_ONLY.into_iter().chain([',', '.']).find(|&mark| is_grouped(whole, mark));
        let whole = mark.map_or_else(|| whole.to_owned(), |mark| whole.replace(mark, ""));
        let text = if point.is_some() { format!("{whole}.{fraction}") } else { whole };
        text.parse::<f64>().ok().map(|number| number * unit)
    }
}

/// For telling numbers from words. It reads `1,200` as 1.2, so take values from the table's own `Notation`.
pub fn number(cell: &str) -> Option<f32> {
    Notation::default().parse(cell)
}

/// What a table's cells show of one mark.
#[derive(Default)]
struct Use<'a> {
    parts_fractions: bool,
    /// The first cell in which it could part either fractions or thousands.
    ambiguous: Option<&'a str>,
}

impl<'a> Use<'a> {
    fn observe(&mut self, digits: &'a str, mark: char) {
        if is_ambiguous(digits, mark) {
            self.ambiguous.get_or_insert(digits);
        } else if !self.parts_fractions {
            let is_last = digits.rfind([',', '.']).is_some_and(|at| digits[at..].starts_with(mark));
            self.parts_fractions = is_last && !is_grouped(digits, mark) && number(digits).is_some();
        }
    }
}

impl Reader<'_> {
    /// From all the cells that hold a table's values, so that `1,200` is read as its neighbours are written.
    pub(super) fn notation<'a>(&mut self, cells: impl Iterator<Item = &'a str>, separator: u8) -> Result<Notation> {
        let mut point = Use::default();
        let mut comma = Use::default();
        let mut has_bare_hundreds = false;
        for digits in cells.map(without_per_cent) {
            point.observe(digits, '.');
            comma.observe(digits, ',');
            has_bare_hundreds |= digits.len() == 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
        }
        let doubtful_comma = comma.ambiguous.filter(|_| !comma.parts_fractions);
        // Semicolons part the cells where the decimal mark is a comma.
        let may_be_european = comma.parts_fractions || (separator == b';' && has_bare_hundreds);
        let doubtful_point = point.ambiguous.filter(|_| !point.parts_fractions && may_be_european);
        let is_asked = self.options.asked(Switch::Decimal).is_some();
        let Some(cell) = doubtful_comma.or(doubtful_point).or(is_asked.then_some("")) else {
            return Ok(Notation::default());
        };

        let guesses_comma = match doubtful_comma {
            Some(_) => !point.parts_fractions && (separator == b';' || (separator != b',' && !has_bare_hundreds)),
            None => may_be_european,
        };
        let options = vec![alternative(".", t!("decimal-point")), alternative(",", t!("decimal-comma"))];
        let is_comma = self.choose(Switch::Decimal, options, usize::from(guesses_comma))? == 1;
        let notation = Notation { thousands_mark: Some(if is_comma { '.' } else { ',' }) };
        if let Some(value) = notation.parse(cell).filter(|_| !is_asked) {
            self.note(t!("note-thousands", cell = cell, value = value.to_string()));
        }
        Ok(notation)
    }
}
