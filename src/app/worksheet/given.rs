//! The matrices that are given, which the reader can type over, and what is wrong with them.

use yew::prelude::*;

use super::bracketed::{Bracketed, axis_label, cell_name, colour, place, table_labels};
use super::copies::Tabled;
use super::edits::{Edits, InputEdit};
use super::entry::Entry;
use super::notation::letter;
use super::setup::{Setup, Start};
use super::toolbar::size_controls;
use crate::base::error::Error;
use crate::data::worksheet::{Cell, Grid, Inputs, MAX_SIZE, Quantity, Sheet, cell_error};
use crate::t;
use crate::ui::hooks::PtrEq;
use crate::ui::views::figure::shortened;

/// The most of a cell's text that is printed where it cannot be edited.
const MAX_CELL_LETTERS: usize = 14;

pub struct GivenView<'a> {
    pub setup: &'a Setup,
    pub edits: &'a Edits,
    pub can_edit: bool,
    pub sheet: Option<&'a PtrEq<Sheet>>,
    pub error: Option<&'a Error>,
}

impl GivenView<'_> {
    fn cell(&self, grid: &Grid, cell: Cell) -> Html {
        let Cell { block, row, column } = cell;
        let text = grid.get(row, column).unwrap_or_default().to_owned();
        let remark = cell_error(block.quantity, grid, row, column).map(|error| error.to_string());
        let is_invalid = remark.is_some();
        let content = if self.can_edit {
            let label = cell_name(self.setup, block.quantity.symbol(), cell);
            let on_event = self.edits.apply.reform(move |event| InputEdit::Entry(cell, event));
            html! { <Entry {text} {label} {remark} {is_invalid} min_characters=2 {on_event} /> }
        } else {
            html! { <span title={remark}>{ shortened(&text, MAX_CELL_LETTERS).replace('-', "−") }</span> }
        };
        place(cell, classes!(is_invalid.then_some("wrong")), content)
    }

    /// A matrix that is too large shows its first rows and columns.
    fn matrix(&self, quantity: Quantity) -> Html {
        let grid = &self.setup.inputs.grids[&quantity];
        let block = quantity.block();
        let shape = [grid.height(), grid.width()];
        let [rows, columns] = shape.map(|length| length.min(MAX_SIZE));
        let [row_axis, column_axis] = quantity.axes();
        let matrix = Bracketed {
            name: letter(quantity),
            shape,
            class: classes!(colour(quantity)),
            row_labels: (0..rows).map(|row| axis_label(self.setup, row_axis, row, false)).collect(),
            column_labels: (0..columns).map(|column| axis_label(self.setup, column_axis, column, false)).collect(),
            rows: (0..rows)
                .map(|row| (0..columns).map(|column| self.cell(grid, block.cell(row, column))).collect())
                .collect(),
        };
        let source = format!("{} · {}", quantity.symbol(), self.setup.about());
        let table = self.sheet.map(|sheet| {
            let labels = table_labels(self.setup, quantity, shape);
            html! { <Tabled sheet={sheet.clone()} {block} {source} {labels} /> }
        });
        // The table comes and goes with the sheet, so it stands beside the cells, which must keep the focus.
        html! {
            <div key={quantity.symbol()} role="group" aria-label={quantity.symbol()}>
                { matrix.draw() }
                { table.unwrap_or_default() }
            </div>
        }
    }

    fn banners(&self) -> Html {
        let is_too_large = self.setup.inputs.grids.values().any(|grid| grid.height().max(grid.width()) > MAX_SIZE);
        let crop = html! {
            if is_too_large && self.can_edit {
                <button onclick={self.edits.apply.reform(|_| InputEdit::Crop)}>
                    { t!("worksheet-crop", limit = MAX_SIZE) }
                </button>
            }
        };
        let banner = |text: String, button: Html| {
            html! { <div class="banner error" role="alert"><p>{ text }</p>{ button }</div> }
        };
        let refusal = self.edits.refusal.as_ref().map(|refusal| banner(refusal.to_string(), Html::default()));
        html! {
            <div class="banners">
                { refusal.unwrap_or_default() }
                { self.error.map(|error| banner(error.to_string(), crop)).unwrap_or_default() }
            </div>
        }
    }

    pub fn draw(&self) -> Html {
        let setup = self.setup;
        let is_from_x = setup.start.value == Start::X;
        let matrices = Inputs::needed(is_from_x, setup.inputs.heads).into_iter().map(|quantity| self.matrix(quantity));
        html! {
            <section class="worksheet-step" data-step="given">
                <header>
                    <h3>{ t!("worksheet-given") }</h3>
                    <p class="note" part="panel explanations">
                        { if is_from_x { t!("worksheet-why-x") } else { t!("worksheet-why-given") } }
                    </p>
                    <p class="note origin">
                        { setup.provenance() }
                        if setup.assumes_identity { { " " }{ t!("worksheet-identity") } }
                    </p>
                </header>
                <div class="worksheet-parts">
                    <div class="worksheet-equation" tabindex={(!self.can_edit).then_some("0")} role="group"
                        aria-label={t!("worksheet-given")}>
                        { for matrices }
                    </div>
                    { size_controls(setup, self.edits) }
                    { self.banners() }
                </div>
            </section>
        }
    }
}
