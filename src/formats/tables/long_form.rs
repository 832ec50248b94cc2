//! A list as attention maps, with a cell on each row: a query, a key and a weight, and perhaps a layer and a head.

use std::collections::HashSet;
use std::ops::Range;

use super::list::List;
use super::positions::shared_grid;
use super::rows::Row;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::base::tensor::element_count;
use crate::data::analysis::given::{GivenMaps, MapsDescription};
use crate::data::model_info::AttentionKind;
use crate::data::reading::{DataKind, Reading, Switch};
use crate::formats::Reader;
use crate::formats::numbers::Notation;
use crate::{ensure, error, t};

/// A map of more cells than this must have a fair share of them listed.
const MOST_CELLS_UNLISTED: usize = 1 << 24;

struct Found {
    maps: GivenMaps,
    /// Every pair of a query and a key has a row, or in a causal map, every pair that is not masked.
    is_complete: bool,
}

impl Reader<'_> {
    /// The maps, if the list is taken for some, and not for a graph.
    pub(super) fn long_form(&mut self, list: &List) -> Result<Option<GivenMaps>> {
        let is_asked_for = self.options.form == Some(DataKind::Map) && self.options.asked(Switch::Layout).is_some();
        let is_named = list.roles.says_attention || is_asked_for;
        // On a copy, so that a list that stays a graph keeps none of this reading.
        let mut trial = self.clone();
        let found = match trial.maps_of_list(list, is_named).transpose() {
            Some(found) if is_named || found.is_ok() => found,
            _ => return Ok(None),
        };
        let has_heads = list.roles.layer.or(list.roles.head).is_some();
        let is_likely = match &found {
            Ok(found) if list.roles.says_attention => found.is_complete || has_heads,
            // A star or a list of counts may have a row for every pair too.
            Ok(Found { maps, .. }) => {
                let has_fractions = maps.layers[0].data().iter().any(|weight| weight.fract() != 0.0);
                has_fractions && maps.queries.len().min(maps.keys.len()) > 1 && maps.description.warnings.is_empty()
            }
            Err(error) => list.roles.says_attention && error.message.key != "error-no-weight",
        };
        if self.settle(if is_likely { DataKind::Map } else { DataKind::Graph }) == DataKind::Graph {
            return Ok(None);
        }
        self.reading = Reading { other: self.reading.other, ..trial.reading };
        found.map(|found| Some(found.maps))
    }

    /// The rows of the chosen item, if a column names the items of a batch.
    fn rows_of_item<'a>(&mut self, list: &List<'a>, column: Option<usize>) -> Result<Vec<&'a Row>> {
        let item_of = |row: &'a Row| column.map_or("", |column| row.cell(column).trim());
        let mut seen = HashSet::new();
        let items: Vec<&str> = list.rows.iter().map(|row| item_of(row)).filter(|item| seen.insert(*item)).collect();
        let item = items[self.choose_item(items.len())?];
        Ok(list.rows.iter().copied().filter(|row| item_of(row) == item).collect())
    }

    /// `None` if some pairs have no row, unless `may_be_sparse`.
    fn maps_of_list(&mut self, list: &List, may_be_sparse: bool) -> Result<Option<Found>> {
        let item_column = list.roles.item.filter(|column| !list.ends.contains(column));
        let rows = self.rows_of_item(list, item_column)?;
        let heads = self.heads(list, &rows);
        // Beside the columns of positions there may be columns of tokens.
        let token_columns = [0, 1].map(|axis| match list.roles.ends[axis][..] {
            [first, .., last] if first == list.ends[axis] => Some(last),
            _ => None,
        });
        let taken = [item_column, heads.layer_column, heads.head_column, token_columns[0], token_columns[1]];
        let fields = list.other_columns(&taken);
        let weight = self.choose_weight(&fields, None)?.and_then(|weight| fields[weight].column);
        let weight = weight.ok_or_else(|| error!(Input, "error-no-weight", file = self.file))?;
        let notation = self.notation(rows.iter().map(|row| row.cell(weight)), list.table.separator)?;

        let mut groups = vec![Vec::new(); heads.count()];
        rows.iter().for_each(|&row| groups[heads.place(row)].push(row));
        let (mut grid, listed) =
            shared_grid(groups, list.ends).ok_or_else(|| error!(Input, "error-repeated-cells", file = self.file))?;
        let is_complete = grid.is_complete() && listed.iter().all(|head| head.rows.len() == grid.places.len());
        if !is_complete && !may_be_sparse {
            return Ok(None);
        }
        let [queries, keys] = grid.sides();
        let in_each_layer = heads.in_each_layer();
        let most_heads = in_each_layer.iter().copied().max().unwrap_or(1);
        let shape = [in_each_layer.len(), most_heads, queries, keys];
        let most = MOST_CELLS_UNLISTED.max(100 * rows.len());
        let count = element_count(&shape).filter(|&count| count <= most);
        let count = count.ok_or_else(|| error!(Limit, "error-header-claims", file = self.file, most = most))?;

        let mut numbers = vec![f32::NEG_INFINITY; count];
        let slots = in_each_layer
            .iter()
            .enumerate()
            .flat_map(|(layer, &own)| (0..own).map(move |head| layer * most_heads + head));
        let mut named = [false; 2];
        for (slot, head) in slots.zip(&listed) {
            let map = &mut numbers[slot * queries * keys..][..queries * keys];
            map.fill(0.0);
            for (row, place) in head.rows.iter().zip(&head.places) {
                map[place[0] * keys + place[1]] = self.value(row, weight, notation)?;
                for (axis, column) in
                    token_columns.iter().enumerate().filter_map(|(axis, column)| Some((axis, (*column)?)))
                {
                    row.cell(column).clone_into(&mut grid.tokens[axis][place[axis]]);
                    named[axis] = true;
                }
            }
        }
        if !is_complete {
            self.note(t!("note-cells-unlisted", count = heads.count() * queries * keys - rows.len()));
        }
        self.reading.kinds = vec![AttentionKind::SelfAttention];
        let causal = is_complete && grid.is_triangle();
        let [query_tokens, key_tokens] =
            [0, 1].map(|axis| (named[axis] || !grid.is_numbered).then(|| grid.tokens[axis].clone()));
        let description = MapsDescription { query_tokens, key_tokens, causal, ..MapsDescription::default() };
        let maps = GivenMaps::new(&shape, count, |range: Range<usize>| numbers[range].to_vec(), description)?;
        Ok(Some(Found { maps, is_complete }))
    }

    /// A weight, or −∞ for a masked score.
    pub(super) fn value(&self, row: &Row, column: usize, notation: Notation) -> Result<f32> {
        let value = notation.parse(row.cell(column)).filter(|&value| value < f32::INFINITY);
        let cell = || excerpt(row.cell(column));
        ensure!(
            value.is_some(),
            Input,
            "error-cell",
            file = self.file,
            line = row.line,
            column = column + 1,
            cell = cell()
        );
        Ok(value.unwrap_or_default())
    }
}
