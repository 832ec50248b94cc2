//! Online softmax (Milakov and Gimelshein, 2018), as in FlashAttention. It is exact, yet never holds all the scores.

use super::blocks::HeadInputs;
use super::inputs::split_range;
use super::linear::with_ones_column;
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::ml::backend::Backend;

/// One head's output, `[n, dv]`, from visiting the keys `block_size` at a time.
///
/// Each query keeps the running maximum of its scores, and running sums that are relative to that maximum.
pub async fn attend(backend: &dyn Backend, [q, k, v]: HeadInputs<'_>, scale: f32, block_size: usize) -> Result<Tensor> {
    let n = q.rows();
    let dv = v.columns();
    let q = backend.upload_tensor(q).split_heads(1);
    let k = backend.upload_tensor(k);
    let v = backend.upload_tensor(&with_ones_column(v));

    let mut maxima = vec![f32::MIN; n];
    // The last column is the softmax's denominator.
    let mut sums = vec![0.0; n * (dv + 1)];
    for keys in split_range(0..k.rows, block_size) {
        let [k, v] = [&k, &v].map(|x| backend.slice_rows(x, keys.clone()).split_heads(1));
        let mut terms = backend.download(&backend.scores(&q, &k, scale)).await?;
        for (query, row) in terms.chunks_exact_mut(keys.len()).enumerate() {
            let old_max = maxima[query];
            let new_max = row.iter().copied().fold(old_max, f32::max);
            maxima[query] = new_max;
            let rescale = (old_max - new_max).exp();
            sums[query * (dv + 1)..][..=dv].iter_mut().for_each(|sum| *sum *= rescale);
            row.iter_mut().for_each(|score| *score = (*score - new_max).exp());
        }
        let exponentials = backend.upload(n, keys.len(), terms);
        let block_sums = backend.download(&backend.weighted_sum(&exponentials, n, &v)).await?;
        sums.iter_mut().zip(block_sums).for_each(|(sum, block_sum)| *sum += block_sum);
    }
    Ok(Tensor::from_fn(n, dv, |query, dimension| {
        let row = &sums[query * (dv + 1)..];
        row[dimension] / row[dv]
    }))
}
