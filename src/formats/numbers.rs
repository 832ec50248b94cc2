//! Parses numbers as people and spreadsheets write them: with a decimal point or comma, thousands marks, or a per cent
//! sign.

use super::FileReader;
use super::choices::alternative;
use crate::base::error::Result;
use crate::data::reading::Switch;
use crate::t;

const MAX_NUMBER_BYTES: usize = 60;
/// These marks separate thousands wherever they are used, and are never a decimal mark.
const THOUSANDS_ONLY: [char; 5] = [' ', '\u{A0}', '\u{202F}', '\'', '’'];

/// Which mark separates the thousands in a number such as `1,200` or `1.200`, which could be read either way.
#[derive(Clone, Copy, Default)]
pub struct NumberNotation {
    thousands_mark: Option<char>,
}

/// Whether `mark` groups `digits` in thousands, as in `12,500`: one to three digits, and then groups of three.
fn is_grouped(digits: &str, mark: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let Some((first, rest)) = digits.trim_start_matches(['-', '−', '+']).split_once(mark) else { return false };
    (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
}

/// Whether `mark` could be either a thousands mark or a decimal mark, as in `1,200`.
fn is_ambiguous(digits: &str, mark: char) -> bool {
    digits.matches(mark).count() == 1 && is_grouped(digits, mark)
}

fn without_per_cent(cell: &str) -> &str {
    cell.trim().trim_end_matches('%').trim_end()
}

impl NumberNotation {
    pub fn parse(self, cell: &str) -> Option<f32> {
        let cell = cell.trim();
        let may_group_by_points = self.thousands_mark == Some('.') && cell.contains('.');
        let standard = if may_group_by_points { None } else { cell.parse::<f64>().ok() };
        standard.or_else(|| self.parse_localised(cell)).map(|number| number as f32)
    }

    /// Parses the forms that Rust's own parser refuses.
    fn parse_localised(self, cell: &str) -> Option<f64> {
        if cell.len() > MAX_NUMBER_BYTES || !cell.contains(|letter: char| letter.is_ascii_digit()) {
            return ["-∞", "−∞", "−inf"].contains(&cell).then_some(f64::NEG_INFINITY);
        }
        let unit = if cell.ends_with('%') { 0.01 } else { 1.0 };
        let digits = without_per_cent(cell).replace('−', "-");
        let groups_thousands = |mark: char| {
            is_grouped(&digits, mark) && (self.thousands_mark == Some(mark) || !is_ambiguous(&digits, mark))
        };
        let point = if groups_thousands(',') || groups_thousands('.') { None } else { digits.rfind([',', '.']) };
        let whole = point.map_or(&*digits, |point| &digits[..point]);
        let mark = THOUSANDS_ONLY.into_iter().chain([',', '.']).find(|&mark| is_grouped(whole, mark));
        let whole = mark.map_or_else(|| whole.to_owned(), |mark| whole.replace(mark, ""));
        let text = match point {
            Some(point) => format!("{whole}.{}", &digits[point + 1..]),
            None => whole,
        };
        text.parse::<f64>().ok().map(|number| number * unit)
    }
}

/// Parses a cell in order to tell numbers from words. It reads `1,200` as 1.2, so take a table's values from its own
/// `NumberNotation` instead.
pub fn number(cell: &str) -> Option<f32> {
    NumberNotation::default().parse(cell)
}

/// How a table's cells use one mark, the point or the comma.
#[derive(Default)]
struct MarkUsage<'a> {
    /// Whether some cell surely has it as the decimal mark.
    is_decimal: bool,
    /// The first cell in which it could be either a decimal mark or a thousands mark.
    ambiguous: Option<&'a str>,
}

impl<'a> MarkUsage<'a> {
    fn observe(&mut self, digits: &'a str, mark: char) {
        if is_ambiguous(digits, mark) {
            self.ambiguous.get_or_insert(digits);
        } else if !self.is_decimal {
            let is_last = digits.rfind([',', '.']).is_some_and(|at| digits[at..].starts_with(mark));
            self.is_decimal = is_last && !is_grouped(digits, mark) && number(digits).is_some();
        }
    }
}

impl FileReader<'_> {
    /// Chooses a table's notation from all its values, so that `1,200` is read as its neighbours are written.
    pub(super) fn choose_notation<'a>(
        &mut self,
        cells: impl Iterator<Item = &'a str>,
        separator: u8,
    ) -> Result<NumberNotation> {
        let mut point = MarkUsage::default();
        let mut comma = MarkUsage::default();
        // A number such as `950` suggests that `1,200` is a larger count, and not 1.2.
        let mut has_bare_hundreds = false;
        for digits in cells.map(without_per_cent) {
            point.observe(digits, '.');
            comma.observe(digits, ',');
            has_bare_hundreds |= digits.len() == 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
        }
        let doubtful_comma = if comma.is_decimal { None } else { comma.ambiguous };
        // Spreadsheets separate cells with semicolons where the decimal mark is a comma.
        let may_be_european = comma.is_decimal || (separator == b';' && has_bare_hundreds);
        let doubtful_point = if may_be_european && !point.is_decimal { point.ambiguous } else { None };
        let is_asked = self.options.requested(Switch::Decimal).is_some();
        let Some(cell) = doubtful_comma.or(doubtful_point).or(is_asked.then_some("")) else {
            return Ok(NumberNotation::default());
        };

        let guesses_comma = match doubtful_comma {
            Some(_) => !point.is_decimal && (separator == b';' || (separator != b',' && !has_bare_hundreds)),
            None => may_be_european,
        };
        let options = vec![alternative(".", t!("decimal-point")), alternative(",", t!("decimal-comma"))];
        let is_comma = self.choose(Switch::Decimal, options, usize::from(guesses_comma))? == 1;
        let notation = NumberNotation { thousands_mark: Some(if is_comma { '.' } else { ',' }) };
        if !is_asked && let Some(value) = notation.parse(cell) {
            self.note(t!("note-thousands", cell = cell, value = value.to_string()));
        }
        Ok(notation)
    }
}
