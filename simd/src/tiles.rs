//! The innermost loops of a matrix product. Each keeps its sums in SIMD registers.
//!
//! Nine sums are enough to keep two multiply-add units busy, and leave room for the operands among x86's sixteen
//! registers. A larger tile, or an unrolled loop, makes the browser spill them to memory, and halves the speed.

use wide::{f32x4, u32x4};

use crate::lanes::multiply_add;
use crate::panels::{HalfPanelsRow, PanelRow};

pub(crate) const TILE_ROWS: usize = 3;
/// How many panels a single row is multiplied by at once.
pub(crate) const PANELS_PER_ROW: usize = 3;

/// Three rows of the left operand times one panel: a 3×12 tile of the output.
#[inline(never)]
#[cfg_attr(all(target_arch = "wasm32", feature = "relaxed"), target_feature(enable = "relaxed-simd"))]
pub(crate) fn rows_times_panel<const MAY_FUSE: bool>(
    rows: [&[f32]; TILE_ROWS],
    panel: &[PanelRow],
) -> [PanelRow; TILE_ROWS] {
    let [first, second, third] = rows;
    let mut sums = [PanelRow::default(); TILE_ROWS];
    for (((rights, &a), &b), &c) in panel.iter().zip(first).zip(second).zip(third) {
        for (row, left) in [a, b, c].into_iter().enumerate() {
            for vector in 0..3 {
                sums[row][vector] = multiply_add::<MAY_FUSE>(f32x4::splat(left), rights[vector], sums[row][vector]);
            }
        }
    }
    sums
}

/// One row of the left operand times each of three panels.
#[inline(never)]
#[cfg_attr(all(target_arch = "wasm32", feature = "relaxed"), target_feature(enable = "relaxed-simd"))]
pub(crate) fn row_times_panels<const MAY_FUSE: bool>(
    row: &[f32],
    panels: [&[PanelRow]; PANELS_PER_ROW],
) -> [PanelRow; PANELS_PER_ROW] {
    let [first, second, third] = panels;
    let mut sums = [PanelRow::default(); PANELS_PER_ROW];
    for (((&left, a), b), c) in row.iter().zip(first).zip(second).zip(third) {
        for (panel, rights) in [a, b, c].into_iter().enumerate() {
            for vector in 0..3 {
                sums[panel][vector] = multiply_add::<MAY_FUSE>(f32x4::splat(left), rights[vector], sums[panel][vector]);
            }
        }
    }
    sums
}

/// One row times two panels of 16 bits. Each weight is used once, so it is widened here, and never stored as float32.
#[inline(never)]
#[cfg_attr(all(target_arch = "wasm32", feature = "relaxed"), target_feature(enable = "relaxed-simd"))]
pub(crate) fn row_times_half_panels(
    row: &[f32],
    panels: &[HalfPanelsRow],
    widen: impl Fn(u32x4) -> [f32x4; 2],
) -> [PanelRow; 2] {
    let mut sums = [PanelRow::default(); 2];
    for (&left, halves) in row.iter().zip(panels) {
        let left = f32x4::splat(left);
        for vector in 0..3 {
            for (panel, right) in widen(halves[vector]).into_iter().enumerate() {
                sums[panel][vector] = multiply_add::<true>(left, right, sums[panel][vector]);
            }
        }
    }
    sums
}
