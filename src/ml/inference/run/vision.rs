//! A vision-language model's image: its way through the vision encoder, and into the language model's sequence.

use std::ops::Range;
use std::rc::Rc;

use super::Run;
use crate::base::error::Result;
use crate::data::model_info::AttentionKind::Vision;
use crate::data::token::{Token, TokenKind, image_token_range};
use crate::ml::backend::Matrix;
use crate::ml::inference::pass::{Pass, PassSetup};
use crate::ml::models::VisionEncoder;
use crate::{ensure, error};

/// Gives the tokens that hold the image's place their kind, and labels each with its row and column in the image.
pub(super) fn mark_image_tokens(tokens: &mut [Token], vision: &VisionEncoder, has_image: bool) -> Result<()> {
    let side = vision.image_tokens_per_side();
    let places: Vec<usize> = (0..tokens.len()).filter(|&at| tokens[at].id == vision.image_token_id).collect();
    let is_one_run = places.windows(2).all(|pair| pair[0] + 1 == pair[1]);
    let expected = if has_image { side * side } else { 0 };
    ensure!(places.len() == expected && is_one_run, Input, "error-image-token-id", id = vision.image_token_id as usize);
    for (index, at) in places.into_iter().enumerate() {
        let label = format!("<image {},{}>", index / side, index % side);
        tokens[at] = Token::whole_word(vision.image_token_id as usize, label, TokenKind::Image);
    }
    Ok(())
}

impl Run {
    /// The model's vision encoder, if this run has an image for it.
    pub(super) fn vision_encoder(&self) -> Option<&VisionEncoder> {
        self.model.network.vision.as_ref().filter(|_| self.grid.is_some())
    }

    /// The two terms whose sum enters the vision encoder, each `[patches, d_model]`.
    pub(super) async fn patches_and_positions(&self) -> Result<[Matrix; 2]> {
        let vision = self.vision_encoder().ok_or_else(|| error!(Input, "error-no-image"))?;
        let image = self.image.borrow().clone().expect("a run with a grid has an image");
        vision.patches_and_positions(self.backend(), &*self.pause, &image.features).await
    }

    /// Each question about a photo is a new run, so the model keeps the pass of its latest image.
    pub(super) async fn begin_vision_encoder(&self) -> Result<Pass> {
        if let Some(pass) = self.pixel_hash().and_then(|hash| self.model.image_cache.pass_of(hash)) {
            return Ok(pass);
        }
        let [patches, positions] = self.patches_and_positions().await?;
        let setup = PassSetup {
            backend: self.model.store().backend().clone(),
            stack: self.stack(Vision).clone(),
            edits: Rc::default(),
            grid: self.grid,
            encoder_output: None,
        };
        Ok(Pass::new(setup, self.backend().add(&patches, &positions)))
    }

    /// The text's embeddings, `[tokens, d_model]`, with the image's own in place of those of its placeholders. The
    /// image must have been through the whole vision encoder.
    pub(super) fn with_image_tokens(&self, embedded: Matrix) -> Matrix {
        let places = image_token_range(&self.main.text.borrow().tokens);
        let (Some(vision), Some(Range { start, end })) = (self.vision_encoder(), places) else { return embedded };
        let backend = self.backend();
        let image = vision.image_tokens(backend, self.pass(Vision).output());
        let text = |rows: Range<usize>| (!rows.is_empty()).then(|| backend.slice_rows(&embedded, rows));
        let parts: Vec<Matrix> =
            [text(0..start), Some(image), text(end..embedded.rows)].into_iter().flatten().collect();
        backend.concat_rows(&parts)
    }
}
