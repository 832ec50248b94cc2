//! Finds the tokens of a file's maps, and which of them are padding.

use super::Reader;
use super::arrays::{Array, Bundle, MAX_TEXTS, plain};
use crate::base::error::Result;
use crate::data::model_info::AttentionKind;
use crate::data::reading::Switch;
use crate::t;

pub const TOKENS: [&str; 11] = [
    "tokens",
    "encodertokens",
    "sourcetokens",
    "strtokens",
    "labels",
    "words",
    "token",
    "srctokens",
    "inputtokens",
    "source",
    "src",
];
/// `index` is pandas' name.
pub const QUERY_TOKENS: [&str; 4] = ["querytokens", "rows", "queries", "index"];
pub const KEY_TOKENS: [&str; 3] = ["keytokens", "columns", "keys"];
const DECODER_TOKENS: [&str; 6] = ["decodertokens", "targettokens", "tgttokens", "outputtokens", "target", "tgt"];
const MASKS: [&str; 2] = ["attentionmask", "encoderattentionmask"];
const DECODER_MASKS: [&str; 1] = ["decoderattentionmask"];
/// What a tokenizer gives, which is often saved beside the maps.
const IDS: [&str; 6] = ["ids", "decoderids", "inputids", "tokentypeids", "decoderinputids", "positionids"];

/// It has a value for each token, and perhaps a row for each item of a batch.
pub fn is_about_tokens(array: &Array) -> bool {
    let name = plain(&array.name);
    let lists: [&[&str]; 7] = [&TOKENS, &QUERY_TOKENS, &KEY_TOKENS, &DECODER_TOKENS, &MASKS, &DECODER_MASKS, &IDS];
    lists.iter().any(|names| names.contains(&&*name))
}

/// The size of the batch, if the tokens or their mask have a row for each item.
pub fn stated_batch(bundle: &Bundle) -> Option<usize> {
    let per_item = bundle.arrays.iter().filter(|array| array.shape.len() == 2);
    per_item.filter(|array| is_about_tokens(array) || !array.is_numeric()).map(|array| array.shape[0]).max()
}

/// Which of a file's maps are shown.
#[derive(Clone, Copy)]
pub struct Selected {
    pub item: usize,
    pub batch: usize,
    pub queries: usize,
    pub keys: usize,
}

impl Selected {
    /// The part of an array with a value for each token that belongs to the item.
    fn row<T: Clone>(self, array: &Array, values: &[T]) -> Vec<T> {
        match array.shape[..] {
            [items, count] if items == self.batch => values[self.item * count..][..count].to_vec(),
            _ => values.to_vec(),
        }
    }
}

/// The queries or the keys.
pub struct Axis {
    pub tokens: Option<Vec<String>>,
    /// The positions that are shown, if some are hidden as padding.
    pub kept: Option<Vec<usize>>,
}

impl Reader<'_> {
    /// Of the queries and of the keys.
    fn tokens(&mut self, bundle: &Bundle, selected: Selected) -> [Option<Vec<String>>; 2] {
        let of_item = |array: &Array| selected.row(array, &array.texts());
        let is_list = |array: &&Array| matches!(array.shape.len(), 1 | 2) && array.numbers().len() <= MAX_TEXTS;
        let find = |names: &[&str]| bundle.find(names).filter(is_list).map(Array::used).map(of_item);
        let texts: Vec<&Array> = bundle.arrays.iter().filter(|array| !array.is_numeric()).filter(is_list).collect();
        let only_text = match texts[..] {
            [array] if !is_about_tokens(array) && plain(&array.name) != "causal" => Some(array),
            _ => None,
        };
        let main = find(&TOKENS).or_else(|| only_text.map(Array::used).map(of_item));
        let is_only_kind = self.reading.kinds.len() == 1;
        // A lone map beside a source's and a target's tokens is cross-attention, unless its name says otherwise.
        let says_self = |array: &Array| {
            array.is_used.get() && array.shape.len() > 1 && array.is_numeric() && {
                ["encoder", "self"].iter().any(|word| plain(&array.name).contains(word))
            }
        };
        let names_source = bundle
            .find(&TOKENS)
            .is_some_and(|tokens| ["source", "src"].iter().any(|start| plain(&tokens.name).starts_with(start)));
        let is_square = selected.queries == selected.keys;
        let is_own = is_only_kind && self.reading.kinds[0] == AttentionKind::SelfAttention;
        let is_cross = is_own
            && (!is_square || (names_source && !bundle.arrays.iter().any(says_self)))
            && bundle
                .find(&DECODER_TOKENS)
                .filter(is_list)
                .is_some_and(|tokens| of_item(tokens).len() == selected.queries);
        if is_cross && is_square {
            self.note(t!("note-target-queries"));
        }
        let decoder = if is_own && !is_cross { None } else { find(&DECODER_TOKENS) };
        let [queries, keys] = match self.reading.kinds[0] {
            AttentionKind::SelfAttention if is_cross => [decoder, main],
            AttentionKind::SelfAttention => [main.clone(), main],
            AttentionKind::Decoder if is_only_kind && decoder.is_none() => [main.clone(), main],
            AttentionKind::Decoder => [decoder.clone(), decoder],
            AttentionKind::Cross => [decoder, main],
        };
        // One list cannot name both sides of a rectangle, so it goes to the side that it fits.
        let fits = |tokens: Option<Vec<String>>, own: usize, other: usize| {
            tokens.filter(|tokens| tokens.len() == own || tokens.len() != other)
        };
        [
            find(&QUERY_TOKENS).or(fits(queries, selected.queries, selected.keys)),
            find(&KEY_TOKENS).or(fits(keys, selected.keys, selected.queries)),
        ]
    }

    /// The queries and the keys, without the positions that an attention mask marks as padding.
    pub(super) fn axes_of(&mut self, bundle: &Bundle, selected: Selected) -> Result<[Axis; 2]> {
        let unpadded = |names: &[&str], length: usize| {
            let mask = bundle.find(names).filter(|mask| mask.is_numeric())?;
            let flags = selected.row(mask, mask.numbers());
            let is_mask = flags.len() == length && flags.iter().all(|&flag| flag == 0.0 || flag == 1.0);
            let kept: Vec<usize> = (0..flags.len()).filter(|&position| flags[position] == 1.0).collect();
            (is_mask && !kept.is_empty()).then(|| mask.used())?;
            Some(kept).filter(|kept| kept.len() < length)
        };
        let [query_masks, key_masks]: [&[&str]; 2] = match self.reading.kinds[0] {
            AttentionKind::SelfAttention => [&MASKS, &MASKS],
            AttentionKind::Decoder => [&DECODER_MASKS, &DECODER_MASKS],
            AttentionKind::Cross => [&DECODER_MASKS, &MASKS],
        };
        let mut kept = [unpadded(query_masks, selected.queries), unpadded(key_masks, selected.keys)];
        if kept.iter().any(Option::is_some) {
            if self.choose_flag(Switch::Padding, [t!("padding-hidden"), t!("padding-shown")], false)? {
                kept = [None, None];
            } else {
                let hidden = |kept: &Option<Vec<usize>>, all: usize| kept.as_ref().map_or(0, |kept| all - kept.len());
                let count = hidden(&kept[0], selected.queries).max(hidden(&kept[1], selected.keys));
                self.note(t!("note-padding", count = count));
            }
        }
        let axis = |tokens: Option<Vec<String>>, kept: Option<Vec<usize>>, length: usize| {
            // The tokens may have been saved without their padding.
            let tokens = tokens.map(|tokens| match &kept {
                Some(kept) if tokens.len() == length => kept.iter().map(|&position| tokens[position].clone()).collect(),
                _ => tokens,
            });
            Axis { tokens, kept }
        };
        let [query_tokens, key_tokens] = self.tokens(bundle, selected);
        let [kept_queries, kept_keys] = kept;
        Ok([axis(query_tokens, kept_queries, selected.queries), axis(key_tokens, kept_keys, selected.keys)])
    }
}
