//! Reading a run's hook points.

use super::Run;
use crate::base::error::Result;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::data::model_info::AttentionKind;
use crate::data::site::Site;
use crate::ml::backend::Matrix;
use crate::ml::layers::SiteLayout;
use crate::{ensure, error};

/// Each `[tokens, d_model]`. Their sum is layer 0's `resid_pre`.
pub struct TokenAndPositionEmbeddings {
    pub token: Tensor,
    pub position: Tensor,
}

impl Run {
    /// The value that the run went on with at a site, after any edit.
    ///
    /// | Sites | Shape |
    /// |---|---|
    /// | `Q`, `Z` | `[heads, tokens, d_head]` |
    /// | `K`, `V` | `[kv_heads, keys, d_head]` |
    /// | `Scores`, `Pattern` | `[heads, queries, keys]` |
    /// | `MlpHidden` | `[tokens, d_mlp]` |
    /// | The rest | `[tokens, d_model]` |
    pub async fn activation(&self, site: Site, kind: AttentionKind, layer: usize) -> Result<Tensor> {
        let attention = &self.stack(kind).blocks[self.block_of(site, kind, layer)?].attention;
        let value = self.activation_on_backend(site, kind, layer).await?;
        let layout = SiteLayout::new(site, &value, attention.heads, attention.kv_heads);
        let numbers = self.backend().download(&value).await?;
        ensure!(first_non_finite(&numbers).is_none(), Input, "error-overflow");
        Ok(layout.to_tensor(numbers, attention.mask()))
    }

    /// The last block's `resid_post`, `[tokens, d_model]`.
    pub async fn last_hidden_state(&self) -> Result<Tensor> {
        let kind = self.last_stack_kind();
        self.activation(Site::ResidPost, kind, self.model.info().layers_of(kind).saturating_sub(1)).await
    }

    /// The rows of the two embedding tables, in a model that has just those two, as GPT-2 does.
    pub async fn token_and_position_embeddings(&self) -> Result<TokenAndPositionEmbeddings> {
        let lookups = self.lookups(AttentionKind::SelfAttention);
        let [token, position] = &lookups[..] else { return Err(error!(Unsupported, "error-lesson-model")) };
        self.model.store().load_rows(&lookups, self.read_rows).await?;
        let backend = self.backend();
        Ok(TokenAndPositionEmbeddings {
            token: backend.download_tensor(&token.gather(backend)).await?,
            position: backend.download_tensor(&position.gather(backend)).await?,
        })
    }

    /// A site's value as the forward pass has it.
    pub(super) async fn activation_on_backend(&self, site: Site, kind: AttentionKind, layer: usize) -> Result<Matrix> {
        let block = self.block_of(site, kind, layer)?;
        self.forward_to(kind, block).await?;
        self.model.store().load(&self.stack(kind).blocks[block].parameters_up_to(site)).await?;
        Ok(self.pass(kind).read(block, site))
    }

    /// A decoder layer's MLP is in its cross-attention block, whichever of its two attentions `kind` names.
    pub(super) fn block_of(&self, site: Site, kind: AttentionKind, layer: usize) -> Result<usize> {
        let block = self.attention_block(kind, layer)?;
        let is_in_next_block = site > Site::ResidMid && self.stack(kind).blocks[block].mlp.is_none();
        Ok(block + usize::from(is_in_next_block))
    }
}
