//! A matrix as a picture, with its name and its shape, and any chosen row, column or cell marked on it.

use std::ops::Range;
use std::rc::Rc;

use yew::prelude::*;

use super::super::stage_facts::shape_text;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::table::ExportTable;
use crate::ui::export::use_export_table;
use crate::ui::hooks::PtrEq;
use crate::ui::views::figure::shortened;
use crate::ui::views::raster::Raster;
use crate::ui::views::text::in_cell;
use crate::ui::views::theme::{Ramp, use_palette};

/// The room that row labels take.
pub const LABEL_WIDTH: f32 = 60.0;
/// Cells at least this wide and high have their numbers printed in them.
pub const MIN_PRINTED_CELL: f32 = 21.0;

/// How numbers become colours.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Colouring {
    /// The ends of the ramp are three times the mean magnitude, so that a few outliers do not blank out the rest.
    #[default]
    Signed,
    /// From 0 to 1.
    Weight,
    /// From 0 to the largest, on a logarithmic scale.
    Log,
}

#[derive(Clone, Default, PartialEq, Properties)]
pub struct Props {
    pub name: AttrValue,
    /// `query`, `key`, `value` or nothing.
    pub role: &'static str,
    /// Rows and columns. `values` may be a sample of them.
    pub shape: [usize; 2],
    /// −∞ is a masked cell.
    pub values: Option<PtrEq<Tensor>>,
    pub colouring: Colouring,
    /// Width and height, in pixels.
    pub size: [f32; 2],
    pub row_labels: Rc<Vec<String>>,
    pub shows_row_labels: bool,
    pub column_labels: Rc<Vec<String>>,
    pub row: Option<usize>,
    pub column: Option<usize>,
    /// Columns to outline, such as one head's.
    pub span: Option<Range<usize>>,
    /// Whether its two factors stand to its left and above it.
    pub is_product: bool,
    /// Receives the row and the column of a click.
    pub on_cell: Option<Callback<[usize; 2]>>,
}

impl Props {
    pub fn of(name: impl Into<AttrValue>, values: Tensor, size: [f32; 2]) -> Self {
        let shape = [values.rows(), values.columns()];
        Self { name: name.into(), shape, values: Some(PtrEq::new(values)), size, ..Self::default() }
    }
}

impl From<Props> for Html {
    fn from(props: Props) -> Self {
        html! { <MatrixView ..props /> }
    }
}

fn masked(values: &Tensor) -> MaskedMatrix {
    let cell = |row, column: usize| Some(values.slice(row)[column]).filter(|value| value.is_finite());
    MaskedMatrix::from_fn(values.rows(), values.columns(), cell)
}

/// Each cell's position on its ramp.
fn positions(values: &Tensor, colouring: Colouring) -> MaskedMatrix {
    let cells = masked(values);
    let largest = cells.largest_magnitude().max(f32::MIN_POSITIVE);
    match colouring {
        Colouring::Weight => cells,
        Colouring::Log => cells.map(|value| value.ln_1p() / largest.ln_1p()),
        Colouring::Signed => {
            let total: f32 = cells.cells().flatten().map(f32::abs).sum();
            let limit = (3.0 * total / cells.cells().flatten().count().max(1) as f32).clamp(f32::MIN_POSITIVE, largest);
            cells.map(|value| 0.5 + 0.5 * value / limit)
        }
    }
}

/// Sets the names of weight matrices, such as `W_Q`, with real subscripts.
pub fn with_subscripts(text: &str) -> Html {
    let mut pieces = text.split("W_");
    let first = pieces.next().unwrap_or_default();
    let after_w = |piece: &str| {
        let (subscript, rest) =
            piece.split_at(piece.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(piece.len()));
        html! { <>{ "W" }<sub>{ subscript }</sub>{ rest }</> }
    };
    html! { <>{ first }{ for pieces.map(after_w) }</> }
}

/// A number in at most five characters.
fn printed(value: f32, colouring: Colouring) -> String {
    match value.abs() {
        f32::INFINITY => "−∞".to_owned(),
        _ if colouring == Colouring::Weight => in_cell(value),
        ..9.95 => format!("{value:.1}").replace('-', "−"),
        _ => format!("{value:.0}").replace('-', "−"),
    }
}

#[component]
pub fn MatrixView(props: &Props) -> Html {
    let &Props { role, shape: [rows, columns], size: [width, height], colouring, row, column, .. } = props;
    let root = use_node_ref();
    let palette = use_palette();
    let ramp = if colouring == Colouring::Signed { Ramp::Signed } else { Ramp::Weight };
    let positions = use_memo((props.values.clone(), colouring), |(values, colouring)| {
        values.as_ref().map(|values| PtrEq::new(positions(values, *colouring)))
    });
    // A sample of a weight matrix would pass for the whole in a table, so only whole matrices are offered.
    let whole = props.values.clone().filter(|values| values.shape() == props.shape);
    let table_view = if whole.is_some() { root.clone() } else { NodeRef::default() };
    use_export_table(&table_view, {
        let whole = whole.clone();
        let labels = [props.row_labels.clone(), props.column_labels.clone()];
        move || {
            let cells = whole.as_ref().map_or_else(|| MaskedMatrix::from_fn(0, 0, |_, _| None), |whole| masked(whole));
            ExportTable::from_map(&cells, &labels[0], &labels[1])
        }
    });

    let cell_width = width / columns as f32;
    let cell_height = height / rows as f32;
    let text = |value: f32| format!("{value:.1}");
    let outline = |class: &'static str, rows: Range<usize>, columns: Range<usize>| {
        // A thin column's outline is widened, so that the column shows inside it.
        let [left, right] = [columns.start, columns.end].map(|column| column as f32 * cell_width);
        let extra = (4.0 - (right - left)).max(0.0) / 2.0;
        html! {
            <rect {class} x={text(left - extra)} y={text(rows.start as f32 * cell_height)}
                width={text(right - left + 2.0 * extra)} height={text(rows.len() as f32 * cell_height)} />
        }
    };
    let chosen = match (row, column) {
        (None, None) => Html::default(),
        _ => outline("chosen", row.map_or(0..rows, |row| row..row + 1), column.map_or(0..columns, |at| at..at + 1)),
    };
    // The first factor's row and the second's column run on to the cell that they make.
    let guides = row.zip(column).filter(|_| props.is_product).map(|(row, column)| {
        let [x, y] = [(column as f32 + 0.5) * cell_width, (row as f32 + 0.5) * cell_height];
        format!("M-8 {y:.1}H{:.1}M{x:.1} -8V{:.1}", column as f32 * cell_width, row as f32 * cell_height)
    });
    let number = |values: &Tensor, index: usize| {
        let [row, column] = [index / columns, index % columns];
        let position = positions.as_ref().as_ref().and_then(|positions| positions.get(row, column));
        let class = match position.zip(palette.as_ref()) {
            None => "masked",
            Some((position, palette)) if palette.is_dark_at(ramp, position) => "on-dark",
            Some(_) => "on-light",
        };
        html! {
            <text {class} x={text((column as f32 + 0.5) * cell_width)} y={text((row as f32 + 0.5) * cell_height)}>
                { printed(values.data()[index], colouring) }
            </text>
        }
    };
    let numbers = whole.filter(|_| cell_width.min(cell_height) >= MIN_PRINTED_CELL);
    let numbers = numbers.iter().flat_map(|values| (0..rows * columns).map(move |index| number(values, index)));
    let row_label = |(index, label): (usize, &String)| {
        let class = classes!("token", "row-label", (row == Some(index)).then_some("chosen"));
        html! { <text {class} x="-6" y={text((index as f32 + 0.5) * cell_height)}>{ shortened(label, 8) }</text> }
    };
    let column_label = |(index, label): (usize, &String)| {
        let class = classes!("token", "column-label", (column == Some(index)).then_some("chosen"));
        let transform = format!("translate({:.1} -7) rotate(-45)", (index as f32 + 0.4) * cell_width);
        html! { <text {class} {transform}>{ shortened(label, 7) }</text> }
    };
    let onclick = props.on_cell.as_ref().map(|on_cell| {
        on_cell.reform(move |event: MouseEvent| {
            let row = (event.offset_y() as f32 / cell_height) as usize;
            let column = (event.offset_x() as f32 / cell_width) as usize;
            [row.min(rows - 1), column.min(columns - 1)]
        })
    });
    let class = classes!(
        "model-matrix",
        props.shows_row_labels.then_some("has-row-labels"),
        (!props.column_labels.is_empty()).then_some("has-column-labels"),
        onclick.is_some().then_some("clickable")
    );
    html! {
        <div ref={root} {class}>
            <p class="name">
                <b class={role}>{ with_subscripts(&props.name) }</b>
                { " " }
                <span class="note">{ shape_text(&props.shape) }</span>
            </p>
            <div class="model-cells">
                { (*positions).clone().map(|positions| html! { <Raster {positions} {ramp} /> }).unwrap_or_default() }
                <svg width={text(width)} height={text(height)} aria-hidden="true" {onclick}>
                    <rect class={classes!("edge", role)} width={text(width)} height={text(height)} />
                    <g class={classes!((cell_width < 30.0).then_some("small"))}>{ for numbers }</g>
                    <g>{ for props.row_labels.iter().enumerate().filter(|_| props.shows_row_labels).map(row_label) }</g>
                    <g>{ for props.column_labels.iter().enumerate().map(column_label) }</g>
                    <g>{ props.span.clone().map(|span| outline("span", 0..rows, span)).unwrap_or_default() }</g>
                    <g>{ guides.map(|d| html! { <path class="guide" {d} /> }).unwrap_or_default() }</g>
                    <g>{ chosen }</g>
                </svg>
            </div>
        </div>
    }
}
