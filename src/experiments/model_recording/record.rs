//! Makes the model page's recording, with the code that answers the page when it runs live.

use std::rc::Rc;

use super::{HEAD, RecordedFile, SAMPLED_TOKENS, SAMPLING, TEXT};
use crate::base::error::Result;
use crate::data::architecture::Projection;
use crate::data::model_info::AttentionKind;
use crate::data::trace::{TraceRequest, round_to_half};
use crate::experiments::encode;
use crate::ml::backend::NoPause;
use crate::ml::inference::{Input, Model, Run, Tracer};

/// Each file of the recording, with its bytes. `model` must be `MODEL`.
pub async fn record(model: Rc<Model>) -> Result<Vec<(RecordedFile, Vec<u8>)>> {
    let run = Run::new(model.clone(), Input::text(TEXT), Rc::new(NoPause))?;
    for index in 0..SAMPLED_TOKENS {
        run.generate_token(index, SAMPLING).await?;
    }
    let tokens = run.tokens().len();
    let kind = AttentionKind::SelfAttention;
    let mut requests = vec![
        (RecordedFile::Outline, TraceRequest::Outline { kept: tokens, sampled: Vec::new() }),
        (RecordedFile::Stack, TraceRequest::Stack { kind, window: 0..tokens }),
    ];
    for position in tokens - SAMPLED_TOKENS - 1..tokens {
        requests.push((RecordedFile::Output { position }, TraceRequest::Output { position: Some(position) }));
    }
    for (layer, architecture) in model.architecture().stack(kind).layers.iter().enumerate() {
        let block = TraceRequest::Block { kind, layer, window: 0..tokens, key_choice: None };
        requests.push((RecordedFile::Block { layer }, block));
        let d_head = architecture.self_attention.d_head();
        let is_kept = |column: &usize| column % d_head == 0 || (layer == HEAD.layer && column / d_head == HEAD.head);
        let head_columns: Vec<usize> = (0..architecture.self_attention.d_model()).filter(is_kept).collect();
        for (projection, columns) in [
            (Projection::Query, head_columns.clone()),
            (Projection::Key, head_columns.clone()),
            (Projection::Value, head_columns),
            (Projection::Output, vec![0]),
            (Projection::Up, vec![0]),
            (Projection::Down, vec![0]),
        ] {
            let weights = TraceRequest::Weights { kind, layer, projection, columns };
            requests.push((RecordedFile::Weights { layer, projection }, weights));
        }
    }

    let tracer = Tracer { run: &run, round: round_to_half };
    let mut files = Vec::new();
    for (file, request) in requests {
        files.push((file, encode(&tracer.trace(&request).await?)));
    }
    Ok(files)
}
