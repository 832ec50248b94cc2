//! The `search` step: a search box whose answer is a blend of colours.
//!
//! The search text is the query, the colours' names are the keys, and the colours themselves are the values.

use std::collections::BTreeSet;

use unicode_width::UnicodeWidthChar;
use yew::prelude::*;

use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::{HiddenInput, table_head, weight_bar};
use crate::base::tensor::Tensor;
use crate::experiments::average::{SingleHead, SingleHeadResult};
use crate::experiments::words::Qkv;
use crate::t;
use crate::ui::hooks::use_experiment;
use crate::ui::views::network::css_colour;
use crate::ui::views::params::Param;
use crate::ui::views::text::{number, token, weight};
use crate::ui::views::tiles::{controls, row, tile};

struct NamedColour {
    /// The Fluent key of the colour's name.
    name: &'static str,
    rgb: [f32; 3],
}

const COLOURS: [NamedColour; 8] = [
    NamedColour { name: "search-dark-red", rgb: [0.55, 0.05, 0.1] },
    NamedColour { name: "search-bright-red", rgb: [1.0, 0.25, 0.2] },
    NamedColour { name: "search-dark-blue", rgb: [0.05, 0.15, 0.5] },
    NamedColour { name: "search-light-blue", rgb: [0.5, 0.78, 1.0] },
    NamedColour { name: "search-dark-green", rgb: [0.05, 0.35, 0.15] },
    NamedColour { name: "search-light-green", rgb: [0.6, 0.9, 0.5] },
    NamedColour { name: "search-bright-yellow", rgb: [1.0, 0.85, 0.15] },
    NamedColour { name: "search-blue-green", rgb: [0.15, 0.65, 0.65] },
];
/// The scores are cosines, which are too close together for softmax to favour a key unless they are scaled up.
const SCORE_SCALE: f32 = 8.0;
const MAX_CHARACTERS: usize = 200;

/// Each pair of neighbouring letters in the text, with a space added at both ends. A wide character, as in Chinese,
/// has a meaning by itself, so it is paired with itself instead.
fn bigrams(text: &str) -> BTreeSet<[char; 2]> {
    let lowercase = text.chars().take(MAX_CHARACTERS).flat_map(char::to_lowercase);
    let letters: Vec<char> = [' '].into_iter().chain(lowercase).chain([' ']).collect();
    let is_wide = |letter: char| letter.width() == Some(2);
    let bigram = |pair: &[char]| {
        if is_wide(pair[1]) {
            Some([pair[1]; 2])
        } else if is_wide(pair[0]) || pair == [' '; 2] {
            None
        } else {
            Some([pair[0], pair[1]])
        }
    };
    letters.windows(2).filter_map(bigram).collect()
}

/// The query and the keys are unit vectors, with a dimension for each bigram that occurs in any of them.
fn embed_search(search: &str, names: &[String]) -> Qkv {
    let query = bigrams(search);
    let keys: Vec<_> = names.iter().map(|name| bigrams(name)).collect();
    let vocabulary: Vec<_> = keys.iter().chain([&query]).flatten().collect::<BTreeSet<_>>().into_iter().collect();
    let component = |bigrams: &BTreeSet<[char; 2]>, dimension: usize| {
        if bigrams.contains(vocabulary[dimension]) { (bigrams.len() as f32).sqrt().recip() } else { 0.0 }
    };
    Qkv {
        q: Tensor::from_fn(1, vocabulary.len(), |_, dimension| component(&query, dimension)),
        k: Tensor::from_fn(keys.len(), vocabulary.len(), |key, dimension| component(&keys[key], dimension)),
        v: Tensor::from_fn(COLOURS.len(), 3, |key, channel| COLOURS[key].rgb[channel]),
    }
}

fn swatch(colour: [f32; 3], [width, height]: [u32; 2]) -> Html {
    html! {
        <svg class="colour" width={width.to_string()} height={height.to_string()} role="img"
            aria-label={css_colour(colour)}>
            <rect width="100%" height="100%" rx="5" fill={css_colour(colour)} />
        </svg>
    }
}

fn draw(result: &SingleHeadResult, names: &[String]) -> StepFigure {
    let rows = names.iter().enumerate().map(|(key, name)| {
        html! {
            <tr>
                <th scope="row" data-part="key">{ token("key", name) }</th>
                <td>{ number(result.scores.data()[key].into()) }</td>
                <td data-part="weights">{ weight_bar(result.weights.data()[key]) }</td>
                <td data-part="value">{ swatch(COLOURS[key].rgb, [40, 18]) }</td>
            </tr>
        }
    });
    let table = html! {
        <table class="ledger">
            { table_head(&[t!("search-key"), t!("ledger-score"), t!("ledger-weight"), t!("search-value")]) }
            <tbody>{ for rows }</tbody>
        </table>
    };
    let best_key = result.weights.argmax(0);
    let blend = [0, 1, 2].map(|channel| result.output.data()[channel]);
    StepFigure::new([row([
        tile("table", t!("search-table"), table),
        tile("output", t!("search-output"), swatch(blend, [200, 64])),
    ])])
    .value("best", token("key", &names[best_key]))
    .value("weight", weight(result.weights.data()[best_key]))
}

#[component]
pub fn Search(props: &StepProps) -> Html {
    let params = props.params();
    let names = COLOURS.map(|colour| t!(colour.name));
    let search: Param<String> = params.parsed("search", || t!("example-search"));
    let setup = SingleHead { inputs: embed_search(&search.value, &names), scale: SCORE_SCALE, mask: None };
    let experiment = use_experiment(&props.worker, setup);
    let figure = experiment.latest.map(|result| draw(&result, &names));
    let inputs = html! {
        <div data-part="query">
            { controls([search.text_box(t!("search-label"))]) }
            <HiddenInput name="search" text={search.value.clone()} />
        </div>
    };
    props.render(&params, experiment.status, inputs, figure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_are_paired_and_wide_characters_stand_alone() {
        assert_eq!(bigrams("Ab"), BTreeSet::from([[' ', 'a'], ['a', 'b'], ['b', ' ']]));
        assert_eq!(bigrams("深红"), BTreeSet::from([['深', '深'], ['红', '红']]));
        assert_eq!(bigrams(" "), BTreeSet::new());
    }

    #[test]
    fn a_search_for_a_name_has_that_names_unit_vector() {
        let inputs = embed_search("red", &["red".to_owned(), "sky".to_owned()]);
        let score = |key: usize| inputs.q.data().iter().zip(inputs.k.slice(key)).map(|(q, k)| q * k).sum::<f32>();
        assert_eq!([score(0), score(1)], [1.0, 0.0]);
    }
}
