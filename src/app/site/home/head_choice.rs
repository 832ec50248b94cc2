//! Chooses the head and the query that have most to show on a reader's sentence, by measuring every candidate.

use unicode_width::UnicodeWidthChar;

use super::word_head::WordHead;
use crate::data::head_id::HeadId;
use crate::data::token::TokenKind;

/// The built-in model's heads whose jobs are known: its induction head, and those that look one and two tokens back.
pub const BUILTIN_HEADS: [HeadId; 3] =
    [HeadId { layer: 1, head: 0 }, HeadId { layer: 0, head: 0 }, HeadId { layer: 0, head: 1 }];
/// In English, most shorter words are articles, prepositions and pronouns, whose links say less.
const MIN_TELLING_LETTERS: usize = 4;
/// The weight above which the induction head has found a repeat.
const MIN_INDUCTION_WEIGHT: f32 = 0.5;

/// Why a head was chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    /// The query's weight on `key` is furthest above the `usual` weight, in that head, on a word at the same offset.
    StandsOut { key: usize, usual: f32 },
    /// The query is a repeat, which the induction head has found.
    Repeat,
    /// The head looks at what came just before.
    LooksBack,
    /// The text has no two words to link.
    TooShort,
}

/// A query and a key in one of the candidate heads.
#[derive(Clone, Copy)]
struct WordLink {
    candidate: usize,
    query: usize,
    key: usize,
}

/// The link between two different words that has the highest `score`, among those that have one.
fn best_link(heads: &[WordHead], score: &dyn Fn(&WordHead, usize, usize) -> Option<f32>) -> Option<WordLink> {
    let mut best = None;
    let mut best_score = f32::MIN;
    for (candidate, head) in heads.iter().enumerate() {
        let words = || (0..head.words.len()).filter(|&word| !head.is_marker(word));
        for query in words() {
            for key in words().filter(|&key| key != query) {
                if let Some(score) = score(head, query, key).filter(|&score| score > best_score) {
                    best = Some(WordLink { candidate, query, key });
                    best_score = score;
                }
            }
        }
    }
    best
}

/// The mean weight that the other queries give to the key that lies at the same offset from them.
fn usual_weight(head: &WordHead, query: usize, key: usize) -> f32 {
    let mut sum = 0.0;
    let mut count = 0;
    for other in (0..head.words.len()).filter(|&other| other != query) {
        if let Some(other_key) = (other + key).checked_sub(query).filter(|&key| key < head.words.len()) {
            sum += head.weight(other, other_key);
            count += 1;
        }
    }
    sum / count.max(1) as f32
}

/// Whether a word is a long one that the model knows. Every character of a script such as Chinese counts as long.
fn is_telling(head: &WordHead, word: usize) -> bool {
    let word = &head.words[word];
    let letters = || word.label.chars().filter(|letter| letter.is_alphabetic());
    let is_long = letters().count() >= MIN_TELLING_LETTERS || letters().any(|letter| letter.width() == Some(2));
    is_long && word.kind == TokenKind::Text
}

fn chosen(heads: &[WordHead], link: Option<(WordLink, Reason)>) -> (WordHead, Reason) {
    match link {
        Some((WordLink { candidate, query, .. }, reason)) => (WordHead { query, ..heads[candidate].clone() }, reason),
        None => {
            let head = heads[0].clone();
            let query = (0..head.words.len()).find(|&word| !head.is_marker(word)).unwrap_or(0);
            (WordHead { query, ..head }, Reason::TooShort)
        }
    }
}

/// Chooses among a trained layer's heads. The largest weights are always those of heads that look at the next or the
/// previous token, whatever it is. So this takes the link that the distance between its words explains least.
pub fn choose_trained(heads: &[WordHead]) -> (WordHead, Reason) {
    let excess = |head: &WordHead, query, key| Some(head.weight(query, key) - usual_weight(head, query, key));
    let between_telling_words = |head: &WordHead, query, key| {
        excess(head, query, key).filter(|_| is_telling(head, query) && is_telling(head, key))
    };
    let link = best_link(heads, &between_telling_words).or_else(|| best_link(heads, &excess));
    let with_reason = |link @ WordLink { candidate, query, key }| {
        (link, Reason::StandsOut { key, usual: usual_weight(&heads[candidate], query, key) })
    };
    chosen(heads, link.map(with_reason))
}

/// Chooses among `BUILTIN_HEADS`: the induction head if it finds a repeat, and otherwise a head that looks back.
pub fn choose_builtin(heads: &[WordHead]) -> (WordHead, Reason) {
    let [induction_head, ..] = BUILTIN_HEADS;
    let after_earlier_copy = |head: &WordHead, query: usize, key: usize| {
        let is_after_copy = key > 0 && key < query && head.words[key - 1].label == head.words[query].label;
        let weight = head.weight(query, key);
        (head.id == induction_head && is_after_copy && weight > MIN_INDUCTION_WEIGHT).then_some(weight)
    };
    let on_previous_word = |head: &WordHead, query: usize, key: usize| {
        let is_word = head.words[query].label.contains(char::is_alphanumeric);
        (head.id != induction_head && key + 1 == query && is_word).then(|| head.weight(query, key))
    };
    let repeat = best_link(heads, &after_earlier_copy).map(|link| (link, Reason::Repeat));
    chosen(heads, repeat.or_else(|| Some((best_link(heads, &on_previous_word)?, Reason::LooksBack))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::tensor::Tensor;
    use crate::data::attention_mask::AttentionMask;
    use crate::data::token::Token;

    /// A head on `text`, whose first word is a marker.
    fn head(id: HeadId, text: &str, weight: impl FnMut(usize, usize) -> f32) -> WordHead {
        let token = |(index, word): (usize, &str)| {
            Token::whole_word(index, word.to_owned(), if index == 0 { TokenKind::Special } else { TokenKind::Text })
        };
        let tokens: Vec<_> = text.split(' ').enumerate().map(token).collect();
        let n = tokens.len();
        let layer = Tensor::new([1, n, n], Tensor::from_fn(n, n, weight).into_data());
        WordHead { id, ..WordHead::new("", HeadId { layer: 0, head: 0 }, &tokens, &layer, AttentionMask::Full) }
    }

    fn previous_word(query: usize, key: usize) -> f32 {
        f32::from(key + 1 == query)
    }

    fn one_link(link: [usize; 2], weight: f32) -> impl Fn(usize, usize) -> f32 {
        move |query, key| if [query, key] == link { weight } else { 0.0 }
    }

    #[test]
    fn a_link_between_long_words_beats_a_stronger_one_by_position_or_between_short_words() {
        let text = "<s> the doctor told the nurse";
        let id = |head| HeadId { layer: 0, head };
        let heads = [
            head(id(0), text, previous_word),
            head(id(1), text, one_link([4, 1], 0.9)),
            head(id(2), text, one_link([5, 2], 0.4)),
        ];
        let (best, reason) = choose_trained(&heads);
        assert_eq!((best.id, best.query), (id(2), 5));
        assert_eq!(reason, Reason::StandsOut { key: 2, usual: 0.0 });
    }

    #[test]
    fn short_words_are_linked_if_there_are_no_others_and_one_word_is_not() {
        let id = HeadId { layer: 0, head: 0 };
        assert_eq!(choose_trained(&[head(id, "<s> I am", one_link([2, 1], 0.6))]).0.query, 2);
        let (alone, reason) = choose_trained(&[head(id, "<s> Hello", previous_word)]);
        assert_eq!((alone.query, reason), (1, Reason::TooShort));
    }

    #[test]
    fn the_induction_head_is_chosen_only_for_a_repeat_that_it_finds() {
        let [induction, looks_back, _] = BUILTIN_HEADS;
        let reason = |text, weight| {
            choose_builtin(&[head(induction, text, one_link([3, 2], weight)), head(looks_back, text, previous_word)]).1
        };
        assert_eq!(reason("<s> red fox red", 0.9), Reason::Repeat);
        assert_eq!(reason("<s> red fox red", 0.2), Reason::LooksBack);
        assert_eq!(reason("<s> red fox ran", 0.9), Reason::LooksBack);
    }
}
