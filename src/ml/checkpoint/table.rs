//! Embedding tables. They are held in slabs that fit any GPU, and until those arrive, single rows stand in.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::format::upload_rows;
use super::reader::{Span, SpanConsumer};
use super::store::{Parameter, ParameterStore};
use crate::base::error::Result;
use crate::data::architecture::Module;
use crate::ml::backend::{Backend, Matrix, Weights};

/// The hub limits requests for each address, which a class shares. Past either count, the whole table is read.
const MAX_ROW_REQUESTS_PER_TEXT: usize = 48;
const MAX_ROW_REQUESTS_PER_MODEL: usize = 500;

/// `[rows, d_model]`, as the weight of an `nn.Embedding`.
pub struct EmbeddingTable {
    pub rows: usize,
    pub d_model: usize,
    pub rows_per_slab: usize,
    pub slabs: Vec<Rc<Parameter>>,
    pub(super) single_rows: RefCell<HashMap<usize, Weights>>,
}

impl EmbeddingTable {
    pub fn module(&self) -> Module {
        let Self { rows, d_model, .. } = *self;
        Module { name: self.slabs[0].module_name().to_owned(), shape: vec![rows, d_model], parameters: rows * d_model }
    }

    /// Whether it is small enough that reading it whole beats a request for each row.
    fn is_small(&self) -> bool {
        self.rows * self.d_model <= 1 << 15
    }

    fn slab_of(&self, row: usize) -> &Rc<Parameter> {
        &self.slabs[row / self.rows_per_slab]
    }

    /// The weights that hold a row, if any have arrived, and the row's index in them.
    fn find(&self, row: usize) -> Option<(Weights, usize)> {
        match self.slab_of(row) {
            slab if slab.is_loaded() => Some((slab.weights(0).clone(), row % self.rows_per_slab)),
            _ => self.single_rows.borrow().get(&row).map(|weights| (weights.clone(), 0)),
        }
    }
}

/// The rows of one table that a text uses, one for each token.
pub struct Lookup<'a> {
    pub table: &'a EmbeddingTable,
    pub rows: Vec<usize>,
}

impl Lookup<'_> {
    /// `[tokens, d_model]`, after `ParameterStore::load_rows`.
    pub fn gather(&self, backend: &dyn Backend) -> Matrix {
        backend.gather(&self.rows.iter().map(|&row| self.table.find(row).expect("rows are loaded")).collect::<Vec<_>>())
    }
}

/// One row that is read by itself.
struct SingleRow<'a> {
    backend: &'a dyn Backend,
    table: &'a EmbeddingTable,
    index: usize,
    span: Span,
}

impl SpanConsumer for SingleRow<'_> {
    fn span(&self) -> &Span {
        &self.span
    }

    fn on_arrival(&self, bytes: &[u8]) -> Result<()> {
        let slab = self.table.slab_of(self.index);
        let row = upload_rows(self.backend, slab.float, bytes, self.table.d_model).ok_or_else(|| slab.not_finite())?;
        self.table.single_rows.borrow_mut().insert(self.index, row);
        Ok(())
    }
}

/// What to read so that every row of some lookups is there.
#[derive(Default)]
struct RowPlan<'a> {
    rows: Vec<SingleRow<'a>>,
    slabs: Vec<Rc<Parameter>>,
}

impl ParameterStore {
    /// With `read_rows` off, whole tables are read, so that requests do not reveal the text.
    pub async fn load_rows(&self, lookups: &[Lookup<'_>], read_rows: bool) -> Result<()> {
        let plan = self.plan_rows(lookups, read_rows);
        self.row_requests.set(self.row_requests.get() + self.reader.count_requests(&plan.rows));
        futures::try_join!(self.reader.read_spans(&plan.rows), self.load(&plan.slabs))?;
        Ok(())
    }

    /// Bytes that `load_rows` would take from the network.
    pub fn row_download_bytes(&self, lookups: &[Lookup<'_>], read_rows: bool) -> u64 {
        let plan = self.plan_rows(lookups, read_rows);
        let rows = plan.rows.iter().filter(|row| self.reader.needs_download(&row.span));
        rows.map(|row| row.span.byte_count()).sum::<u64>() + self.download_bytes(&plan.slabs)
    }

    fn plan_rows<'a>(&'a self, lookups: &[Lookup<'a>], read_rows: bool) -> RowPlan<'a> {
        let mut plan = RowPlan::default();
        let allowed = MAX_ROW_REQUESTS_PER_TEXT.min(MAX_ROW_REQUESTS_PER_MODEL.saturating_sub(self.row_requests.get()));
        for &Lookup { table, ref rows } in lookups {
            let missing: BTreeSet<usize> = rows.iter().copied().filter(|&row| table.find(row).is_none()).collect();
            let (in_cached_slabs, single): (Vec<_>, Vec<_>) =
                missing.into_iter().partition(|&row| self.reader.is_cached(&table.slab_of(row).span));
            let single: Vec<_> = single.into_iter().map(|index| self.row(table, index)).collect();
            if read_rows && !table.is_small() && self.reader.count_requests(&single) <= allowed {
                plan.rows.extend(single);
                plan.slabs.extend(in_cached_slabs.into_iter().map(|row| table.slab_of(row).clone()));
            } else {
                plan.slabs.extend(table.slabs.iter().cloned());
            }
        }
        plan.slabs.dedup_by(|a, b| Rc::ptr_eq(a, b));
        plan
    }

    fn row<'a>(&'a self, table: &'a EmbeddingTable, index: usize) -> SingleRow<'a> {
        let first = &table.slabs[0];
        let row_bytes = table.d_model as u64 * first.float.element_size();
        let start = first.span.start + index as u64 * row_bytes;
        SingleRow {
            backend: &*self.backend,
            table,
            index,
            span: Span { start, end: start + row_bytes, ..first.span.clone() },
        }
    }
}
