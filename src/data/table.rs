//! Exports a figure's numbers as CSV.

use super::analysis::masked_matrix::MaskedMatrix;

#[derive(Clone)]
pub enum TableCell {
    Text(String),
    Number(f32),
    Blank,
}

impl From<&str> for TableCell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// Puts an apostrophe wherever a spreadsheet could begin a formula. That includes after a semicolon or a tab, since
/// some spreadsheets split cells there.
fn escape_formulas(text: &str) -> String {
    let is_formula =
        |cell: &str| cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let cells = text.split_inclusive([';', '\t', '\r', '\n']);
    cells.flat_map(|cell| [if is_formula(cell) { "'" } else { "" }, cell]).collect()
}

impl TableCell {
    fn to_text(&self) -> String {
        match self {
            Self::Text(text) => escape_formulas(text),
            Self::Number(number) if *number != 0.0 && !(1e-4..1e9).contains(&number.abs()) => format!("{number:e}"),
            Self::Number(number) => number.to_string(),
            Self::Blank => String::new(),
        }
    }
}

/// A table to export. The first cell of each row names it, so the corner is free to say where the table came from.
pub struct ExportTable {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<TableCell>>,
}

impl ExportTable {
    /// The table of a map. Rows and columns without a label get their number, and a masked cell is blank.
    pub fn from_map(map: &MaskedMatrix, rows: &[impl AsRef<str>], columns: &[impl AsRef<str>]) -> Self {
        fn label(labels: &[impl AsRef<str>], index: usize) -> String {
            labels.get(index).map_or_else(|| index.to_string(), |label| label.as_ref().to_owned())
        }
        let cells = |row: usize| {
            (0..map.columns).map(move |column| map.get(row, column).map_or(TableCell::Blank, TableCell::Number))
        };
        Self {
            columns: (0..map.columns).map(|column| label(columns, column)).collect(),
            rows: (0..map.rows)
                .map(|row| std::iter::once(TableCell::Text(label(rows, row))).chain(cells(row)).collect())
                .collect(),
        }
    }

    /// A table with a numbered row for each record.
    pub fn from_records(columns: Vec<String>, records: impl Iterator<Item = Vec<TableCell>>) -> Self {
        let numbered = |(index, cells)| [vec![TableCell::Number(index as f32)], cells].concat();
        Self { columns, rows: records.enumerate().map(numbered).collect() }
    }
}

/// Writes tables as one CSV file, with an empty line between them. Each comes with the text of its corner. The byte
/// order mark tells Excel that the file is UTF-8.
pub fn csv(tables: &[(String, ExportTable)]) -> Vec<u8> {
    let written = tables.iter().map(|(corner, ExportTable { columns, rows })| {
        let header: Vec<TableCell> =
            std::iter::once(corner).chain(columns).map(|text| TableCell::Text(text.clone())).collect();
        let mut writer = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::NonNumeric)
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::new());
        for row in std::iter::once(&header).chain(rows) {
            writer.write_record(row.iter().map(TableCell::to_text)).expect("a table's rows are of one length");
        }
        writer.into_inner().expect("memory can be written to")
    });
    ["\u{FEFF}".as_bytes(), &written.collect::<Vec<_>>().join(&b"\r\n"[..])].concat()
}
