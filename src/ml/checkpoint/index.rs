//! Finds where each tensor lies, from the header of one safetensors file or the headers of its shards.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use safetensors::Dtype;
use serde::Deserialize;

use super::reader::{CheckpointReader, MAX_SMALL_FILE_BYTES};
use super::span::Span;
use crate::base::decode::{parse_json, reject_placeholder_files};
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::strings::excerpt;
use crate::{ensure, error, t};

const SINGLE_FILE: &str = "model.safetensors";
const SHARD_INDEX_FILE: &str = "model.safetensors.index.json";
/// This much holds the whole header of every base-size model, so that one request is enough.
const FIRST_READ_BYTES: u64 = 64 << 10;

/// What a header says about one tensor.
pub struct TensorEntry {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub span: Span,
}

/// Tensors by name.
type Entries = HashMap<String, TensorEntry>;
/// A header's `__metadata__`.
type Metadata = HashMap<String, serde_json::Value>;

/// Every tensor of a checkpoint, from all of its shards.
pub struct TensorIndex(Entries);

#[derive(Deserialize)]
struct ShardIndex {
    /// The file that each tensor is in.
    weight_map: HashMap<String, String>,
}

/// A header's JSON. The safetensors crate's own type is not used, because it counts bits in `usize`, which a
/// tensor of 512 MiB overflows in a browser.
#[derive(Deserialize)]
struct Header {
    #[serde(rename = "__metadata__")]
    metadata: Option<Metadata>,
    #[serde(flatten)]
    tensors: HashMap<String, TensorInfo>,
}

#[derive(Deserialize)]
struct TensorInfo {
    dtype: Dtype,
    shape: Vec<usize>,
    /// The tensor's first byte and the byte after its last, counted from the end of the header.
    data_offsets: [u64; 2],
}

impl TensorIndex {
    /// Reads the header of `model.safetensors`, or else of each shard. No weights are read.
    pub async fn read(reader: &CheckpointReader) -> Result<Self> {
        if let Some(entries) = read_header(reader, SINGLE_FILE).await? {
            return Ok(Self(entries));
        }
        let shards =
            reader.read_small_file(SHARD_INDEX_FILE, |bytes| parse_json::<ShardIndex>(SHARD_INDEX_FILE, bytes)).await?;
        let shards = shards.ok_or_else(|| error!(Unsupported, "error-no-safetensors"))?;
        let mut entries = HashMap::new();
        for file in shards.weight_map.values().collect::<BTreeSet<_>>() {
            // A shard's name comes from the checkpoint, so it must not lead to a file outside it.
            let stays_in_folder = !file.split(['/', '\\']).any(|part| matches!(part, "" | "." | ".."));
            let shard = if stays_in_folder { read_header(reader, file).await? } else { None };
            entries.extend(shard.ok_or_else(|| error!(Input, "error-missing-file", file = excerpt(file)))?);
        }
        Ok(Self(entries))
    }

    pub fn get(&self, name: &str) -> Option<&TensorEntry> {
        self.0.get(name)
    }

    /// Whether PEFT's low-rank matrices are stored beside the weights that they should be added to.
    pub fn has_unmerged_lora(&self) -> bool {
        self.0.keys().any(|name| name.contains(".lora_A."))
    }

    /// Whether any tensor's name begins with `prefix`.
    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.0.keys().any(|name| name.starts_with(prefix))
    }
}

/// Reads a file's header from the cache or from its source. Returns `None` if there is no such file.
async fn read_header(reader: &CheckpointReader, file: &str) -> Result<Option<Entries>> {
    let parse_entries = |bytes: &[u8]| parse_header(file, bytes).map(|(entries, _)| entries);
    let fetch = async {
        let Some(first_read) = reader.read_range(file, 0..FIRST_READ_BYTES).await? else { return Ok(None) };
        let mut bytes = first_read.bytes;
        let data_start = data_start(file, &bytes)?;
        let header_continues = data_start > FIRST_READ_BYTES && bytes.len() as u64 == FIRST_READ_BYTES;
        if header_continues && let Some(rest) = reader.read_range(file, FIRST_READ_BYTES..data_start).await? {
            bytes.extend(rest.bytes);
        }
        bytes.truncate(data_start as usize);
        check_file_size(file, &parse_entries(&bytes)?, first_read.file_size)?;
        Ok(Some(bytes))
    };
    reader.fetch_cached(&format!("{file}#header"), fetch, parse_entries).await
}

/// The offset at which the tensors' data begins. A file is eight bytes that give the header's length, then the
/// header, and then the data.
fn data_start(file: &str, bytes: &[u8]) -> Result<u64> {
    reject_placeholder_files(file, bytes)?;
    let length_bytes = bytes.first_chunk().ok_or_else(|| error!(Input, "error-cut-off", file = file))?;
    let header_length = u64::from_le_bytes(*length_bytes);
    ensure!(header_length <= MAX_SMALL_FILE_BYTES, Input, "error-not-safetensors", file = file);
    Ok(8 + header_length)
}

/// Reads the header of a file that is wholly in memory, and checks that every entry's span lies inside `bytes`.
pub fn read_whole_header(file: &str, bytes: &[u8]) -> Result<(Entries, Metadata)> {
    let (entries, metadata) = parse_header(file, bytes)?;
    check_file_size(file, &entries, Some(bytes.len() as u64))?;
    Ok((entries, metadata))
}

/// Refuses a file that is known to be too short for its tensors.
fn check_file_size(file: &str, entries: &Entries, file_size: Option<u64>) -> Result<()> {
    let expected = entries.values().map(|entry| entry.span.end).max().unwrap_or(0);
    let found = file_size.unwrap_or(expected);
    ensure!(found >= expected, Input, "error-cut-off-at", file = file, found = found, expected = expected);
    Ok(())
}

/// Parses the header at the start of `bytes`, which need not hold the rest of the file.
fn parse_header(file: &str, bytes: &[u8]) -> Result<(Entries, Metadata)> {
    let data_start = data_start(file, bytes)?;
    let json = bytes.get(8..data_start as usize).ok_or_else(|| error!(Input, "error-cut-off", file = file))?;
    let damaged = |cause: &str| error!(Input, "error-bad-file", file = file, cause = excerpt(cause));
    let Header { tensors, metadata } = serde_json::from_slice(json).map_err(|cause| damaged(&cause.to_string()))?;

    // The format requires each tensor to begin where the one before it ends.
    let mut in_file_order: Vec<_> = tensors.iter().collect();
    in_file_order.stable_sort_by_key(|(_, info)| info.data_offsets);
    let mut data_length = 0;
    for (name, info) in in_file_order {
        let [start, end] = info.data_offsets;
        if start != data_length || !info.offsets_match_shape() {
            return Err(damaged(&t!("cause-tensor-offsets", tensor = name)));
        }
        data_length = end;
    }
    ensure!(data_length <= u32::MAX.into(), Limit, "error-past-4-gb", file = file);

    let file: Rc<str> = file.into();
    let entries = tensors.into_iter().map(|(name, TensorInfo { dtype, shape, data_offsets })| {
        let [start, end] = data_offsets.map(|offset| data_start + offset);
        (name, TensorEntry { dtype, shape, span: Span { file: file.clone(), start, end } })
    });
    Ok((entries.collect(), metadata.unwrap_or_default()))
}

impl TensorInfo {
    /// Whether the offsets hold exactly as many bits as the shape and dtype need. An overflow is a mismatch.
    fn offsets_match_shape(&self) -> bool {
        let [start, end] = self.data_offsets;
        let bits_per_number = self.dtype.bitsize() as u64;
        let needed_bits = self.shape.iter().try_fold(bits_per_number, |bits, &size| bits.checked_mul(size as u64));
        let stored_bits = end.checked_sub(start).and_then(|bytes| bytes.checked_mul(8));
        needed_bits.is_some() && needed_bits == stored_bits
    }
}
