//! Keeps a pin on its words while the text around them is edited.

use crate::data::analysis::alignment::align;
use crate::data::analysis::focus::Selection;
use crate::data::token::Token;

/// The pin among the `new` queries and keys. A side whose token has gone is no longer pinned.
pub fn carry_pin(pin: Selection, old: [&[Token]; 2], new: [&[Token]; 2]) -> Selection {
    Selection {
        query: pin.query.and_then(|query| carry_index(query, old[0], new[0])),
        key: pin.key.and_then(|key| carry_index(key, old[1], new[1])),
    }
}

fn carry_index(index: usize, old: &[Token], new: &[Token]) -> Option<usize> {
    let [old, new] = [old, new].map(|tokens| tokens.iter().map(|token| &*token.label).collect::<Vec<_>>());
    let pinned = old.get(index)?.to_lowercase();
    // An edit is mostly in one place. Matching both ends first tells the copies of a repeated word apart.
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    if index < start {
        return Some(index);
    }
    if index >= old.len() - end {
        return Some(index + new.len() - old.len());
    }
    let pairs = align(&old[start..old.len() - end], &new[start..new.len() - end]);
    let [_, found] = pairs.into_iter().find(|[from, _]| start + from == index)?;
    // `align` also pairs words that were swapped for others.
    Some(start + found).filter(|&found| new[found].to_lowercase() == pinned)
}
