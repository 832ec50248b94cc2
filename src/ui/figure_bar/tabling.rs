//! A figure's numbers as a table, a part at a time, for readers who cannot use the drawing or want the digits.

use std::ops::Range;

use yew::prelude::*;

use super::saving::{Props, numbered_choice};
use crate::data::table::TableCell;
use crate::t;
use crate::ui::export::Part;
use crate::ui::views::text::number;

const ROWS_AT_ONCE: usize = 50;
const COLUMNS_AT_ONCE: usize = 25;

fn text(cell: &TableCell) -> String {
    match cell {
        TableCell::Text(text) => text.clone(),
        TableCell::Number(whole) if whole.fract() == 0.0 && whole.abs() < 1e7 => {
            (*whole as i32).to_string().replace('-', "−")
        }
        TableCell::Number(value) => number((*value).into()),
        TableCell::Blank => "–".to_owned(),
    }
}

/// The part of `0..count` that is shown, and the menu that chooses it.
#[hook]
fn use_part(label: String, count: usize, at_once: usize) -> (Range<usize>, Html) {
    let chosen = use_state(|| 0);
    let parts: Vec<_> = (0..count).step_by(at_once).map(|first| first..count.min(first + at_once)).collect();
    let names = parts.iter().map(|part| format!("{}–{}", part.start, part.end - 1)).collect();
    (parts.get(*chosen).or(parts.first()).cloned().unwrap_or_default(), numbered_choice(label, names, &chosen))
}

#[component]
pub fn Tabling(Props { figure }: &Props) -> Html {
    let chosen = use_state(|| 0);
    let tables = use_memo((), |()| figure.cast().map_or(Vec::new(), |figure| Part::whole(figure).tables()));
    let shown = tables.get(*chosen);
    let [row_count, column_count] = shown.map_or([0; 2], |(_, table)| [table.rows.len(), table.columns.len()]);
    let (rows, row_menu) = use_part(t!("table-rows"), row_count, ROWS_AT_ONCE);
    let (columns, column_menu) = use_part(t!("table-columns"), column_count, COLUMNS_AT_ONCE);
    let Some((title, table)) = shown else { return html! { <p>{ t!("table-none") }</p> } };

    let names = tables
        .iter()
        .enumerate()
        .map(|(index, (title, _))| format!("{}. {}", index + 1, title.split(" · ").next().unwrap_or(title)));
    let headings = table.columns[columns.clone()].iter().map(|name| html! { <th scope="col"><bdi>{ name }</bdi></th> });
    let body = table.rows[rows].iter().map(|row| {
        let cells = row[1..][columns.clone()].iter().map(|cell| html! { <td>{ text(cell) }</td> });
        html! { <tr><th scope="row"><bdi>{ text(&row[0]) }</bdi></th>{ for cells }</tr> }
    });
    html! {
        <>
            <div class="controls">{ numbered_choice(t!("export-part"), names.collect(), &chosen) }{ row_menu }{ column_menu }</div>
            <p class="note">{ title }</p>
            <div class="numbers-table" tabindex="0" role="group" aria-label={t!("table")}>
                <table class="ledger" aria-label={title.clone()}><thead><tr><td />{ for headings }</tr></thead><tbody>{ for body }</tbody></table>
            </div>
        </>
    }
}
