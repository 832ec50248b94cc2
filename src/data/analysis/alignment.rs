//! Pairs the tokens of two texts, so that two maps can be subtracted.

use super::masked_matrix::MaskedMatrix;

/// Pairs the indices of two texts' tokens, in order.
///
/// The pairs are a longest common subsequence, ignoring letter case. Where the gaps between two matches are equally
/// long in both texts, their tokens are paired too, as words that were replaced.
pub fn align(first: &[&str], second: &[&str]) -> Vec<[usize; 2]> {
    let [first, second] =
        [first, second].map(|labels| labels.iter().map(|label| label.to_lowercase()).collect::<Vec<_>>());
    let width = second.len() + 1;
    // `lcs[a * width + b]` is the length of the longest common subsequence of `first[a..]` and `second[b..]`.
    let mut lcs = vec![0_u16; (first.len() + 1) * width];
    for a in (0..first.len()).rev() {
        for b in (0..second.len()).rev() {
            let at = a * width + b;
            lcs[at] = if first[a] == second[b] { lcs[at + width + 1] + 1 } else { lcs[at + width].max(lcs[at + 1]) };
        }
    }

    let mut pairs = Vec::new();
    let mut a = 0;
    let mut b = 0;
    let mut gap_starts = [0; 2];
    loop {
        let is_end = a == first.len() && b == second.len();
        if is_end || first.get(a).is_some_and(|label| Some(label) == second.get(b)) {
            let gap_length = a - gap_starts[0];
            if gap_length == b - gap_starts[1] {
                pairs.extend((0..gap_length).map(|offset| gap_starts.map(|start| start + offset)));
            }
            if is_end {
                return pairs;
            }
            pairs.push([a, b]);
            a += 1;
            b += 1;
            gap_starts = [a, b];
        } else if b == second.len() || (a < first.len() && lcs[(a + 1) * width + b] >= lcs[a * width + b + 1]) {
            a += 1;
        } else {
            b += 1;
        }
    }
}

/// The second map minus the first, on the paired rows and columns. A cell is masked if either map masks it.
pub fn difference([first, second]: [&MaskedMatrix; 2], rows: &[[usize; 2]], columns: &[[usize; 2]]) -> MaskedMatrix {
    MaskedMatrix::from_fn(rows.len(), columns.len(), |row, column| {
        let [first_row, second_row] = rows[row];
        let [first_column, second_column] = columns[column];
        Some(second.get(second_row, second_column)? - first.get(first_row, first_column)?)
    })
}
