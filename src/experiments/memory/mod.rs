//! Stories for the memory network. `tools/memory/train_networks.py` has the same words, in the same order.

#[cfg(feature = "compute")]
mod compute;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::experiment;
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::strings::{Language, excerpt};
use crate::base::tensor::Tensor;
use crate::{ensure, error, message};

const PEOPLE: Range<usize> = 0..4;
const PLACES: Range<usize> = 4..10;
const THINGS: Range<usize> = 10..13;
const WENT: usize = 13;
const TOOK: usize = 14;
const DROPPED: usize = 15;
const WHERE: usize = 16;
const WORDS: usize = 17;
pub const MAX_SENTENCES: usize = 12;
const MAX_CHARACTERS: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Story {
    /// Each as its words' ids.
    pub sentences: Vec<Vec<usize>>,
    pub question: Vec<usize>,
}

/// Each word's spellings. After the network's own words come the small ones that it skips.
fn spellings(language: Language) -> Vec<Vec<String>> {
    let listed = message!("memory-words").in_language(language);
    listed.split(',').map(|word| word.split('/').map(|spelling| spelling.trim().to_owned()).collect()).collect()
}

/// As the reader's language has them.
pub fn vocabulary() -> Vec<String> {
    spellings(Language::current()).into_iter().take(WORDS).map(|mut word| word.swap_remove(0)).collect()
}

/// English is always understood.
fn ids(sentence: &str) -> Result<Vec<usize>> {
    let languages = [Language::current(), Language::English].map(spellings);
    let known = languages.iter().flat_map(|words| words.iter().enumerate());
    let known: Vec<_> =
        known.flat_map(|(id, spellings)| spellings.iter().map(move |word| (id, word.to_lowercase()))).collect();
    let lowered = sentence.to_lowercase();
    let mut found = Vec::new();
    for mut run in lowered.split(|letter: char| !letter.is_alphanumeric()) {
        // Chinese has no spaces, so a word may be only the start of a run.
        while !run.is_empty() {
            let fitting = known.iter().filter(|(_, word)| {
                run.strip_prefix(word)
                    .is_some_and(|rest| !word.is_ascii() || !rest.starts_with(|letter: char| letter.is_ascii()))
            });
            let (id, word) = fitting.max_by_key(|(_, word)| word.len()).ok_or_else(|| {
                error!(Input, "error-unknown-word", word = excerpt(run), words = vocabulary().join(", "))
            })?;
            found.extend((*id < WORDS).then_some(*id));
            run = &run[word.len()..];
        }
    }
    Ok(found)
}

impl Story {
    /// With its sentences as they were written.
    pub fn read(text: &str, question: &str) -> Result<(Self, Vec<String>)> {
        ensure!(
            text.chars().chain(question.chars()).nth(MAX_CHARACTERS).is_none(),
            Limit,
            "error-story-too-long",
            most = MAX_SENTENCES
        );
        let parts = text.split_inclusive(['.', '!', '?', ';', '\n', '。', '！', '？', '；']).map(str::trim);
        let read = parts.map(|part| Ok((ids(part)?, part.to_owned()))).collect::<Result<Vec<_>>>()?;
        let (sentences, written): (Vec<_>, _) = read.into_iter().filter(|(words, _)| !words.is_empty()).unzip();
        let question = ids(question)?;
        ensure!(!sentences.is_empty() && !question.is_empty(), Input, "error-story-empty");
        ensure!(sentences.len() <= MAX_SENTENCES, Limit, "error-story-too-long", most = MAX_SENTENCES);
        Ok((Self { sentences, question }, written))
    }

    /// People move, and take and drop things. The question asks where a thing is, and with it comes the answer.
    pub fn generate(random: &mut Random) -> (Self, usize) {
        let pick = |random: &mut Random, words: Range<usize>| words.start + random.below(words.len());
        loop {
            let mut place = [None; WORDS];
            let mut holder = [None; WORDS];
            let mut sentences = Vec::new();
            for _ in 0..pick(random, 5..MAX_SENTENCES + 1) {
                let person = pick(random, PEOPLE);
                let thing = pick(random, THINGS);
                let handles = place[person].is_some() && random.uniform() < 0.7;
                sentences.push(if handles && holder[thing] == Some(person) {
                    holder[thing] = None;
                    vec![person, DROPPED, thing]
                } else if handles && holder[thing].is_none() && place[thing].or(place[person]) == place[person] {
                    holder[thing] = Some(person);
                    vec![person, TOOK, thing]
                } else {
                    vec![person, WENT, *place[person].insert(pick(random, PLACES))]
                });
                THINGS.for_each(|held| place[held] = holder[held].map_or(place[held], |by| place[by]));
            }
            let thing = pick(random, THINGS);
            if let Some(answer) = place[thing] {
                return (Self { sentences, question: vec![WHERE, thing] }, answer);
            }
        }
    }
}

/// One story, put to the network that was trained with this many hops.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoryQuestion {
    pub story: Story,
    pub hops: usize,
    pub uses_ages: bool,
}

/// With the sentences in the story's order.
#[derive(Serialize, Deserialize)]
pub struct HopResult {
    /// `[1, d]`
    pub query: Tensor,
    /// `[sentences, d]`
    pub keys: Tensor,
    pub scores: Vec<f32>,
    pub weights: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct StoryAnswer {
    pub hops: Vec<HopResult>,
    /// `[1, words]`
    pub answer: Tensor,
}

experiment!(StoryQuestion => StoryAnswer);

/// The share of newly generated stories that the networks of one, two and three hops get right.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoryAccuracy {
    pub seed: u64,
    pub uses_ages: bool,
}

impl StoryAccuracy {
    pub const STORIES: usize = 1_000;
}

experiment!(StoryAccuracy => Vec<f32>);
