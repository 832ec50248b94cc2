//! A list as attention maps, with a cell on each row: a query, a key and a weight, and perhaps a layer and a head.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::edge_list::node_id;
use super::list::List;
use super::rows::Row;
use crate::analysis::given::{Description, Maps};
use crate::error::Result;
use crate::facts::Kind;
use crate::formats::Reader;
use crate::formats::numbers::Notation;
use crate::reading::{Form, Switch};
use crate::strings::excerpt;
use crate::{ensure, error, t};

/// A map of more cells than this must have a fair share of them listed.
const MOST_CELLS_UNLISTED: usize = 1 << 24;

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

/// The tokens of a map's queries and keys, and each row's place among them.
struct Grid {
    tokens: [Vec<String>; 2],
    /// The query and the key of each row.
    places: Vec<[usize; 2]>,
    /// The tokens are only positions, counted from 0.
    is_numbered: bool,
}

impl Grid {
    fn sides(&self) -> [usize; 2] {
        [self.tokens[0].len(), self.tokens[1].len()]
    }

    fn is_triangle(&self) -> bool {
        let [queries, keys] = self.sides();
        let is_causal = self.places.iter().all(|[query, key]| key <= query);
        queries == keys && queries > 1 && is_causal && self.places.len() == queries * (queries + 1) / 2
    }

    fn is_complete(&self) -> bool {
        let [queries, keys] = self.sides();
        queries.checked_mul(keys) == Some(self.places.len()) || self.is_triangle()
    }

    /// Where no pair comes twice, each token is one position.
    fn of_distinct(pairs: &[[String; 2]]) -> Option<Self> {
        if pairs.iter().collect::<HashSet<_>>().len() < pairs.len() {
            return None;
        }
        let distinct = |names: &mut dyn Iterator<Item = &String>| {
            let mut seen = HashSet::new();
            let mut names: Vec<String> = names.filter(|&name| seen.insert(name)).cloned().collect();
            if names.iter().all(|name| name.parse::<u32>().is_ok()) {
                names.sort_by_cached_key(|name| name.parse::<u32>().ok());
            }
            names
        };
        let mut tokens = [0, 1].map(|axis| distinct(&mut pairs.iter().map(|pair| &pair[axis])));
        // One text on both axes keeps one order, also if some pairs are not listed.
        let [queries, keys] = [0, 1].map(|axis| tokens[axis].iter().collect::<HashSet<_>>());
        let is_partial = queries.len().checked_mul(keys.len()) != Some(pairs.len());
        if queries == keys || (is_partial && !queries.is_disjoint(&keys)) {
            let all = distinct(&mut tokens.iter().flatten());
            tokens = [all.clone(), all];
        }
        let indices = [0, 1].map(|axis| tokens[axis].iter().zip(0..).collect::<HashMap<&String, usize>>());
        let places = pairs.iter().map(|pair| [0, 1].map(|axis| indices[axis][&pair[axis]])).collect();
        let is_numbered = tokens.iter().all(|names| names.iter().enumerate().all(|(at, name)| *name == at.to_string()));
        Some(Self { tokens, places, is_numbered })
    }

    /// The grid that these places give, if they give each position one token.
    fn of_places(pairs: &[[String; 2]], places: impl Iterator<Item = [usize; 2]>) -> Option<Self> {
        let mut tokens: [Vec<String>; 2] = Default::default();
        let checked = pairs.iter().zip(places).map(|(pair, place)| {
            let is_consistent = (0..2).all(|axis| {
                if place[axis] == tokens[axis].len() {
                    tokens[axis].push(pair[axis].clone());
                }
                tokens[axis].get(place[axis]) == Some(&pair[axis])
            });
            is_consistent.then_some(place)
        });
        let places = checked.collect::<Option<_>>()?;
        Some(Self { tokens, places, is_numbered: false }).filter(Self::is_complete)
    }

    /// Where tokens repeat, the rows' order gives their positions: query by query, key by key as pandas' `melt`
    /// has them, or a causal triangle. One text on both axes is tried first.
    fn of_order(pairs: &[[String; 2]]) -> Option<Self> {
        let count = pairs.len();
        let rectangle = |run: usize| {
            Self::of_places(pairs, (0..count).map(|row| [row / run, row % run]))
                .or_else(|| Self::of_places(pairs, (0..count).map(|row| [row % run, row / run])))
        };
        let triangle = || Self::of_places(pairs, (0..).flat_map(|query| (0..=query).map(move |key| [query, key])));
        let is_one_text = |grid: &Self| grid.tokens[0] == grid.tokens[1];
        let mut runs = (2..count).filter(|&run| count.is_multiple_of(run));
        (rectangle(count.isqrt()).filter(is_one_text))
            .or_else(|| triangle().filter(is_one_text))
            .or_else(|| runs.find_map(rectangle))
    }

    fn of(rows: &[&Row], ends: [usize; 2]) -> Option<Self> {
        let token = |cell: &str| if cell.trim().is_empty() { cell.to_owned() } else { node_id(cell.trim()) };
        let pairs: Vec<[String; 2]> = rows.iter().map(|row| ends.map(|end| token(row.cell(end)))).collect();
        Self::of_distinct(&pairs).or_else(|| Self::of_order(&pairs))
    }
}

/// One head's rows, and where each goes.
struct Listed<'a> {
    rows: Vec<&'a Row>,
    places: Vec<[usize; 2]>,
}

/// The grid of the head with the most rows, and every head's places in it.
fn shared_grid<'a>(groups: Vec<Vec<&'a Row>>, ends: [usize; 2]) -> Option<(Grid, Vec<Listed<'a>>)> {
    let mut grids: Vec<Grid> = groups.iter().map(|rows| Grid::of(rows, ends)).collect::<Option<_>>()?;
    if grids.iter().any(|grid| grid.tokens != grids[0].tokens) {
        // Each head lists other pairs, such as its strongest, so the tokens are those of them all.
        let named = |grid: &Grid, place: &[usize; 2]| [0, 1].map(|axis| grid.tokens[axis][place[axis]].clone());
        let pairs: Vec<Vec<[String; 2]>> =
            grids.iter().map(|grid| grid.places.iter().map(|place| named(grid, place)).collect()).collect();
        let mut indices = HashMap::new();
        let mut all = Vec::new();
        for pair in pairs.iter().flatten() {
            indices.entry(pair).or_insert_with(|| {
                all.push(pair.clone());
                all.len() - 1
            });
        }
        let whole = Grid::of_distinct(&all)?;
        for (grid, pairs) in grids.iter_mut().zip(&pairs) {
            Grid::of_distinct(pairs)?;
            grid.places = pairs.iter().map(|pair| whole.places[indices[pair]]).collect();
        }
        grids[0].tokens = whole.tokens;
        grids[0].is_numbered = whole.is_numbered;
    }
    let listed =
        groups.into_iter().zip(&grids).map(|(rows, grid)| Listed { rows, places: grid.places.clone() }).collect();
    Some((grids.swap_remove(0), listed))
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

    /// The maps, if the list is taken for some, and not for a graph.
    pub(super) fn long_form(&mut self, list: &List) -> Result<Option<Maps>> {
        let is_asked_for = self.options.form == Some(Form::Map) && self.options.asked(Switch::Layout).is_some();
        let mut trial = self.clone();
        let found = trial.maps_of_list(list);
        let is_complete = found.as_ref().is_ok_and(|found| found.is_complete);
        if !(list.roles.says_attention || is_complete || is_asked_for) {
            return Ok(None);
        }
        let has_heads = list.roles.layer.or(list.roles.head).is_some();
        let is_likely = match &found {
            Ok(found) if list.roles.says_attention => found.is_complete || has_heads,
            Ok(found) => found.is_complete && found.maps.description.warnings.is_empty(),
            Err(error) => list.roles.says_attention && error.message.key != "error-no-weight",
        };
        if self.settle(if is_likely { Form::Map } else { Form::Graph }) == Form::Graph {
            return Ok(None);
        }
        self.reading = crate::reading::Reading { other: self.reading.other, ..trial.reading };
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

    fn maps_of_list(&mut self, list: &List) -> Result<Found> {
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
        let [queries, keys] = grid.sides();
        let in_each_layer = heads.in_each_layer();
        let most_heads = in_each_layer.iter().copied().max().unwrap_or(1);
        let shape = [in_each_layer.len(), most_heads, queries, keys];
        let most = MOST_CELLS_UNLISTED.max(100 * rows.len());
        let count = crate::tensor::element_count(&shape).filter(|&count| count <= most);
        let count = count.ok_or_else(|| error!(Limit, "error-header-claims", file = self.file, most = most))?;

        let is_complete = grid.is_complete() && listed.iter().all(|head| head.rows.len() == grid.places.len());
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
        self.reading.kinds = vec![Kind::Own];
        let causal = is_complete && grid.is_triangle();
        let [query_tokens, key_tokens] =
            [0, 1].map(|axis| (named[axis] || !grid.is_numbered).then(|| grid.tokens[axis].clone()));
        let description = Description { query_tokens, key_tokens, causal, ..Description::default() };
        let maps = Maps::new(&shape, count, |range: Range<usize>| numbers[range].to_vec(), description)?;
        Ok(Found { maps, is_complete })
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

struct Found {
    maps: Maps,
    /// Every pair of a query and a key has a row, or in a causal map, every pair that is not masked.
    is_complete: bool,
}
