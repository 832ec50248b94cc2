//! The operators of the JavaScript API: from a caller's values to tensors, and back.

use super::pause::TaskPause;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::base::tensor::Tensor;
use crate::ml::attention::convolution::{Convolution, DEFAULT_ALPHA};
use crate::ml::attention::graph::GraphAttention;
use crate::ml::attention::linear::{CHUNK, LinearAttention, LinearAttentionForm};
use crate::ml::attention::softmax::{CallerMask, MAX_RESULT_NUMBERS, SoftmaxAttention};
use crate::ml::backend::Backend;
use crate::protocol::{Operator, RawJsValue, Reply, WireTensor};
use crate::{ensure, error};

fn tensor(name: &str, value: RawJsValue) -> Result<Tensor> {
    let WireTensor { shape, data } =
        serde_wasm_bindgen::from_value(value.0).map_err(|_| error!(Input, "error-tensor-type", name = name))?;
    let fits = data.length() as usize <= MAX_RESULT_NUMBERS;
    ensure!(
        fits,
        Limit,
        "error-too-large",
        name = name,
        shape = excerpt(&format!("{shape:?}")),
        most = MAX_RESULT_NUMBERS
    );
    Tensor::checked(name, shape, data.to_vec())
}

fn optional(name: &str, value: Option<RawJsValue>) -> Result<Option<Tensor>> {
    value.map(|value| tensor(name, value)).transpose()
}

fn whole_number(name: &str, value: Option<f64>, least: usize) -> Result<Option<usize>> {
    let is_whole = value.is_none_or(|value| value.fract() == 0.0 && value >= least as f64);
    ensure!(is_whole, Input, "error-whole-number", name = name, least = least);
    Ok(value.map(|value| value as usize))
}

fn visibility(mask: Option<RawJsValue>) -> Result<CallerMask> {
    match mask.map(|mask| (mask.0.as_string(), mask)) {
        None => Ok(CallerMask::All),
        Some((Some(name), _)) if name == "causal" => Ok(CallerMask::Causal),
        Some((Some(name), _)) => Err(error!(Input, "error-mask-name", name = excerpt(&name))),
        Some((None, table)) => Ok(CallerMask::Table(tensor("mask", table)?)),
    }
}

fn pairs(edges: RawJsValue) -> Result<Vec<[u32; 2]>> {
    let lists = serde_wasm_bindgen::from_value::<Vec<Vec<u32>>>(edges.0).ok();
    let pairs = lists.and_then(|lists| lists.into_iter().map(|list| list.try_into().ok()).collect());
    pairs.ok_or_else(|| error!(Input, "error-edges-type"))
}

fn form_named(name: Option<&str>) -> Result<LinearAttentionForm> {
    match name {
        Some("parallel") => Ok(LinearAttentionForm::Parallel),
        Some("recurrent") => Ok(LinearAttentionForm::Recurrent),
        Some("chunked") | None => Ok(LinearAttentionForm::Chunked(CHUNK)),
        Some(name) => Err(error!(Input, "error-form-name", name = excerpt(name))),
    }
}

pub async fn operate(operator: Operator, backend: &dyn Backend) -> Result<Reply> {
    let (output, weights, edges) = match operator {
        Operator::Attention { q, k, v, mask, bias, scale, weights } => {
            let q = tensor("q", q)?;
            let k = tensor("k", k)?;
            let v = tensor("v", v)?;
            let mask = visibility(mask)?;
            let bias = optional("bias", bias)?;
            let keep_weights = weights.unwrap_or(true);
            let attended =
                SoftmaxAttention { q, k, v, scale, mask, bias, keep_weights }.run(backend, &TaskPause).await?;
            (attended.output, attended.weights, None)
        }
        Operator::Convolve { image, kernel, bias, alpha, stride, dilation, padding } => {
            let image = tensor("image", image)?;
            let kernel = tensor("kernel", kernel)?;
            let bias = optional("bias", bias)?;
            let steps = [whole_number("stride", stride, 1)?, whole_number("dilation", dilation, 1)?];
            let padding = whole_number("padding", padding, 0)?;
            let convolution = Convolution::new(image, kernel, bias, steps.map(|step| step.unwrap_or(1)), padding)?;
            let layer = convolution.layer(alpha.unwrap_or(DEFAULT_ALPHA));
            (convolution.by_attention(&layer, backend, &TaskPause).await?, None, None)
        }
        Operator::Graph { features, edges, weight, att_source, att_target } => {
            let features = tensor("features", features)?;
            let edges = pairs(edges)?;
            let weight = tensor("weight", weight)?;
            let att_source = tensor("attSource", att_source)?;
            let att_target = tensor("attTarget", att_target)?;
            let layer = GraphAttention { features, edges, weight, att_source, att_target };
            let (output, edges, weights) = layer.run(backend).await?;
            (output, Some(weights), Some(edges.ends().to_vec()))
        }
        Operator::Linear { q, k, v, form } => {
            let attention = LinearAttention::new(tensor("q", q)?, tensor("k", k)?, &tensor("v", v)?)?;
            (attention.run(form_named(form.as_deref())?, backend, &TaskPause).await?, None, None)
        }
    };
    Ok(Reply::Computed { backend: backend.kind(), output: output.into(), weights: weights.map(Into::into), edges })
}
