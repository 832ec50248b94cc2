//! The Table dialog: a figure's numbers a page at a time, for readers who cannot use the drawing or want the digits.

use std::ops::Range;

use yew::prelude::*;

use super::export_dialog::Props;
use super::index_menu::index_menu;
use crate::data::table::TableCell;
use crate::t;
use crate::ui::export::ExportTarget;
use crate::ui::views::text::number;

const ROWS_PER_PAGE: usize = 50;
const COLUMNS_PER_PAGE: usize = 25;

fn cell_text(cell: &TableCell) -> String {
    match cell {
        TableCell::Text(text) => text.clone(),
        TableCell::Number(integer) if integer.fract() == 0.0 && integer.abs() < 1e7 => {
            (*integer as i32).to_string().replace('-', "−")
        }
        TableCell::Number(value) => number((*value).into()),
        TableCell::Blank => "–".to_owned(),
    }
}

/// Splits `0..count` into consecutive ranges of at most `per_page`.
fn page_ranges(count: usize, per_page: usize) -> Vec<Range<usize>> {
    (0..count).step_by(per_page).map(|first| first..count.min(first + per_page)).collect()
}

/// The rows or columns that are shown, and the menu that chooses them.
struct Pagination {
    range: Range<usize>,
    menu: Html,
}

#[hook]
fn use_pagination(label: String, count: usize, per_page: usize) -> Pagination {
    let chosen = use_state(|| 0);
    let pages = page_ranges(count, per_page);
    let names = pages.iter().map(|page| format!("{}–{}", page.start, page.end - 1)).collect();
    let range = pages.get(*chosen).or(pages.first()).cloned().unwrap_or_default();
    Pagination { range, menu: index_menu(label, names, &chosen) }
}

/// A table's name in the menu: its number, and the first part of its title.
fn menu_name(index: usize, title: &str) -> String {
    format!("{}. {}", index + 1, title.split(" · ").next().unwrap_or(title))
}

/// One row of the table. Its first cell is its heading, which `columns` does not count.
fn table_row(row: &[TableCell], columns: Range<usize>) -> Html {
    let cells = row[1..][columns].iter().map(|cell| html! { <td>{ cell_text(cell) }</td> });
    html! {
        <tr>
            <th scope="row"><bdi>{ cell_text(&row[0]) }</bdi></th>
            { for cells }
        </tr>
    }
}

#[component]
pub fn TableDialog(Props { figure }: &Props) -> Html {
    let chosen = use_state(|| 0);
    let tables = use_memo((), |()| figure.cast().map_or(Vec::new(), |figure| ExportTarget::whole(figure).tables()));
    let shown = tables.get(*chosen);
    let row_count = shown.map_or(0, |(_, table)| table.rows.len());
    let column_count = shown.map_or(0, |(_, table)| table.columns.len());
    let rows = use_pagination(t!("table-rows"), row_count, ROWS_PER_PAGE);
    let columns = use_pagination(t!("table-columns"), column_count, COLUMNS_PER_PAGE);
    let Some((title, table)) = shown else { return html! { <p>{ t!("table-none") }</p> } };

    let names = tables.iter().enumerate().map(|(index, (title, _))| menu_name(index, title)).collect();
    let heading = |name: &String| html! { <th scope="col"><bdi>{ name }</bdi></th> };
    let headings = table.columns[columns.range.clone()].iter().map(heading);
    let body = table.rows[rows.range].iter().map(|row| table_row(row, columns.range.clone()));
    html! {
        <>
            <div class="controls">
                { index_menu(t!("export-part"), names, &chosen) }
                { rows.menu }
                { columns.menu }
            </div>
            <p class="note">{ title }</p>
            <div class="numbers-table" tabindex="0" role="group" aria-label={t!("table")}>
                <table class="ledger" aria-label={title.clone()}>
                    <thead>
                        <tr><td />{ for headings }</tr>
                    </thead>
                    <tbody>{ for body }</tbody>
                </table>
            </div>
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_page_takes_what_is_left() {
        assert_eq!(page_ranges(120, 50), [0..50, 50..100, 100..120]);
        assert_eq!(page_ranges(100, 50), [0..50, 50..100]);
        assert!(page_ranges(0, 50).is_empty());
    }

    #[test]
    fn whole_numbers_have_no_decimals_and_a_true_minus_sign() {
        assert_eq!(cell_text(&TableCell::Number(-3.0)), "−3");
        assert_eq!(cell_text(&TableCell::Number(0.5)), "0.500");
        assert_eq!(cell_text(&TableCell::Blank), "–");
    }

    #[test]
    fn the_menu_numbers_tables_from_one_and_leaves_out_their_source() {
        assert_eq!(menu_name(0, "Scores · GPT-2, layer 3"), "1. Scores");
    }
}
