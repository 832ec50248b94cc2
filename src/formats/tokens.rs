//! Finds the tokens of a file's maps, and which of them are padding.

use std::ops::Range;

use super::FileReader;
use super::arrays::{ArrayBundle, MAX_TEXTS, NamedArray, normalise};
use crate::base::error::Result;
use crate::data::model_info::AttentionKind;
use crate::data::reading::Switch;
use crate::t;

/// Normalised names of the array of tokens, or of an encoder's tokens, with the likeliest first.
const TOKENS: [&str; 11] = [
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
/// `index` is pandas' name for the labels of the rows.
pub const QUERY_TOKENS: [&str; 4] = ["querytokens", "rows", "queries", "index"];
pub const KEY_TOKENS: [&str; 3] = ["keytokens", "columns", "keys"];
const DECODER_TOKENS: [&str; 6] = ["decodertokens", "targettokens", "tgttokens", "outputtokens", "target", "tgt"];
const MASKS: [&str; 2] = ["attentionmask", "encoderattentionmask"];
const DECODER_MASKS: [&str; 1] = ["decoderattentionmask"];
/// A tokenizer's other outputs, which are often saved beside the maps.
const IDS: [&str; 6] = ["ids", "decoderids", "inputids", "tokentypeids", "decoderinputids", "positionids"];

/// Whether an array's name says that it has a value for each token, and so is no attention map.
pub fn is_about_tokens(array: &NamedArray) -> bool {
    let name = normalise(&array.name);
    let lists: [&[&str]; 7] = [&TOKENS, &QUERY_TOKENS, &KEY_TOKENS, &DECODER_TOKENS, &MASKS, &DECODER_MASKS, &IDS];
    lists.iter().any(|names| names.contains(&&*name))
}

/// The size of the batch, if the tokens or their mask have a row for each item.
pub fn stated_batch(bundle: &ArrayBundle) -> Option<usize> {
    let per_item = bundle.arrays.iter().filter(|array| array.shape.len() == 2);
    per_item.filter(|array| is_about_tokens(array) || !array.is_numeric()).map(|array| array.shape[0]).max()
}

/// The batch item that is shown, and the sizes of the file's maps.
#[derive(Clone, Copy)]
pub struct MapSelection {
    pub item: usize,
    pub batch: usize,
    pub queries: usize,
    pub keys: usize,
}

impl MapSelection {
    /// Where the item's values lie in an array that has one for each token.
    fn range_in(self, array: &NamedArray) -> Range<usize> {
        match array.shape[..] {
            [items, count] if items == self.batch => self.item * count..(self.item + 1) * count,
            _ => 0..array.len(),
        }
    }
}

/// The queries or the keys of the maps that are shown.
pub struct TokenAxis {
    pub tokens: Option<Vec<String>>,
    /// The positions that are shown, or `None` if none is hidden as padding.
    pub kept: Option<Vec<usize>>,
}

/// The positions that an attention mask keeps, or `None` if there is no valid mask, or if it hides nothing.
fn unpadded_positions(
    bundle: &ArrayBundle,
    mask_names: &[&str],
    selection: MapSelection,
    length: usize,
) -> Option<Vec<usize>> {
    let mask = bundle.find(mask_names).filter(|mask| mask.is_numeric())?;
    let flags = &mask.numbers()[selection.range_in(mask)];
    let is_mask = flags.len() == length && flags.iter().all(|&flag| flag == 0.0 || flag == 1.0);
    let kept: Vec<usize> = (0..flags.len()).filter(|&position| flags[position] == 1.0).collect();
    if !is_mask || kept.is_empty() {
        return None;
    }
    mask.mark_used();
    (kept.len() < length).then_some(kept)
}

/// Whether the tokens are named as a translation's source, while the maps' names do not say self-attention.
fn names_suggest_translation(bundle: &ArrayBundle) -> bool {
    let is_source =
        |tokens: &NamedArray| ["source", "src"].iter().any(|start| normalise(&tokens.name).starts_with(start));
    let is_self_attention = |array: &NamedArray| {
        let is_chosen_map = array.is_used.get() && array.shape.len() > 1 && array.is_numeric();
        is_chosen_map && ["encoder", "self"].iter().any(|word| normalise(&array.name).contains(word))
    };
    bundle.find(&TOKENS).is_some_and(is_source) && !bundle.arrays.iter().any(is_self_attention)
}

impl FileReader<'_> {
    /// The tokens of the queries and of the keys.
    fn find_tokens(&mut self, bundle: &ArrayBundle, selection: MapSelection) -> [Option<Vec<String>>; 2] {
        let of_item = |array: &NamedArray| array.texts_in(selection.range_in(array));
        let is_list = |array: &&NamedArray| matches!(array.shape.len(), 1 | 2) && array.numbers().len() <= MAX_TEXTS;
        let find = |names: &[&str]| bundle.find(names).filter(is_list).map(NamedArray::mark_used).map(of_item);
        let texts: Vec<&NamedArray> =
            bundle.arrays.iter().filter(|array| !array.is_numeric()).filter(is_list).collect();
        // A file's only list of texts is its tokens, whatever its name.
        let only_text = match texts[..] {
            [array] if !is_about_tokens(array) && normalise(&array.name) != "causal" => Some(array),
            _ => None,
        };
        let main = find(&TOKENS).or_else(|| only_text.map(NamedArray::mark_used).map(of_item));
        let is_only_kind = self.reading.kinds.len() == 1;
        // A lone map beside a source's and a target's tokens is cross-attention, unless its name says otherwise.
        let is_square = selection.queries == selection.keys;
        let is_lone_map = is_only_kind && self.reading.kinds[0] == AttentionKind::SelfAttention;
        let fits_queries = |tokens: &NamedArray| of_item(tokens).len() == selection.queries;
        let is_cross = is_lone_map
            && (!is_square || names_suggest_translation(bundle))
            && bundle.find(&DECODER_TOKENS).filter(is_list).is_some_and(fits_queries);
        if is_cross && is_square {
            self.note(t!("note-target-queries"));
        }
        let decoder = if is_lone_map && !is_cross { None } else { find(&DECODER_TOKENS) };
        let [queries, keys] = match self.reading.kinds[0] {
            AttentionKind::SelfAttention if is_cross => [decoder, main],
            AttentionKind::SelfAttention | AttentionKind::Vision => [main.clone(), main],
            AttentionKind::Decoder if is_only_kind && decoder.is_none() => [main.clone(), main],
            AttentionKind::Decoder => [decoder.clone(), decoder],
            AttentionKind::Cross => [decoder, main],
        };
        // One list cannot name both sides of a rectangle, so it goes to the side that it fits.
        let fits = |tokens: Option<Vec<String>>, own: usize, other: usize| {
            tokens.filter(|tokens| tokens.len() == own || tokens.len() != other)
        };
        [
            find(&QUERY_TOKENS).or(fits(queries, selection.queries, selection.keys)),
            find(&KEY_TOKENS).or(fits(keys, selection.keys, selection.queries)),
        ]
    }

    /// The queries and the keys, without the positions that an attention mask marks as padding.
    pub(super) fn token_axes(&mut self, bundle: &ArrayBundle, selection: MapSelection) -> Result<[TokenAxis; 2]> {
        let [query_masks, key_masks]: [&[&str]; 2] = match self.reading.kinds[0] {
            AttentionKind::SelfAttention | AttentionKind::Vision => [&MASKS, &MASKS],
            AttentionKind::Decoder => [&DECODER_MASKS, &DECODER_MASKS],
            AttentionKind::Cross => [&DECODER_MASKS, &MASKS],
        };
        let mut kept = [
            unpadded_positions(bundle, query_masks, selection, selection.queries),
            unpadded_positions(bundle, key_masks, selection, selection.keys),
        ];
        if kept.iter().any(Option::is_some) {
            if self.choose_flag(Switch::Padding, [t!("padding-hidden"), t!("padding-shown")], false)? {
                kept = [None, None];
            } else if !self.options.batch_mean || selection.batch == 1 {
                let hidden = |kept: &Option<Vec<usize>>, all: usize| kept.as_ref().map_or(0, |kept| all - kept.len());
                let count = hidden(&kept[0], selection.queries).max(hidden(&kept[1], selection.keys));
                self.note(t!("note-padding", count = count));
            }
        }
        let axis = |tokens: Option<Vec<String>>, kept: Option<Vec<usize>>, length: usize| {
            // The tokens may have been saved without their padding.
            let tokens = tokens.map(|tokens| match &kept {
                Some(kept) if tokens.len() == length => kept.iter().map(|&position| tokens[position].clone()).collect(),
                _ => tokens,
            });
            TokenAxis { tokens, kept }
        };
        let [query_tokens, key_tokens] = self.find_tokens(bundle, selection);
        let [kept_queries, kept_keys] = kept;
        Ok([axis(query_tokens, kept_queries, selection.queries), axis(key_tokens, kept_keys, selection.keys)])
    }
}
