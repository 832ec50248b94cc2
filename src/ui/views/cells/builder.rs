//! `Cells`, which describes a small matrix or picture and what is drawn on it.

use std::rc::Rc;

use yew::prelude::*;

use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::table::{ExportTable, TableCell};
use crate::t;
use crate::ui::views::figure::{shortened, text_width};
use crate::ui::views::theme::Ramp;

pub(super) const MAX_LABEL_LETTERS: usize = 9;
pub(super) const LABEL_GAP: f32 = 5.0;

/// What gives the cells their colours.
#[derive(Clone, PartialEq)]
pub(super) enum CellContent {
    /// Numbers on a colour ramp, which ends at `high`.
    Values { map: MaskedMatrix, ramp: Ramp, high: f32 },
    /// An RGB image, `[3, rows, columns]`, with levels from 0 to 1.
    Colours(Tensor),
}

/// How the reader reached a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellEvent {
    Press,
    Drag,
    /// An arrow key moved to the cell.
    Arrow,
}

/// The cell that the reader pressed, dragged over or reached by keyboard.
#[derive(Clone, Copy)]
pub struct PointedCell {
    /// The row and column.
    pub cell: [usize; 2],
    /// The row and column with their fractions, so that the first cell's centre is `[0.5, 0.5]`.
    pub exact: [f32; 2],
    pub event: CellEvent,
}

/// A figure of coloured cells. The constructors take the side of a cell in pixels.
#[derive(Clone, PartialEq, Properties)]
pub struct Cells {
    pub(super) content: Rc<CellContent>,
    /// A cell's width and height, in pixels.
    pub(super) cell_size: [f32; 2],
    pub(super) row_labels: Vec<String>,
    pub(super) column_labels: Vec<String>,
    /// What the rows are, and what the columns are.
    pub(super) axis_titles: Option<[String; 2]>,
    /// The chosen row and column. Their labels stand out, and the arrow keys start there.
    pub(super) chosen: [Option<usize>; 2],
    /// SVG drawn over the cells, in coordinates where a cell is one unit.
    pub(super) marks: Vec<Html>,
    pub(super) prints_values: bool,
    /// What to print in each cell, row by row, in place of its value.
    pub(super) words: Vec<String>,
    pub(super) has_legend: bool,
    /// A hint that says what pointing does, and the callback that does it.
    pub(super) pointing: Option<(String, Callback<PointedCell>)>,
    pub(super) is_draggable: bool,
}

impl Cells {
    fn new(content: CellContent, cell: f32) -> Self {
        Self {
            content: Rc::new(content),
            cell_size: [cell.max(0.25); 2],
            row_labels: Vec::new(),
            column_labels: Vec::new(),
            axis_titles: None,
            chosen: [None; 2],
            marks: Vec::new(),
            prints_values: false,
            words: Vec::new(),
            has_legend: false,
            pointing: None,
            is_draggable: false,
        }
    }

    /// Weights, on a ramp from 0 to the largest of them.
    pub fn weights(map: MaskedMatrix, cell: f32) -> Self {
        let high = map.cells().flatten().fold(0.0, f32::max);
        Self::weights_up_to(map, high, cell)
    }

    /// Weights, on a ramp from 0 to `high`.
    pub fn weights_up_to(map: MaskedMatrix, high: f32, cell: f32) -> Self {
        Self::new(CellContent::Values { map, ramp: Ramp::Weight, high }, cell)
    }

    /// Signed values, on a ramp from `−high` to `high`.
    pub fn signed(map: impl Into<MaskedMatrix>, high: f32, cell: f32) -> Self {
        Self::new(CellContent::Values { map: map.into(), ramp: Ramp::Signed, high }, cell)
    }

    /// An RGB image, `[3, rows, columns]`, with levels from 0 to 1.
    pub fn picture(colours: Tensor, cell: f32) -> Self {
        Self::new(CellContent::Colours(colours), cell)
    }

    pub fn cell_width(self, width: f32) -> Self {
        Self { cell_size: [width, self.cell_size[1]], ..self }
    }

    /// Labels the rows.
    pub fn row_labels(self, labels: &[String]) -> Self {
        Self { row_labels: labels.to_vec(), ..self }
    }

    /// Labels the columns.
    pub fn column_labels(self, labels: &[String]) -> Self {
        Self { column_labels: labels.to_vec(), ..self }
    }

    /// The room, in pixels, that an axis's title takes.
    pub const AXIS_TITLE_ROOM: f32 = 18.0;

    pub fn axis_titles(self, rows: String, columns: String) -> Self {
        Self { axis_titles: Some([rows, columns]), ..self }
    }

    /// The width, in pixels, that these labels take beside the cells.
    pub fn label_width(labels: &[String]) -> f32 {
        let room_for = |label: &String| text_width(&shortened(label, MAX_LABEL_LETTERS)) + LABEL_GAP;
        labels.iter().map(room_for).fold(0.0, f32::max).ceil()
    }

    /// Outlines a row.
    pub fn outline_row(mut self, row: usize) -> Self {
        self.chosen[0] = Some(row);
        let [_, columns] = self.shape();
        self.outline("query", [row as f32, 0.0], [1.0, columns as f32])
    }

    /// Marks a row that is too thin to outline, at its two ends.
    pub fn mark_row_ends(mut self, row: usize) -> Self {
        self.chosen[0] = Some(row);
        let middle = row as f32 + 0.5;
        let length = 6.0 / self.cell_size[0];
        let [_, columns] = self.shape();
        let d = format!("M0 {middle}h-{length}M{columns} {middle}h{length}");
        self.mark(html! { <path class="query ends" {d} /> })
    }

    /// Outlines a cell.
    pub fn cursor(self, class: &'static str, cell: [usize; 2]) -> Self {
        self.keyboard_start(cell).outline(class, cell.map(|at| at as f32), [1.0; 2])
    }

    /// Sets the cell that the arrow keys start from, without outlining it.
    pub fn keyboard_start(self, cell: [usize; 2]) -> Self {
        Self { chosen: cell.map(Some), ..self }
    }

    /// Outlines a block of cells, given its top left cell and its size.
    pub fn outline(self, class: &'static str, [row, column]: [f32; 2], [rows, columns]: [f32; 2]) -> Self {
        let [y, x, height, width] = [row, column, rows, columns].map(|length| length.to_string());
        self.mark(html! {
            <g>
                <rect class="halo" x={x.clone()} y={y.clone()} width={width.clone()} height={height.clone()} />
                <rect {class} {x} {y} {width} {height} />
            </g>
        })
    }

    /// Adds SVG over the cells, in coordinates where a cell is one unit.
    pub fn mark(mut self, mark: Html) -> Self {
        self.marks.push(mark);
        self
    }

    /// Prints each value in its cell, if the cells are large enough.
    pub fn with_values(self) -> Self {
        Self { prints_values: true, ..self }
    }

    /// Prints a word in each cell, row by row.
    pub fn with_words(self, words: Vec<String>) -> Self {
        Self { words, ..self }
    }

    pub fn with_legend(self) -> Self {
        Self { has_legend: true, ..self }
    }

    /// Makes the cells answer to the pointer and the keyboard. `hint` says what pointing does.
    pub fn on_point(self, hint: String, on_point: Callback<PointedCell>) -> Self {
        Self { pointing: Some((hint, on_point)), ..self }
    }

    /// Like `on_point`, except that a finger drags across the cells instead of scrolling the page.
    pub fn on_drag(self, hint: String, on_point: Callback<PointedCell>) -> Self {
        Self { is_draggable: true, ..self.on_point(hint, on_point) }
    }

    /// The figure's numbers, for export. A picture has a record for each pixel.
    pub(super) fn table(&self) -> ExportTable {
        match &*self.content {
            CellContent::Values { map, .. } => ExportTable::from_map(map, &self.row_labels, &self.column_labels),
            CellContent::Colours(colours) => {
                let record = |pixel: usize| {
                    let row = pixel / colours.columns();
                    let column = pixel % colours.columns();
                    let [red, green, blue] = [0, 1, 2].map(|channel| colours.slice(channel)[pixel]);
                    [row as f32, column as f32, red, green, blue].map(TableCell::Number).into()
                };
                let columns = vec![
                    t!("column-picture-row"),
                    t!("column-picture-column"),
                    t!("column-picture-red"),
                    t!("column-picture-green"),
                    t!("column-picture-blue"),
                ];
                ExportTable::from_records(columns, (0..colours.slice(0).len()).map(record))
            }
        }
    }

    /// The numbers of rows and columns.
    pub(super) fn shape(&self) -> [usize; 2] {
        match &*self.content {
            CellContent::Values { map, .. } => [map.rows, map.columns],
            CellContent::Colours(colours) => [colours.shape()[1], colours.columns()],
        }
    }
}
