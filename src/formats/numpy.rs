//! `.npy` and `.npz`, and gzip around any file. Pickles are recognised, and never opened.

use std::io::{Cursor, Read};

use flate2::read::MultiGzDecoder;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use zip::ZipArchive;

use super::Reader;
use super::arrays::{Array, Bundle, MAX_ARRAYS, MAX_TEXTS, Number, Values};
use crate::base::error::Result;
use crate::base::strings::{excerpt, megabytes};
use crate::base::tensor::element_count;
use crate::data::analysis::given::MAX_NUMBERS;
use crate::data::reading::MAX_FILE_BYTES;
use crate::ml::checkpoint::Float;
use crate::{ensure, error, t};

const MAX_HEADER_BYTES: usize = 4096;

/// How many values a file's arrays have held so far.
#[derive(Default)]
struct Totals {
    numbers: usize,
    texts: usize,
}

/// From column-major order.
fn row_major<T: Clone>(values: Vec<T>, shape: &[usize]) -> Vec<T> {
    let mut places = vec![0];
    let mut stride = 1;
    for &size in shape.iter().filter(|_| !values.is_empty()) {
        places = places.iter().flat_map(|place| (0..size).map(move |index| place + index * stride)).collect();
        stride *= size;
    }
    places.into_iter().filter_map(|place| values.get(place).cloned()).collect()
}

impl Reader<'_> {
    /// With where the data starts.
    fn npy_header(&self, bytes: &[u8]) -> Result<(NpyHeader, usize)> {
        let cut_off = || error!(Input, "error-cut-off", file = self.file);
        let (start, length) = match *bytes.get(6..12).ok_or_else(cut_off)? {
            [1, _, a, b, ..] => (10, usize::from(u16::from_le_bytes([a, b]))),
            [_, _, a, b, c, d] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
            _ => return Err(cut_off()),
        };
        if length > MAX_HEADER_BYTES {
            return Err(self.damaged(t!("cause-header")));
        }
        let text = String::from_utf8_lossy(bytes.get(start..start + length).ok_or_else(cut_off)?);
        ensure!(!text.contains("|O"), Unsupported, "error-pickle", file = self.file);
        // A plain array's header has one dict and one tuple. The parser is slow on more, and overflows on huge shapes.
        ensure!(
            text.matches(['{', '(', '[']).count() <= 2,
            Unsupported,
            "error-array-type",
            file = self.file,
            format = excerpt(text.trim())
        );
        let sizes = text.rsplit('(').next().unwrap_or_default().split(|letter: char| !letter.is_ascii_digit());
        let mut sizes = sizes.filter(|digits| !digits.is_empty());
        let count = sizes.try_fold(1_u64, |count, digits| count.checked_mul(digits.parse::<u64>().ok()?.max(1)));
        ensure!(
            count.is_some_and(|count| count <= MAX_NUMBERS as u64),
            Limit,
            "error-header-claims",
            file = self.file,
            most = MAX_NUMBERS
        );
        NpyHeader::from_reader(bytes).map(|header| (header, start + length)).map_err(|cause| self.damaged(cause))
    }

    /// `numpy.save` can write several arrays to one open file, one after another. They are numbered as `savez` would.
    pub(super) fn npy(&self, mut bytes: &[u8]) -> Result<Bundle> {
        let mut arrays = Vec::new();
        let mut totals = Totals::default();
        while bytes.starts_with(b"\x93NUMPY") {
            ensure!(arrays.len() < MAX_ARRAYS, Limit, "error-too-many-arrays", file = self.file, most = MAX_ARRAYS);
            let (array, rest) = self.array(&format!("arr_{}", arrays.len()), bytes, &mut totals)?;
            arrays.push(array);
            bytes = rest;
        }
        if let [only] = &mut arrays[..] {
            only.name.clear();
        }
        Ok(Bundle { arrays, ..Bundle::default() })
    }

    /// With the bytes that follow it.
    fn array<'a>(&self, name: &str, bytes: &'a [u8], totals: &mut Totals) -> Result<(Array, &'a [u8])> {
        let (header, start) = self.npy_header(bytes)?;
        let unsupported = || error!(Unsupported, "error-array-type", file = self.file, format = header.dtype().descr());
        let DType::Plain(kind) = header.dtype() else { return Err(unsupported()) };
        let size = kind.size_field().min(MAX_FILE_BYTES) as usize;
        let number = match (kind.type_char(), size) {
            (TypeChar::Float, 2) => Some(Number::Float(Float::F16)),
            (TypeChar::Float, 4) => Some(Number::Float(Float::F32)),
            (TypeChar::Float, 8) => Some(Number::Float(Float::F64)),
            (letter @ (TypeChar::Int | TypeChar::Uint | TypeChar::Bool), 1..=8) => {
                Some(Number::Whole { bytes: size, is_signed: letter == TypeChar::Int })
            }
            (TypeChar::UnicodeStr | TypeChar::ByteStr, 1..) => None,
            _ => return Err(unsupported()),
        };
        // A string is `size` units of one byte, or of four.
        let unit = number.map_or(if kind.type_char() == TypeChar::UnicodeStr { 4 } else { 1 }, Number::bytes);
        let item = if number.is_some() { unit } else { unit * size };
        let shape: Vec<usize> = header.shape().iter().map(|&size| size as usize).collect();
        let count = element_count(&shape).unwrap_or(usize::MAX);
        let expected = (count as u64).saturating_mul(item as u64).saturating_add(start as u64);
        ensure!(
            bytes.len() as u64 >= expected,
            Input,
            "error-cut-off-at",
            file = self.file,
            found = bytes.len(),
            expected = expected
        );
        let (total, most) =
            if number.is_some() { (&mut totals.numbers, MAX_NUMBERS) } else { (&mut totals.texts, MAX_TEXTS) };
        *total = total.saturating_add(count);
        ensure!(*total <= most, Limit, "error-header-claims", file = self.file, most = most);

        let mut data = std::borrow::Cow::Borrowed(&bytes[start..expected as usize]);
        if kind.endianness() == Endianness::Big {
            data.to_mut().chunks_exact_mut(unit).for_each(<[u8]>::reverse);
        }
        let text = |stored: &[u8]| {
            let letters = stored.as_chunks().0.iter().filter_map(|&letter| char::from_u32(u32::from_le_bytes(letter)));
            let text: String = if unit == 4 { letters.collect() } else { String::from_utf8_lossy(stored).into() };
            text.trim_end_matches('\0').to_owned()
        };
        let values = match (number, header.order()) {
            (Some(number), Order::C) => Values::Numbers(number.decode(&data)),
            (Some(number), Order::Fortran) => Values::Numbers(row_major(number.decode(&data), &shape)),
            (None, Order::C) => Values::Texts(data.chunks_exact(item).map(text).collect()),
            (None, Order::Fortran) => Values::Texts(row_major(data.chunks_exact(item).map(text).collect(), &shape)),
        };
        Ok((Array::new(name, shape, values), &bytes[expected as usize..]))
    }

    /// Stops at the size that the archive claims, so that a false claim cannot fill the memory.
    fn unpack(&self, packed: impl Read, claimed: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        packed.take(claimed + 1).read_to_end(&mut bytes).map_err(|cause| self.damaged(cause))?;
        if bytes.len() as u64 > claimed { Err(self.damaged(t!("cause-unpacked"))) } else { Ok(bytes) }
    }

    fn limit_unpacked(&self, bytes: u64) -> Result<()> {
        ensure!(
            bytes <= MAX_FILE_BYTES,
            Limit,
            "error-unpacked",
            file = self.file,
            size = megabytes(bytes),
            most = megabytes(MAX_FILE_BYTES)
        );
        Ok(())
    }

    pub(super) fn gunzip(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let claimed = bytes.last_chunk().map_or(0, |&size| u32::from_le_bytes(size).into());
        self.limit_unpacked(claimed)?;
        // Appending to a gzipped file adds a member, and the claim is only the last member's.
        let mut unpacked = Vec::new();
        let mut members = MultiGzDecoder::new(bytes).take(MAX_FILE_BYTES + 1);
        members.read_to_end(&mut unpacked).map_err(|cause| self.damaged(cause))?;
        self.limit(unpacked.len(), MAX_FILE_BYTES as usize).map(|()| unpacked)
    }

    pub(super) fn npz(&mut self, bytes: &[u8]) -> Result<Bundle> {
        let mut archive =
            ZipArchive::new(Cursor::new(bytes)).map_err(|_| error!(Input, "error-cut-off", file = self.file))?;
        ensure!(archive.len() <= MAX_ARRAYS, Limit, "error-too-many-arrays", file = self.file, most = MAX_ARRAYS);
        let mut members = Vec::new();
        let mut total = 0_u64;
        let mut others = Vec::new();
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index).map_err(|cause| self.damaged(cause))?;
            let path = String::from_utf8_lossy(member.name_raw()).into_owned();
            ensure!(!path.ends_with(".pkl"), Unsupported, "error-pickle", file = self.file);
            // macOS adds hidden twins when it zips a folder.
            if let Some(name) =
                path.rsplit('/').next().and_then(|name| name.strip_suffix(".npy")).filter(|name| !name.starts_with('.'))
            {
                members.push((index, name.to_owned(), member.size()));
                total = total.saturating_add(member.size());
            } else if path.rsplit('/').next().is_some_and(|name| !name.is_empty() && !name.starts_with('.')) {
                others.push(path);
            }
        }
        self.note_left_out(others);
        ensure!(!members.is_empty(), Unsupported, "error-unknown-format", file = self.file);
        self.limit_unpacked(total)?;

        let mut bundle = Bundle::default();
        let mut totals = Totals::default();
        for (index, name, size) in members {
            let member = archive.by_index(index).map_err(|cause| self.damaged(cause))?;
            bundle.arrays.push(self.array(&name, &self.unpack(member, size)?, &mut totals)?.0);
        }
        Ok(bundle)
    }
}
