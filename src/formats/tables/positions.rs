//! Finds the positions of a long form's queries and keys, whose tokens may repeat.

use std::collections::{HashMap, HashSet};

use super::edge_list::node_id;
use super::rows::Row;

/// The tokens of a map's queries and keys, and each row's place among them.
pub struct Grid {
    pub tokens: [Vec<String>; 2],
    /// The query and the key of each row.
    pub places: Vec<[usize; 2]>,
    /// The tokens are only positions, counted from 0.
    pub is_numbered: bool,
}

impl Grid {
    pub fn sides(&self) -> [usize; 2] {
        [self.tokens[0].len(), self.tokens[1].len()]
    }

    pub fn is_triangle(&self) -> bool {
        let [queries, keys] = self.sides();
        let is_causal = self.places.iter().all(|[query, key]| key <= query);
        queries == keys && queries > 1 && is_causal && self.places.len() == queries * (queries + 1) / 2
    }

    pub fn is_complete(&self) -> bool {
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
            // Positions count up, or are only partly listed. Other numbers are tokens, and keep their order.
            let numbers: Option<Vec<usize>> = names.iter().map(|name| name.parse().ok()).collect();
            let count = names.len() as u64;
            let is_ordered = pairs.len().is_multiple_of(names.len()) || pairs.len() as u64 == count * (count + 1) / 2;
            if numbers.is_some_and(|numbers| !is_ordered || numbers.iter().all(|&number| number <= names.len())) {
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
        // Positions that have passed through an array of floats are all written as `3.0` is.
        let are_floats =
            rows.iter().all(|row| ends.iter().all(|&end| row.is_whole(end) && row.cell(end).contains('.')));
        let token = |cell: &str| match cell.trim() {
            "" => cell.to_owned(),
            cell if are_floats => node_id(cell),
            cell => cell.to_owned(),
        };
        let pairs: Vec<[String; 2]> = rows.iter().map(|row| ends.map(|end| token(row.cell(end)))).collect();
        Self::of_distinct(&pairs).or_else(|| Self::of_order(&pairs))
    }
}

/// One head's rows, and where each goes.
pub struct Listed<'a> {
    pub rows: Vec<&'a Row>,
    pub places: Vec<[usize; 2]>,
}

/// The grid of the head with the most rows, and every head's places in it.
pub fn shared_grid<'a>(groups: Vec<Vec<&'a Row>>, ends: [usize; 2]) -> Option<(Grid, Vec<Listed<'a>>)> {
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
