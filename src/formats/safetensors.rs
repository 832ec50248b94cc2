//! Reads safetensors files, both other programs' and the runs that `saved_run` writes.

use ::safetensors::Dtype;

use super::FileReader;
use super::arrays::{ArrayBundle, ArrayValues, MAX_ARRAYS, NamedArray, NumberType, normalise};
use super::json::{text_array, text_of};
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::data::analysis::given::MAX_NUMBERS;
use crate::ml::checkpoint::{FloatDtype, read_whole_header};
use crate::{ensure, error};

fn number_type(dtype: Dtype) -> Option<NumberType> {
    let integer = |is_signed| Some(NumberType::Integer { bytes: dtype.bitsize() / 8, is_signed });
    match dtype {
        Dtype::I8 | Dtype::I16 | Dtype::I32 | Dtype::I64 => integer(true),
        Dtype::BOOL | Dtype::U8 | Dtype::U16 | Dtype::U32 | Dtype::U64 => integer(false),
        _ => FloatDtype::from_dtype(dtype).map(NumberType::Float),
    }
}

impl FileReader<'_> {
    pub(super) fn read_safetensors(&self, bytes: &[u8]) -> Result<ArrayBundle> {
        let (entries, metadata) = read_whole_header(self.file, bytes)?;
        ensure!(entries.len() <= MAX_ARRAYS, Limit, "error-too-many-arrays", file = self.file, most = MAX_ARRAYS);
        let count: u64 = entries.values().map(|entry| 8 * entry.span.byte_count() / entry.dtype.bitsize() as u64).sum();
        ensure!(count <= MAX_NUMBERS as u64, Limit, "error-header-claims", file = self.file, most = MAX_NUMBERS);
        let arrays = entries.into_iter().map(|(name, entry)| {
            let number = number_type(entry.dtype).ok_or_else(|| {
                error!(Unsupported, "error-array-type", file = self.file, format = entry.dtype.to_string())
            })?;
            let numbers = number.decode(&bytes[entry.span.start as usize..entry.span.end as usize]);
            Ok(NamedArray::new(&name, entry.shape, ArrayValues::Numbers(numbers)))
        });
        let mut bundle = ArrayBundle { arrays: arrays.collect::<Result<_>>()?, ..ArrayBundle::default() };
        // Metadata holds only strings, so a list of tokens is kept there as JSON.
        for (name, value) in metadata {
            let text = text_of(&value);
            match serde_json::from_str(&text).ok().and_then(|list| text_array(&name, &list)) {
                Some(array) => bundle.arrays.push(array),
                None => _ = bundle.metadata.insert(normalise(&name), text),
            }
        }
        bundle.arrays.stable_sort_by(|a, b| a.name.cmp(&b.name));
        Ok(bundle)
    }
}
