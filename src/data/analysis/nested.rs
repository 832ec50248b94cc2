//! JSON's lists within lists, read straight into one run of numbers.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error as _, SeqAccess, Unexpected, Visitor};

#[derive(Default)]
pub struct NestedArray {
    /// The length of the lists at each depth. It is known once one of them has ended.
    shape: Vec<Option<usize>>,
    numbers: Vec<f32>,
}

impl NestedArray {
    /// Its shape and its numbers.
    pub fn into_parts(self) -> (Vec<usize>, Vec<f32>) {
        (self.shape.into_iter().map_while(|length| length).collect(), self.numbers)
    }
}

struct AtDepth<'a>(&'a mut NestedArray, usize);

const RAGGED: &str = "its rows are not all of the same length and depth";

impl<'de> Deserialize<'de> for NestedArray {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let mut nested = Self::default();
        AtDepth(&mut nested, 0).deserialize(source)?;
        Ok(nested)
    }
}

impl<'de> DeserializeSeed<'de> for AtDepth<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for AtDepth<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number or a list")
    }

    fn visit_f64<E: serde::de::Error>(self, number: f64) -> Result<(), E> {
        self.0.numbers.push(number as f32);
        if self.0.shape.len() == self.1 { Ok(()) } else { Err(E::custom(RAGGED)) }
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

    /// JavaScript and pandas write NaN so.
    fn visit_unit<E: serde::de::Error>(self) -> Result<(), E> {
        self.visit_f64(f64::NAN)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self(nested, depth) = self;
        if nested.shape.len() == depth && nested.numbers.is_empty() {
            nested.shape.push(None);
        }
        let mut length = 0;
        while list.next_element_seed(AtDepth(nested, depth + 1))?.is_some() {
            length += 1;
        }
        let is_even = nested.shape.get_mut(depth).is_some_and(|known| *known.get_or_insert(length) == length);
        if is_even { Ok(()) } else { Err(A::Error::custom(RAGGED)) }
    }
}
