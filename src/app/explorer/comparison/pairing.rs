//! Pairs the tokens of two runs, so that their maps can be subtracted and can share one selection.

use std::rc::Rc;

use yew::prelude::*;

use crate::data::analysis::alignment::{align, difference};
use crate::data::analysis::focus::{Focus, Selection};
use crate::data::analysis::scale::{ColourScale, ScaleKind};
use crate::data::patch_grid::PatchGrid;
use crate::ui::attention_panel::{AttentionPanel, MapDisplay};
use crate::ui::hooks::PtrEq;
use crate::ui::views::figure::{Label, MapFigure, MapGesture};

/// One of the three maps of a comparison.
#[derive(Clone, Copy)]
pub enum ComparedMap {
    First,
    Second,
    /// It has one row or column for each pair of tokens.
    Difference,
}

impl ComparedMap {
    /// This map's row or column for the pair at `pair_index`.
    fn index_of_pair(self, pairs: &[[usize; 2]], pair_index: usize) -> usize {
        let [first, second] = pairs[pair_index];
        match self {
            Self::First => first,
            Self::Second => second,
            Self::Difference => pair_index,
        }
    }
}

/// The tokens that two maps have in common. Each pair is a token's index in the first map, and then in the second.
pub struct TokenPairs {
    queries: Vec<[usize; 2]>,
    keys: Vec<[usize; 2]>,
}

impl TokenPairs {
    /// The same selection in another map's rows and columns. `None` if it names a token that has no pair.
    fn translate(&self, selection: Selection, from: ComparedMap, to: ComparedMap) -> Option<Selection> {
        let translate_index = |pairs: &[[usize; 2]], index: usize| {
            let pair_index = (0..pairs.len()).find(|&pair_index| from.index_of_pair(pairs, pair_index) == index)?;
            Some(to.index_of_pair(pairs, pair_index))
        };
        let mut translated = Selection::default();
        if let Some(query) = selection.query {
            translated.query = Some(translate_index(&self.queries, query)?);
        }
        if let Some(key) = selection.key {
            translated.key = Some(translate_index(&self.keys, key)?);
        }
        Some(translated)
    }
}

/// The second run's map minus the first's, over the tokens that they have in common.
pub struct MapDifference {
    pub pairs: Rc<TokenPairs>,
    pub figure: PtrEq<MapFigure>,
}

impl MapDifference {
    /// `None` if either map is missing, or if they have no tokens in common.
    pub fn new(first: &AttentionPanel, second: &AttentionPanel) -> Option<Self> {
        let first_figure = &first.drawn.as_ref()?.figure;
        let second_figure = &second.drawn.as_ref()?.figure;
        let are_images = match (&first.maps.patched_photo, &second.maps.patched_photo) {
            (None, None) => false,
            // Patches pair up only on one grid.
            (Some(first), Some(second)) if have_same_patches(first.grid, second.grid) => true,
            _ => return None,
        };
        let pairs = TokenPairs {
            queries: pair_labels(&first_figure.queries, &second_figure.queries, are_images),
            keys: pair_labels(&first_figure.keys, &second_figure.keys, are_images),
        };
        if pairs.queries.is_empty() || pairs.keys.is_empty() {
            return None;
        }
        let map = difference([&first_figure.map, &second_figure.map], &pairs.queries, &pairs.keys);
        let high = map.largest_magnitude().max(1e-4);
        let figure = MapFigure {
            map,
            queries: joint_labels(&first_figure.queries, &second_figure.queries, &pairs.queries),
            keys: joint_labels(&first_figure.keys, &second_figure.keys, &pairs.keys),
            scale: ColourScale { kind: ScaleKind::Linear, low: -high, high },
        };
        Some(Self { pairs: Rc::new(pairs), figure: PtrEq::new(figure) })
    }
}

fn have_same_patches(first: PatchGrid, second: PatchGrid) -> bool {
    first.rows == second.rows && first.columns == second.columns && first.leading == second.leading
}

/// Pairs the tokens along one axis: by position in two images with as many tokens, and otherwise by their text.
fn pair_labels(first: &[Label], second: &[Label], are_images: bool) -> Vec<[usize; 2]> {
    fn texts(labels: &[Label]) -> Vec<&str> {
        labels.iter().map(|label| &*label.text).collect()
    }
    if are_images && first.len() == second.len() {
        (0..first.len()).map(|index| [index, index]).collect()
    } else {
        align(&texts(first), &texts(second))
    }
}

fn joint_labels(first: &[Label], second: &[Label], pairs: &[[usize; 2]]) -> Vec<Label> {
    pairs.iter().map(|&[in_first, in_second]| Label::of_both(&first[in_first], &second[in_second])).collect()
}

/// Makes `display`, which draws `map`, show the first panel's selection and pass its gestures on to that panel.
///
/// While the reader points at a token that has no pair, `is_detached` is set, and `display` keeps its own focus.
pub fn share_selection(
    first: &AttentionPanel,
    pairs: &Rc<TokenPairs>,
    map: ComparedMap,
    display: MapDisplay,
    is_detached: &UseStateHandle<bool>,
) -> MapDisplay {
    let from_first = |selection| pairs.translate(selection, ComparedMap::First, map);
    let Focus { direction, subject, partner, .. } = *first.focus;
    // If the partner has no pair, the subject alone is selected.
    let selection =
        from_first(first.focus.with_partner(partner)).or(from_first(Selection::subject(direction, subject)));
    let focus = match selection {
        Some(selection) if !**is_detached => Rc::new(Focus::new(Some(&display.figure.map), selection, direction, 0)),
        _ => display.focus,
    };
    let pinned = from_first(first.pinned).unwrap_or_default();

    let pairs = pairs.clone();
    let on_first_gesture = first.on_gesture.clone();
    let on_own_gesture = display.on_gesture.clone();
    let is_detached = is_detached.setter();
    let on_gesture = Callback::from(move |gesture| {
        let to_first = |selection| pairs.translate(selection, map, ComparedMap::First);
        match gesture {
            MapGesture::Pin(selection) => {
                if let Some(in_first) = to_first(selection) {
                    on_first_gesture.emit(MapGesture::Pin(in_first));
                }
            }
            MapGesture::Preview(selection) => {
                let in_first = selection.and_then(to_first);
                is_detached.set(selection.is_some() && in_first.is_none());
                on_own_gesture.emit(gesture);
                on_first_gesture.emit(MapGesture::Preview(in_first));
            }
        }
    });
    MapDisplay { focus, pinned, on_gesture, ..display }
}

#[cfg(test)]
mod tests {
    use super::ComparedMap::{Difference, First, Second};
    use super::*;

    fn pairs() -> TokenPairs {
        TokenPairs { queries: vec![[0, 0], [2, 3]], keys: vec![[1, 0], [2, 4], [5, 6]] }
    }

    #[test]
    fn a_selection_follows_its_tokens_from_map_to_map() {
        assert_eq!(pairs().translate(Selection::cell(2, 5), First, Second), Some(Selection::cell(3, 6)));
        assert_eq!(pairs().translate(Selection::cell(2, 5), First, Difference), Some(Selection::cell(1, 2)));
        assert_eq!(pairs().translate(Selection::cell(3, 0), Second, First), Some(Selection::cell(2, 1)));
        assert_eq!(pairs().translate(Selection::cell(0, 1), Difference, First), Some(Selection::cell(0, 2)));
    }

    #[test]
    fn only_the_tokens_that_a_selection_names_need_pairs() {
        let row = |query| Selection { query: Some(query), key: None };
        assert_eq!(pairs().translate(row(2), First, Second), Some(row(3)));
        assert_eq!(pairs().translate(row(1), First, Second), None);
        assert_eq!(pairs().translate(Selection::cell(2, 0), First, Second), None);
    }
}
