//! A story for the memory networks, either read from the reader's text or generated at random.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::words::{DROPPED, PEOPLE, PLACES, THINGS, TOOK, VOCABULARY_SIZE, WENT, WHERE, tokenize};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::ensure;

/// The number of slots in the networks' memory.
pub const MAX_SENTENCES: usize = 12;
const MIN_GENERATED_SENTENCES: usize = 5;
const MAX_CHARACTERS: usize = 2_000;
const SENTENCE_ENDS: [char; 9] = ['.', '!', '?', ';', '\n', '。', '！', '？', '；'];

/// Some sentences and a question about them, each as the ids of its words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Story {
    pub sentences: Vec<Vec<usize>>,
    pub question: Vec<usize>,
}

impl Story {
    /// Tokenizes a story and its question. It also returns the text of each sentence, as the reader wrote it.
    pub fn parse(text: &str, question: &str) -> Result<(Self, Vec<String>)> {
        let is_short_enough = text.chars().chain(question.chars()).nth(MAX_CHARACTERS).is_none();
        ensure!(is_short_enough, Limit, "error-story-too-long", most = MAX_SENTENCES);

        let mut sentences = Vec::new();
        let mut sentence_texts = Vec::new();
        for sentence in text.split_inclusive(SENTENCE_ENDS).map(str::trim) {
            let ids = tokenize(sentence)?;
            if !ids.is_empty() {
                sentences.push(ids);
                sentence_texts.push(sentence.to_owned());
            }
        }
        let question = tokenize(question)?;
        ensure!(!sentences.is_empty() && !question.is_empty(), Input, "error-story-empty");
        ensure!(sentences.len() <= MAX_SENTENCES, Limit, "error-story-too-long", most = MAX_SENTENCES);
        Ok((Self { sentences, question }, sentence_texts))
    }

    /// A random story in which people move, and take and drop things. Its question asks where a thing is, and the id
    /// of the right answer is returned with it.
    pub fn generate(random: &mut Random) -> (Self, usize) {
        loop {
            let mut world = World { location: [None; VOCABULARY_SIZE], holder: [None; VOCABULARY_SIZE] };
            let length = pick(random, MIN_GENERATED_SENTENCES..MAX_SENTENCES + 1);
            let sentences = (0..length).map(|_| world.random_event(random)).collect();
            let thing = pick(random, THINGS);
            // If nobody has taken the thing, the question has no answer, and another story is drawn.
            if let Some(answer) = world.location[thing] {
                return (Self { sentences, question: vec![WHERE, thing] }, answer);
            }
        }
    }
}

fn pick(random: &mut Random, choices: Range<usize>) -> usize {
    choices.start + random.index_below(choices.len())
}

/// What a generated story has established so far. Both tables are indexed by a word's id, and hold words' ids.
struct World {
    /// Where each person or thing is.
    location: [Option<usize>; VOCABULARY_SIZE],
    /// Who holds each thing.
    holder: [Option<usize>; VOCABULARY_SIZE],
}

impl World {
    /// Makes something happen that is consistent with the story so far, and returns the sentence that tells of it.
    fn random_event(&mut self, random: &mut Random) -> Vec<usize> {
        let person = pick(random, PEOPLE);
        let thing = pick(random, THINGS);
        let tries_the_thing = self.location[person].is_some() && random.uniform() < 0.7;
        let is_within_reach = self.location[thing].is_none() || self.location[thing] == self.location[person];

        let sentence = if tries_the_thing && self.holder[thing] == Some(person) {
            self.holder[thing] = None;
            vec![person, DROPPED, thing]
        } else if tries_the_thing && self.holder[thing].is_none() && is_within_reach {
            self.holder[thing] = Some(person);
            vec![person, TOOK, thing]
        } else {
            let place = pick(random, PLACES);
            self.location[person] = Some(place);
            vec![person, WENT, place]
        };

        // A thing is wherever its holder is.
        for thing in THINGS {
            if let Some(holder) = self.holder[thing] {
                self.location[thing] = self.location[holder];
            }
        }
        sentence
    }
}
