//! Keeps a pin on its words while the text around them is edited.

use crate::data::analysis::alignment::align;
use crate::data::analysis::focus::Selection;
use crate::data::token::Token;

/// Finds the pin's query and key again after an edit, and unpins either if its token has gone. `old` and `new` are each
/// `[queries, keys]`.
pub fn carry_pin(pin: Selection, old: [&[Token]; 2], new: [&[Token]; 2]) -> Selection {
    Selection {
        query: pin.query.and_then(|query| carry_index(query, old[0], new[0])),
        key: pin.key.and_then(|key| carry_index(key, old[1], new[1])),
    }
}

/// The index in `new` of the token that was at `index` in `old`.
fn carry_index(index: usize, old: &[Token], new: &[Token]) -> Option<usize> {
    let [old, new] = [old, new].map(|tokens| tokens.iter().map(|token| &*token.label).collect::<Vec<_>>());
    let pinned_label = old.get(index)?.to_lowercase();

    // An edit is mostly in one place. Matching both ends first tells the copies of a repeated word apart.
    let prefix = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let suffix = old[prefix..].iter().rev().zip(new[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
    if index < prefix {
        return Some(index);
    }
    if index >= old.len() - suffix {
        return Some(index + new.len() - old.len());
    }

    let pairs = align(&old[prefix..old.len() - suffix], &new[prefix..new.len() - suffix]);
    let [_, offset] = pairs.into_iter().find(|[old_offset, _]| prefix + old_offset == index)?;
    let new_index = prefix + offset;
    // `align` also pairs a word with the one that replaced it, which must not inherit the pin.
    (new[new_index].to_lowercase() == pinned_label).then_some(new_index)
}
