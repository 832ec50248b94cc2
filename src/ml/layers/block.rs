//! One Transformer block, from top to bottom. This is the forward pass of every model here.
//!
//! ```text
//! x = x + Attention(Norm(x))      Attention(x) = softmax(Q Kᵀ / √d_head + mask) V W_O
//! x = x + MLP(Norm(x))            with Q = x W_Q, K = x W_K and V = x W_V
//! ```
//!
//! Each intermediate value goes through `hooks.at(site, value).await`, as through a `HookPoint` in TransformerLens. A
//! hook may overwrite the value, or pause the block there so that it can be read. That pause is the only reason why
//! these functions are `async`. A hook that nobody uses gives the value straight back.
//!
//! In the shapes, `n` counts the tokens going through the block, and `m` the keys that they attend to. The two are
//! equal unless there is a KV cache, or the keys are an encoder's. A patching sweep packs a batch into those `n` rows.

use std::rc::Rc;

use futures::future::{FutureExt, LocalBoxFuture, ready};

use super::attention::{Attention, AttentionType};
use super::batch::batch_mask;
use super::hooks::Hooks;
use super::kv_cache::KvCache;
use super::mlp::MlpSublayer;
use super::norm::Norm;
use super::positions::{AttentionInput, PositionTable};
use super::swapped_pattern::{RuleInputs, swapped_pattern};
use crate::data::site::Site;
use crate::ml::backend::{Backend, Matrix};

/// A block's parameters. A file in `ml/models` fills them in from a checkpoint.
pub struct Block {
    pub norm_position: NormPosition,
    /// Only ModernBERT's first block has none.
    pub attention_norm: Option<Norm>,
    pub attention: Attention,
    /// In T5's and DETR's decoders, a layer is two blocks: self-attention with no MLP, then cross-attention with it.
    pub mlp: Option<MlpSublayer>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NormPosition {
    /// `x + f(norm(x))`, as in GPT-2.
    Pre,
    /// `norm(x + f(x))`, as in BERT and the first Transformer.
    Post,
}

/// What a block is given besides the residual stream.
pub struct BlockContext {
    /// Runs the kernels, on the GPU or the CPU.
    pub backend: Rc<dyn Backend>,
    pub hooks: Rc<Hooks>,
    pub positions: PositionTable,
    /// The keys and values that this block made before, while a text is generated.
    pub past_kv: Option<KvCache>,
    /// What cross-attention makes its keys and values from.
    pub encoder_output: Option<AttentionInput>,
}

pub struct BlockOutput {
    /// `[n, d_model]`
    pub resid_post: Matrix,
    /// `[n, heads * d_head]`
    pub q: Matrix,
    /// The keys and values of all `m` tokens.
    pub kv: KvCache,
}

impl Block {
    /// The usual block of a model since GPT-2.
    pub fn pre_norm(attention_norm: Norm, attention: Attention, mlp: MlpSublayer) -> Self {
        Self { norm_position: NormPosition::Pre, attention_norm: Some(attention_norm), attention, mlp: Some(mlp) }
    }

    /// Takes the residual stream, `[n, d_model]`, through the block.
    pub async fn forward(&self, context: &BlockContext, residual: Matrix) -> BlockOutput {
        let BlockContext { backend, hooks, positions, past_kv, encoder_output } = context;
        let backend = &**backend;
        let attention = &self.attention;
        let resid_pre = hooks.at(Site::ResidPre, residual).await; // [n, d_model]

        // 1. Norm.
        let x = self.norm_before(backend, self.attention_norm.as_ref(), &resid_pre);
        let x = hooks.at(Site::AttnInput, x).await; // [n, d_model]
        let x = positions.attention_input(backend, x);
        let kv_input = match attention.attention_type {
            AttentionType::SelfAttention(_) => &x,
            AttentionType::Cross => encoder_output.as_ref().expect("a decoder is given its encoder's output"),
        };

        // 2. Queries, keys and values. In grouped-query attention, there are fewer KV heads than query heads.
        //    In cross-attention, K and V have a row for each of the encoder's `m` tokens, in place of `n` rows.
        let q = attention.q_proj.forward(backend, &x.for_qk); // [n, heads * d_head]
        if let (AttentionType::Cross, Some(KvCache { k, v })) = (attention.attention_type, past_kv.clone()) {
            // The encoder's output never changes, so its cached keys and values are all that there are.
            let q = hooks.at(Site::Q, q).await;
            return self.forward_from_qkv(context, resid_pre, q, k, ready(v).boxed_local()).await;
        }
        let k = attention.k_proj.forward(backend, &kv_input.for_qk); // [n, kv_heads * d_head]
        // This runs only when step 7 awaits it, so the first attention map need not wait for W_V to be downloaded.
        let v = async {
            let v = attention.v_proj.forward(backend, &kv_input.for_v); // [n, kv_heads * d_head]
            let v = hooks.at(Site::V, v).await;
            KvCache::append_values(backend, past_kv, v) // [m, kv_heads * d_head]
        };

        // 3. In a model that has them, QK-norm normalises each query and key, and RoPE rotates it by its position.
        let [q, k] = attention.normalise_qk(backend, q, k);
        let q = hooks.at(Site::Q, positions.apply_rope(backend, q, attention.heads)).await;
        let k = hooks.at(Site::K, positions.apply_rope(backend, k, attention.kv_heads)).await;
        let k = KvCache::append_keys(backend, past_kv, k); // [m, kv_heads * d_head]

        self.forward_from_qkv(context, resid_pre, q, k, v.boxed_local()).await
    }

    /// The rest of the block. It is a function of its own so that a pass with cached Q, K and V can begin here.
    pub async fn forward_from_qkv(
        &self,
        context: &BlockContext,
        resid_pre: Matrix,
        q: Matrix,
        k: Matrix,
        v: LocalBoxFuture<'_, Matrix>,
    ) -> BlockOutput {
        let BlockContext { backend, hooks, positions, .. } = context;
        let backend = &**backend;
        let attention = &self.attention;
        let n = q.rows;
        let m = k.rows;

        // 4. Scores: Q Kᵀ · scale for each head, to which T5 adds a position bias.
        // 5. Mask, and 6. softmax: a masked key gets the weight 0, and each query's weights sum to 1.
        let mask = batch_mask(backend, attention.mask(), hooks.batch_size(), n, m);
        let q = q.split_heads(attention.heads);
        let k = k.split_heads(attention.kv_heads);
        let swapped_rules = hooks.swapped_rules();
        let pattern = if hooks.is_used(Site::Scores) || swapped_rules.is_some() {
            let mut scores = backend.scores(&q, &k, attention.scale); // [heads * n, m]
            if let Some(bias) = positions.bias() {
                scores = backend.add(&scores, bias);
            }
            let scores = hooks.at(Site::Scores, scores).await;
            match swapped_rules {
                None => backend.softmax(scores, n, &mask, None),
                // A swap puts another rule, such as a window, in the softmax's place.
                Some(rules) => {
                    let inputs = RuleInputs { q: &q, k: &k, scores: &scores, mask: attention.mask() };
                    swapped_pattern(backend, &rules, inputs)
                }
            }
        } else {
            // Nobody needs the scores themselves, so one kernel does all three steps.
            backend.pattern(&q, &k, attention.scale, &mask, positions.bias())
        };
        let pattern = hooks.at(Site::Pattern, pattern).await; // [heads * n, m]

        // 7. Weighted sum: each head mixes the values by its pattern.
        let v = v.await.split_heads(attention.kv_heads);
        let z = hooks.at(Site::Z, backend.weighted_sum(&pattern, n, &v)).await; // [n, heads * d_head]

        // 8. Output projection.
        let attn_out = hooks.at(Site::AttnOut, attention.project_output(backend, &z)).await; // [n, d_model]

        // 9. Residual connection.
        let resid_mid = self.add_to_residual(backend, self.attention_norm.as_ref(), &resid_pre, &attn_out);
        let resid_mid = hooks.at(Site::ResidMid, resid_mid).await; // [n, d_model]

        let kv = KvCache { k: k.matrix, v: v.matrix };
        let Some(MlpSublayer { norm: mlp_norm, mlp, output_norm, is_parallel }) = &self.mlp else {
            return BlockOutput { resid_post: resid_mid, q: q.matrix, kv };
        };

        // 10. MLP, on each token alone: down(activation(up(x))), or if gated, down(activation(gate(x)) ⊙ up(x)).
        //     A parallel MLP works beside attention, and so reads the residual stream from before it.
        let x = self.norm_before(backend, Some(mlp_norm), if *is_parallel { &resid_pre } else { &resid_mid });
        let x = hooks.at(Site::MlpInput, x).await; // [n, d_model]
        let hidden = match &mlp.gate_proj {
            None => mlp.up_proj.forward_with_activation(backend, &x, mlp.activation),
            Some(gate_proj) => {
                let gate = gate_proj.forward_with_activation(backend, &x, mlp.activation);
                backend.multiply(&gate, &mlp.up_proj.forward(backend, &x))
            }
        };
        let hidden = hooks.at(Site::MlpHidden, hidden).await; // [n, d_mlp]
        let mlp_out = Norm::forward_if_any(output_norm.as_ref(), backend, mlp.down_proj.forward(backend, &hidden));
        let mlp_out = hooks.at(Site::MlpOut, mlp_out).await; // [n, d_model]

        // 11. Residual connection.
        let resid_post = self.add_to_residual(backend, Some(mlp_norm), &resid_mid, &mlp_out);
        let resid_post = hooks.at(Site::ResidPost, resid_post).await; // [n, d_model]

        BlockOutput { resid_post, q: q.matrix, kv }
    }

    /// What attention or the MLP reads from the residual stream.
    fn norm_before(&self, backend: &dyn Backend, norm: Option<&Norm>, residual: &Matrix) -> Matrix {
        Norm::forward_if_any(norm.filter(|_| self.norm_position == NormPosition::Pre), backend, residual.clone())
    }

    /// The residual stream once attention or the MLP has written its `output` to it.
    fn add_to_residual(
        &self,
        backend: &dyn Backend,
        norm: Option<&Norm>,
        residual: &Matrix,
        output: &Matrix,
    ) -> Matrix {
        match norm.filter(|_| self.norm_position == NormPosition::Post) {
            None => backend.add(residual, output),
            Some(norm) => norm.forward_on_sum(backend, residual, output),
        }
    }
}
