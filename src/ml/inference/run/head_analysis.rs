//! What the explorer shows of a head besides its pattern, from the hook points `Q`, `K` and `V`.

use super::Run;
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::arithmetic::HeadVectors;
use crate::data::model_info::AttentionKind;
use crate::data::site::Site;
use crate::ensure;
use crate::ml::backend::Activation;

impl Run {
    /// All that the cell inspector needs to work out one head's attention weights again.
    pub async fn head_vectors(&self, kind: AttentionKind, layer: usize, head: usize) -> Result<HeadVectors> {
        let block = self.attention_block(kind, layer)?;
        let attention = &self.stack(kind).blocks[block].attention;
        ensure!(head < attention.heads, Input, "error-no-such-head", head = head, last = attention.heads - 1);
        let read = async |site: Site, head: usize| -> Result<Tensor> {
            let all_heads = self.activation(site, kind, layer).await?;
            Ok(Tensor::new(&all_heads.shape()[1..], all_heads.slice(head).to_vec()))
        };
        let kv_head = attention.kv_head_of(head);
        let (q, k, v) = futures::try_join!(read(Site::Q, head), read(Site::K, kv_head), read(Site::V, kv_head))?;

        let backend = self.backend();
        let positions = self.pass(kind).position_table(block);
        let mut bias = None;
        if let Some(all_heads) = positions.bias() {
            let queries = all_heads.rows / attention.heads;
            bias = Some(
                backend.download_tensor(&backend.slice_rows(all_heads, head * queries..(head + 1) * queries)).await?,
            );
        }
        Ok(HeadVectors { q, k, v, bias, scale: attention.scale })
    }

    /// `[heads, keys]`: the norm of what each key would add to the residual stream through each head, at an attention
    /// weight of 1 (Kobayashi et al., 2020). Of a norm after attention it takes in the gain, but not the scale, which
    /// is the same for all of a query's keys.
    pub async fn value_norms(&self, kind: AttentionKind, layer: usize) -> Result<Tensor> {
        let block = &self.stack(kind).blocks[self.attention_block(kind, layer)?];
        let attention = &block.attention;
        let values = self.activation(Site::V, kind, layer).await?;
        let [_, keys, d_head] = values.expect_axes("v", ["kv_heads", "keys", "d_head"])?;
        self.model.store().load(&block.parameters_up_to(Site::AttnOut)).await?;

        let backend = self.backend();
        // Each row's squares are summed on the backend, so that all the heads are read back together.
        let [_, d_model] = attention.o_proj.shape;
        let ones = backend.upload_weights(1, d_model, &vec![1.0; d_model]);
        let mut squared_norms = Vec::new();
        for head in 0..attention.heads {
            // As if `z` held this head's values, and zeros for the other heads.
            let own_values = values.slice(attention.kv_head_of(head));
            let z = Tensor::from_fn(keys, attention.heads * d_head, |key, column| {
                if column / d_head == head { own_values[key * d_head + column % d_head] } else { 0.0 }
            });
            let mut projected = attention.o_proj.forward_without_bias(backend, &backend.upload_tensor(&z));
            if let Some(norm) = &attention.output_norm {
                projected = backend.multiply(&projected, norm.gain());
            }
            let squares = backend.multiply(&projected, &projected); // [keys, d_model]
            squared_norms.push(backend.linear(&squares, &ones, None, Activation::Identity));
            self.pause.pause().await;
        }
        let squared_norms = backend.download(&backend.concat_rows(&squared_norms)).await?;
        let norms: Vec<f32> = squared_norms.into_iter().map(f32::sqrt).collect();
        ensure!(norms.iter().all(|norm| norm.is_finite()), Input, "error-overflow");
        Ok(Tensor::new([attention.heads, keys], norms))
    }
}
