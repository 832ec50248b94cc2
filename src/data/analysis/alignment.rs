//! Pairs the tokens of two texts, so that two maps can be subtracted.

use super::masked_matrix::MaskedMatrix;

/// Pairs of indices, in order: a longest common subsequence, whatever the letter case, and between its matches, any
/// runs of equal length, which are taken for words that were swapped.
pub fn align(first: &[&str], second: &[&str]) -> Vec<[usize; 2]> {
    let [first, second] =
        [first, second].map(|labels| labels.iter().map(|label| label.to_lowercase()).collect::<Vec<_>>());
    let width = second.len() + 1;
    // How many matches there are from each pair of places on.
    let mut ahead = vec![0_u16; (first.len() + 1) * width];
    for (a, b) in (0..first.len()).rev().flat_map(|a| (0..second.len()).rev().map(move |b| (a, b))) {
        let at = a * width + b;
        ahead[at] =
            if first[a] == second[b] { ahead[at + width + 1] + 1 } else { ahead[at + width].max(ahead[at + 1]) };
    }
    let mut pairs = Vec::new();
    let [mut a, mut b] = [0; 2];
    let mut gap = [0; 2];
    loop {
        let is_end = a == first.len() && b == second.len();
        if is_end || first.get(a).is_some_and(|label| Some(label) == second.get(b)) {
            pairs
                .extend((0..a - gap[0]).filter(|_| a - gap[0] == b - gap[1]).map(|step| gap.map(|start| start + step)));
            if is_end {
                return pairs;
            }
            pairs.push([a, b]);
            [a, b] = [a + 1, b + 1];
            gap = [a, b];
        } else if b == second.len() || (a < first.len() && ahead[(a + 1) * width + b] >= ahead[a * width + b + 1]) {
            a += 1;
        } else {
            b += 1;
        }
    }
}

/// The second less the first, on the paired rows and columns. A cell that either masks is masked.
pub fn difference([first, second]: [&MaskedMatrix; 2], rows: &[[usize; 2]], columns: &[[usize; 2]]) -> MaskedMatrix {
    MaskedMatrix::from_fn(rows.len(), columns.len(), |row, column| {
        Some(second.get(rows[row][1], columns[column][1])? - first.get(rows[row][0], columns[column][0])?)
    })
}
