//! Parses JSON's nested lists of numbers straight into a flat array, without building a tree.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error as _, SeqAccess, Unexpected, Visitor};

/// A rectangular array of any rank, which is deserialised from nested lists.
#[derive(Default)]
pub struct NestedArray {
    /// The length of the lists at each depth. It is known once one of them has ended.
    shape: Vec<Option<usize>>,
    numbers: Vec<f32>,
}

impl NestedArray {
    /// The array's shape and its row-major numbers.
    pub fn into_parts(self) -> (Vec<usize>, Vec<f32>) {
        (self.shape.into_iter().map_while(|length| length).collect(), self.numbers)
    }
}

/// Visits one list or number, which lies inside `depth` lists, and adds it to `array`.
struct ElementVisitor<'a> {
    array: &'a mut NestedArray,
    depth: usize,
}

/// The browser's JSON parser has no such limit, and far deeper lists would overflow the stack.
const MAX_DEPTH: usize = 128;
const RAGGED: &str = "its rows are not all of the same length and depth";

impl<'de> Deserialize<'de> for NestedArray {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let mut array = Self::default();
        ElementVisitor { array: &mut array, depth: 0 }.deserialize(source)?;
        Ok(array)
    }
}

impl<'de> DeserializeSeed<'de> for ElementVisitor<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ElementVisitor<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number or a list")
    }

    fn visit_f64<E: serde::de::Error>(self, number: f64) -> Result<(), E> {
        self.array.numbers.push(number as f32);
        if self.array.shape.len() == self.depth { Ok(()) } else { Err(E::custom(RAGGED)) }
    }

    fn visit_u64<E: serde::de::Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_i64<E: serde::de::Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<(), E> {
        let number = text.trim().parse().map_err(|_| E::invalid_type(Unexpected::Str(text), &self))?;
        self.visit_f64(number)
    }

    /// JavaScript and pandas write NaN as `null`.
    fn visit_unit<E: serde::de::Error>(self) -> Result<(), E> {
        self.visit_f64(f64::NAN)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self { array, depth } = self;
        if depth >= MAX_DEPTH {
            return Err(A::Error::custom("recursion limit exceeded"));
        }
        // The lists that open before the first number set the rank.
        if array.shape.len() == depth && array.numbers.is_empty() {
            array.shape.push(None);
        }
        let mut length = 0;
        while list.next_element_seed(ElementVisitor { array, depth: depth + 1 })?.is_some() {
            length += 1;
        }
        let is_rectangular = array.shape.get_mut(depth).is_some_and(|known| *known.get_or_insert(length) == length);
        if is_rectangular { Ok(()) } else { Err(A::Error::custom(RAGGED)) }
    }
}
