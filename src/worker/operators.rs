//! The operators of the JavaScript API: from a caller's values to tensors, and back.

use super::pause::TaskPause;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::base::tensor::Tensor;
use crate::ml::attention::convolution::{Convolution, DEFAULT_ALPHA};
use crate::ml::attention::graph::{GraphAttention, GraphAttentionOutput};
use crate::ml::attention::linear::{DEFAULT_CHUNK_SIZE, LinearAttention, LinearAttentionForm};
use crate::ml::attention::softmax::{CallerMask, MAX_RESULT_NUMBERS, SoftmaxAttention};
use crate::ml::backend::Backend;
use crate::protocol::{Operator, RawJsValue, Reply, WireTensor};
use crate::{ensure, error};

/// The output of any operator, with what only some of them give.
struct OperatorOutput {
    output: Tensor,
    weights: Option<Tensor>,
    /// The edges that graph attention's weights belong to.
    edges: Option<Vec<[u32; 2]>>,
}

/// Checks and copies a caller's tensor. `name` is what an error calls the argument.
fn read_tensor(name: &str, value: RawJsValue) -> Result<Tensor> {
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
    Tensor::from_user_data(name, shape, data.to_vec())
}

fn read_optional_tensor(name: &str, value: Option<RawJsValue>) -> Result<Option<Tensor>> {
    value.map(|value| read_tensor(name, value)).transpose()
}

fn read_whole_number(name: &str, value: Option<f64>, min: usize) -> Result<Option<usize>> {
    let is_valid = value.is_none_or(|value| value.fract() == 0.0 && value >= min as f64);
    ensure!(is_valid, Input, "error-whole-number", name = name, least = min);
    Ok(value.map(|value| value as usize))
}

/// A caller's mask is absent, the string `"causal"`, or a tensor.
fn read_mask(mask: Option<RawJsValue>) -> Result<CallerMask> {
    let Some(mask) = mask else { return Ok(CallerMask::All) };
    match mask.0.as_string() {
        Some(name) if name == "causal" => Ok(CallerMask::Causal),
        Some(name) => Err(error!(Input, "error-mask-name", name = excerpt(&name))),
        None => Ok(CallerMask::Table(read_tensor("mask", mask)?)),
    }
}

fn read_edges(edges: RawJsValue) -> Result<Vec<[u32; 2]>> {
    let lists = serde_wasm_bindgen::from_value::<Vec<Vec<u32>>>(edges.0).ok();
    let pairs = lists.and_then(|lists| lists.into_iter().map(|list| list.try_into().ok()).collect());
    pairs.ok_or_else(|| error!(Input, "error-edges-type"))
}

fn read_linear_form(name: Option<&str>) -> Result<LinearAttentionForm> {
    match name {
        Some("parallel") => Ok(LinearAttentionForm::Parallel),
        Some("recurrent") => Ok(LinearAttentionForm::Recurrent),
        Some("chunked") | None => Ok(LinearAttentionForm::Chunked(DEFAULT_CHUNK_SIZE)),
        Some(name) => Err(error!(Input, "error-form-name", name = excerpt(name))),
    }
}

/// Checks an operator's arguments, runs it on `backend`, and gives the reply for its caller.
pub async fn run_operator(operator: Operator, backend: &dyn Backend) -> Result<Reply> {
    let OperatorOutput { output, weights, edges } = match operator {
        Operator::Attention { q, k, v, mask, bias, scale, weights } => {
            let q = read_tensor("q", q)?;
            let k = read_tensor("k", k)?;
            let v = read_tensor("v", v)?;
            let mask = read_mask(mask)?;
            let bias = read_optional_tensor("bias", bias)?;
            let keep_weights = weights.unwrap_or(true);
            let attention = SoftmaxAttention { q, k, v, scale, mask, bias, keep_weights };
            let result = attention.run(backend, &TaskPause).await?;
            OperatorOutput { output: result.output, weights: result.weights, edges: None }
        }
        Operator::Convolve { image, kernel, bias, alpha, stride, dilation, padding } => {
            let image = read_tensor("image", image)?;
            let kernel = read_tensor("kernel", kernel)?;
            let bias = read_optional_tensor("bias", bias)?;
            let stride = read_whole_number("stride", stride, 1)?.unwrap_or(1);
            let dilation = read_whole_number("dilation", dilation, 1)?.unwrap_or(1);
            let padding = read_whole_number("padding", padding, 0)?;
            let convolution = Convolution::new(image, kernel, bias, [stride, dilation], padding)?;
            let layer = convolution.attention_layer(alpha.unwrap_or(DEFAULT_ALPHA));
            let output = convolution.by_attention(&layer, backend, &TaskPause).await?;
            OperatorOutput { output, weights: None, edges: None }
        }
        Operator::Graph { features, edges, weight, att_source, att_target } => {
            let features = read_tensor("features", features)?;
            let edges = read_edges(edges)?;
            let weight = read_tensor("weight", weight)?;
            let att_source = read_tensor("attSource", att_source)?;
            let att_target = read_tensor("attTarget", att_target)?;
            let layer = GraphAttention { features, edges, weight, att_source, att_target };
            let GraphAttentionOutput { output, edges, weights } = layer.run(backend).await?;
            OperatorOutput { output, weights: Some(weights), edges: Some(edges.ends().to_vec()) }
        }
        Operator::Linear { q, k, v, form } => {
            let q = read_tensor("q", q)?;
            let k = read_tensor("k", k)?;
            let v = read_tensor("v", v)?;
            let attention = LinearAttention::new(q, k, &v)?;
            let form = read_linear_form(form.as_deref())?;
            let output = attention.run(form, backend, &TaskPause).await?;
            OperatorOutput { output, weights: None, edges: None }
        }
    };
    Ok(Reply::Computed { backend: backend.kind(), output: output.into(), weights: weights.map(Into::into), edges })
}
