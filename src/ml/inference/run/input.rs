//! Checks an input against its model, and starts a run on it.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Run, Side};
use crate::base::error::Result;
use crate::data::model_info::{AttentionKind, Task};
use crate::data::patch_grid::PatchGrid;
use crate::ml::backend::Pause;
use crate::ml::inference::Model;
use crate::ml::inference::model::Preprocessor;
use crate::ml::layers::FeatureMap;
use crate::ml::models::network::{DecoderInput, InputEmbedding};
use crate::ml::preprocess::image::PreparedImage;
use crate::ml::preprocess::text::Encoding;
use crate::{ensure, error};

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub text: String,
    pub text_pair: Option<String>,
    /// What an encoder-decoder's output begins with.
    pub target: Option<String>,
    /// From `Model::prepare`.
    pub image: Option<PreparedImage>,
    /// `(layer, head)`: that head's output is zeroed.
    pub ablate: Vec<(usize, usize)>,
    /// Whether single embedding rows may be read, which tells the hub the tokens.
    pub read_rows: bool,
}

impl Input {
    pub fn text(text: &str) -> Self {
        Self { text: text.to_owned(), read_rows: true, ..Self::default() }
    }
}

impl Run {
    /// Tokenizes, and computes nothing yet.
    pub fn new(model: Rc<Model>, input: Input, pause: Rc<dyn Pause>) -> Result<Self> {
        let [text, target] = encode(&model, &input)?;
        let grid = input.image.as_ref().map(|image| grid(&model, image)).transpose()?;
        let features = input.image.map(|PreparedImage { pixels, size: [width, height], .. }| {
            (0, FeatureMap { pixels: model.store.backend().upload(height * width, 3, pixels), height, width })
        });
        let given_tokens = if model.info.decoder.is_some() { target.tokens.len() } else { text.tokens.len() };
        let [main, decoder] = [text, target].map(|text| Side { text: text.into(), pass: RefCell::default() });
        let Input { ablate, read_rows, .. } = input;
        let run =
            Self { model, pause, ablate, read_rows, main, decoder, given_tokens, grid, features: features.into() };

        run.ablate
            .iter()
            .try_for_each(|&(layer, head)| run.block(AttentionKind::SelfAttention, layer, head).map(drop))?;
        for kind in [AttentionKind::SelfAttention, AttentionKind::Decoder] {
            let words = run.embeddings(kind).map_or(0, |embeddings| embeddings.words.rows);
            for token in &run.side(kind).text.borrow().tokens {
                let id = token.id as usize;
                ensure!(id < words, Input, "error-token-id", token = &token.label, id = id, words = words);
            }
        }
        Ok(run)
    }
}

/// The text, and what a decoder is fed: its start token, and then the target without its end token.
fn encode(model: &Model, input: &Input) -> Result<[Encoding; 2]> {
    let Input { text, text_pair, target, image, .. } = input;
    let Preprocessor::Text(tokenizer) = &model.preparer else {
        ensure!(
            image.is_some() && text.is_empty() && text_pair.is_none() && target.is_none(),
            Input,
            "error-image-only"
        );
        return Ok(Default::default());
    };
    let most = model.info.max_tokens;
    let text = tokenizer.encode(text, text_pair.as_deref(), most)?;
    let Some(&DecoderInput::Words { start_id, reads_source, .. }) =
        model.network.decoder.as_ref().map(|decoder| &decoder.start)
    else {
        return if target.is_some() {
            Err(error!(Input, "error-no-decoder", name = "target"))
        } else {
            Ok([text, Encoding::default()])
        };
    };
    let mut tokens = vec![tokenizer.token(start_id, None)];
    if let Some(target) = target.as_deref().filter(|target| !target.trim().is_empty()) {
        ensure!(model.info.task != Some(Task::TextClass), Input, "error-classifier-target");
        tokens.extend(tokenizer.encode(target, None, most)?.tokens);
        tokens.pop();
    } else if reads_source {
        tokens.extend_from_slice(&text.tokens);
        tokens.pop();
    }
    Ok([text, Encoding { tokens, segments: Vec::new() }])
}

fn grid(model: &Model, image: &PreparedImage) -> Result<PatchGrid> {
    let PreparedImage { size: input @ [width, height], frame: [left, top, right, bottom], original, .. } = *image;
    let whole = PatchGrid { rows: 0, columns: 0, leading: 0, frame: image.frame, image: original, input, stride: 0 };
    let grid = match &model.network.intake {
        InputEmbedding::Words(_) => return Err(error!(Input, "error-text-only")),
        InputEmbedding::Backbone(backbone) => {
            let [columns, rows] = input.map(|side| side.div_ceil(backbone.stride));
            PatchGrid { rows, columns, stride: backbone.stride, ..whole }
        }
        // What is left over at the right and the bottom makes no patch.
        InputEmbedding::Patches(patches) => {
            let [columns, rows] = input.map(|side| side / patches.size);
            let [across, down] =
                [(columns, width), (rows, height)].map(|(count, side)| (count * patches.size) as f32 / side as f32);
            let frame = [left, top, left + (right - left) * across, top + (bottom - top) * down];
            PatchGrid { rows, columns, leading: patches.leading, frame, stride: patches.size, ..whole }
        }
    };
    let tokens = grid.tokens();
    let most = model.info.max_tokens;
    let size = format!("{width} × {height}");
    ensure!(grid.rows * grid.columns > 0, Input, "error-image-thin", size = size);
    ensure!(tokens <= most, Limit, "error-image-tokens", size = size, tokens = tokens, most = most);
    Ok(grid)
}
