//! A small matrix or picture at a given size, with labels, marks and a reading of the cell under the pointer.

mod drawing;
mod view;

use std::rc::Rc;

use yew::prelude::*;

use super::figure::{shortened, width_of};
use super::theme::Ramp;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::table::{ExportTable, TableCell};
use crate::t;

const MOST_LETTERS: usize = 9;
const LABEL_GAP: f32 = 5.0;

#[derive(Clone, PartialEq)]
enum Paint {
    /// With the value at the end of the ramp.
    Values(MaskedMatrix, Ramp, f32),
    /// `[3, rows, columns]`, from 0 to 1.
    Colours(Tensor),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellEvent {
    Press,
    Drag,
    /// An arrow key moved to the cell.
    Arrow,
}

#[derive(Clone, Copy)]
pub struct PointedCell {
    /// Row and column.
    pub cell: [usize; 2],
    /// The same, with fractions. A cell's middle is at a half.
    pub exact: [f32; 2],
    pub touch: CellEvent,
}

#[derive(Clone, PartialEq, Properties)]
pub struct Cells {
    paint: Rc<Paint>,
    /// Width and height, in pixels.
    cell: [f32; 2],
    row_labels: Vec<String>,
    column_labels: Vec<String>,
    /// Row and column. Their labels stand out, and arrow keys start there.
    chosen: [Option<usize>; 2],
    /// SVG in which a cell is one unit.
    marks: Vec<Html>,
    prints_values: bool,
    has_legend: bool,
    pointing: Option<(String, Callback<PointedCell>)>,
    is_dragged: bool,
}

impl Cells {
    fn new(paint: Paint, cell: f32) -> Self {
        let (row_labels, column_labels, chosen, marks, prints_values, has_legend, pointing, is_dragged) =
            Default::default();
        let paint = Rc::new(paint);
        let cell = [cell.max(0.25); 2];
        Self { paint, cell, row_labels, column_labels, chosen, marks, prints_values, has_legend, pointing, is_dragged }
    }

    /// From 0 to the largest.
    pub fn weights(map: MaskedMatrix, cell: f32) -> Self {
        let high = map.cells().flatten().fold(0.0, f32::max);
        Self::weights_up_to(map, high, cell)
    }

    pub fn weights_up_to(map: MaskedMatrix, high: f32, cell: f32) -> Self {
        Self::new(Paint::Values(map, Ramp::Weight, high), cell)
    }

    /// From `−high` to `high`.
    pub fn signed(map: impl Into<MaskedMatrix>, high: f32, cell: f32) -> Self {
        Self::new(Paint::Values(map.into(), Ramp::Signed, high), cell)
    }

    pub fn picture(colours: Tensor, cell: f32) -> Self {
        Self::new(Paint::Colours(colours), cell)
    }

    pub fn cell_width(self, width: f32) -> Self {
        Self { cell: [width, self.cell[1]], ..self }
    }

    pub fn rows(self, labels: &[String]) -> Self {
        Self { row_labels: labels.to_vec(), ..self }
    }

    pub fn columns(self, labels: &[String]) -> Self {
        Self { column_labels: labels.to_vec(), ..self }
    }

    /// What labels take beside the cells.
    pub fn label_room(labels: &[String]) -> f32 {
        labels.iter().map(|label| width_of(&shortened(label, MOST_LETTERS)) + LABEL_GAP).fold(0.0, f32::max).ceil()
    }

    /// Outlines a row.
    pub fn row(mut self, row: usize) -> Self {
        self.chosen[0] = Some(row);
        let columns = self.size()[1] as f32;
        self.outline("query", [row as f32, 0.0], [1.0, columns])
    }

    /// Marks a row that is too thin to outline, at its two ends.
    pub fn row_beside(mut self, row: usize) -> Self {
        self.chosen[0] = Some(row);
        let middle = row as f32 + 0.5;
        let length = 6.0 / self.cell[0];
        let columns = self.size()[1];
        self.mark(
            html! { <path class="query ends" d={format!("M0 {middle}h-{length}M{columns} {middle}h{length}")} /> },
        )
    }

    /// Outlines a cell.
    pub fn cursor(self, class: &'static str, cell: [usize; 2]) -> Self {
        self.keys_from(cell).outline(class, cell.map(|at| at as f32), [1.0; 2])
    }

    /// Where the arrow keys start, with no outline.
    pub fn keys_from(self, cell: [usize; 2]) -> Self {
        Self { chosen: cell.map(Some), ..self }
    }

    pub fn outline(self, class: &'static str, [row, column]: [f32; 2], [rows, columns]: [f32; 2]) -> Self {
        let [y, x, height, width] = [row, column, rows, columns].map(|length| length.to_string());
        self.mark(html! { <g><rect class="halo" x={x.clone()} y={y.clone()} width={width.clone()} height={height.clone()} /><rect {class} {x} {y} {width} {height} /></g> })
    }

    pub fn mark(mut self, mark: Html) -> Self {
        self.marks.push(mark);
        self
    }

    pub fn with_values(self) -> Self {
        Self { prints_values: true, ..self }
    }

    pub fn with_legend(self) -> Self {
        Self { has_legend: true, ..self }
    }

    /// `hint` says what pointing does.
    pub fn on_point(self, hint: String, on_point: Callback<PointedCell>) -> Self {
        Self { pointing: Some((hint, on_point)), ..self }
    }

    /// A finger drags on it, and does not scroll the page.
    pub fn on_drag(self, hint: String, on_point: Callback<PointedCell>) -> Self {
        Self { is_dragged: true, ..self.on_point(hint, on_point) }
    }

    fn table(&self) -> ExportTable {
        match &*self.paint {
            Paint::Values(map, ..) => ExportTable::of_map(map, &self.row_labels, &self.column_labels),
            Paint::Colours(colours) => {
                let pixel = |at: usize| {
                    let place = [at / colours.columns(), at % colours.columns()].map(|index| index as f32);
                    place
                        .into_iter()
                        .chain((0..3).map(|channel| colours.slice(channel)[at]))
                        .map(TableCell::Number)
                        .collect()
                };
                ExportTable::of_records(&t!("columns-picture"), (0..colours.slice(0).len()).map(pixel))
            }
        }
    }

    /// Rows and columns.
    fn size(&self) -> [usize; 2] {
        match &*self.paint {
            Paint::Values(map, ..) => [map.rows, map.columns],
            Paint::Colours(colours) => [colours.shape()[1], colours.columns()],
        }
    }
}
