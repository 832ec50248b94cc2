//! The ways in which a sheet leaves the page: as LaTeX, as PyTorch, and as tables. None holds a hidden answer.

use yew::prelude::*;

use crate::data::table::{ExportTable, TableCell};
use crate::data::worksheet::{Block, Sheet, Shown, latex, pytorch};
use crate::t;
use crate::ui::export::use_export_table;
use crate::ui::figure_bar::Copyable;
use crate::ui::hooks::{BarDialog, PtrEq, use_dialog_slot, window};

#[derive(PartialEq, Properties)]
pub struct TabledProps {
    pub sheet: PtrEq<Sheet>,
    pub block: Block,
    /// The table's title.
    pub source: String,
    /// The names of the rows and of the columns.
    pub labels: [Vec<String>; 2],
    #[prop_or_default]
    pub children: Html,
}

fn table(sheet: &Sheet, block: Block, [rows, columns]: &[Vec<String>; 2]) -> ExportTable {
    let cell = |row, column| match sheet.shown(block.cell(row, column)) {
        Shown::Value(value) | Shown::Answer { value, .. } if value.is_finite() => {
            TableCell::Number((value + 0.0) as f32)
        }
        Shown::Value(f64::NEG_INFINITY) | Shown::Answer { .. } => "−∞".into(),
        _ => TableCell::Blank,
    };
    let row = |(row, label): (usize, &String)| {
        std::iter::once(label.as_str().into()).chain((0..columns.len()).map(|column| cell(row, column))).collect()
    };
    ExportTable { columns: columns.clone(), rows: rows.iter().enumerate().map(row).collect() }
}

/// Offers a matrix's numbers to the Table dialog and to the CSV export.
#[component]
pub fn Tabled(TabledProps { sheet, block, source, labels, children }: &TabledProps) -> Html {
    let node = use_node_ref();
    use_export_table(&node, {
        let sheet = sheet.clone();
        let block = *block;
        let labels = labels.clone();
        move || table(&sheet, block, &labels)
    });
    html! { <div ref={node} data-source={source.clone()}>{ children.clone() }</div> }
}

#[derive(PartialEq, Properties)]
pub struct CopiesProps {
    pub sheet: PtrEq<Sheet>,
}

/// The copies, both beneath the sheet and in the Export dialog.
#[component]
pub fn Copies(CopiesProps { sheet }: &CopiesProps) -> Html {
    let is_open = use_state(|| false);
    let slot = use_dialog_slot(BarDialog::Export);
    let boxes = || {
        html! {
            <div class="worksheet-copies">
                <Copyable label="LaTeX" hint={t!("worksheet-latex")} text={latex(sheet)} rows="8" />
                <Copyable label="PyTorch" hint={t!("worksheet-pytorch")} text={pytorch(sheet.problem())} rows="8" />
            </div>
        }
    };
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    html! {
        <>
            <div class="worksheet-foot" part="control copy" role="group" aria-label={t!("worksheet-copy")}>
                <button aria-expanded={is_open.to_string()} onclick={toggle}>{ t!("worksheet-copy") }</button>
                <button class="print" onclick={|_| _ = window().print()}>{ t!("worksheet-print") }</button>
                { is_open.then(boxes).unwrap_or_default() }
            </div>
            { slot.map(|slot| slot.fill(boxes())).unwrap_or_default() }
        </>
    }
}
