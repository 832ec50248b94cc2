//! Saves a run's attention maps and tokens as safetensors. `docs/files.md` describes the layout.

use futures::stream::{self, StreamExt};
use std::collections::HashMap;
use std::pin::pin;

use ::safetensors::Dtype;
use ::safetensors::tensor::TensorView;
use serde_json::{Value, json};

use crate::base::error::Result;
use crate::base::strings::megabytes;
use crate::base::tensor::Tensor;
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::{AttentionKind, ModelInfo};
use crate::data::reading::MAX_FILE_BYTES;
use crate::data::run_tokens::RunTokens;
use crate::data::token::Token;
use crate::ensure;
use crate::ml::inference::Run;

/// Raise this only with a reader for every earlier version.
const FORMAT_VERSION: u32 = 1;

/// Saves every layer's attention. `about` says where it came from. For a model that generates, `length` leaves out
/// any generated tokens past that many tokens in all.
pub async fn save_run(run: &Run, about: &str, length: Option<usize>) -> Result<Vec<u8>> {
    let info = run.model().info();
    info.require_attention()?;
    let mut tokens = run.run_tokens();
    let length = if info.generates { length.unwrap_or(usize::MAX) } else { usize::MAX };
    // Generation adds tokens to the decoder if the model has a separate one.
    let generating_kind = if info.decoder.is_some() { AttentionKind::Decoder } else { AttentionKind::SelfAttention };
    if generating_kind == AttentionKind::Decoder {
        tokens.decoder_tokens.truncate(length);
    } else {
        tokens.tokens.truncate(length);
    }
    let bytes = run.map_bytes(AttentionKind::SelfAttention);
    ensure!(
        bytes <= MAX_FILE_BYTES,
        Limit,
        "error-run-too-large",
        size = megabytes(bytes),
        most = megabytes(MAX_FILE_BYTES)
    );

    let mut maps = Vec::new();
    let mut patterns = pin!(stream::iter(info.attentions()).zip(run.patterns(info.attentions())));
    while let Some(((kind, _), pattern)) = patterns.next().await {
        let pattern = pattern?;
        // Another job may have generated a token since this pattern was computed.
        let [_, all_queries, all_keys] = pattern.shape;
        let map = pattern.into_tensor();
        let has_generated_queries = kind == generating_kind || kind == AttentionKind::Cross;
        let queries = if has_generated_queries { all_queries.min(length) } else { all_queries };
        let keys = if kind == generating_kind { queries } else { all_keys };
        // [heads, all_queries, all_keys] to [heads, queries, keys]
        let rows = (0..map.rows()).flat_map(|head| map.slice(head).chunks_exact(all_keys).take(queries));
        maps.push(Tensor::new([map.rows(), queries, keys], rows.flat_map(|row| &row[..keys]).copied().collect()));
    }
    Ok(serialise(info, &tokens, about, &maps))
}

/// `maps` has one tensor for each of `info.attentions()`.
fn serialise(info: &ModelInfo, run_tokens: &RunTokens, about: &str, maps: &[Tensor]) -> Vec<u8> {
    let tensors = info.attentions().zip(maps).map(|((kind, layer), map)| {
        let view = TensorView::new(Dtype::F32, map.shape().to_vec(), bytemuck::cast_slice(map.data()));
        (format!("{}.{layer}", json!(kind).as_str().unwrap_or_default()), view.expect("a tensor fills its shape"))
    });
    let list =
        |tokens: &[Token], field: fn(&Token) -> Value| (!tokens.is_empty()).then(|| tokens.iter().map(field).collect());
    let grid = run_tokens.grid_of(AttentionKind::SelfAttention);
    let windows = AttentionMask::window_sizes(&info.masks(AttentionKind::SelfAttention));
    let tokens = grid.map_or_else(|| run_tokens.tokens.clone(), |grid| grid.labels());
    let causal: Vec<_> = [AttentionKind::SelfAttention, AttentionKind::Decoder]
        .into_iter()
        .filter(|&kind| info.is_causal(kind))
        .collect();
    // Metadata holds only strings, so each of these is written as JSON.
    let fields = [
        ("attention_atlas", Some(json!(FORMAT_VERSION))),
        ("tokens", list(&tokens, |token| json!(token.label))),
        ("ids", list(&run_tokens.tokens, |token| json!(token.id))),
        ("decoder_tokens", list(&run_tokens.decoder_tokens, |token| json!(token.label))),
        ("decoder_ids", list(&run_tokens.decoder_tokens, |token| json!(token.id))),
        ("causal", Some(json!(causal))),
        ("sliding_windows", (!windows.is_empty()).then(|| json!(windows))),
        ("grid", grid.map(|grid| json!(grid))),
    ];
    let mut metadata: HashMap<_, _> =
        fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?.to_string()))).collect();
    metadata.insert("about".to_owned(), about.to_owned());
    ::safetensors::serialize(tensors, Some(metadata)).expect("tensors serialise")
}
