//! Checks an input against its model, and starts a run on it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};
use std::rc::Rc;

use super::vision::mark_image_tokens;
use super::{ImageState, Run, StackState};
use crate::base::error::Result;
use crate::data::chat::Turn;
use crate::data::head_id::HeadId;
use crate::data::model_info::{AttentionKind, Task};
use crate::data::patch_grid::PatchGrid;
use crate::ml::backend::{Backend, MAX_MATRIX_NUMBERS, Pause};
use crate::ml::inference::model::Model;
use crate::ml::layers::{Edit, FeatureMap};
use crate::ml::models::{DecoderInput, InputEmbedding};
use crate::ml::preprocess::image::PreparedImage;
use crate::ml::preprocess::text::{ChatPrompt, Encoding, Tokenizer};
use crate::{ensure, error};

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub text: String,
    pub text_pair: Option<String>,
    /// From `Model::render_chat`, in place of a text.
    pub chat: Option<ChatPrompt>,
    /// What an encoder-decoder model's output begins with.
    pub target: Option<String>,
    /// From `Model::preprocess_image`.
    pub image: Option<PreparedImage>,
    /// The heads whose output is zeroed.
    pub ablate: Vec<HeadId>,
    /// Whether single rows of an embedding table may be downloaded, which tells the hub the tokens.
    pub read_rows: bool,
}

impl Input {
    pub fn text(text: &str) -> Self {
        Self { text: text.to_owned(), read_rows: true, ..Self::default() }
    }
}

impl Run {
    /// Tokenizes the input, and computes nothing yet.
    pub fn new(model: Rc<Model>, input: Input, pause: Rc<dyn Pause>) -> Result<Self> {
        let mut text = Encoding::default();
        let mut decoder_text = Encoding::default();
        let mut turns = Vec::new();
        if let Some(tokenizer) = model.tokenizer() {
            (text, turns) = encode_main_input(&model, tokenizer, &input)?;
            decoder_text = encode_decoder_input(&model, tokenizer, input.target.as_deref(), &text)?;
        } else {
            let has_text = !input.text.is_empty() || input.text_pair.is_some() || input.target.is_some();
            ensure!(input.image.is_some() && !has_text, Input, "error-image-only");
        }
        let ablated_heads = BTreeSet::from_iter(input.ablate);
        let run = Self {
            edits: ablated_heads.into_iter().map(|HeadId { layer, head }| Edit::ablate_head(layer, head)).collect(),
            read_rows: input.read_rows,
            prompt_length: if model.info().decoder.is_some() { decoder_text.tokens.len() } else { text.tokens.len() },
            main: StackState { text: text.into(), pass: RefCell::default() },
            decoder: StackState { text: decoder_text.into(), pass: RefCell::default() },
            vision: StackState::default(),
            turns,
            grid: input.image.as_ref().map(|image| patch_grid(&model, image)).transpose()?,
            image: input.image.map(|image| upload_image(&**model.store().backend(), image)).into(),
            model,
            pause,
        };
        for edit in run.edits.iter() {
            run.check_edit_target(edit)?;
        }
        run.check_token_ids(AttentionKind::SelfAttention)?;
        run.check_token_ids(AttentionKind::Decoder)?;
        Ok(run)
    }

    /// A tokenizer may have more tokens than its model has embeddings.
    fn check_token_ids(&self, kind: AttentionKind) -> Result<()> {
        let vocab_size = self.embeddings(kind).map_or(0, |embeddings| embeddings.tokens.rows);
        for token in &self.state(kind).text.borrow().tokens {
            let id = token.id as usize;
            ensure!(id < vocab_size, Input, "error-token-id", token = &token.label, id = id, words = vocab_size);
        }
        Ok(())
    }
}

/// The text or the conversation, with the places of any image's tokens.
fn encode_main_input(model: &Model, tokenizer: &Tokenizer, input: &Input) -> Result<(Encoding, Vec<Turn>)> {
    let max_tokens = model.info().max_tokens;
    let vision = model.network.vision.as_ref();
    let has_image = input.image.is_some();
    let (mut encoding, turns) = if let Some(prompt) = &input.chat {
        ensure!(input.text.is_empty() && input.text_pair.is_none(), Input, "error-text-and-messages");
        tokenizer.encode_chat(prompt, max_tokens)?
    } else {
        let expanded =
            vision.map(|vision| vision.placeholder().expand_in_plain_text(&input.text, has_image)).transpose()?;
        let text = expanded.as_deref().unwrap_or(&input.text);
        (tokenizer.encode(text, input.text_pair.as_deref(), max_tokens)?, Vec::new())
    };
    if let Some(vision) = vision {
        mark_image_tokens(&mut encoding.tokens, vision, has_image)?;
    }
    Ok((encoding, turns))
}

/// What a decoder is fed: its start token, and then the target without its end token. Empty if there is no decoder.
fn encode_decoder_input(
    model: &Model,
    tokenizer: &Tokenizer,
    target: Option<&str>,
    source: &Encoding,
) -> Result<Encoding> {
    let decoder_input = model.network.decoder.as_ref().map(|decoder| &decoder.input);
    let Some(&DecoderInput::Tokens { start_token_id, defaults_to_source, .. }) = decoder_input else {
        ensure!(target.is_none(), Input, "error-no-decoder", name = "target");
        return Ok(Encoding::default());
    };
    let mut tokens = vec![tokenizer.decode_next_token(start_token_id, None)];
    if let Some(target) = target.filter(|target| !target.trim().is_empty()) {
        ensure!(model.info().task != Some(Task::SequenceClassification), Input, "error-classifier-target");
        tokens.extend(tokenizer.encode(target, None, model.info().max_tokens)?.tokens);
        tokens.pop();
    } else if defaults_to_source {
        tokens.extend_from_slice(&source.tokens);
        tokens.pop();
    }
    Ok(Encoding { tokens, token_type_ids: Vec::new() })
}

fn upload_image(backend: &dyn Backend, image: PreparedImage) -> ImageState {
    let [width, height] = image.size;
    let mut hasher = DefaultHasher::new();
    hasher.write(bytemuck::cast_slice(&image.pixel_values));
    let features = FeatureMap { pixels: backend.upload(height * width, 3, image.pixel_values), height, width };
    ImageState { pixel_hash: hasher.finish(), backbone_steps_done: 0, features, stage_outputs: Vec::new(), alpha: None }
}

fn patch_grid(model: &Model, image: &PreparedImage) -> Result<PatchGrid> {
    let PreparedImage { size: input, crop_box, original_size, .. } = *image;
    let [width, height] = input;
    let mut max_tokens = model.info().max_tokens;
    let grid = match &model.network.input_embedding {
        InputEmbedding::Tokens(_) => {
            let vision = model.network.vision.as_ref().ok_or_else(|| error!(Input, "error-text-only"))?;
            let side = vision.patches_per_side();
            max_tokens = (MAX_MATRIX_NUMBERS / model.info().heads_of(AttentionKind::Vision)).isqrt();
            PatchGrid {
                rows: side,
                columns: side,
                leading: 0,
                frame: crop_box,
                image: original_size,
                input,
                stride: vision.patch_size,
            }
        }
        InputEmbedding::Backbone(backbone) => {
            let stride = backbone.stride;
            let [columns, rows] = input.map(|side| side.div_ceil(stride));
            PatchGrid { rows, columns, leading: 0, frame: crop_box, image: original_size, input, stride }
        }
        InputEmbedding::Patches(patches) => {
            let stride = patches.patch_size;
            let [columns, rows] = input.map(|side| side / stride);
            // The pixels that are left over at the right and the bottom make no patch.
            let covered_width = (columns * stride) as f32 / width as f32;
            let covered_height = (rows * stride) as f32 / height as f32;
            let [left, top, right, bottom] = crop_box;
            let crop_box = [left, top, left + (right - left) * covered_width, top + (bottom - top) * covered_height];
            PatchGrid {
                rows,
                columns,
                leading: patches.leading_tokens,
                frame: crop_box,
                image: original_size,
                input,
                stride,
            }
        }
    };
    let tokens = grid.token_count();
    let size = format!("{width} × {height}");
    ensure!(grid.rows * grid.columns > 0, Input, "error-image-thin", size = size);
    ensure!(tokens <= max_tokens, Limit, "error-image-tokens", size = size, tokens = tokens, most = max_tokens);
    Ok(grid)
}
