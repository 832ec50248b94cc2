//! Where each tensor lies, from the headers of one safetensors file or of its shards.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use safetensors::Dtype;
use serde::Deserialize;

use super::reader::{CheckpointReader, MAX_SMALL_FILE_BYTES, Span};
use crate::base::decode::{parse_json, reject_stand_ins};
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::strings::excerpt;
use crate::{ensure, error, t};

const SINGLE_FILE: &str = "model.safetensors";
const SHARD_LIST: &str = "model.safetensors.index.json";
/// Holds the whole header of every base-size model, so one request is enough.
const FIRST_READ_BYTES: u64 = 64 << 10;

pub struct Entry {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub span: Span,
}

type Entries = HashMap<String, Entry>;
type Metadata = HashMap<String, serde_json::Value>;

pub struct Index(HashMap<String, Entry>);

#[derive(Deserialize)]
struct ShardList {
    weight_map: HashMap<String, String>,
}

/// The safetensors crate's own type counts bits in `usize`, which a tensor of 512 MiB overflows in a browser.
#[derive(Deserialize)]
struct Header {
    #[serde(rename = "__metadata__")]
    metadata: Option<Metadata>,
    #[serde(flatten)]
    tensors: HashMap<String, Stored>,
}

#[derive(Deserialize)]
struct Stored {
    dtype: Dtype,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

impl Index {
    pub async fn read(reader: &CheckpointReader) -> Result<Self> {
        if let Some(entries) = read_header(reader, SINGLE_FILE).await? {
            return Ok(Self(entries));
        }
        let shards = reader.small_file(SHARD_LIST, |bytes| parse_json::<ShardList>(SHARD_LIST, bytes)).await?;
        let shards = shards.ok_or_else(|| error!(Unsupported, "error-no-safetensors"))?;
        let mut entries = HashMap::new();
        for file in shards.weight_map.values().collect::<BTreeSet<_>>() {
            let stays_in_folder = !file.split(['/', '\\']).any(|part| matches!(part, "" | "." | ".."));
            let shard = if stays_in_folder { read_header(reader, file).await? } else { None };
            entries.extend(shard.ok_or_else(|| error!(Input, "error-missing-file", file = excerpt(file)))?);
        }
        Ok(Self(entries))
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.0.get(name)
    }

    /// Whether PEFT's low-rank matrices are stored beside the weights that they should be added to.
    pub fn has_unmerged_lora(&self) -> bool {
        self.0.keys().any(|name| name.contains(".lora_A."))
    }

    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.0.keys().any(|name| name.starts_with(prefix))
    }
}

async fn read_header(reader: &CheckpointReader, file: &str) -> Result<Option<HashMap<String, Entry>>> {
    let fetch = async {
        let Some((mut bytes, file_size)) = reader.peek(file, 0..FIRST_READ_BYTES).await? else { return Ok(None) };
        let data_start = data_start(file, &bytes)?;
        if data_start > FIRST_READ_BYTES && bytes.len() as u64 == FIRST_READ_BYTES {
            bytes.extend(reader.peek(file, FIRST_READ_BYTES..data_start).await?.map_or(Vec::new(), |(rest, _)| rest));
        }
        bytes.truncate(data_start as usize);
        check_length(file, &parse_header(file, &bytes)?.0, file_size)?;
        Ok(Some(bytes))
    };
    reader.remembered(&format!("{file}#header"), fetch, |bytes| Ok(parse_header(file, bytes)?.0)).await
}

/// A file is eight bytes that give the header's length, the header, and then the data.
fn data_start(file: &str, bytes: &[u8]) -> Result<u64> {
    reject_stand_ins(file, bytes)?;
    let length = u64::from_le_bytes(*bytes.first_chunk().ok_or_else(|| error!(Input, "error-cut-off", file = file))?);
    ensure!(length <= MAX_SMALL_FILE_BYTES, Input, "error-not-safetensors", file = file);
    Ok(8 + length)
}

/// Of a file that is wholly in memory. Every entry's span then lies inside it.
pub fn read_whole_header(file: &str, bytes: &[u8]) -> Result<(Entries, Metadata)> {
    let header = parse_header(file, bytes)?;
    check_length(file, &header.0, Some(bytes.len() as u64)).map(|()| header)
}

fn check_length(file: &str, entries: &Entries, file_size: Option<u64>) -> Result<()> {
    let expected = entries.values().map(|entry| entry.span.end).max().unwrap_or(0);
    let found = file_size.unwrap_or(expected);
    ensure!(found >= expected, Input, "error-cut-off-at", file = file, found = found, expected = expected);
    Ok(())
}

fn parse_header(file: &str, bytes: &[u8]) -> Result<(Entries, Metadata)> {
    let data_start = data_start(file, bytes)?;
    let header = bytes.get(8..data_start as usize).ok_or_else(|| error!(Input, "error-cut-off", file = file))?;
    let damaged = |cause: &str| error!(Input, "error-bad-file", file = file, cause = excerpt(cause));
    let Header { tensors, metadata } = serde_json::from_slice(header).map_err(|cause| damaged(&cause.to_string()))?;

    let mut in_order: Vec<_> = tensors.iter().collect();
    in_order.stable_sort_by_key(|(_, stored)| stored.data_offsets);
    let mut filled = 0;
    for (name, Stored { dtype, shape, data_offsets: [start, end] }) in in_order {
        let bits = shape.iter().try_fold(dtype.bitsize() as u64, |bits, &size| bits.checked_mul(size as u64));
        if *start != filled || bits.is_none() || bits != end.checked_sub(*start).and_then(|bytes| bytes.checked_mul(8))
        {
            return Err(damaged(&t!("cause-tensor-offsets", tensor = name)));
        }
        filled = *end;
    }
    ensure!(filled <= u32::MAX.into(), Limit, "error-past-4-gb", file = file);

    let file: Rc<str> = file.into();
    let entries = tensors.into_iter().map(|(name, Stored { dtype, shape, data_offsets })| {
        let [start, end] = data_offsets.map(|offset| data_start + offset);
        (name, Entry { dtype, shape, span: Span { file: file.clone(), start, end } })
    });
    Ok((entries.collect(), metadata.unwrap_or_default()))
}
