//! The head of a figure's table.

use yew::prelude::*;

/// A `<thead>` with one row of column titles.
pub fn table_head(titles: &[String]) -> Html {
    let cells = titles.iter().map(|title| html! { <th>{ title }</th> });
    html! { <thead><tr>{ for cells }</tr></thead> }
}
