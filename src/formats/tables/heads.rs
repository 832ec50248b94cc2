//! The layers and heads that a list's columns name.

use std::collections::{BTreeMap, BTreeSet};

use super::list::List;
use super::rows::Row;
use crate::formats::Reader;
use crate::t;

/// The layers and heads that a list's rows name, each counted from 0 in rising order.
pub struct Heads {
    pub layer_column: Option<usize>,
    pub head_column: Option<usize>,
    /// By the file's own numbers, the place of each head among all.
    places: BTreeMap<[u32; 2], usize>,
}

impl Heads {
    fn numbers(&self, row: &Row) -> [u32; 2] {
        [self.layer_column, self.head_column]
            .map(|column| column.and_then(|column| row.number(column)).unwrap_or(0.0) as u32)
    }

    pub fn place(&self, row: &Row) -> usize {
        self.places[&self.numbers(row)]
    }

    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn in_each_layer(&self) -> Vec<usize> {
        let numbers: Vec<&[u32; 2]> = self.places.keys().collect();
        numbers.chunk_by(|a, b| a[0] == b[0]).map(<[_]>::len).collect()
    }
}

impl Reader<'_> {
    /// A `layer` or `head` column counts only if it holds whole numbers. Otherwise it is left out like any other.
    pub(super) fn heads(&mut self, list: &List, rows: &[&Row]) -> Heads {
        let usable = |column: Option<usize>| {
            column.filter(|column| !list.ends.contains(column) && rows.iter().all(|row| row.is_whole(*column)))
        };
        let mut heads = Heads {
            layer_column: usable(list.roles.layer),
            head_column: usable(list.roles.head),
            places: BTreeMap::new(),
        };
        let numbers: BTreeSet<[u32; 2]> = rows.iter().map(|row| heads.numbers(row)).collect();
        heads.places = numbers.iter().copied().zip(0..).collect();
        let in_order = heads.in_each_layer().into_iter().enumerate();
        let in_order = in_order.flat_map(|(layer, count)| (0..count as u32).map(move |head| [layer as u32, head]));
        if let Some(&[layer, head]) = numbers.first().filter(|_| !in_order.eq(numbers.iter().copied())) {
            self.note(t!("note-heads-renumbered", layer = layer as usize, head = head as usize));
        }
        heads
    }
}
