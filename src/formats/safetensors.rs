//! safetensors: anyone's, and the runs that this project saves.

use std::collections::HashMap;

use ::safetensors::Dtype;
use ::safetensors::tensor::TensorView;
use serde_json::{Value, json};

use super::Reader;
use super::arrays::{Array, Bundle, MAX_ARRAYS, Number, Values, plain};
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::strings::megabytes;
use crate::base::tensor::Tensor;
use crate::data::analysis::given::MAX_NUMBERS;
use crate::data::model_info::{AttentionKind, ModelInfo};
use crate::data::reading::MAX_FILE_BYTES;
use crate::data::run_tokens::RunTokens;
use crate::data::token::Token;
use crate::ml::checkpoint::{Float, read_whole_header};
use crate::ml::inference::Run;
use crate::{ensure, error};

/// Raise this only with a reader for every earlier version.
const FORMAT_VERSION: u32 = 1;

fn number(dtype: Dtype) -> Option<Number> {
    let whole = |is_signed| Some(Number::Whole { bytes: dtype.bitsize() / 8, is_signed });
    match dtype {
        Dtype::I8 | Dtype::I16 | Dtype::I32 | Dtype::I64 => whole(true),
        Dtype::BOOL | Dtype::U8 | Dtype::U16 | Dtype::U32 | Dtype::U64 => whole(false),
        _ => Float::of(dtype).map(Number::Float),
    }
}

impl Reader<'_> {
    pub(super) fn safetensors(&self, bytes: &[u8]) -> Result<Bundle> {
        let (entries, metadata) = read_whole_header(self.file, bytes)?;
        ensure!(entries.len() <= MAX_ARRAYS, Limit, "error-too-many-arrays", file = self.file, most = MAX_ARRAYS);
        let count: u64 = entries.values().map(|entry| 8 * entry.span.bytes() / entry.dtype.bitsize() as u64).sum();
        ensure!(count <= MAX_NUMBERS as u64, Limit, "error-header-claims", file = self.file, most = MAX_NUMBERS);
        let arrays = entries.into_iter().map(|(name, entry)| {
            let number = number(entry.dtype).ok_or_else(|| {
                error!(Unsupported, "error-array-type", file = self.file, format = entry.dtype.to_string())
            })?;
            let numbers = number.decode(&bytes[entry.span.start as usize..entry.span.end as usize]);
            Ok(Array::new(&name, entry.shape, Values::Numbers(numbers)))
        });
        let mut bundle = Bundle { arrays: arrays.collect::<Result<_>>()?, ..Bundle::default() };
        // Metadata holds only strings, so a list of tokens is kept there as JSON.
        for (name, value) in metadata {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            match serde_json::from_str(&text).ok().and_then(|list| super::json::texts(&name, &list)) {
                Some(array) => bundle.arrays.push(array),
                None => _ = bundle.metadata.insert(plain(&name), text),
            }
        }
        bundle.arrays.stable_sort_by(|a, b| a.name.cmp(&b.name));
        Ok(bundle)
    }
}

/// `docs/files.md` has the layout. `length` leaves out any generated tokens past that many in all.
pub async fn save_run(run: &Run, about: &str, length: Option<usize>) -> Result<Vec<u8>> {
    let info = run.model().info();
    let mut outline = run.outline();
    let mut maps = Vec::new();
    let length = length.filter(|_| info.generates).unwrap_or(usize::MAX);
    let growing = if info.decoder.is_some() { AttentionKind::Decoder } else { AttentionKind::SelfAttention };
    if growing == AttentionKind::SelfAttention { &mut outline.tokens } else { &mut outline.decoder_tokens }
        .truncate(length);
    let bytes = run.map_bytes();
    ensure!(
        bytes <= MAX_FILE_BYTES,
        Limit,
        "error-run-too-large",
        size = megabytes(bytes),
        most = megabytes(MAX_FILE_BYTES)
    );
    for (kind, layer) in info.attentions() {
        let map = run.attention(kind, layer).await?;
        let [all_queries, all_keys] = run.sides(kind);
        let queries =
            if kind == growing || kind == AttentionKind::Cross { all_queries.min(length) } else { all_queries };
        let keys = if kind == growing { queries } else { all_keys };
        let rows = (0..map.rows()).flat_map(|head| map.slice(head).chunks_exact(all_keys).take(queries));
        maps.push(Tensor::new([map.rows(), queries, keys], rows.flat_map(|row| &row[..keys]).copied().collect()));
    }
    Ok(serialise(info, &outline, about, &maps))
}

fn serialise(info: &ModelInfo, outline: &RunTokens, about: &str, maps: &[Tensor]) -> Vec<u8> {
    let tensors = info.attentions().zip(maps).map(|((kind, layer), map)| {
        let view = TensorView::new(Dtype::F32, map.shape().to_vec(), bytemuck::cast_slice(map.data()));
        (format!("{}.{layer}", json!(kind).as_str().unwrap_or_default()), view.expect("a tensor fills its shape"))
    });
    let list =
        |tokens: &[Token], field: fn(&Token) -> Value| (!tokens.is_empty()).then(|| tokens.iter().map(field).collect());
    let tokens = outline.grid.map_or_else(|| outline.tokens.clone(), |grid| grid.labels());
    let causal: Vec<_> = [AttentionKind::SelfAttention, AttentionKind::Decoder]
        .into_iter()
        .filter(|&kind| info.is_causal(kind))
        .collect();
    let fields = [
        ("attention_atlas", Some(json!(FORMAT_VERSION))),
        ("tokens", list(&tokens, |token| json!(token.label))),
        ("ids", list(&outline.tokens, |token| json!(token.id))),
        ("decoder_tokens", list(&outline.decoder_tokens, |token| json!(token.label))),
        ("decoder_ids", list(&outline.decoder_tokens, |token| json!(token.id))),
        ("causal", Some(json!(causal))),
        ("grid", outline.grid.map(|grid| json!(grid))),
    ];
    let mut metadata: HashMap<_, _> =
        fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?.to_string()))).collect();
    metadata.insert("about".to_owned(), about.to_owned());
    ::safetensors::serialize(tensors, Some(metadata)).expect("tensors serialise")
}
