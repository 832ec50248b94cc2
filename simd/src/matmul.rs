//! Matrix products, `[rows, depth] × [depth, columns]`. The GPU's version is `shaders/shared/tile.wgsl`.
//!
//! The output is computed one 3×12 tile at a time, from three rows and a panel of twelve columns. Rows that
//! fill no tile, such as a generated token's, are multiplied one at a time. Every output sums its terms in the same
//! order on either path.

use std::ops::Range;

use wide::{f32x4, u32x4};

use crate::halves::{widen_bfloat16, widen_float16};
use crate::lanes::{pieces, store};
use crate::math::Activation;
use crate::panels::{HalfPanelsRow, PANEL_COLUMNS, PanelRow, PanelRows, load_panel_row};
pub use crate::panels::{Panels, RightOperand};
use crate::tiles::{PANELS_PER_ROW, TILE_ROWS, row_times_half_panels, row_times_panels, rows_times_panel};
use crate::vectors;
pub use crate::view::MatrixView;

/// How much of the left operand is multiplied at a time: about 256 KB, so that it stays in the L2 cache.
const BLOCK_FLOATS: usize = 1 << 16;
/// The depth is summed in parts. That keeps rounding error from growing with it, and a panel's part in the L1 cache.
pub(crate) const DEPTH_PER_PART: usize = 512;

/// Writes `activation(left · right + bias)` to `output`. `bias` may be empty.
pub fn linear(left: MatrixView, right: RightOperand, bias: &[f32], activation: Activation, output: &mut [f32]) {
    let columns = right.columns;
    multiply::<true>(left, right, Output { values: output, row_stride: columns, columns, scale: 1.0, bias });
    if activation != Activation::Identity {
        vectors::activate(output, activation);
    }
}

/// Writes `scale · left · right` to `output`, whose rows are `row_stride` apart.
pub fn product(left: MatrixView, right: RightOperand, scale: f32, output: &mut [f32], row_stride: usize) {
    multiply::<true>(left, right, Output { values: output, row_stride, columns: right.columns, scale, bias: &[] });
}

/// Writes `left · right` to `output`, with the very same bits on every device, since it fuses no multiply-add. Training
/// needs this: it would magnify a difference in the last bit until one link showed two readers different models.
pub fn reproducible_product(left: MatrixView, right: RightOperand, output: &mut [f32]) {
    let columns = right.columns;
    multiply::<false>(left, right, Output { values: output, row_stride: columns, columns, scale: 1.0, bias: &[] });
}

/// Where the sums go: `values = bias + scale · sums`.
struct Output<'a> {
    values: &'a mut [f32],
    row_stride: usize,
    columns: usize,
    scale: f32,
    bias: &'a [f32],
}

impl Output<'_> {
    /// Adds one part of the depth to a row's twelve outputs in a panel. The first part is added to the bias.
    #[inline(always)]
    fn add(&mut self, row: usize, panel: usize, part: &Range<usize>, sums: &PanelRow) {
        let first = panel * PANEL_COLUMNS;
        let target = &mut self.values[row * self.row_stride..][first..self.columns];
        let mut totals = if part.start == 0 { load_panel_row(self.bias, first) } else { load_panel_row(target, 0) };
        for (total, sum) in totals.iter_mut().zip(sums) {
            *total += *sum * self.scale;
        }
        match target.first_chunk_mut::<PANEL_COLUMNS>() {
            Some(twelve) => *twelve = bytemuck::cast(totals),
            None => target.chunks_mut(4).zip(totals).for_each(|(four, total)| store(four, total)),
        }
    }
}

fn multiply<const MAY_FUSE: bool>(left: MatrixView, right: RightOperand, mut output: Output) {
    debug_assert_eq!(left.columns, right.depth);
    if MAY_FUSE && left.rows == 1 && multiply_row_by_halves(left.row(0), right, &mut output) {
        return;
    }
    let depth = right.depth;
    let block_rows = (BLOCK_FLOATS / depth).max(1).next_multiple_of(TILE_ROWS);
    let mut widened: [Vec<PanelRow>; PANELS_PER_ROW] = Default::default();
    for block in pieces(0..left.rows, block_rows) {
        let single_rows = block.end - block.len() % TILE_ROWS..block.end;
        for group in pieces(0..right.panel_count(), PANELS_PER_ROW) {
            // A short group repeats its last panel, whose second result is not used.
            let mut indices = group.clone();
            let panels =
                widened.each_mut().map(|widened| right.panel(indices.next().unwrap_or(group.end - 1), widened));
            for part in pieces(0..depth, DEPTH_PER_PART) {
                let left = left.slice_columns(part.clone());
                let panels = panels.map(|panel| &panel[part.clone()]);
                for row in single_rows.clone() {
                    let sums = row_times_panels::<MAY_FUSE>(left.row(row), panels);
                    for (panel, sums) in group.clone().zip(&sums) {
                        output.add(row, panel, &part, sums);
                    }
                }
                for (panel, panel_rows) in group.clone().zip(panels) {
                    for first_row in (block.start..single_rows.start).step_by(TILE_ROWS) {
                        let rows = [left.row(first_row), left.row(first_row + 1), left.row(first_row + 2)];
                        let tile = rows_times_panel::<MAY_FUSE>(rows, panel_rows);
                        for (row, sums) in (first_row..).zip(&tile) {
                            output.add(row, panel, &part, sums);
                        }
                    }
                }
            }
        }
    }
}

/// Multiplies one row by 16-bit weights without widening them first. Gives `false`, and does nothing, if it cannot.
fn multiply_row_by_halves(row: &[f32], right: RightOperand, output: &mut Output) -> bool {
    match right.rows {
        PanelRows::Single(_) => return false,
        PanelRows::Bfloat16(rows) => multiply_row_by_half_panels(row, right, rows, widen_bfloat16, output),
        PanelRows::Float16 { rows, scale } => {
            // The scale is a power of two, so it is exact to apply it to the row and not to every weight.
            let mut scaled_row = row.to_vec();
            vectors::scale(&mut scaled_row, *scale);
            if !vectors::all_finite(&scaled_row) {
                return false;
            }
            multiply_row_by_half_panels(&scaled_row, right, rows, widen_float16, output);
        }
    }
    true
}

fn multiply_row_by_half_panels(
    row: &[f32],
    right: RightOperand,
    panel_rows: &[HalfPanelsRow],
    widen: impl Fn(u32x4) -> [f32x4; 2] + Copy,
    output: &mut Output,
) {
    for (group, panels) in pieces(0..right.panel_count(), 2).zip(panel_rows.chunks_exact(right.depth)) {
        for part in pieces(0..right.depth, DEPTH_PER_PART) {
            let sums = row_times_half_panels(&row[part.clone()], &panels[part.clone()], widen);
            for (panel, sums) in group.clone().zip(&sums) {
                output.add(0, panel, &part, sums);
            }
        }
    }
}
