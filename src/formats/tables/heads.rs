//! Numbers the heads of a list that has a `layer` or `head` column.

use std::collections::{BTreeMap, BTreeSet};

use super::list::ListTable;
use super::rows::Row;
use crate::formats::FileReader;
use crate::t;

/// The layers and heads that a list's rows name, each counted from 0 in rising order.
pub struct HeadIndex {
    pub layer_column: Option<usize>,
    pub head_column: Option<usize>,
    /// From the file's own `[layer, head]` to that head's index among the heads of all layers.
    indices: BTreeMap<[u32; 2], usize>,
}

impl HeadIndex {
    /// A row's `[layer, head]` as the file numbers them. A missing column counts as 0.
    fn layer_and_head(&self, row: &Row) -> [u32; 2] {
        [self.layer_column, self.head_column]
            .map(|column| column.and_then(|column| row.number(column)).unwrap_or(0.0) as u32)
    }

    /// The index of a row's head among the heads of all layers.
    pub fn index_of(&self, row: &Row) -> usize {
        self.indices[&self.layer_and_head(row)]
    }

    pub fn count(&self) -> usize {
        self.indices.len()
    }

    /// How many heads each layer has.
    pub fn counts_by_layer(&self) -> Vec<usize> {
        let heads: Vec<&[u32; 2]> = self.indices.keys().collect();
        heads.chunk_by(|[layer, _], [next_layer, _]| layer == next_layer).map(<[_]>::len).collect()
    }
}

impl FileReader<'_> {
    /// Finds the heads that `rows` name. A `layer` or `head` column counts only if it holds whole numbers.
    pub(super) fn index_heads(&mut self, list: &ListTable, rows: &[&Row]) -> HeadIndex {
        let usable = |column: Option<usize>| {
            column.filter(|column| !list.ends.contains(column) && rows.iter().all(|row| row.is_index(*column)))
        };
        let mut heads = HeadIndex {
            layer_column: usable(list.roles.layer),
            head_column: usable(list.roles.head),
            indices: BTreeMap::new(),
        };
        let in_file: BTreeSet<[u32; 2]> = rows.iter().map(|row| heads.layer_and_head(row)).collect();
        heads.indices = in_file.iter().copied().zip(0..).collect();
        let layers = heads.counts_by_layer().into_iter().enumerate();
        let renumbered = layers.flat_map(|(layer, count)| (0..count as u32).map(move |head| [layer as u32, head]));
        if let Some(&[layer, head]) = in_file.first()
            && !renumbered.eq(in_file.iter().copied())
        {
            self.note(t!("note-heads-renumbered", layer = layer as usize, head = head as usize));
        }
        heads
    }
}
