//! Reads `.npy` and `.npz`, and unpacks gzip around any file. Pickles are recognised, and never opened.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use flate2::read::MultiGzDecoder;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use zip::ZipArchive;

use super::FileReader;
use super::arrays::{ArrayBundle, ArrayValues, MAX_ARRAYS, MAX_TEXTS, NamedArray, NumberType};
use crate::base::error::Result;
use crate::base::strings::{excerpt, megabytes};
use crate::base::tensor::element_count;
use crate::data::analysis::given::MAX_NUMBERS;
use crate::data::reading::MAX_FILE_BYTES;
use crate::ml::checkpoint::FloatDtype;
use crate::{ensure, error, t};

const MAX_HEADER_BYTES: usize = 4096;

/// How many values a file's arrays have held so far.
#[derive(Default)]
struct ValueCounts {
    numbers: usize,
    texts: usize,
}

/// A member of an `.npz` archive that holds an array.
struct NpzMember {
    index: usize,
    name: String,
    unpacked_bytes: u64,
}

/// Reorders values from column-major (Fortran) order to row-major.
fn row_major<T: Clone>(values: Vec<T>, shape: &[usize]) -> Vec<T> {
    // An empty array's other axes may be huge.
    if values.is_empty() {
        return values;
    }
    let mut offsets = vec![0];
    let mut stride = 1;
    for &size in shape {
        offsets = offsets.iter().flat_map(|offset| (0..size).map(move |index| offset + index * stride)).collect();
        stride *= size;
    }
    offsets.into_iter().filter_map(|offset| values.get(offset).cloned()).collect()
}

/// Decodes one of NumPy's fixed-width strings, whose units are bytes, or code points of four bytes each.
fn decode_string(stored: &[u8], unit_bytes: usize) -> String {
    let text: String = if unit_bytes == 4 {
        let (units, _) = stored.as_chunks();
        units.iter().filter_map(|&unit| char::from_u32(u32::from_le_bytes(unit))).collect()
    } else {
        String::from_utf8_lossy(stored).into()
    };
    text.trim_end_matches('\0').to_owned()
}

impl FileReader<'_> {
    /// An array's header, and the offset at which its data starts.
    fn npy_header(&self, bytes: &[u8]) -> Result<(NpyHeader, usize)> {
        let cut_off = || error!(Input, "error-cut-off", file = self.file);
        // After the magic string come the version and the header's length, which has two bytes in version 1.
        let preamble = bytes.get(6..12).ok_or_else(cut_off)?;
        let is_version_1 = preamble[0] == 1;
        let start = if is_version_1 { 10 } else { 12 };
        let mut length = [0; 4];
        length[..start - 8].copy_from_slice(&bytes[8..start]);
        let length = u32::from_le_bytes(length) as usize;
        if length > MAX_HEADER_BYTES {
            return Err(self.damaged_error(t!("cause-header")));
        }
        let text = String::from_utf8_lossy(bytes.get(start..start + length).ok_or_else(cut_off)?);
        let holds_objects = text.contains("|O");
        ensure!(!holds_objects, Unsupported, "error-pickle", file = self.file);
        // The library's parser is slow on nested types and overflows on huge shapes, so both are refused first.
        // A simple array's header has one dict and one tuple.
        let is_simple = text.matches(['{', '(', '[']).count() <= 2;
        ensure!(is_simple, Unsupported, "error-array-type", file = self.file, format = excerpt(text.trim()));
        let sizes = text.rsplit('(').next().unwrap_or_default().split(|letter: char| !letter.is_ascii_digit());
        let mut sizes = sizes.filter(|digits| !digits.is_empty());
        let count = sizes.try_fold(1_u64, |count, digits| count.checked_mul(digits.parse::<u64>().ok()?.max(1)));
        let fits = count.is_some_and(|count| count <= MAX_NUMBERS as u64);
        ensure!(fits, Limit, "error-header-claims", file = self.file, most = MAX_NUMBERS);
        NpyHeader::from_reader(bytes).map(|header| (header, start + length)).map_err(|cause| self.damaged_error(cause))
    }

    /// `numpy.save` can write several arrays to one open file, one after another. They are numbered as `savez` would.
    pub(super) fn read_npy(&self, mut bytes: &[u8]) -> Result<ArrayBundle> {
        let mut arrays = Vec::new();
        let mut totals = ValueCounts::default();
        while bytes.starts_with(b"\x93NUMPY") {
            ensure!(arrays.len() < MAX_ARRAYS, Limit, "error-too-many-arrays", file = self.file, most = MAX_ARRAYS);
            let (array, rest) = self.parse_array(&format!("arr_{}", arrays.len()), bytes, &mut totals)?;
            arrays.push(array);
            bytes = rest;
        }
        if let [only] = &mut arrays[..] {
            only.name.clear();
        }
        Ok(ArrayBundle { arrays, ..ArrayBundle::default() })
    }

    /// Parses one array, and returns it with the bytes that follow it.
    fn parse_array<'a>(&self, name: &str, bytes: &'a [u8], totals: &mut ValueCounts) -> Result<(NamedArray, &'a [u8])> {
        let (header, start) = self.npy_header(bytes)?;
        let unsupported = || error!(Unsupported, "error-array-type", file = self.file, format = header.dtype().descr());
        let DType::Plain(kind) = header.dtype() else { return Err(unsupported()) };
        let size = kind.size_field().min(MAX_FILE_BYTES) as usize;
        // This is `None` for strings.
        let number = match (kind.type_char(), size) {
            (TypeChar::Float, 2) => Some(NumberType::Float(FloatDtype::F16)),
            (TypeChar::Float, 4) => Some(NumberType::Float(FloatDtype::F32)),
            (TypeChar::Float, 8) => Some(NumberType::Float(FloatDtype::F64)),
            (letter @ (TypeChar::Int | TypeChar::Uint | TypeChar::Bool), 1..=8) => {
                Some(NumberType::Integer { bytes: size, is_signed: letter == TypeChar::Int })
            }
            (TypeChar::UnicodeStr | TypeChar::ByteStr, 1..) => None,
            _ => return Err(unsupported()),
        };
        // A string is `size` units of one byte, or of four.
        let unit_bytes = number.map_or(if kind.type_char() == TypeChar::UnicodeStr { 4 } else { 1 }, NumberType::bytes);
        let item_bytes = if number.is_some() { unit_bytes } else { unit_bytes * size };
        let shape: Vec<usize> = header.shape().iter().map(|&size| size as usize).collect();
        let count = element_count(&shape).unwrap_or(usize::MAX);
        let expected = (count as u64).saturating_mul(item_bytes as u64).saturating_add(start as u64);
        let found = bytes.len();
        ensure!(
            found as u64 >= expected,
            Input,
            "error-cut-off-at",
            file = self.file,
            found = found,
            expected = expected
        );
        let total = if number.is_some() { &mut totals.numbers } else { &mut totals.texts };
        let max_total = if number.is_some() { MAX_NUMBERS } else { MAX_TEXTS };
        *total = total.saturating_add(count);
        ensure!(*total <= max_total, Limit, "error-header-claims", file = self.file, most = max_total);

        let mut data = Cow::Borrowed(&bytes[start..expected as usize]);
        if kind.endianness() == Endianness::Big {
            data.to_mut().chunks_exact_mut(unit_bytes).for_each(<[u8]>::reverse);
        }
        let strings = || data.chunks_exact(item_bytes).map(|stored| decode_string(stored, unit_bytes)).collect();
        let values = match (number, header.order()) {
            (Some(number), Order::C) => ArrayValues::Numbers(number.decode(&data)),
            (Some(number), Order::Fortran) => ArrayValues::Numbers(row_major(number.decode(&data), &shape)),
            (None, Order::C) => ArrayValues::Texts(strings()),
            (None, Order::Fortran) => ArrayValues::Texts(row_major(strings(), &shape)),
        };
        Ok((NamedArray::new(name, shape, values), &bytes[expected as usize..]))
    }

    /// Unpacks a member. It stops at the size that the archive claims, so that a false claim cannot fill the memory.
    fn unpack(&self, packed: impl Read, claimed: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        packed.take(claimed + 1).read_to_end(&mut bytes).map_err(|cause| self.damaged_error(cause))?;
        if bytes.len() as u64 > claimed { Err(self.damaged_error(t!("cause-unpacked"))) } else { Ok(bytes) }
    }

    fn check_unpacked_size(&self, bytes: u64) -> Result<()> {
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
        // A gzipped file ends with its unpacked size.
        let claimed = bytes.last_chunk().map_or(0, |&size| u32::from_le_bytes(size).into());
        self.check_unpacked_size(claimed)?;
        // Appending to a gzipped file adds a member, and the claim is only the last member's.
        let mut unpacked = Vec::new();
        let mut members = MultiGzDecoder::new(bytes).take(MAX_FILE_BYTES + 1);
        members.read_to_end(&mut unpacked).map_err(|cause| self.damaged_error(cause))?;
        self.check_limit(unpacked.len(), MAX_FILE_BYTES as usize).map(|()| unpacked)
    }

    pub(super) fn read_npz(&mut self, bytes: &[u8]) -> Result<ArrayBundle> {
        let mut archive =
            ZipArchive::new(Cursor::new(bytes)).map_err(|_| error!(Input, "error-cut-off", file = self.file))?;
        ensure!(archive.len() <= MAX_ARRAYS, Limit, "error-too-many-arrays", file = self.file, most = MAX_ARRAYS);
        let mut members = Vec::new();
        let mut total_bytes = 0_u64;
        let mut others = Vec::new();
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index).map_err(|cause| self.damaged_error(cause))?;
            let path = String::from_utf8_lossy(member.name_raw()).into_owned();
            ensure!(!path.ends_with(".pkl"), Unsupported, "error-pickle", file = self.file);
            let file_name = path.rsplit('/').next().unwrap_or_default();
            // Folders are skipped, and so are the hidden files that macOS adds when it zips one.
            let is_visible = !file_name.is_empty() && !file_name.starts_with('.');
            if let Some(name) = file_name.strip_suffix(".npy").filter(|name| !name.starts_with('.')) {
                members.push(NpzMember { index, name: name.to_owned(), unpacked_bytes: member.size() });
                total_bytes = total_bytes.saturating_add(member.size());
            } else if is_visible {
                others.push(path);
            }
        }
        self.note_left_out(others);
        ensure!(!members.is_empty(), Unsupported, "error-unknown-format", file = self.file);
        self.check_unpacked_size(total_bytes)?;

        let mut bundle = ArrayBundle::default();
        let mut totals = ValueCounts::default();
        for NpzMember { index, name, unpacked_bytes } in members {
            let member = archive.by_index(index).map_err(|cause| self.damaged_error(cause))?;
            let (array, _) = self.parse_array(&name, &self.unpack(member, unpacked_bytes)?, &mut totals)?;
            bundle.arrays.push(array);
        }
        Ok(bundle)
    }
}
