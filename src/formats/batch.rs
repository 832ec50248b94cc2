//! Takes one item of a batch of maps, or the mean of all its items.

use super::FileReader;
use crate::base::error::Result;
use crate::base::tensor::element_count;
use crate::data::analysis::given::{GivenMaps, MAX_NUMBERS, MapsDescription};
use crate::{ensure, error, t};

impl FileReader<'_> {
    /// The maps that `read_item` gives for the chosen item, or their mean. `None` if it gives that for any item.
    pub(super) fn read_batch(
        &mut self,
        batch: usize,
        mut read_item: impl FnMut(&mut Self, usize) -> Result<Option<GivenMaps>>,
    ) -> Result<Option<GivenMaps>> {
        self.reading.batch = batch;
        if !self.options.batch_mean || batch == 1 {
            let item = self.options.batch_item.unwrap_or(0);
            ensure!(item < batch, Input, "error-no-such-item", item = item, last = batch - 1);
            return read_item(self, item);
        }
        let mut sum = BatchSum::default();
        let before = self.clone();
        for item in 0..batch {
            // Each item would repeat the notes, and only some may have padding to choose about.
            let mut reader = before.clone();
            let maps = read_item(&mut reader, item);
            if item == 0 || maps.is_err() || reader.reading.choices.len() > self.reading.choices.len() {
                self.reading = reader.reading;
            }
            let Some(maps) = maps? else { return Ok(None) };
            sum.add(self.file, maps.with_masks_marked())?;
        }
        self.note(t!("note-batch-mean", count = batch));
        sum.mean().map(Some)
    }
}

/// The items so far, which may differ in length. Each is counted from its first token.
#[derive(Default)]
struct BatchSum {
    /// `[layers, heads, queries, keys]`, with as many queries and keys as the longest item has.
    shape: [usize; 4],
    /// −∞ marks a cell that is masked in every item.
    cells: Vec<f32>,
    /// For each row of `cells`, how many items have it.
    row_counts: Vec<u32>,
    description: Option<MapsDescription>,
}

impl BatchSum {
    fn add(&mut self, file: &str, item: GivenMaps) -> Result<()> {
        let [layers, heads, queries, keys] = item.shape();
        ensure!(self.cells.is_empty() || self.shape[..2] == [layers, heads], Input, "error-batch-heads", file = file);
        self.grow_to([layers, heads, queries.max(self.shape[2]), keys.max(self.shape[3])])?;
        let [.., all_queries, all_keys] = self.shape;
        let rows = item.layers.iter().flat_map(|layer| layer.data().chunks_exact(keys));
        for (index, row) in rows.enumerate() {
            let target = index / queries * all_queries + index % queries;
            self.row_counts[target] += u32::from(row.iter().any(|weight| !weight.is_nan()));
            for (sum, weight) in
                self.cells[target * all_keys..].iter_mut().zip(row).filter(|(_, weight)| !weight.is_nan())
            {
                *sum = if sum.is_finite() { *sum + weight } else { *weight };
            }
        }
        let description = self.description.get_or_insert_with(|| item.description.clone());
        description.causal &= item.description.causal;
        if description.sliding_windows != item.description.sliding_windows {
            description.sliding_windows.clear();
        }
        keep_common_tokens(&mut description.query_tokens, item.description.query_tokens);
        keep_common_tokens(&mut description.key_tokens, item.description.key_tokens);
        Ok(())
    }

    fn grow_to(&mut self, shape: [usize; 4]) -> Result<()> {
        if shape == self.shape {
            return Ok(());
        }
        let too_large =
            || error!(Limit, "error-too-large", name = "data", shape = format!("{shape:?}"), most = MAX_NUMBERS);
        let count = element_count(&shape).filter(|&count| count <= MAX_NUMBERS).ok_or_else(too_large)?;
        let [.., old_queries, old_keys] = self.shape;
        let [.., queries, keys] = shape;
        let mut cells = vec![f32::NEG_INFINITY; count];
        let mut row_counts = vec![0; count / keys];
        for (row, &items) in self.row_counts.iter().enumerate() {
            let target = row / old_queries * queries + row % old_queries;
            cells[target * keys..][..old_keys].copy_from_slice(&self.cells[row * old_keys..][..old_keys]);
            row_counts[target] = items;
        }
        *self = Self { shape, cells, row_counts, description: self.description.take() };
        Ok(())
    }

    /// A key that an item lacks counts as a weight of 0 in it, so rows that summed to 1 still do.
    fn mean(mut self) -> Result<GivenMaps> {
        for (row, &items) in self.cells.chunks_exact_mut(self.shape[3]).zip(&self.row_counts) {
            row.iter_mut().for_each(|sum| *sum /= items.max(1) as f32);
        }
        // The first item's warnings are of its own numbers, and the mean gets its own.
        let description = MapsDescription { warnings: Vec::new(), ..self.description.unwrap_or_default() };
        GivenMaps::new(&self.shape, self.cells.len(), |range| self.cells[range].to_vec(), description)
    }
}

/// Labels a position by its number, as in `<3>`, wherever the items have different tokens.
fn keep_common_tokens(common: &mut Option<Vec<String>>, item: Option<Vec<String>>) {
    let (Some(tokens), Some(item)) = (common.as_mut(), item) else { return *common = None };
    for (position, token) in item.into_iter().enumerate() {
        match tokens.get_mut(position) {
            Some(known) if *known != token => *known = format!("<{position}>"),
            Some(_) => {}
            None => tokens.push(token),
        }
    }
}
