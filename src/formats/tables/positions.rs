//! Finds the positions of a long form's queries and keys, whose tokens may repeat.

use std::collections::{HashMap, HashSet};

use super::edge_list::node_id;
use super::rows::Row;

/// The tokens of a map's queries and keys, and the cell that each row of the list fills.
pub struct TokenGrid {
    /// The queries' tokens and the keys' tokens.
    pub tokens: [Vec<String>; 2],
    /// The `[query, key]` of each row.
    pub positions: Vec<[usize; 2]>,
    /// Whether the tokens are only positions, counted from 0.
    pub is_numbered: bool,
}

/// One axis's names without repeats. `pair_count` is the number of rows that they came from.
fn distinct_names(names: &mut dyn Iterator<Item = &String>, pair_count: usize) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut names: Vec<String> = names.filter(|&name| seen.insert(name)).cloned().collect();
    // Numbers are sorted if they are positions: they count up, or only some pairs are listed. Other numbers are
    // tokens, and keep their order.
    let numbers: Option<Vec<usize>> = names.iter().map(|name| name.parse().ok()).collect();
    let count = names.len() as u64;
    let lists_all_pairs = pair_count.is_multiple_of(names.len()) || pair_count as u64 == count * (count + 1) / 2;
    if numbers.is_some_and(|numbers| !lists_all_pairs || numbers.iter().all(|&number| number <= names.len())) {
        names.sort_by_cached_key(|name| name.parse::<u32>().ok());
    }
    names
}

impl TokenGrid {
    /// `[queries, keys]`
    pub fn sides(&self) -> [usize; 2] {
        [self.tokens[0].len(), self.tokens[1].len()]
    }

    /// Whether the rows fill exactly the lower triangle, as in a causal map.
    pub fn is_triangle(&self) -> bool {
        let [queries, keys] = self.sides();
        let is_causal = self.positions.iter().all(|[query, key]| key <= query);
        queries == keys && queries > 1 && is_causal && self.positions.len() == queries * (queries + 1) / 2
    }

    pub fn is_complete(&self) -> bool {
        let [queries, keys] = self.sides();
        queries.checked_mul(keys) == Some(self.positions.len()) || self.is_triangle()
    }

    /// Gives each distinct token one position. `None` if a pair comes twice, since some token must then repeat.
    fn from_distinct(pairs: &[[String; 2]]) -> Option<Self> {
        if pairs.iter().collect::<HashSet<_>>().len() < pairs.len() {
            return None;
        }
        let mut tokens = [0, 1].map(|axis| distinct_names(&mut pairs.iter().map(|pair| &pair[axis]), pairs.len()));
        // If both axes have the same text, they get the same order, even if some pairs are not listed.
        let [queries, keys] = [0, 1].map(|axis| tokens[axis].iter().collect::<HashSet<_>>());
        let is_partial = queries.len().checked_mul(keys.len()) != Some(pairs.len());
        if queries == keys || (is_partial && !queries.is_disjoint(&keys)) {
            let all = distinct_names(&mut tokens.iter().flatten(), pairs.len());
            tokens = [all.clone(), all];
        }
        let indices = [0, 1].map(|axis| tokens[axis].iter().zip(0..).collect::<HashMap<&String, usize>>());
        let positions = pairs.iter().map(|pair| [0, 1].map(|axis| indices[axis][&pair[axis]])).collect();
        let counts_from_zero =
            |names: &Vec<String>| names.iter().zip(0_usize..).all(|(name, n)| *name == n.to_string());
        let is_numbered = tokens.iter().all(counts_from_zero);
        Some(Self { tokens, positions, is_numbered })
    }

    /// Tries a position for each pair. `None` unless they fill a map and give each position a single token.
    fn from_positions(pairs: &[[String; 2]], proposed: impl Iterator<Item = [usize; 2]>) -> Option<Self> {
        let mut tokens: [Vec<String>; 2] = Default::default();
        let mut positions = Vec::new();
        for (pair, position) in pairs.iter().zip(proposed) {
            for axis in 0..2 {
                if position[axis] == tokens[axis].len() {
                    tokens[axis].push(pair[axis].clone());
                }
                if tokens[axis].get(position[axis]) != Some(&pair[axis]) {
                    return None;
                }
            }
            positions.push(position);
        }
        Some(Self { tokens, positions, is_numbered: false }).filter(Self::is_complete)
    }

    /// Where tokens repeat, the rows' order gives their positions: query by query, key by key as pandas' `melt`
    /// has them, or a causal triangle. Grids with the same text on both axes are tried first.
    fn from_row_order(pairs: &[[String; 2]]) -> Option<Self> {
        let count = pairs.len();
        let rectangle = |side: usize| {
            Self::from_positions(pairs, (0..count).map(|row| [row / side, row % side]))
                .or_else(|| Self::from_positions(pairs, (0..count).map(|row| [row % side, row / side])))
        };
        let triangle = || Self::from_positions(pairs, (0..).flat_map(|query| (0..=query).map(move |key| [query, key])));
        let is_one_text = |grid: &Self| grid.tokens[0] == grid.tokens[1];
        let mut divisors = (2..count).filter(|&side| count.is_multiple_of(side));
        let square = rectangle(count.isqrt()).filter(is_one_text);
        square.or_else(|| triangle().filter(is_one_text)).or_else(|| divisors.find_map(rectangle))
    }

    /// The grid of one head's rows. `ends` are the columns of the query and the key.
    fn from_rows(rows: &[&Row], ends: [usize; 2]) -> Option<Self> {
        // Positions that have passed through an array of floats are all written as `3.0` is.
        let are_floats =
            rows.iter().all(|row| ends.iter().all(|&end| row.is_index(end) && row.cell(end).contains('.')));
        let token = |cell: &str| match cell.trim() {
            "" => cell.to_owned(),
            cell if are_floats => node_id(cell),
            cell => cell.to_owned(),
        };
        let pairs: Vec<[String; 2]> = rows.iter().map(|row| ends.map(|end| token(row.cell(end)))).collect();
        Self::from_distinct(&pairs).or_else(|| Self::from_row_order(&pairs))
    }

    /// The query's and the key's token for each row.
    fn token_pairs(&self) -> Vec<[String; 2]> {
        let pair = |position: &[usize; 2]| [0, 1].map(|axis| self.tokens[axis][position[axis]].clone());
        self.positions.iter().map(pair).collect()
    }
}

/// One head's rows, with the `[query, key]` of each.
pub struct HeadRows<'a> {
    pub rows: Vec<&'a Row>,
    pub positions: Vec<[usize; 2]>,
}

/// Where heads list different pairs, such as their strongest, this renumbers every grid's positions by the tokens of
/// all heads, and gives those tokens to the first grid. `None` if a token repeats, since it then has no one position.
fn merge_tokens(grids: &mut [TokenGrid]) -> Option<()> {
    let pairs_by_head: Vec<Vec<[String; 2]>> = grids.iter().map(TokenGrid::token_pairs).collect();
    let mut indices = HashMap::new();
    let mut all_pairs = Vec::new();
    for pair in pairs_by_head.iter().flatten() {
        indices.entry(pair).or_insert_with(|| {
            all_pairs.push(pair.clone());
            all_pairs.len() - 1
        });
    }
    let merged = TokenGrid::from_distinct(&all_pairs)?;
    for (grid, pairs) in grids.iter_mut().zip(&pairs_by_head) {
        TokenGrid::from_distinct(pairs)?;
        grid.positions = pairs.iter().map(|pair| merged.positions[indices[pair]]).collect();
    }
    grids[0].tokens = merged.tokens;
    grids[0].is_numbered = merged.is_numbered;
    Some(())
}

/// One grid for all heads, with the first head's positions, and every head's positions in it. `None` if repeated
/// tokens leave the positions unknown.
pub fn shared_grid<'a>(rows_by_head: Vec<Vec<&'a Row>>, ends: [usize; 2]) -> Option<(TokenGrid, Vec<HeadRows<'a>>)> {
    let mut grids: Vec<_> = rows_by_head.iter().map(|rows| TokenGrid::from_rows(rows, ends)).collect::<Option<_>>()?;
    if grids.iter().any(|grid| grid.tokens != grids[0].tokens) {
        merge_tokens(&mut grids)?;
    }
    let heads = rows_by_head.into_iter().zip(&grids);
    let heads = heads.map(|(rows, grid)| HeadRows { rows, positions: grid.positions.clone() }).collect();
    Some((grids.swap_remove(0), heads))
}
