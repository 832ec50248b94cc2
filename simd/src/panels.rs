//! The right operand of a matrix product, packed so that the inner loop reads memory in order.
//!
//! Weights of 16 bits stay so in their panels, and are widened to float32 on their way into the product. The sums and
//! their order are the same either way, and so are the results.

use std::convert::identity;

use wide::{f32x4, u32x4};

use crate::halves::{Float16Packing, HalfFormat, widen_bfloat16, widen_float16};
use crate::lanes::load;
use crate::view::MatrixView;

pub(crate) const PANEL_COLUMNS: usize = 12;

/// One row of a panel.
pub(crate) type PanelRow = [f32x4; 3];
/// The same row of two neighbouring panels, in 16 bits. A lane has the first panel's number in its low half, and the
/// second panel's in its high half.
pub(crate) type HalfPanelsRow = [u32x4; 3];

/// A `[depth, columns]` matrix, cut into panels of twelve columns that are each contiguous.
pub struct Panels {
    depth: usize,
    columns: usize,
    rows: PanelRows,
}

/// Each panel's rows, panel after panel.
pub(crate) enum PanelRows {
    Single(Vec<PanelRow>),
    Bfloat16(Vec<HalfPanelsRow>),
    Float16 { rows: Vec<HalfPanelsRow>, scale: f32 },
}

/// The first `columns` columns of some `Panels`, ready to be multiplied.
#[derive(Clone, Copy)]
pub struct RightOperand<'a> {
    pub(crate) depth: usize,
    pub(crate) columns: usize,
    pub(crate) rows: &'a PanelRows,
}

impl Panels {
    /// The first `columns` columns, or all of them if there are fewer.
    pub fn first_columns(&self, columns: usize) -> RightOperand<'_> {
        RightOperand { depth: self.depth, columns: columns.min(self.columns), rows: &self.rows }
    }

    /// Packs a matrix that is stored `[depth, columns]`, as a head's values are.
    pub fn new(matrix: MatrixView) -> Self {
        let mut rows = Vec::with_capacity(matrix.rows * matrix.columns.div_ceil(PANEL_COLUMNS));
        for first in (0..matrix.columns).step_by(PANEL_COLUMNS) {
            rows.extend((0..matrix.rows).map(|row| load_panel_row(matrix.row(row), first)));
        }
        Self { depth: matrix.rows, columns: matrix.columns, rows: PanelRows::Single(rows) }
    }

    /// Packs a matrix that is stored `[columns, depth]`, as a linear layer's weights and a head's keys are.
    pub fn transposed(matrix: MatrixView) -> Self {
        let mut rows: Vec<PanelRow> = bytemuck::zeroed_vec(matrix.columns * matrix.rows.div_ceil(PANEL_COLUMNS));
        for (index, panel) in rows.chunks_exact_mut(matrix.columns).enumerate() {
            matrix.interleave::<PANEL_COLUMNS>(index * PANEL_COLUMNS, bytemuck::cast_slice_mut(panel));
        }
        Self { depth: matrix.columns, columns: matrix.rows, rows: PanelRows::Single(rows) }
    }

    /// `transposed`, for 16-bit numbers.
    pub fn transposed_halves(format: HalfFormat, halves: &[u16], columns: usize, depth: usize) -> Self {
        let rows = match format {
            HalfFormat::Bfloat16 => PanelRows::Bfloat16(half_panels(halves, columns, depth, identity)),
            HalfFormat::Float16 => {
                let packing = Float16Packing::of(halves);
                let rows = half_panels(halves, columns, depth, |number| packing.pack(number));
                PanelRows::Float16 { rows, scale: packing.scale() }
            }
        };
        Self { depth, columns, rows }
    }

    /// Unpacks one column. In an embedding table, that is one token's embedding.
    pub fn column(&self, index: usize) -> Vec<f32> {
        let mut widened = Vec::new();
        let panel = self.first_columns(self.columns).panel(index / PANEL_COLUMNS, &mut widened);
        panel.iter().map(|row| bytemuck::cast_ref::<_, [f32; PANEL_COLUMNS]>(row)[index % PANEL_COLUMNS]).collect()
    }
}

fn half_panels(halves: &[u16], columns: usize, depth: usize, pack: impl Fn(u16) -> u16) -> Vec<HalfPanelsRow> {
    let mut rows: Vec<HalfPanelsRow> = bytemuck::zeroed_vec(depth * columns.div_ceil(2 * PANEL_COLUMNS));
    for (panels, first) in rows.chunks_exact_mut(depth).zip((0..).step_by(2 * PANEL_COLUMNS)) {
        // Past the last column, that column is repeated.
        let column = |offset: usize| &halves[(first + offset).min(columns - 1) * depth..][..depth];
        let words: &mut [[u32; PANEL_COLUMNS]] = bytemuck::cast_slice_mut(panels);
        for lane in 0..PANEL_COLUMNS {
            for ((row, &low), &high) in words.iter_mut().zip(column(lane)).zip(column(lane + PANEL_COLUMNS)) {
                row[lane] = u32::from(pack(low)) | u32::from(pack(high)) << 16;
            }
        }
    }
    rows
}

impl<'a> RightOperand<'a> {
    pub(crate) fn panel_count(self) -> usize {
        self.columns.div_ceil(PANEL_COLUMNS)
    }

    /// One panel as float32. A panel of 16 bits is written to `widened` first.
    pub(crate) fn panel<'b>(self, index: usize, widened: &'b mut Vec<PanelRow>) -> &'b [PanelRow]
    where
        'a: 'b,
    {
        let with_neighbour = index / 2 * self.depth..(index / 2 + 1) * self.depth;
        // This moves the panel's numbers to the high halves of their lanes.
        let shift = if index.is_multiple_of(2) { 16 } else { 0 };
        widened.clear();
        match self.rows {
            PanelRows::Single(rows) => return &rows[index * self.depth..][..self.depth],
            PanelRows::Bfloat16(rows) => {
                widened.extend(rows[with_neighbour].iter().map(|row| row.map(|four| widen_bfloat16(four << shift)[1])));
            }
            PanelRows::Float16 { rows, scale } => {
                let widen = |four: u32x4| widen_float16(four << shift)[1] * *scale;
                widened.extend(rows[with_neighbour].iter().map(|row| row.map(widen)));
            }
        }
        widened
    }
}

/// The twelve numbers from `first`, with zeros past the end of `values`.
#[inline(always)]
pub(crate) fn load_panel_row(values: &[f32], first: usize) -> PanelRow {
    let rest = values.get(first..).unwrap_or(&[]);
    match rest.first_chunk::<PANEL_COLUMNS>() {
        Some(&twelve) => bytemuck::cast(twelve),
        None => [0, 4, 8].map(|start| load(rest.get(start..).unwrap_or(&[]), 0.0)),
    }
}
