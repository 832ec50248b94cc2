//! Matrix products, `[rows, depth] × [depth, columns]`. The GPU's version is `shaders/shared/tile.wgsl`.
//!
//! The output is computed one 4×8 tile at a time. So that the inner loop reads memory in order, the left operand is
//! packed into strips of four rows, and the right operand into panels of eight columns. A tile takes eight SIMD
//! registers, which leaves room for both operands among sixteen. A larger tile would spill to memory.
//!
//! Weights of 16 bits stay so in their panels, and are widened to float32 on their way into the product. The sums and
//! their order are the same either way, and so are the results.

use std::borrow::Cow;
use std::convert::identity;
use std::ops::Range;

use wide::{f32x4, u32x4};

use crate::halves::{Float16Packing, HalfFormat, widen_bfloat16, widen_float16};
use crate::lanes::{load, store};
use crate::math::{Activation, activate};

const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 8;
/// How much of the left operand is packed at a time: about 512 KB, so that it stays in the L2 cache.
const BLOCK_FLOATS: usize = 1 << 17;

/// Eight neighbouring numbers of one row.
type TileRow = [f32x4; 2];
/// The same in 16 bits. Lane `i` has column `i` in its low half, and column `i + 4` in its high half.
type HalfTileRow = u32x4;

/// A borrowed row-major matrix, which may be some of the columns of a wider one.
#[derive(Clone, Copy)]
pub struct MatrixView<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
    /// How far apart the starts of two consecutive rows are in `values`.
    pub row_stride: usize,
}

impl<'a> MatrixView<'a> {
    pub fn new(values: &'a [f32], rows: usize, columns: usize) -> Self {
        Self { values, rows, columns, row_stride: columns }
    }

    pub fn row(&self, index: usize) -> &'a [f32] {
        &self.values[index * self.row_stride..][..self.columns]
    }

    /// The view of only these rows.
    pub fn slice_rows(self, rows: Range<usize>) -> Self {
        Self { values: &self.values[rows.start * self.row_stride..], rows: rows.len(), ..self }
    }

    /// The numbers of the transpose, `[columns, rows]`.
    pub fn transposed(&self) -> Vec<f32> {
        let mut transposed = vec![0.0; self.columns * self.rows];
        let mut strip = vec![[0.0; TILE_ROWS]; self.columns];
        for first in (0..self.rows).step_by(TILE_ROWS) {
            self.interleave(first, &mut strip);
            for (row, &four) in transposed.chunks_exact_mut(self.rows).zip(&strip) {
                store(&mut row[first..], f32x4::from_array(four));
            }
        }
        transposed
    }

    /// Writes the `N` rows from `first` to `packed`, transposed. Past the last row, that row is repeated, which is
    /// harmless because the results for such rows are never stored.
    fn interleave<const N: usize>(&self, first: usize, packed: &mut [[f32; N]]) {
        let rows: [&[f32]; N] = std::array::from_fn(|offset| self.row((first + offset).min(self.rows - 1)));
        // Columns are transposed in 4×4 blocks, and the last few one at a time.
        let (blocks, rest) = packed.as_chunks_mut::<4>();
        let (row_groups, _) = rows.as_chunks::<4>();
        for (group, rows) in row_groups.iter().enumerate() {
            for (index, block) in blocks.iter_mut().enumerate() {
                let [a, b, c, d] = rows;
                let four = |row: &[f32]| load(&row[4 * index..][..4], 0.0);
                for (column, four) in block.iter_mut().zip(f32x4::transpose([four(a), four(b), four(c), four(d)])) {
                    store(&mut column[4 * group..], four);
                }
            }
        }
        for (column, packed) in (4 * blocks.len()..).zip(rest) {
            *packed = std::array::from_fn(|offset| rows[offset][column]);
        }
    }
}

/// A `[depth, columns]` right operand, cut into panels of eight columns that are each contiguous.
pub struct Panels {
    depth: usize,
    columns: usize,
    rows: PanelRows,
}

/// Each panel's `depth` rows, panel after panel.
enum PanelRows {
    Single(Vec<TileRow>),
    Bfloat16(Vec<HalfTileRow>),
    Float16 { rows: Vec<HalfTileRow>, scale: f32 },
}

/// The first `columns` columns of some `Panels`, ready to be multiplied.
#[derive(Clone, Copy)]
pub struct RightOperand<'a> {
    depth: usize,
    columns: usize,
    rows: &'a PanelRows,
}

impl Panels {
    /// The first `columns` columns, or all of them if there are fewer.
    pub fn first_columns(&self, columns: usize) -> RightOperand<'_> {
        RightOperand { depth: self.depth, columns: columns.min(self.columns), rows: &self.rows }
    }

    /// Packs a matrix that is stored `[depth, columns]`, as a head's values are.
    pub fn new(matrix: MatrixView) -> Self {
        let mut values = Vec::with_capacity(matrix.rows * matrix.columns.div_ceil(TILE_COLUMNS));
        for first in (0..matrix.columns).step_by(TILE_COLUMNS) {
            values.extend((0..matrix.rows).map(|row| load_eight(matrix.row(row), first)));
        }
        Self { depth: matrix.rows, columns: matrix.columns, rows: PanelRows::Single(values) }
    }

    /// Packs a matrix that is stored `[columns, depth]`, as a linear layer's weights and a head's keys are.
    pub fn transposed(matrix: MatrixView) -> Self {
        let mut values: Vec<TileRow> = bytemuck::zeroed_vec(matrix.columns * matrix.rows.div_ceil(TILE_COLUMNS));
        for (index, panel) in values.chunks_exact_mut(matrix.columns).enumerate() {
            matrix.interleave::<TILE_COLUMNS>(index * TILE_COLUMNS, bytemuck::cast_slice_mut(panel));
        }
        Self { depth: matrix.columns, columns: matrix.rows, rows: PanelRows::Single(values) }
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
        let panel = self.first_columns(self.columns).panel(index, &mut widened);
        panel.iter().map(|eight| bytemuck::cast_ref::<_, [f32; TILE_COLUMNS]>(eight)[index % TILE_COLUMNS]).collect()
    }
}

fn half_panels(halves: &[u16], columns: usize, depth: usize, pack: impl Fn(u16) -> u16) -> Vec<HalfTileRow> {
    let mut rows = Vec::with_capacity(depth * columns.div_ceil(TILE_COLUMNS));
    for first in (0..columns).step_by(TILE_COLUMNS) {
        // Past the last column, that column is repeated.
        let column = |offset: usize| &halves[(first + offset).min(columns - 1) * depth..][..depth];
        let eight: [&[u16]; TILE_COLUMNS] = std::array::from_fn(column);
        let number = |row: usize, column: usize| u32::from(pack(eight[column][row]));
        let pair = |row: usize, lane: usize| number(row, lane) | number(row, lane + 4) << 16;
        rows.extend((0..depth).map(|row| u32x4::from_array([pair(row, 0), pair(row, 1), pair(row, 2), pair(row, 3)])));
    }
    rows
}

impl<'a> RightOperand<'a> {
    /// Where the panel that holds a column lies among all the panels' rows.
    fn panel_rows(self, column: usize) -> Range<usize> {
        let start = column / TILE_COLUMNS * self.depth;
        start..start + self.depth
    }

    /// The panel that holds a column, as float32. One of 16 bits is written to `widened` first.
    fn panel<'b>(self, column: usize, widened: &'b mut Vec<TileRow>) -> &'b [TileRow]
    where
        'a: 'b,
    {
        let panel = self.panel_rows(column);
        widened.clear();
        match self.rows {
            PanelRows::Single(rows) => return &rows[panel],
            PanelRows::Bfloat16(rows) => widened.extend(rows[panel].iter().map(|&row| widen_bfloat16(row))),
            PanelRows::Float16 { rows, scale } => {
                widened.extend(rows[panel].iter().map(|&row| widen_float16(row).map(|four| four * *scale)));
            }
        }
        widened
    }

    /// What `row_times_panel` takes for this row. Float16's scale is a power of two, so it is exact to apply it to the
    /// row, and not to every weight. `None` if that overflows.
    fn scaled_row(self, row: &[f32]) -> Option<Cow<'_, [f32]>> {
        let PanelRows::Float16 { scale, .. } = self.rows else { return Some(row.into()) };
        let scaled: Vec<f32> = row.iter().map(|number| number * scale).collect();
        scaled.iter().all(|number| number.is_finite()).then_some(scaled.into())
    }

    /// One row times the panel that holds a column. Each weight is used once, so it is widened in the inner loop.
    fn row_times_panel(self, row: &[f32], column: usize) -> TileRow {
        let (strip, _) = row.as_chunks::<1>();
        let panel = self.panel_rows(column);
        let [sums] = match self.rows {
            PanelRows::Single(rows) => tile(strip, &rows[panel], identity),
            PanelRows::Bfloat16(rows) => tile(strip, &rows[panel], widen_bfloat16),
            PanelRows::Float16 { rows, .. } => tile(strip, &rows[panel], widen_float16),
        };
        sums
    }
}

/// The eight numbers from `first`, with zeros past the end of `values`.
#[inline(always)]
fn load_eight(values: &[f32], first: usize) -> TileRow {
    [first, first + 4].map(|start| load(values.get(start..).unwrap_or(&[]), 0.0))
}

/// Writes `activation(left · right + bias)` to `output`. `bias` may be empty.
pub fn linear(left: MatrixView, right: RightOperand, bias: &[f32], activation: Activation, output: &mut [f32]) {
    multiply(left, right, bias, output, right.columns, |sum| activate(activation, sum));
}

/// Writes `scale · left · right` to `output`, whose rows are `output_stride` apart.
pub fn product(left: MatrixView, right: RightOperand, scale: f32, output: &mut [f32], output_stride: usize) {
    multiply(left, right, &[], output, output_stride, |sum| sum * scale);
}

/// Writes `epilogue(left · right + bias)` to `output`.
fn multiply(
    left: MatrixView,
    right: RightOperand,
    bias: &[f32],
    output: &mut [f32],
    output_stride: usize,
    epilogue: impl Fn(f32x4) -> f32x4,
) {
    debug_assert_eq!(left.columns, right.depth);
    let first_columns = || (0..right.columns).step_by(TILE_COLUMNS);
    let mut write = |row: usize, first_column: usize, [low, high]: TileRow, [bias_low, bias_high]: TileRow| {
        let width = TILE_COLUMNS.min(right.columns - first_column);
        let target = &mut output[row * output_stride + first_column..][..width];
        store(target, epilogue(low + bias_low));
        store(&mut target[width.min(4)..], epilogue(high + bias_high));
    };
    // A generated token is one row, for which a whole tile would do four times the work.
    if left.rows == 1
        && let Some(row) = right.scaled_row(left.row(0))
    {
        for first_column in first_columns() {
            write(0, first_column, right.row_times_panel(&row, first_column), load_eight(bias, first_column));
        }
        return;
    }
    let block_rows = (BLOCK_FLOATS / right.depth).max(1).next_multiple_of(TILE_ROWS);
    let mut strips = vec![[0.0; TILE_ROWS]; block_rows.min(left.rows).div_ceil(TILE_ROWS) * right.depth];
    let mut widened = Vec::new();
    for block in (0..left.rows).step_by(block_rows) {
        let strip_rows = (block..left.rows.min(block + block_rows)).step_by(TILE_ROWS);
        for (first_row, strip) in strip_rows.clone().zip(strips.chunks_exact_mut(right.depth)) {
            left.interleave(first_row, strip);
        }
        for first_column in first_columns() {
            let panel = right.panel(first_column, &mut widened);
            let bias = load_eight(bias, first_column);
            for (first_row, strip) in strip_rows.clone().zip(strips.chunks_exact(right.depth)) {
                for (row, sums) in (first_row..left.rows).zip(tile(strip, panel, identity)) {
                    write(row, first_column, sums, bias);
                }
            }
        }
    }
}

/// Multiplies a strip by a panel, giving `ROWS` rows of eight columns. The depth is summed in parts, which keeps
/// rounding error from growing with it.
fn tile<const ROWS: usize, Row: Copy>(
    strip: &[[f32; ROWS]],
    panel: &[Row],
    widen: impl Fn(Row) -> TileRow + Copy,
) -> [TileRow; ROWS] {
    const DEPTH_PER_PART: usize = 512;
    let parts = strip.chunks(DEPTH_PER_PART).zip(panel.chunks(DEPTH_PER_PART));
    let parts = parts.map(|(strip, panel)| partial_tile(strip, panel, widen));
    let add = |a: [TileRow; ROWS], b: [TileRow; ROWS]| {
        std::array::from_fn(|row| [a[row][0] + b[row][0], a[row][1] + b[row][1]])
    };
    parts.reduce(add).unwrap_or([TileRow::default(); ROWS])
}

/// The inner loop, which sums the outer products of a strip's columns with a panel's rows.
#[inline(never)]
fn partial_tile<const ROWS: usize, Row: Copy>(
    strip: &[[f32; ROWS]],
    panel: &[Row],
    widen: impl Fn(Row) -> TileRow,
) -> [TileRow; ROWS] {
    let mut sums = [[f32x4::ZERO; 2]; ROWS];
    for (lefts, &row) in strip.iter().zip(panel) {
        let [low, high] = widen(row);
        for (sum, &left) in sums.iter_mut().zip(lefts) {
            let left = f32x4::splat(left);
            sum[0] += left * low;
            sum[1] += left * high;
        }
    }
    sums
}
