//! Online softmax (Milakov and Gimelshein, 2018), as in FlashAttention: exact, and never holding the whole matrix.

use super::blocks::Head;
use super::inputs::blocks;
use super::linear::with_ones;
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::ml::backend::Backend;

/// Visits the keys `block` at a time. Each query keeps its largest score so far, and sums that are relative to it.
pub async fn attend(backend: &dyn Backend, [q, k, v]: Head<'_>, scale: f32, block: usize) -> Result<Tensor> {
    let n = q.rows();
    let width = v.columns();
    let [q, k, v] = [q, k, &with_ones(v)].map(|x| backend.upload_tensor(x));
    let q = q.heads(1);
    let mut peaks = vec![f32::MIN; n];
    let mut sums = vec![0.0; n * (width + 1)];
    for keys in blocks(0..k.rows, block) {
        let [k, v] = [&k, &v].map(|x| backend.rows(x, keys.clone()).heads(1));
        let mut terms = backend.download(&backend.scores(&q, &k, scale)).await?;
        for ((row, peak), sums) in
            terms.chunks_exact_mut(keys.len()).zip(&mut peaks).zip(sums.chunks_exact_mut(width + 1))
        {
            let before = std::mem::replace(peak, row.iter().copied().fold(*peak, f32::max));
            let shrinking = (before - *peak).exp();
            sums.iter_mut().for_each(|sum| *sum *= shrinking);
            row.iter_mut().for_each(|score| *score = (*score - *peak).exp());
        }
        let added = backend.download(&backend.weighted_sum(&backend.upload(n, keys.len(), terms), n, &v)).await?;
        sums.iter_mut().zip(added).for_each(|(sum, added)| *sum += added);
    }
    Ok(Tensor::from_fn(n, width, |query, at| sums[query * (width + 1) + at] / sums[query * (width + 1) + width]))
}
