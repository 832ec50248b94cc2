//! Makes the model page's recording, with the code that answers the page when it runs live.

use std::rc::Rc;

use super::{CONTINUATIONS, HEAD, RecordedContinuation, RecordedFile, TEXT};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::architecture::Projection;
use crate::data::model_info::AttentionKind;
use crate::data::trace::{BlockTrace, Trace, TraceRequest, Values, round_to_half};
use crate::experiments::encode;
use crate::ml::backend::NoPause;
use crate::ml::inference::{Input, Model, Run, Tracer};

const KIND: AttentionKind = AttentionKind::SelfAttention;

/// The path and the bytes of each file of the recording. `model` must be `MODEL`.
pub async fn record(model: Rc<Model>) -> Result<Vec<(String, Vec<u8>)>> {
    let run = Run::new(model.clone(), Input::text(TEXT), Rc::new(NoPause))?;
    let tracer = Tracer { run: &run, round: round_to_half };
    let tokens = run.tokens().len();
    let mut files = Vec::new();
    for (file, request) in requests(&model, tokens) {
        files.push((file.path(), encode(&tracer.trace(&request).await?)));
    }
    for next in run.top(CONTINUATIONS, None).await? {
        files.push((RecordedContinuation::path(next.id), encode(&continuation(&tracer, tokens, next.id).await?)));
    }
    Ok(files)
}

fn requests(model: &Model, tokens: usize) -> Vec<(RecordedFile, TraceRequest)> {
    let mut requests = vec![
        (RecordedFile::Outline, TraceRequest::Outline { kept: tokens, sampled: Vec::new() }),
        (RecordedFile::Stack, TraceRequest::Stack { kind: KIND, window: 0..tokens }),
        (RecordedFile::Output, TraceRequest::Output { position: None }),
    ];
    for (layer, architecture) in model.architecture().stack(KIND).layers.iter().enumerate() {
        let block = TraceRequest::Block { kind: KIND, layer, window: 0..tokens, key_choice: None };
        requests.push((RecordedFile::Block { layer }, block));
        let d_head = architecture.self_attention.d_head();
        let is_kept =
            |column: &usize| column.is_multiple_of(d_head) || (layer == HEAD.layer && column / d_head == HEAD.head);
        let head_columns: Vec<usize> = (0..architecture.self_attention.d_model()).filter(is_kept).collect();
        for (projection, columns) in [
            (Projection::Query, head_columns.clone()),
            (Projection::Key, head_columns.clone()),
            (Projection::Value, head_columns),
            (Projection::Output, vec![0]),
            (Projection::Up, vec![0]),
            (Projection::Down, vec![0]),
        ] {
            let weights = TraceRequest::Weights { kind: KIND, layer, projection, columns };
            requests.push((RecordedFile::Weights { layer, projection }, weights));
        }
    }
    requests
}

/// Feeds the token `id` back after the text's `tokens`.
async fn continuation(tracer: &Tracer<'_>, tokens: usize, id: u32) -> Result<RecordedContinuation> {
    let (Trace::Outline(outline), Trace::Stack(stack), Trace::Output(output)) = (
        tracer.trace(&TraceRequest::Outline { kept: tokens, sampled: vec![id] }).await?,
        tracer.trace(&TraceRequest::Stack { kind: KIND, window: 0..tokens + 1 }).await?,
        tracer.trace(&TraceRequest::Output { position: None }).await?,
    ) else {
        unreachable!("each request gives its own kind of trace")
    };
    let mut blocks = Vec::new();
    for layer in 0..outline.architecture.stack(KIND).layers.len() {
        let request = TraceRequest::Block { kind: KIND, layer, window: tokens..tokens + 1, key_choice: None };
        let Trace::Block(block) = tracer.trace(&request).await? else { unreachable!("a block gives a block's trace") };
        let own_row = |matrix: &Values| Values(Tensor::new([1, matrix.columns()], matrix.slice(tokens).to_vec()));
        blocks.push(BlockTrace { k_input: None, k: own_row(&block.k), v: own_row(&block.v), ..(*block).clone() });
    }
    Ok(RecordedContinuation { outline, stack, blocks, output })
}
